// The cost formula of an MPI program: laws for its counts, its time on a network, and our own transforms as a user's.
#include <fmt/format.h>
#include <rapidcheck.h>

#include "core/analysis/network/network_model.hpp"
#include "core/device/host.hpp"
#include "core/device/topology.hpp"
#include "core/figure/figure_types.hpp"
#include "core/query/explain.hpp"
#include "core/query/scale.hpp"
#include "tests/support/program_fixture.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

using Counts = std::map<std::pair<double, double>, double>;

Counts counts_of(const std::function<double(double, double)>& law) {
    Counts counts;
    for (const double n : {256, 1024, 4096}) {
        for (const double p : {2, 4, 8, 16, 32}) counts[{n, p}] = law(n, p);
    }
    return counts;
}

/// A ring whose ranks each send 100 messages of 8·n/p bytes, over two hops of a hypercube. Its work takes n·10⁻⁵ s.
Snapshot folded_ring() {
    Snapshot study{.systems = {{"lab", 2}}};
    for (const std::int64_t n : {1024, 4096, 16384}) {
        for (const int p : {1, 2, 4, 8, 16}) {
            const double seconds = 1e-5 * static_cast<double>(n) / p;
            Point point{.id = std::ssize(study.points) + 1, .system = "lab", .problem = {"ring", n}};
            point.setup = Setup{}.with(setting::ranks, p).with(setting::threads, 1).with(setting::p, p);
            point.origin = Origin::simulated;
            Explanation found{.traffic = RankTraffic{}};
            if (p > 1) found.traffic = RankTraffic{{100, 800.0 * static_cast<double>(n) / p}, 200, 300, {{0, 1, 64}}};
            if (p > 2) {
                found.folded_seconds = {seconds};
            } else {
                found.runs = {{1}};
                point.summarise({{seconds}});
            }
            point.explanation = std::make_shared<Explanation>(found);
            study.points.push_back(point);
        }
    }
    return study;
}

}  // namespace

class TestNetwork : public QObject, ProgramFixture {
    Q_OBJECT

private slots:
    void counts_that_follow_a_law_give_that_law() {
        const std::vector<std::function<double(double, double)>> terms{
            [](double, double) { return 1; },
            [](double, double p) { return std::log2(p); },
            [](double, double p) { return p - 1; },
            [](double n, double p) { return n / p * std::log2(p); },
            [](double n, double p) { return n / std::sqrt(p); },
            [](double n, double p) { return n * n / p; }};
        QVERIFY(rc::check([&] {
            const auto first = *rc::gen::elementOf(terms);
            const auto second = *rc::gen::elementOf(terms);
            const double a = *rc::gen::inRange(1, 100);
            const double b = *rc::gen::inRange(1, 100);
            const auto truth = [&](double n, double p) { return a * first(n, p) + b * second(n, p); };
            const CountLaw law(counts_of(truth));
            RC_ASSERT(law.is_exact());
            RC_ASSERT(is_close(law.at(1 << 20, 1024, 0).value, truth(1 << 20, 1024), 1e-6));
        }));
    }

    void counts_with_no_short_law_get_an_interval_that_holds_them() {
        const auto truth = [](double n, double p) {
            return std::ceil(std::pow(n, 0.8) / std::pow(p, 0.6)) + 7 * std::fmod(p, 3);
        };
        const CountLaw law(counts_of(truth));
        QVERIFY(!law.is_exact());
        const Estimate far = law.at(16384, 128, 0);
        QVERIFY(far.low < truth(16384, 128) && truth(16384, 128) < far.high);
    }

    void noise_adds_no_term_to_a_law_of_work() {
        // Linear work, of which the largest size has left a cache.
        const CountLaw law({{{2048, 1}, 2048e-6}, {{8192, 1}, 8192e-6 * 1.01}, {{32768, 1}, 32768e-6 * 1.05}}, 0.1);
        QCOMPARE(law.text(), "1.02e-06·n");
    }

    void the_time_is_the_textbooks_and_pays_for_hops() {
        const Snapshot study = folded_ring();
        const CountedSeries series = counted_series(study).at(0);
        for (const auto& [wiring, hops] : {std::pair{Wiring::full, 1}, {Wiring::hypercube, 2}, {Wiring::mesh, 3}}) {
            const auto subject = network_scalability(std::make_shared<CostFormula>(series, wiring), {1e-4, 1e7}, {16});
            const Estimate time = subject->predict(4096, subject->nearest_machine(16)).seconds;
            VERIFY_CLOSE(time.value, 4096e-5 / 16 + 100 * hops * 1e-4 + 800.0 * 4096 / 16 / 1e7, 0.02);
            QCOMPARE(time.origin, Origin::predicted);
            QVERIFY(time.low < time.value);
        }
    }

    void the_target_is_lost_at_the_stated_latency_and_bandwidth() {
        const Snapshot study = folded_ring();
        const CountedSeries series = counted_series(study).at(0);
        const CostFormula formula(series, Wiring::full);
        const NetworkMargin margin = network_margin(formula, {1e-6, 1e9}, 16384, 16, 0.5);
        // The work takes 10.24 ms, so at 50% the 100 messages of 819,200 bytes in all may take as long.
        VERIFY_CLOSE(margin.ideal_efficiency, 1, 0.03);
        VERIFY_CLOSE(margin.most_latency_seconds, (10.24e-3 - 819200 / 1e9) / 100, 0.05);
        VERIFY_CLOSE(margin.least_bytes_a_second, 819200 / (10.24e-3 - 1e-4), 0.05);
    }

    void a_cost_formula_has_the_figures_of_any_subject() {
        const Catalogue catalogue(folded_ring());
        View view;
        view.set(option::subject, "lab-ring-on-a-hypercube");
        view.set(option::with, "lab-ring-on-a-mesh");
        const Scene scene(catalogue, view);
        for (const char* name : {"efficiency-surface", "isoefficiency-by-p", "winner-map", "overhead", "traffic"})
            QVERIFY2(build_figure(scene, name).why_empty.empty(), name);
        QVERIFY(finding(scene).find("an ideal network") != std::string::npos);
    }

    void our_transforms_are_counted_as_their_plans_state_data() {
        QTest::addColumn<std::string>("arguments");
        QTest::addColumn<double>("bytes");
        // On 8 ranks, each holds 4096 points of 8 bytes.
        QTest::newRow("binary exchange") << std::string("fft-binary-exchange --n 32768") << 3 * 32768.0;
        QTest::newRow("transpose") << std::string("fft-transpose --n 32768") << 32768.0 * 7 / 8;
        QTest::newRow("pencils") << std::string("fft-pencil --shape 32x32x32") << 32768 * (1.0 / 2 + 3.0 / 4);
    }

    void our_transforms_are_counted_as_their_plans_state() {
        QFETCH(const std::string, arguments);
        QFETCH(const double, bytes);
        const auto program = install_prefix() / "bin/isoscope-mpi";
        if (!exists(program)) QSKIP("MPI is not built");
        folder_ = std::make_unique<Folder>();
        RunQuery query = script("");
        query.program.words = split(program.string() + " --once --planner estimate --workload " + arguments, ' ');
        query.grid = {.ranks = "1,8"};
        query.explains = query.folds = true;
        answer(query);
        const Table table = answer(ExplainQuery{.file = {query.study}, .p = "8", .by = "traffic"}).table;
        QCOMPARE(number_at(table, 0, "bytes") + number_at(table, 0, "collective_bytes"), bytes);
    }
};

QTEST_GUILESS_MAIN(TestNetwork)
#include "test_network.moc"
