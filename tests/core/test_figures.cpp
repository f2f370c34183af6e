#include <algorithm>

#include <rapidcheck.h>

#include "core/base/text.hpp"
#include "core/figure/export_plan.hpp"
#include "core/figure/read_out.hpp"
#include "core/figure/report.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;

namespace {

/// Binary exchange with the view's usual constants.
double cube_efficiency(double n, double p) {
    const double work = 2 * n * std::log2(n);
    return work / (work + p * (25 + 4 * n / p) * std::log2(p));
}

Figure figure_of(const Catalogue& catalogue, const Facts& options, const std::string& name) {
    return build_figure(Scene(catalogue, View(options)), name);
}

}  // namespace

class TestFigures : public QObject {
    Q_OBJECT

private slots:
    void the_map_and_its_contours_follow_the_formula() {
        const Figure map = figure_of(Catalogue(), {{"efficiency", "0.6"}}, "efficiency-map");
        for (std::size_t j = 0; j < map.grid.y.size(); ++j) {
            for (std::size_t i = 0; i < map.grid.x.size(); ++i) {
                QCOMPARE(map.grid.at(i, j).exists(), map.grid.x[i] >= map.grid.y[j]);
                if (map.grid.at(i, j).exists())
                    VERIFY_CLOSE(map.grid.at(i, j).value, cube_efficiency(map.grid.x[i], map.grid.y[j]), 1e-9);
            }
        }
        const Contour& target = map.contours.at(0);
        QVERIFY(target.emphasised && target.segments.size() > 10);
        for (const auto& segment : target.segments) {
            // Between rows there is no machine.
            if (segment.to.j != std::round(segment.to.j)) continue;
            VERIFY_CLOSE(cube_efficiency(axis_value(map.grid.x, map.x, segment.to.i),
                                         axis_value(map.grid.y, map.y, segment.to.j)),
                         0.6, 0.05);
        }
    }

    void the_winner_changes_where_the_times_cross() {
        // On 64 processors transpose overtakes binary exchange at n = 4560.
        const Figure map = figure_of(Catalogue(), {{"with", "transpose-hypercube"}}, "winner-map");
        QCOMPARE(map.grid.y.at(6), 64.0);
        for (std::size_t i = 0; i < map.grid.x.size(); ++i) {
            if (map.grid.x[i] >= 64) QCOMPARE(map.grid.at(i, 6).value, map.grid.x[i] > 4560 ? 1.0 : 0.0);
        }
    }

    void runs_and_predictions_are_told_apart() {
        const Catalogue catalogue(test::lab_snapshot());
        const Figure surface = figure_of(catalogue, {}, "speedup-surface");
        QVERIFY(!surface.markers.empty());
        for (const Marker& marker : surface.markers) QCOMPARE(marker.z.origin, Origin::simulated);
        for (const Estimate& cell : surface.grid.cells) QCOMPARE(cell.origin, Origin::predicted);
        QVERIFY(figure_of(catalogue, {{"gpu-speed", "2"}}, "speedup-surface").markers.empty());
    }

    void the_table_holds_what_is_plotted_and_nothing_hidden() {
        const Table table = figure_table(figure_of(Catalogue(), {{"size", "1024"}, {"hide", "ideal"}}, "speedup-by-p"));
        QCOMPARE(table.rows.size(), 11U);
        VERIFY_CLOSE(std::get<double>(table.rows[4][2]), 8.5191, 1e-5);
        QCOMPARE(table.rows[4][5], Cell{"analytic"});
    }

    void a_baseline_is_applied_and_named() {
        const Figure figure = figure_of(Catalogue(), {{"size", "1024"}, {"baseline", "4"}}, "efficiency-by-p");
        VERIFY_CLOSE(figure.traces[0].data[4].y.value, cube_efficiency(1024, 16) / cube_efficiency(1024, 4), 1e-9);
        QVERIFY2(figure.caption.find("Baseline: p = 4") != std::string::npos, figure.caption.c_str());
    }

