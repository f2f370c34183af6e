// Typed cost formulas: reading, fitting, solving and saving them.
#include <fstream>
#include <random>

#include "core/figure/figure_types.hpp"
#include "core/model/fit/formula_fit.hpp"
#include "core/model/formula/mpp.hpp"
#include "core/model/formula/typed_model.hpp"
#include "core/query/fit.hpp"
#include "core/query/scale.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;

namespace {

Observations runs_of(const std::function<double(double n, double p)>& seconds) {
    Observations points{.names = {"n", "p"}};
    for (const double n : {64, 256, 1024, 4096}) {
        for (const double p : {1, 2, 4, 8, 16}) {
            points.inputs.push_back({n, p});
            points.targets.push_back(seconds(n, p));
        }
    }
    return points;
}

double number_at(const Table& table, std::size_t row, const char* column) {
    return number_in(table.rows.at(row).at(table.column(column))).value_or(NAN);
}

/// Adding n numbers on a hypercube, from Grama and others' textbook: n = E/(1 − E)·2p·log₂p.
const TypedFormula adding{"n/p + ts*log2(p)", "", {{"ts", 2}}};

}  // namespace

class TestFormulas : public QObject {
    Q_OBJECT

    test::Folder folder_;

private slots:
    void arithmetic_is_as_in_mathematics() {
        QCOMPARE(Expression("-x^2 + 2^3^2 + sqrt (16) + 1e-1*10").at(Constants{{"x", 3}}), -9.0 + 512 + 4 + 1);
        QCOMPARE(Expression("log(p)").text(), "ln(p)");
        const auto terms = Expression("-a*1e-3 + (b - c)*2^-1 - d").terms();
        QCOMPARE(terms.size(), 3U);
        QCOMPARE(terms[2].at(Constants{{"d", 4}}), -4.0);
    }

    void a_mistake_is_pointed_at() {
        for (const auto& mistake : {std::pair{"n/p + * 2", "position 7"},
                                    {"n/(p + 1", "position 3"},
                                    {"2n", "position 2"},
                                    {"n/p)", "position 4"},
                                    {"n + lg(p)", "position 5"},
                                    {"n/", "ends too soon"},
                                    {"1,5*n", "decimal mark"},
                                    {"log2 p", "brackets"},
                                    {" ", "empty"}})
            VERIFY_REFUSED(Expression{mistake.first}, mistake.second);
    }

    void nothing_but_arithmetic_is_taken() {
        for (const char* text : {"n = 3", "n > p ? 1 : 2", "rnd()", "system(\"ls\")", "n; p", "n && p", "$(ls)"})
            VERIFY_REFUSED(Expression{text}, "position");
        VERIFY_REFUSED(Expression(std::string(5000, '(')), "1000 characters");
    }

    void random_text_is_read_or_refused() {
        std::mt19937 random(19);
        const Names tokens{"n", "p", "2", ".", "e", "+", "-", "*", "^", "(", ")", ",", " ", "min", "log"};
        int read = 0;
        for (int trial = 0; trial < 3000; ++trial) {
            std::string text;
            for (std::size_t k = random() % 7; k > 0; --k) text += tokens[random() % tokens.size()];
            if (!test::refusal([&] { Expression{text}; }).starts_with("at position"))
                read += Expression(text).terms().empty() ? 0 : 1;
        }
        QVERIFY(read > 50);
    }

    void the_textbooks_function_is_solved() {
        VERIFY_CLOSE(typed_scalability("", TypedModel(adding), 16, {256})->required_size_on(0.8, 0).value,
                     4 * 2 * 256 * 8, 1e-5);
        VERIFY_CLOSE(typed_scalability("", TypedModel({adding.time, "n/2", adding.constants}), 16, {1})
                         ->at(64, 0)
                         .efficiency.value,
                     0.5, 1e-12);
        VERIFY_REFUSED(TypedModel({adding.time}), "needs a value of ts");
        VERIFY_REFUSED(TypedModel({"n/p", "", {{"tz", 1}}}), "no constant");
    }

    void a_copy_of_a_built_in_model_has_its_times() {
        for (const MppAlgorithm& one : mpp_algorithms()) {
            const TypedModel copy({one.typed, "", {{"tc", 2}, {"ts", 25}, {"tw", 4}}});
            for (const double p : {1, 4, 16})
                VERIFY_CLOSE(copy.predict(std::array{4096.0, p}).value,
                             MppModel(one.kind, {2, 25, 4}).run(12, p).seconds, 1e-12);
        }
    }

    void constants_need_no_guess() {
        const auto points =
            runs_of([](double n, double p) { return std::pow(n, 2.7) / (3e9 * p) + n * (p - 1) / 2e7 + 1e-5; });
        const Constants found = fit_constants(Expression("n^a/(rate*p) + n*(p - 1)/link + c"), points, {}).values;
        for (const auto& [name, value] : Constants{{"a", 2.7}, {"rate", 3e9}, {"link", 2e7}, {"c", 1e-5}})
            VERIFY_CLOSE(found.at(name), value, 1e-4);
        VERIFY_REFUSED(fit_constants(Expression("a*b*n/p + c"), points, {}), "cannot determine a and b");
    }

