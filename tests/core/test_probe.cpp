// Programs with planted losses, under the probe. A machine that runs tests may be busy, so the tolerance here only
// tells the causes apart; set PLANTED_TOLERANCE to hold them to less.
#include <fmt/format.h>

#include "core/device/topology.hpp"
#include "core/query/compare.hpp"
#include "core/query/explain.hpp"
#include "core/study/explanation.hpp"
#include "tests/support/program_fixture.hpp"

using namespace isoscope;
using namespace isoscope::test;

using Milliseconds = std::map<std::string, double>;

class TestProbe : public QObject, ProgramFixture {
    Q_OBJECT

    RunQuery explained(const Names& words, const char* threads, const char* ranks = "",
                       const char* time_from = "") const {
        RunQuery query = script("", time_from);
        query.program.words = words;
        query.grid = {.threads = threads, .ranks = ranks};
        query.sweep.visits = 3;
        query.explains = true;
        return query;
    }

    Table explanation(const char* by) const {
        return answer(ExplainQuery{.file = {*folder_ / "runs.isoscope"}, .p = "2", .by = by}).table;
    }

private slots:
    void init() {
        if (core_count() < 2) QSKIP("it needs two cores");
        folder_ = std::make_unique<Folder>();
    }

    void planted_losses_are_found_data() {
        QTest::addColumn<std::string>("source");
        QTest::addColumn<Names>("compiler");
        QTest::addColumn<std::string>("which");
        QTest::addColumn<Milliseconds>("losses");
        QTest::addColumn<std::string>("place");
        const auto add = [](const std::string& source, const Names& compiler, const std::string& which,
                            const Milliseconds& losses, const std::string& place = "") {
            QTest::newRow((compiler.front() + " " + which).c_str()) << source << compiler << which << losses << place;
        };
        for (const char* compiler : {"gcc", "clang"}) {
            const Names openmp{compiler, "-fopenmp"};
            add("planted_openmp.c", openmp, "turns", {{"serial", 20}, {"imbalance", 40}},
                "#pragma omp for schedule(static)|for (int i = 0; i < 2; ++i) work(i == turn % 2 ? 15 : 5);");
            add("planted_openmp.c", openmp, "timed", {{"serial", 20}, {"imbalance", 40}});
            add("planted_openmp.c", openmp, "single", {{"serial", 40}});
            add("planted_openmp.c", openmp, "critical", {{"synchronisation", 100}}, "#pragma omp critical");
            add("planted_openmp.c", openmp, "tasks", {{"unseen", 50}});
        }
        add("planted_openmp.c", {"gcc", "-fopenmp", "-static"}, "single", {{"unseen", 40}});
        const Names threads{"g++", "-std=c++20", "-pthread"};
        add("planted_threads.cpp", threads, "join", {{"serial", 20}, {"imbalance", 40}},
            "for (std::thread& one : all) one.join();");
        add("planted_threads.cpp", threads, "barrier", {{"serial", 20}, {"imbalance", 40}},
            "meeting.arrive_and_wait();");
        add("planted_threads.cpp", threads, "pool", {{"serial", 20}, {"imbalance", 40}});
        add("planted_threads.cpp", threads, "futures", {{"serial", 20}, {"imbalance", 40}});
        add("planted_threads.cpp", threads, "mutex", {{"serial", 20}, {"synchronisation", 49}},
            "const std::scoped_lock lock(mutex);");
        add("planted_threads.cpp", threads, "spin", {{"unseen", 60}});
        for (const std::string mpi : {".openmpi", ".mpich"}) {
            add("planted_mpi.c", {"mpicc" + mpi, "-fopenmp"}, "turns", {{"imbalance", 50}},
                "MPI_Allreduce(data, received, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);");
            add("planted_mpi.c", {"mpicc" + mpi, "-fopenmp"}, "relay", {{"imbalance", 100}});
            add("planted_mpi.c", {"mpicc" + mpi, "-fopenmp"}, "hybrid", {{"serial", 20}, {"imbalance", 40}});
            add("planted.f90", {"mpifort" + mpi}, "turns", {{"imbalance", 50}},
                "call mpi_allreduce(one, total, 1, mpi_double_precision, mpi_sum, mpi_comm_world, error)");
        }
    }

