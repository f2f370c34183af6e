// The sentence that answers a study's question, and how formulas, legends and colours reach the reader.
#include <fstream>

#include "core/analysis/scaling/finding_text.hpp"
#include "core/base/typeset.hpp"
#include "core/figure/report.hpp"
#include "core/query/first_views.hpp"
#include "core/query/scale.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;

#define VERIFY_SAYS(text, words) QVERIFY2((text).find(words) != std::string::npos, (text).c_str())

namespace {

/// p·T = 10⁻⁶·n² + 10⁻³·(p² − 1), so 80% needs n = √(4000·(p² − 1)), and work grows as p².
double known_seconds(double n, double p) {
    return (1e-6 * n * n + 1e-3 * (p * p - 1)) / p;
}

std::vector<Timing> known_timings(const std::vector<double>& sizes, const std::vector<double>& counts) {
    std::vector<Timing> timings;
    for (const double n : sizes) {
        for (const double p : counts) timings.push_back({n, p, {.median = known_seconds(n, p)}, Origin::simulated});
    }
    return timings;
}

std::string finding_at(const std::vector<Timing>& timings, double efficiency, double p,
                       const Scalability::About& about = {}) {
    const auto subject = TimedSeries(timings, about).scalability({.counts = {p}});
    return to_text(find(*subject, efficiency, subject->nearest_machine(p)), subject->about());
}

Names legend_names(const Figure& figure, bool is_on_screen = false) {
    Names names;
    for (const LegendEntry& entry : legend(figure, is_on_screen)) names.push_back(entry.name);
    return names;
}

}  // namespace

