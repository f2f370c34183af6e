#include <random>

#include <rapidcheck.h>

#include "core/analysis/tables/table_fit.hpp"
#include "core/model/fit/fitting.hpp"
#include "core/model/fit/regression.hpp"
#include "core/model/fit/screening.hpp"
#include "core/model/fit/suggestion.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

using Values = std::vector<double>;

/// Every combination of the inputs' values, with relative noise of that size.
Observations grid(const std::vector<std::pair<std::string, Values>>& inputs,
                  const std::function<double(const Values&)>& law, double noise = 0, unsigned seed = 1) {
    Observations data{.inputs = {{}}};
    for (const auto& [name, values] : inputs) {
        data.names.push_back(name);
        std::vector<Values> longer;
        for (const Values& row : data.inputs) {
            for (const double value : values) longer.emplace_back(row).push_back(value);
        }
        data.inputs = longer;
    }
    std::mt19937 random(seed);
    std::normal_distribution normal;
    for (const Values& row : data.inputs) data.targets.push_back(law(row) * (1 + noise * normal(random)));
    return data;
}

Values up_to(int last) {
    Values values;
    for (int value = 1; value <= last; ++value) values.push_back(value);
    return values;
}

std::string law_of(const Observations& data) {
    return fit_model(data, "scaling").model->formula().text;
}

const Values doubling{4, 8, 16, 32, 64};

}  // namespace

class TestFitting : public QObject {
    Q_OBJECT

private slots:
    void held_out_groups_may_share_their_inputs() {
        Observations data{{"n"}};
        for (int machine = 0; machine < 3; ++machine) {
            for (const double n : {1, 2, 4, 8, 16, 32}) {
                data.inputs.push_back({n});
                data.targets.push_back(n * (1 + 0.1 * machine));
                data.groups.push_back(machine);
            }
        }
        const Estimate between = fit_model(data, "scaling").model->predict(Values{10});
        VERIFY_CLOSE(between.value, 11, 1e-6);
        QVERIFY(between.low > 7 && between.low < 10 && between.high > 12 && between.high < 17);
    }

    void exact_laws_are_recovered() {
        QCOMPARE(law_of(grid({{"n", doubling}}, [](auto&) { return 7.0; })), "7");
        QCOMPARE(law_of(grid({{"n", doubling}}, [](auto& x) { return 29 * x[0] - 88; })), "29·n - 88");
        QCOMPARE(law_of(grid({{"p", doubling}}, [](auto& x) { return 1 + 100 / x[0]; })), "1 + 100/p");
        const auto cube = [](auto& x) {
            return 2 * x[0] * std::log2(x[0]) / x[1] + (25 + 4 * x[0] / x[1]) * std::log2(x[1]);
        };
        QCOMPARE(law_of(grid({{"n", {256, 1024, 4096, 16384, 65536}}, {"p", doubling}}, cube)),
                 "25·log2(p) + 2·n·log2(n)/p + 4·n·log2(p)/p");
        const auto steps = [](auto& x) { return x[0] <= 8 ? x[0] * x[0] : x[0] <= 19 ? 100 + 3 * x[0] : 90 * x[0]; };
        QCOMPARE(law_of(grid({{"p", up_to(30)}}, steps)), "1·p^2 for p ≤ 8; 100 + 3·p for 9 ≤ p ≤ 19; 90·p for 20 ≤ p");
    }

    void kinds_of_size_have_their_own_laws() {
        const std::map<double, double> factors{{64, 1},    {256, 1},    {512, 1}, {2048, 1}, {96, 1.5}, {360, 1.5},
                                               {700, 1.5}, {3000, 1.5}, {67, 3},  {257, 3},  {521, 3},  {2053, 3}};
        Values sizes;
        for (const auto& entry : factors) sizes.push_back(entry.first);
        const Model model =
            fit_model(grid({{"n", sizes}}, [&](auto& x) { return factors.at(x[0]) * x[0]; }), "scaling").model;
        for (const auto& [n, factor] : {std::pair{1024.0, 1.0}, {1000, 1.5}, {1009, 3}})
            VERIFY_CLOSE(model->predict(Values{n}).value, factor * n, 1e-9);
    }

    void an_inputs_name_changes_no_law() {
        Observations data = grid(
            {{"n", doubling}, {"p", doubling}}, [](auto& x) { return x[0] / x[1] + 1e-3 * x[1] * x[1]; }, 0.03);
        const double named_p = fit_model(data, "scaling").model->predict(Values{100, 100}).value;
        data.names.back() = "tasks";
        QCOMPARE(fit_model(data, "scaling").model->predict(Values{100, 100}).value, named_p);
    }

    void there_is_no_time_of_zero_or_less() {
        const Model model = fit_model(grid({{"n", doubling}}, [](auto& x) { return 29 * x[0] - 88; }), "auto").model;
        const Estimate below = model->predict(Values{2});
        QVERIFY(!below.exists() && below.extrapolated && !below.note.empty());
    }

    void the_unit_changes_nothing() {
        QVERIFY(rc::check([] {
            const double power = *rc::gen::inRange(1, 7) / 2.0;
            const double unit = std::pow(10.0, *rc::gen::inRange(-12, 13));
            Observations data = grid(
                {{"n", up_to(7)}}, [&](auto& x) { return 3 + std::pow(x[0], power); }, 0.03,
                *rc::gen::arbitrary<unsigned>());
            const Estimate plain = fit_model(data, "scaling").model->predict(Values{9});
            for (double& target : data.targets) target *= unit;
            const Estimate scaled = fit_model(data, "scaling").model->predict(Values{9});
            RC_ASSERT(is_close(scaled.value, plain.value * unit, 1e-6) &&
                      is_close(scaled.high, plain.high * unit, 1e-6));
        }));
    }