    void planted_losses_are_found() {
        QFETCH(const std::string, source);
        QFETCH(const Names, compiler);
        QFETCH(const std::string, which);
        QFETCH(Milliseconds, losses);
        QFETCH(const std::string, place);
        const std::string program = built(source, compiler);
        if (program.empty() || cannot_start_ranks(compiler.front()))
            QSKIP("this compiler is missing, or its MPI broken");
        const bool has_mpi = compiler.front().starts_with("mpi");
        const bool has_ranks = has_mpi && which != "hybrid";
        losses["work"] = 100;
        double whole = 0;
        for (const auto& loss : losses) whole += loss.second;
        const double tolerance = to_number(qgetenv("PLANTED_TOLERANCE").toStdString()).value_or(0.15);
        Table causes;
        double worst = 1;
        const auto is_placed = [&] {
            const Table places = explanation("place");
            return place.empty() || std::ranges::any_of(places.rows, [&](const auto& row) {
                       return std::ranges::count(split(place, '|'), exact_text(row[places.column("source")])) > 0 &&
                              number_in(row[places.column("share")]) > 0.08;
                   });
        };
        // Another program that takes a core plants losses of its own, so a miss is tried again.
        for (int attempt = 0; attempt < 4 && (worst >= tolerance || !is_placed()); ++attempt) {
            std::filesystem::remove(*folder_ / "runs.isoscope");
            const Answer run = answer(explained({program, which}, has_ranks ? "1" : "1,2",
                                                has_ranks ? "1,2"
                                                : has_mpi ? "1"
                                                          : "",
                                                has_mpi || which == "timed" ? "took +(\\S+) s" : ""));
            QCOMPARE(run.ending, Answer::Ending::done);
            causes = explanation("cause");
            double sum = 0;
            worst = 0;
            for (std::size_t row = 0; row < causes.rows.size(); ++row) {
                sum += number_at(causes, row, "seconds");
                const std::string cause = exact_text(cell_at(causes, row, "cause"));
                worst = std::max(worst, std::abs(number_at(causes, row, "share") - losses[cause] / whole));
            }
            VERIFY_CLOSE(sum, number_at(run.table, 1, "seconds"), 1e-9);
        }
        qInfo("the worst cause is off by %.1f%% of the time", 100 * worst);
        QVERIFY2(worst < tolerance, to_text(causes).c_str());
        QVERIFY2(is_placed(), to_text(explanation("place")).c_str());
    }

    void a_program_that_forks_execs_or_crashes_behaves_as_it_would_alone() {
        const std::string program = built("planted_openmp.c", {"gcc", "-fopenmp"});
        for (const Names& words : {Names{program, "wild"}, Names{program, "wild", "crash"}}) {
            const Task task = plan_program("", {.threads = "2"}).tasks.front();
            ProgramRunner runner({.words = words, .accept = "3"});
            const ProgramRun plain = runner.run({task}, {});
            const ProgramRun probed = runner.run({.task = task, .probe_turn = 1}, {});
            QCOMPARE(std::pair(probed.output, probed.failure), std::pair(plain.output, plain.failure));
            QCOMPARE(probed.records->processes().size(), words.size() == 2 ? 1U : 0U);
        }
    }

    void messages_are_counted_exactly_on_folded_ranks_data() {
        QTest::addColumn<QString>("compiler");
        QTest::newRow("Open MPI") << "mpicc.openmpi";
        QTest::newRow("MPICH") << "mpicc.mpich";
    }

    void messages_are_counted_exactly_on_folded_ranks() {
        QFETCH(const QString, compiler);
        const std::string program = built("planted_mpi.c", {compiler.toStdString(), "-fopenmp"});
        if (program.empty() || cannot_start_ranks(compiler.toStdString())) QSKIP("this MPI is missing or broken");
        const auto ranks = static_cast<int>(std::bit_ceil(core_count() + 1U));
        RunQuery query = explained({program, "counts"}, "1", fmt::format("1,{}", ranks).c_str(), "took (\\S+) s");
        query.folds = true;
        const Table points = answer(query).table;
        QCOMPARE(select_columns(points, {"status", "seconds"}).rows.back(), (std::vector<Cell>{"ok", {}}));
        const Table table = answer(ExplainQuery{.file = {query.study}, .by = "traffic"}).table;
        // The split, two gathers and a sum take log p steps each, and the all-to-all p − 1.
        const int depth = std::countr_zero(static_cast<unsigned>(ranks));
        QCOMPARE(to_csv_line(table.rows.back()), to_csv_line({1, ranks, 7, 1000, 5, 4 * depth + ranks - 1,
                                                              (16 + 24 + 8) * (ranks - 1) + 32 * depth, true}));
        QVERIFY(display(table.summary.at(0).second).find("MPI_File_open") != std::string::npos);
        VERIFY_CLOSE(Study::open(query.study).snapshot().points.back().explanation->folded_seconds.front(), 0.2 / ranks,
                     0.2);
    }

    void a_comparison_names_the_cause_that_changed() {
        RunQuery query = explained({built("planted_openmp.c", {"gcc", "-fopenmp"}), "{case}"}, "2");
        query.grid.parameters = {"case=single,critical"};
        query.sweep.visits = 6;
        answer(query);
        const Table table = answer(CompareQuery{.before = query.study, .vary = "case=single,critical"}).table;
        QCOMPARE(cell_at(table, 0, "cause"), Cell{"synchronisation"});
        QVERIFY(exact_text(cell_at(table, 0, "place")).starts_with("main (planted_openmp.c:"));
    }
};

QTEST_GUILESS_MAIN(TestProbe)
#include "test_probe.moc"