    void an_efficiency_out_of_reach_is_said_to_be() {
        const Figure figure = figure_of(Catalogue(), {{"subject", "binary-exchange-mesh"}}, "isoefficiency");
        QVERIFY(figure.caption.find("Out of reach") != std::string::npos);
    }

    void a_picture_keeps_the_caveats_of_its_caption() {
        Figure figure;
        figure.caption = "One.";
        figure.add_caveat(" Two.");
        figure.caption += " Three. Four.";
        figure.add_caveat(" Five.");
        QCOMPARE(figure.caption, "One. Two. Three. Four. Five.");
        QCOMPARE(figure.short_caption(), "One. Two. Three. Five.");
    }

    void a_gap_is_explained() {
        Snapshot snapshot = test::lab_snapshot();
        snapshot.points.push_back(test::simulated_point(8, test::cpu_setup(4), 0.02));
        const Catalogue catalogue(snapshot);
        const Facts by_threads{{"subject", catalogue.subjects().at(1).id}};
        QVERIFY(figure_of(catalogue, by_threads, "efficiency").caption.find("Missing values of p = 4: ") !=
                std::string::npos);
        QVERIFY(figure_of(Catalogue(test::lab_snapshot()), by_threads, "efficiency").caption.find("Missing") ==
                std::string::npos);
    }

    void curves_name_their_configurations_and_need_whole_sizes() {
        const Catalogue catalogue(test::lab_snapshot());
        const Figure figure = figure_of(catalogue, {}, "isoefficiency");
        QCOMPARE(figure.configurations.size(), figure.traces.at(0).data.size());
        QCOMPARE(figure.configurations.front().value, 1.0);
        QCOMPARE(figure.configurations.front().text, std::string("cpu ×1"));
        QCOMPARE(figure.configurations.back().text, std::string("+ 132 SMs"));
        for (const Datum& datum : figure.traces[0].data) QCOMPARE(datum.y.value, std::round(datum.y.value));
        QVERIFY(figure_of(Catalogue(), {}, "isoefficiency").configurations.empty());
    }

    void a_narrow_logarithmic_axis_has_two_ticks() {
        const auto ticks = Axis{.log = true}.ticks({3, 3300}, 2);
        QCOMPARE(ticks.size(), 3U);
        VERIFY_CLOSE(ticks.front().value, 10, 1e-12);
        VERIFY_CLOSE(ticks.back().value, 1000, 1e-12);
    }

    void large_ticks_are_written_alike() {
        const auto ticks = Axis{.log = true}.ticks({4e5, 3e6}, 6);
        QCOMPARE(ticks.at(0).text, "5e+05");
        QCOMPARE(ticks.at(1).text, "1e+06");
    }

    void a_misspelt_entry_of_the_legend_is_named() {
        const View view(
            Facts{{"subject", "binary-exchange-hypercube"}, {"figure", "speedup"}, {"hide", "ideal\nidael"}});
        const std::string words = unknown_legend_entries(plan_export(Catalogue(), view), view).at(0);
        QVERIFY2(words.starts_with("there is no 'idael' to hide") && words.find("ideal") != std::string::npos,
                 words.c_str());
    }

    void the_laws_compare_times_at_one_size() {
        // One quick run doubles the marked speed of a core, which must not halve its speedup over itself.
        Snapshot snapshot = test::lab_snapshot();
        snapshot.points.push_back(test::simulated_point(3, test::cpu_setup(1), 0.015));
        const Figure figure = figure_of(Catalogue(snapshot), {{"size", "1600"}}, "amdahl");
        VERIFY_CLOSE(figure.traces.at(0).data.at(0).y.value, 1, 1e-9);
    }