    void intervals_cover_and_widen() {
        const auto law = [](auto& x) { return 50 + x[0] * x[0]; };
        int covered = 0;
        for (unsigned seed = 0; seed < 40; ++seed) {
            const Model model = fit_model(grid({{"n", up_to(12)}}, law, 0.05, seed), "scaling").model;
            const Observations fresh = grid({{"n", {2.5, 4.5, 6.5, 8.5, 10.5}}}, law, 0.05, 100 + seed);
            for (std::size_t row = 0; row < fresh.size(); ++row) {
                const Estimate value = model->predict(fresh.inputs[row]);
                covered += value.low <= fresh.targets[row] && fresh.targets[row] <= value.high ? 1 : 0;
            }
            const auto width = [&](double n) { return model->predict(Values{n}).high / model->predict(Values{n}).low; };
            QVERIFY(width(100) > width(24) && width(24) > width(12));
        }
        QVERIFY(covered >= 180);
    }

    /// The expected values are those of statsmodels 0.15 and SciPy.
    void statistics_agree_with_another_package() {
        const Values b{3, 1, 4, 1, 5, 9, 2, 6};
        const Values y{5.1, 4.9, 9.2, 7.8, 12.5, 16.1, 13.2, 17.4};
        const Regression fit = regress({Values(8, 1), up_to(8), b}, y);
        const auto coefficient = fit.coefficient_table({"1", "a", "b"}).rows.at(2);
        VERIFY_CLOSE(number_in(coefficient[1]).value(), 0.68573928, 1e-7);
        VERIFY_CLOSE(number_in(coefficient[2]).value(), 0.05511072, 1e-6);
        VERIFY_CLOSE(number_in(coefficient[4]).value(), 5.94422697e-05, 1e-7);
        VERIFY_CLOSE(fit.adjusted_r_squared(), 0.9945469666971783, 1e-10);
        const auto anova = fit.variance_table({"1", "a", "b"}).rows;
        VERIFY_CLOSE(number_in(anova.at(0)[4]).value(), 1123.862506855, 1e-9);
        VERIFY_CLOSE(number_in(anova.at(2)[5]).value(), 9.468371420172524e-07, 1e-8);
        Observations data{.names = {"a", "b"}, .targets = y};
        for (const double value : b) data.inputs.push_back({static_cast<double>(data.inputs.size() + 1), value});
        const auto screened = screen_inputs(data).inputs.at(1);
        VERIFY_CLOSE(screened.correlation, 0.7664808076244858, 1e-10);
        VERIFY_CLOSE(screened.inflation, 1.1617787628356493, 1e-8);
    }

    void a_design_space_is_screened_and_fitted() {
        const auto law = [](auto& x) { return x[0] * x[0] / x[1] * (x[2] == 1 ? 3 : 1); };
        Observations data = grid({{"n", up_to(9)}, {"cores", doubling}, {"kind", {0, 1}}, {"fixed", {7}}}, law, 0.01);
        data.categories = {{}, {}, {"plain", "slow"}};
        data.names.emplace_back("bytes");
        for (Values& row : data.inputs) row.push_back(8 * row[0]);
        const Values asked{5.5, 24, 1, 7, 44};
        const Fit stepwise = fit_model(data, "stepwise");
        VERIFY_CLOSE(stepwise.model->predict(asked).value, law(asked), 0.01);
        const auto screening = fit_report(stepwise, "screening").rows;
        QCOMPARE(std::ranges::count(screening, Cell{false}, [](const auto& row) { return row[4]; }), 2);
        VERIFY_CLOSE(fit_model(data, "trees").model->predict(asked).value, law(asked), 0.1);
        QCOMPARE(fit_model(data, "auto").method, "stepwise");
        VERIFY_REFUSED(fit_model(data, "scaling"), "at most 4");
    }

    void an_unseen_machine_is_flagged_and_validated_apart() {
        const std::vector<Values> machines{
            {700, 2500, 1.3}, {1050, 1500, 0.8}, {1100, 3500, 1.1}, {750, 2900, 0.9}, {1080, 1700, 1.2}};
        Observations data{.names = {"n", "clock", "cores"}};
        for (int m = 0; m < 5; ++m) {
            for (const double n : up_to(20)) {
                data.inputs.push_back({n, machines[m][0], machines[m][1]});
                data.targets.push_back(n * machines[m][2] / machines[m][0] / machines[m][1]);
                data.groups.push_back(m);
            }
        }
        QVERIFY(fit_model(data, "stepwise").cv_error > 0.1);
        data.groups.clear();
        const Fit fit = fit_model(data, "stepwise");
        const Estimate unseen = fit.model->predict(Values{10, 900, 2000});
        QVERIFY(fit.cv_error < 0.02 && unseen.extrapolated && unseen.low < 10 / 1.8e6 && 10 / 1.8e6 < unseen.high);
    }

    void the_widest_gap_is_suggested() {
        const Observations data = grid({{"n", {2, 4, 8, 2048, 4096}}}, [](auto& x) { return x[0]; });
        const Candidates candidates = candidates_near(data);
        QCOMPARE(candidates.at(suggest(fit_model(data, "auto").model.get(), data, candidates, 1).at(0).candidate),
                 Values{128});
    }
};

QTEST_APPLESS_MAIN(TestFitting)
#include "test_fitting.moc"
