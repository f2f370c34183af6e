// What a reader sees first: summaries, comparisons, and axes that hold the answer.
#include <rapidcheck.h>
#include <re2/re2.h>

#include "core/device/program/time_pattern.hpp"
#include "core/figure/comparison_figure.hpp"
#include "core/figure/figure_types.hpp"
#include "core/query/drawing.hpp"
#include "core/query/first_views.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

/// T = n/p + 10(p − 1) on 1, 3 and 6 processors, so that 90% on 6 needs n = 2700. The largest size ran only on one.
void add_program(Snapshot& study, const std::string& name, std::int64_t least_size) {
    study.systems = {{"lab", 6}};
    study.programs[name] = {{name}};
    for (std::int64_t n = least_size; n <= 16 * least_size; n *= 2) {
        for (const int p : n < 16 * least_size ? std::vector{1, 3, 6} : std::vector{1}) {
            Point& point = study.points.emplace_back(
                Point{std::ssize(study.points) + 1, "lab", {name, n}, Setup{}.with(setting::p, p), Origin::simulated});
            point.summarise({{static_cast<double>(n) / p + 10 * (p - 1)}});
        }
    }
}

}  // namespace

class TestConclusion : public QObject {
    Q_OBJECT

private slots:
    void a_summary_is_of_a_full_row_and_its_answer_is_within_the_axes() {
        Snapshot study;
        add_program(study, "solver", 100);
        const Catalogue catalogue(study);
        const Scene scene(catalogue, View(Facts{{"efficiency", "0.9"}}));
        QCOMPARE(scene.size, 800.0);
        const auto summary = summary_of(scene);
        QCOMPARE(summary.size(), 4U);
        QVERIFY2(summary[0].words.starts_with("4.36 times"), summary[0].words.c_str());
        QVERIFY2(summary[3].words.find("up to 3 ") != std::string::npos, summary[3].words.c_str());
        const double marked = build_figure(scene, "required-size").traces.back().data.at(0).x;
        VERIFY_CLOSE(marked, 2700, 0.2);
        QVERIFY(build_figure(scene, "efficiency-surface").grid.x.back() > marked);
        const Axis p = build_figure(scene, "strong-scaling").x;
        QCOMPARE(p.ticks({1, 6}, 6).at(1).text, "3");
    }

    void every_axis_of_sizes_has_three_ticks() {
        QVERIFY(rc::check([] {
            const double low = *rc::gen::inRange(1, 100'000);
            const double high = low * (1 + *rc::gen::inRange(1, 3000) / 20.0);
            const Axis axis{.unit = *rc::gen::element(Axis::Unit::count, Axis::Unit::number), .log = true};
            RC_ASSERT(axis.ticks({low, high}, *rc::gen::inRange(2, 9)).size() >= 3U);
        }));
    }

    void two_programs_share_a_figure_each_at_its_own_size() {
        Snapshot study;
        add_program(study, "large", 100);
        add_program(study, "small", 7);
        const Catalogue catalogue(study);
        const Figure figure = build_figure(
            Scene(catalogue, View(Facts{{"subject", "lab-large"}, {"with", "lab-small"}})), "efficiency-by-p");
        const auto other =
            std::ranges::find_if(figure.traces, [](const Trace& one) { return one.name.ends_with("at n = 56"); });
        QVERIFY(other != figure.traces.end());
        VERIFY_CLOSE(std::ranges::find(other->data, 3.0, &Datum::x)->y.value, 56.0 / (56 + 60), 1e-9);
        QVERIFY(catalogue.find("lab-large").suits(catalogue.find("lab-small")) &&
                !catalogue.find("lab-large").suits(catalogue.find("direct-hypercube")));
    }

    void the_papers_machines_are_compared_at_one_p_on_one_scale() {
        const auto catalogue = std::make_shared<const Catalogue>(
            Study::open(SOURCE_FOLDER "/resources/examples/h100.isoscope").snapshot());
        const Drawing drawing =
            build_drawing(catalogue, paper_view(), {.figures = {"isoefficiency-surface"}, .side_by_side = true});
        const std::string& words = drawing.conclusion.at(1).words;
        QVERIFY2(RE2::PartialMatch(words, R"(on p = \d+, .* the smaller problem)"), words.c_str());
        QVERIFY(drawing.figures[0].z.at_least == drawing.figures[1].z.at_least &&
                !drawing.figures[0].z.at_least.empty());
    }

    void a_series_has_one_colour_in_every_figure_of_the_examples() {
        for (const char* name : {"h100", "ranks", "program"}) {
            const Catalogue catalogue(
                Study::open(SOURCE_FOLDER "/resources/examples/" + std::string(name) + ".isoscope").snapshot());
            for (const Subject& subject : std::span(catalogue.subjects()).first(3)) {
                const Scene scene(catalogue, View(Facts{{"subject", subject.id}}));
                std::map<std::string, std::pair<int, std::string>> colours;
                for (const FigureType& type : figure_types()) {
                    for (const Trace& trace : type.is_general || type.is_fit ? std::vector<Trace>{}
                                                                             : build_figure(scene, type.name).traces) {
                        const auto& [colour, first] =
                            colours.try_emplace(trace.name, trace.colour % palette_size, type.name).first->second;
                        QVERIFY2(trace.style == Trace::Style::guide ||
                                     colour == trace.colour % static_cast<int>(palette_size),
                                 join({subject.id, trace.name, first, type.name}, "; ").c_str());
                    }
                }
            }
        }
    }

    void before_and_after_is_drawn_over_n_for_each_p() {
        Table table{.columns = {"n", "threads", "p", "before", "ratio", "low", "high", "verdict", "origin"}};
        for (const std::int64_t n : {64, 512}) {
            for (const std::int64_t p : {1, 4})
                table.rows.push_back({n, p, p, 1.0, 0.5, 0.4, 0.6, "faster", "simulated"});
        }
        const Figure figure = comparison_figure(table);
        QCOMPARE(std::pair(figure.traces.at(1).name, figure.traces.at(1).data.at(1).x),
                 std::pair(std::string("p = 4"), 512.0));
    }

    void a_clicked_number_gives_a_pattern_that_finds_it_in_other_runs() {
        const auto found = [](const std::string& line, std::size_t place, const std::string& later) {
            std::string number;
            RE2::PartialMatch(later, pattern_for_number(line, place), &number);
            return number;
        };
        QCOMPARE(found("n=10 (p 2) time: 0.53 s", 18, "n=4096 (p 16) time:  12.5 s"), "12.5");
        QCOMPARE(found("   8   0.25 secs", 8, " 128  13.75 secs"), "13.75");
        QCOMPARE(found("   8   0.25 secs", 8, " 128  13.75 GB"), "");
        QCOMPARE(pattern_for_number("took 3 s", 1), "");
    }
};

QTEST_APPLESS_MAIN(TestConclusion)
#include "test_conclusion.moc"