    void an_overlaid_hypercube_has_the_measured_cores_and_a_real_link() {
        // A core of the lab does 100 transforms of 1024 points a second, or 1,024,000 updates.
        Snapshot snapshot{{{"lab", 1}}};
        for (const std::int64_t n : {1024, 2048})
            snapshot.points.emplace_back(test::simulated_point(1, test::cpu_setup(1), n * std::log2(n) / 1'024'000))
                .problem.n = n;
        const Facts overlay{{"subject", "lab-fft-f32"}, {"with", "binary-exchange-hypercube"}};
        const MppCosts usual = Scene(Catalogue(snapshot), View(overlay)).costs();
        VERIFY_CLOSE(usual.tc, 1 / 1'024'000.0, 1e-12);
        QCOMPARE(std::pair(usual.ts, usual.tw), std::pair(1e-6, 8 / 12.5e9));

        std::ranges::copy(test::cube_snapshot().points, std::back_inserter(snapshot.points));
        const Catalogue catalogue(snapshot);
        VERIFY_CLOSE(Scene(catalogue, View(overlay)).costs().ts, 25, 1e-9);
        // Nodes that the user makes four times as slow are worth a quarter of a core each.
        View slower(overlay);
        slower.set(option::tc, 4 / 1'024'000.0);
        VERIFY_CLOSE(Scene(catalogue, slower).overlays.at(0)->about().machines.at(4).p, 4, 1e-9);
    }

    void curves_on_one_chart_use_one_definition_and_one_unit() {
        // One quick run makes a core's marked speed twice its usual one, so the two definitions differ.
        Snapshot snapshot = test::lab_snapshot();
        snapshot.points.push_back(test::simulated_point(3, test::cpu_setup(1), 0.015));
        snapshot.systems.push_back({"fast", 64});
        for (Point point : test::lab_snapshot().points) {
            point.system = "fast";
            point.time.median /= 6;
            snapshot.points.push_back(point);
        }
        const Catalogue catalogue(snapshot);
        const std::string all = "lab-fft-f32-n1024";
        for (const auto& [subject, overlay, efficiency] :
             {std::tuple{all, all + "-cpu", 0.5}, {all + "-cpu", all, 0.5}}) {
            const Scene scene(catalogue, View(Facts{{"subject", subject}, {"with", overlay}}));
            for (const Scalability* curves : scene.compared())
                VERIFY_CLOSE(curves->at(1 << 24, curves->nearest_machine(4)).efficiency.value, efficiency, 1e-4);
        }
        const Scene two(catalogue, View(Facts{{"subject", all}, {"with", "fast-fft-f32-n1024"}}));
        VERIFY_CLOSE(two.overlays.at(0)->about().machines.front().p, 3, 1e-9);
    }

    void an_uncalibrated_hybrid_is_drawn_as_a_lower_bound() {
        const auto entries = legend(figure_of(Catalogue(test::lab_snapshot()), {}, "speedup"));
        QVERIFY(std::ranges::any_of(
            entries, [](const LegendEntry& entry) { return entry.name.starts_with("lower bound on the time"); }));
    }

    /// Saved views and scripts hold these names, which are those of version 0.1 where it had the subject.
    void subjects_keep_their_names() {
        Snapshot snapshot{{{"My Lab", 1}}};
        for (const auto& [n, batch] : {std::pair{64, 5}, {128, 5}, {1000, 5}, {2000, 5}, {97, 5}, {101, 5}}) {
            Point& point = snapshot.points.emplace_back(
                test::simulated_point(batch, {"cpu", {{"threads", 1}, {"planner", "estimate"}}}, 1));
            point.system = "My Lab";
            point.problem = {"fft", n, batch, Precision::f64, Placement::in_place};
        }
        const Catalogue catalogue(snapshot);
        for (const std::string kind : {"", "smooth-sizes-", "other-sizes-"})
            QVERIFY(catalogue.find("my-lab-fft-f64-batch-5-" + kind + "in-place-estimate-plans").has_device_models);
    }