class TestFinding : public QObject {
    Q_OBJECT

private slots:
    void formulas_are_typeset() {
        for (const auto& [plain, set] : std::map<std::string, std::string>{
                 {"6.31924e-11·n^2", "6.32 × 10⁻¹¹ n²"},
                 {"123456·n^(3/2)·log2(n)^2 for n ≥ 16384", "1.23 × 10⁵ n¹·⁵ log₂(n)² for n ≥ 16384"},
                 {"2*3 - x1e5*p^-0.5", "2 × 3 − x1e5 p⁻⁰·⁵"},
                 {"2^(4 √p) on 38,000 and f32", "2^(4 √p) on 38,000 and f32"},
                 {"1e-9^2", "(1 × 10⁻⁹)²"},
                 {"it grows as p^2. Then 12.", "it grows as p². Then 12."}})
            QCOMPARE(typeset(plain), set);
        QCOMPARE(about_size(38'412, 2), "38,000");
        QCOMPARE(about_size(1'234'567), "1,230,000");
        QCOMPARE(about_size(999.7), "1,000");
        QCOMPARE(about_size(1024), "1,024");
    }

    void the_finding_gives_the_size_and_the_order_of_a_known_law() {
        const auto timings = known_timings({100, 200, 400, 800, 1600}, {1, 2, 4, 8, 16});
        // √(4000·1023) = 2023, and √(4000·255) = 1010.
        const std::string beyond = finding_at(timings, 0.8, 32, {.p_name = "cores"});
        VERIFY_SAYS(beyond, "To hold 80% efficiency on 32 cores, n must be about 2,000 (");
        VERIFY_SAYS(beyond,
                    "extrapolated from simulated times. That is 1.3 times the largest size and 2 times the most");
        // (10⁻⁶·2023² + 1.023)/32 seconds.
        VERIFY_SAYS(beyond, "needs about 160 ms");
        VERIFY_SAYS(beyond, "the largest overhead is a fixed cost of each run");
        VERIFY_SAYS(beyond, "Work must grow as p^2.");
        const std::string within = finding_at(timings, 0.8, 16);
        VERIFY_SAYS(within, "about 1,010");
        VERIFY_SAYS(within, "as predicted from simulated times");
    }

    void the_finding_says_what_the_times_cannot_show() {
        const auto said = [](const std::vector<double>& sizes, const std::vector<double>& counts) {
            return finding_at(known_timings(sizes, counts), 0.8, counts.back());
        };
        VERIFY_SAYS(said({100, 200, 400}, {1}), "two or more counts");
        // At n = 100, p = 4: 0.01/(0.01 + 0.015).
        const std::string one_size = said({100}, {1, 4});
        QVERIFY(one_size.starts_with("This rests on only 2 timings. The timings cannot tell yet"));
        VERIFY_SAYS(one_size, "On 4 processors, the simulated efficiency is 40% at n = 100. Time n = 200 next");
        VERIFY_SAYS(said({1, 2}, {1, 64}), "This rests on only 4 timings");
    }

    void failures_and_wild_timings_are_named() {
        Snapshot snapshot{{{"lab"}}};
        for (const Timing& run : known_timings({100, 200, 400, 800, 1600}, {1, 2, 4, 8})) {
            const double factor = run.size == 400 && run.p == 4 ? 2 : 1;
            snapshot.points.push_back({.system = "lab",
                                       .problem = {"solver", std::llround(run.size)},
                                       .setup = Setup{}.with(setting::p, number_cell(run.p)),
                                       .origin = Origin::simulated,
                                       .time = {1, factor * run.time.median}});
        }
        snapshot.points.back().status = Status::failed;
        const std::string text = finding(Scene(Catalogue(snapshot), View(Facts{{"p", "4"}, {"efficiency", "0.8"}})));
        QVERIFY2(text.starts_with("One point failed, and is left out."), text.c_str());
        // √(4000·15) = 245, as if the wild timing were not there.
        VERIFY_SAYS(text, "about 245");
        VERIFY_SAYS(text, "counts less: n = 400, p = 4.");
    }

    void the_finding_is_for_the_p_that_was_asked() {
        const Catalogue catalogue(lab_snapshot());
        const auto said = [&](const char* subject) {
            return finding(Scene(catalogue, View(Facts{{"subject", subject}, {"p", "100"}})));
        };
        VERIFY_SAYS(said("lab-fft-f32-n1024-cpu"), "on 100 threads");
        VERIFY_SAYS(said("direct-hypercube"), "There is no machine with p = 100 here");
    }

    void an_overlay_leaves_extrapolation_on() {
        const Catalogue catalogue(lab_snapshot());
        const Scene scene(catalogue, View(Facts{{"subject", "lab-fft-f32-n1024-cpu"}, {"with", "lab-fft-f32-n1024"}}));
        const Estimate last = build_figure(scene, "time-by-p").traces.front().data.back().y;
        QVERIFY(last.extrapolated && last.low < last.high);
        QCOMPARE(scene.beyond_timings().about().machines.size(), 6U);
    }

    void a_formula_has_the_closed_form_answer() {
        // n = (q + √(q² + 4·t_c·t_s·p·log p))/(2·t_c), with q = t_w·(p − 1), is 156.6 at the textbook's constants.
        const Catalogue catalogue;
        const std::string text = finding(Scene(catalogue, View(Facts{{"subject", "direct-hypercube"}, {"p", "64"}})));
        VERIFY_SAYS(text, "To hold 50% efficiency on 64 processors, n must be about 157, by the formula.");
        VERIFY_SAYS(text, "Work must grow as p^2.");
        VERIFY_SAYS(text, "sending words");
    }

    void the_command_line_the_view_and_the_report_agree() {
        const Folder folder;
        std::ofstream table(folder / "times.csv");
        table << "n,p,seconds\n";
        for (const Timing& run : known_timings({100, 200, 400, 800}, {1, 2, 4, 8}))
            table << run.size << ',' << run.p << ',' << run.time.median << '\n';
        table.close();
        const ScaleQuery query{.file = {folder / "times.csv"}, .efficiency = "0.8", .p = "32"};
        const auto summary = answer(query).table.summary;
        const std::string printed =
            display(std::ranges::find(summary, "finding", &std::pair<std::string, Cell>::first)->second);
        VERIFY_SAYS(printed, "on 32 processors, n must be about 2,0");

        Warnings warnings;
        const Catalogue catalogue(query.file.read(warnings).snapshot);
        const View view(Facts{{"efficiency", "0.8"}, {"p", "32"}});
        QCOMPARE(finding(Scene(catalogue, view)), printed);
        VERIFY_SAYS(build_report(catalogue, view, "times").at(1).sections.front().paragraphs.front(), typeset(printed));
    }

    void the_report_draws_overlays_where_they_can_share_a_chart() {
        Snapshot snapshot = lab_snapshot();
        for (const Point& point : cube_snapshot().points) snapshot.points.push_back(point);
        const Catalogue catalogue(snapshot);
        const auto chapters = build_report(catalogue, View(Facts{{"with", "transpose-hypercube"}}), "lab");
        std::size_t overlaid = 0;
        for (const Chapter& chapter : chapters) {
            const auto slice = std::ranges::find(chapter.figures, "time-by-p", &Figure::name);
            if (slice == chapter.figures.end()) continue;
            ++overlaid;
            QVERIFY(std::ranges::count(legend_names(*slice), "Transpose on a hypercube") == 1);
        }
        // The batches of the lab solve another problem.
        QVERIFY(overlaid > 0 && overlaid < chapters.size() - 2);
    }

    void a_series_keeps_its_colour() {
        const Catalogue catalogue(cube_snapshot());
        const Scene scene(catalogue, View(Facts{{"p", "4"}, {"size", "1024"}, {"efficiency", "0.6"}}));
        std::map<std::string, std::set<int>> colours;
        std::map<std::string, std::set<std::string>> figures;
        for (const FigureType& type : figure_types()) {
            if (type.is_general || type.is_fit) continue;
            for (const Trace& trace : build_figure(scene, type.name).traces) {
                colours[trace.name].insert(trace.colour);
                figures[trace.name].insert(type.name);
            }
        }
        for (const char* name : {"p = 4", "p = 16", "n = 2¹⁰", "E = 0.6"})
            QVERIFY2(figures[name].size() >= 2 && colours[name].size() == 1, name);
        QVERIFY(colours["p = 4"] != colours["p = 16"]);
    }

    void a_legend_lists_only_what_is_drawn() {
        const auto line = [](const char* name, double level, bool is_beyond) {
            return Trace{name, Trace::Style::line, 0, {{1, {level}}, {2, {.value = level, .extrapolated = is_beyond}}}};
        };
        Figure figure{.traces = {line("low", 1, false), line("high", 100, true), line("negative", -1, false)},
                      .cursor_x = 1};
        figure.y.log = true;
        QCOMPARE(legend_names(figure), (Names{"low", "high", "predicted", "extrapolated"}));
        figure.y.zoom = Span{0.5, 2};
        QCOMPARE(legend_names(figure, true), (Names{"low", "predicted", "chosen point"}));
        figure.renamings = {"low=a = 1"};
        QCOMPARE(display(figure_table(figure).rows.front().front()), "a = 1");
    }

    void the_first_views_name_subjects_that_exist() {
        const Catalogue example(Study::open(SOURCE_FOLDER "/resources/examples/h100.isoscope").snapshot());
        QCOMPARE(Scene(example, paper_view()).overlays.size(), 1U);
        QCOMPARE(quick_view(example, "h100")[option::subject], "h100-dft-f32");
        Snapshot cores = example.snapshot();
        std::erase_if(cores.points, [](const Point& point) { return point.setup.device != "cpu"; });
        QCOMPARE(quick_view(Catalogue(cores), "h100")[option::subject], "h100-dft-f32-cpu");
    }
};

QTEST_GUILESS_MAIN(TestFinding)
#include "test_finding.moc"