    void intervals_of_constants_and_sizes_cover() {
        std::mt19937 random(19);
        int constants = 0;
        int sizes = 0;
        for (int trial = 0; trial < 100; ++trial) {
            const auto points = runs_of([&](double n, double p) {
                return (n / p + 2 * std::log2(p)) * std::lognormal_distribution<>(0, 0.05)(random);
            });
            const Table table = fit_constants(Expression("tc*n/p + ts*log2(p)"), points, {}).table;
            constants += number_at(table, 1, "low") <= 2 && 2 <= number_at(table, 1, "high") ? 1 : 0;
            if (trial >= 30) continue;
            std::ofstream file(folder_ / "noisy.csv");
            file << "n,p,seconds\n";
            for (std::size_t row = 0; row < points.size(); ++row)
                file << points.inputs[row][0] << ',' << points.inputs[row][1] << ',' << points.targets[row] << '\n';
            file.close();
            const Table size = answer(ScaleQuery{.file = {folder_ / "noisy.csv"},
                                                 .efficiency = "0.8",
                                                 .p = "256",
                                                 .formula = "tc*n/p + ts*log2(p)"})
                                   .table;
            sizes += number_at(size, 0, "n_low") <= 16384 && 16384 <= number_at(size, 0, "n_high") ? 1 : 0;
        }
        QVERIFY2(constants >= 89 && constants < 100 && sizes >= 26,
                 qPrintable(QString("%1, %2").arg(constants).arg(sizes)));
    }

    void a_columns_name_is_no_constant() {
        std::ofstream file(folder_ / "named.csv");
        file << "size,threads,seconds\n";
        const auto points = runs_of([](double n, double p) { return n / p + 2 * std::log2(p); });
        for (std::size_t row = 0; row < points.size(); ++row)
            file << points.inputs[row][0] << ',' << points.inputs[row][1] << ',' << points.targets[row] << '\n';
        file.close();
        const ScaleQuery query{
            .file = {folder_ / "named.csv"}, .efficiency = "0.8", .p = "256", .formula = "a*size/p + b*log2(threads)"};
        VERIFY_CLOSE(number_at(answer(query).table, 0, "n"), 16384, 1e-4);
    }

    void another_statistic_can_be_fitted() {
        std::ofstream file(folder_ / "runs.csv");
        file << "n,seconds\n";
        for (const int n : {10, 20, 40, 80}) {
            for (const int factor : {1, 2, 9}) file << n << ',' << factor * n << '\n';
        }
        file.close();
        for (const auto& [statistic, factor] : {std::pair{"min", 1}, {"median", 2}, {"mean", 4}, {"max", 9}}) {
            const FitQuery query{
                .file = {folder_ / "runs.csv"}, .report = "constants", .formula = "c*n", .statistic = statistic};
            VERIFY_CLOSE(number_at(answer(query).table, 0, "value"), factor, 1e-9);
        }
    }

    void work_is_not_assumed_and_no_unit_is_made_up() {
        std::ofstream(folder_ / "weak.csv") << "n,p,time\n100,1,3\n200,8,3\n400,64,3\n";
        Warnings warnings;
        Snapshot snapshot = InputFile{folder_ / "weak.csv"}.read(warnings).snapshot;
        snapshot.formulas["sum"] = adding;
        const Catalogue catalogue(snapshot);
        View view;
        QVERIFY(build_figure(Scene(catalogue, view), "weak-scaling").why_empty.find("--work") != std::string::npos);
        view.set(option::work, "n^3");
        view.set(option::size, 400);
        const Figure weak = build_figure(Scene(catalogue, view), "weak-scaling");
        QCOMPARE(weak.traces.at(0).data.size(), 3U);
        for (const Datum& datum : weak.traces.at(0).data) VERIFY_CLOSE(datum.y.value, 1, 1e-9);

        QCOMPARE(build_figure(Scene(catalogue, view), "overhead").y.unit, Axis::Unit::number);
        view.set(option::with, "formula-sum");
        VERIFY_REFUSED(Scene(catalogue, view), "cannot share");
    }

    void a_saved_formula_is_a_subject_and_survives_a_merge() {
        Study ours = Study::open_or_create(folder_ / "ours.isoscope");
        Study theirs = Study::open_or_create(folder_ / "theirs.isoscope");
        ours.save_formula("Sum'; --", adding);
        theirs.save_formula("Sum'; --", {"n/p + 0.1"});
        for (int twice = 0; twice < 2; ++twice) ours.merge(theirs);
        const Catalogue catalogue(ours.snapshot());
        QCOMPARE(catalogue.snapshot().formulas.size(), 2U);
        QVERIFY(catalogue.snapshot().formulas.at("Sum'; --") == adding);

        View view;
        view.set(option::p, 16);
        view.set(option::set, "ts=3");
        const Figure figure = build_figure(Scene(catalogue, view), "overhead");
        QCOMPARE(figure.traces.back().name, "ts log₂(p)");
        VERIFY_CLOSE(figure.traces.back().data.front().y.value, 3 * 16 * 4, 1e-12);
    }
};

QTEST_GUILESS_MAIN(TestFormulas)
#include "test_formulas.moc"