    void no_figure_goes_blank() {
        std::set<std::string> blank;
        for (const FigureType& type : figure_types()) blank.insert(type.name);

        for (const char* name : {"h100", "devices", "ranks", "shapes", "program", "formula"}) {
            const Catalogue catalogue(
                Study::open(SOURCE_FOLDER "/resources/examples/" + std::string(name) + ".isoscope").snapshot());
            for (const Subject& subject : catalogue.subjects()) {
                const Scene scene(catalogue, View(Facts{{"subject", subject.id},
                                                        {"network", "hypercube:4"},
                                                        {"price", "cpu=1\ncuda:0=9"},
                                                        {"power", "cpu=1\ncuda:0=9"}}));
                const auto has_values = [&](const std::string& type) {
                    const Figure figure = build_figure(scene, type);
                    return figure.why_empty.empty() && !figure_table(figure).rows.empty();
                };
                std::erase_if(blank, has_values);
                // A design space has no sizes, and a transform on ranks may lack a run on one rank.
                if (!subject.has_curves || subject.has_rank_model) continue;
                for (const char* type : {"time", "speedup", "efficiency"})
                    QVERIFY2(has_values(type), (subject.id + ": " + type).c_str());
            }
        }
        QVERIFY2(blank.empty(), join({blank.begin(), blank.end()}, ", ").c_str());
    }

    void a_size_in_doubt_keeps_the_low_end_of_its_interval() {
        const Catalogue catalogue(Study::open(SOURCE_FOLDER "/resources/examples/formula.isoscope").snapshot());
        const Figure figure = figure_of(catalogue, {{"subject", "epyc-heat-mpi-on-a-hypercube"}}, "isoefficiency-by-p");
        int open_ends = 0;
        for (const Trace& trace : figure.traces) {
            for (const Datum& datum : trace.data) {
                if (!std::isinf(datum.y.high)) continue;
                ++open_ends;
                QVERIFY(datum.y.low <= datum.y.value);
                const std::string words = read_out(figure, trace, datum);
                QVERIFY2(words.find(" or more)") != std::string::npos, words.c_str());
            }
        }
        QVERIFY(open_ends > 0);
        QVERIFY2(figure.caption.find("Out of reach") == std::string::npos, figure.caption.c_str());
    }

    void a_run_that_left_a_device_out_says_so() {
        Snapshot snapshot = test::lab_snapshot();
        Point& run = snapshot.points.emplace_back(test::simulated_point(
            64,
            {"cpu+cuda:0",
             {{"threads", 4}, {"sms", 132}, {"memory", "pinned"}, {"planner", "measure"}, {"split", "stealing"}}},
            0.66));
        run.shares = {{"cpu", 1}, {"cuda:0", 0}};
        const Catalogue catalogue(snapshot);
        for (const char* name : {"hybrid-gain", "efficiency-map", "time"})
            QVERIFY2(
                to_csv(figure_table(figure_of(catalogue, {}, name))).find("cuda:0 was left out") != std::string::npos,
                name);
    }

    void views_refuse_bad_values_and_keep_edits_apart() {
        View view;
        VERIFY_REFUSED(view.set(option::efficiency, "1.5"), "efficiency");
        VERIFY_REFUSED(View(Facts{{"time.x-range", "3:1"}}).check(), "x-range");
        view.set(option::title, "-it's mine", "time");
        QCOMPARE(view.of_figure("time").arguments(), R"( --figure time --title='-it'\''s mine')");
        QVERIFY(!view.of_figure("speedup").has(option::title));
    }

    void any_part_of_a_study_can_be_drawn_and_reported() {
        QVERIFY(rc::check([] {
            Snapshot snapshot = test::lab_snapshot();
            const auto kept =
                *rc::gen::container<std::vector<Point>>(*rc::gen::inRange(1, 9), rc::gen::elementOf(snapshot.points));
            std::erase_if(snapshot.points, [&](const Point& point) {
                return std::ranges::none_of(
                    kept, [&](const Point& one) { return one.setup == point.setup && one.problem == point.problem; });
            });
            const Catalogue catalogue(snapshot);
            const View view(Facts{{"subject", catalogue.subjects().front().id}});
            for (const ExportItem& item : plan_export(catalogue, view))
                RC_ASSERT(!figure_table(item.figure).rows.empty());
            RC_ASSERT(build_report(catalogue, view, "part").size() == 3U);
        }));
    }
};

QTEST_APPLESS_MAIN(TestFigures)
#include "test_figures.moc"
