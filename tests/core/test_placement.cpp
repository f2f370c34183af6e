// Where the ranks and threads of a user's program really run.
#include <fstream>

#include "core/device/host.hpp"
#include "core/device/topology.hpp"
#include "tests/support/program_fixture.hpp"

using namespace isoscope;
using namespace isoscope::test;

class TestPlacement : public QObject, ProgramFixture {
    Q_OBJECT

    /// Only the last run's places are kept.
    RunQuery command(const Names& words, const char* threads, const char* ranks = "") const {
        RunQuery query = script("", "");
        query.program.words = words;
        query.program.before = "rm -f places";
        query.grid = {.threads = threads, .ranks = ranks};
        return query;
    }

    std::multiset<std::string> places() const {
        const Names lines = split(trim(file("places").toStdString()), '\n');
        return {lines.begin(), lines.end()};
    }

    using Places = std::multiset<std::string>;
    static std::string cpu(int core) { return " " + std::to_string(cpu_layout().hardware_threads.at(core).os_index); }

    /// Two hosts, whose daemons start here under other names, and with none of our variables.
    Launch two_hosts() const {
        std::ofstream(*folder_ / "hosts") << "one slots=2\ntwo slots=2\n";
        std::ofstream(*folder_ / "agent") << "#!/bin/sh\nname=$1\nshift\n"
                                             "exec unshare --uts env -i PATH=\"$PATH\" HOME=\"$HOME\" "
                                             "TMPDIR=\"$(mktemp -dp \"${0%/*}\")\" sh -c \"hostname $name; $*\"\n";
        permissions(*folder_ / "agent", std::filesystem::perms::owner_all);
        qputenv("OMPI_MCA_plm_rsh_agent", (*folder_ / "agent").c_str());
        qputenv("PRTE_MCA_plm_ssh_agent", (*folder_ / "agent").c_str());
        return {.host_file = *folder_ / "hosts"};
    }

private slots:
    void init() {
        if (core_count() < 2) QSKIP("it needs two cores");
        folder_ = std::make_unique<Folder>();
    }

    void openmps_threads_get_a_core_each_even_through_a_script() {
        const Table table =
            answer(command({"sh", "-c", "\"$0\"; true", built("where.c", {"gcc", "-fopenmp"})}, "2")).table;
        QCOMPARE(places(), (Places{"0/1" + cpu(0), "0/1" + cpu(1)}));
        QCOMPARE(number_at(table, 0, "bound_threads"), 1.0);
    }

    void no_thread_or_process_inherits_a_binding() {
        const std::string program = built("where.c", {"gcc", "-fopenmp"});
        const std::string both = "0/1" + cpu(0) + cpu(1);
        answer(command({program, "mixed"}, "2"));
        QCOMPARE(places(), (Places{both, both, both}));
        answer(command({built("where.c", {"gcc", "-Wl,--no-as-needed", "-lgomp"})}, "2"));
        QCOMPARE(places(), Places{both});
        RunQuery own_choice = command({program}, "2");
        own_choice.program.environment = {"OMP_PROC_BIND=false"};
        answer(own_choice);
        QCOMPARE(places(), (Places{both, both}));
    }

    void openmps_variables_do_not_shrink_the_machine_and_are_part_of_what_ran() {
        const auto swept = [&](const Facts& variables) {
            return run_child({.words = {install_prefix() / "bin/isoscope-cli", "run", "--study", "s", "--threads", "2",
                                        "--visits", "1", "--budget", "0.01", "--busy-limit", "1", "--", "sh", "-c",
                                        "env -u OMP_NUM_THREADS nproc > places; echo $OMP_PLACES >> places"},
                              .environment = variables,
                              .folder = *folder_ / ""})
                .status;
        };
        QCOMPARE(swept({}), 0);
        QCOMPARE(swept({{"OMP_PLACES", "cores"}, {"OMP_PROC_BIND", "true"}}), 0);
        QCOMPARE(file("places"), "2\ncores\n");
        const Snapshot study = Study::open(*folder_ / "s").snapshot();
        QCOMPARE(study.systems.size(), 1U);
        QCOMPARE(study.programs.at("sh-2").inherited.size(), 2U);
    }

    void local_ranks_data() {
        QTest::addColumn<QString>("compiler");
        QTest::newRow("Open MPI") << "mpicc.openmpi";
        QTest::newRow("MPICH") << "mpicc.mpich";
    }

    void local_ranks() {
        QFETCH(const QString, compiler);
        const std::string program = built("where.c", {compiler.toStdString(), "-DWITH_MPI", "-fopenmp"});
        if (program.empty() || cannot_start_ranks(compiler.toStdString())) QSKIP("this MPI is missing or broken");
        RunQuery query = command({"sh", "-c", "exec \"$0\"", program}, "1", "2");
        query.program.environment = {"OMP_PROC_BIND=true"};
        const Table table = answer(query).table;
        QCOMPARE(cell_at(table, 0, "reason"), Cell{});
        QCOMPARE(places(), (Places{"0/2" + cpu(0), "1/2" + cpu(1)}));
        QCOMPARE(cell_at(table, 0, "oversubscribed"), Cell{false});

        std::string said;
        const Answer failed =
            answer(command({program, "abort"}, "1", "2"), {.warn = [&](const std::string& words) { said += words; }});
        QCOMPARE(failed.ending, Answer::Ending::failed);
        QVERIFY2(said.find("the mesh is too small") != std::string::npos && said.find("-----") == std::string::npos,
                 said.c_str());
    }

    void the_launcher_is_no_part_of_the_programs_cost() {
        if (find_on_path("mpirun").empty()) QSKIP("there is no MPI");
        const Table table = answer(command({"true"}, "1", "2")).table;
        QVERIFY(number_at(table, 0, "peak_bytes") < 5e6);
    }

    void ranks_that_start_as_separate_jobs_are_refused() {
        const std::string program = built("where.c", {"mpicc.mpich", "-DWITH_MPI"});
        if (program.empty() || find_on_path("mpirun.openmpi").empty()) QSKIP("it needs two MPIs");
        RunQuery query = command({program}, "1", "2");
        if (!cannot_start_ranks("mpicc.mpich")) query.sweep.measure.launch.launcher = "mpirun.openmpi --oversubscribe";
        QVERIFY(reason_of(query).find("separate jobs") != std::string::npos);
        QVERIFY(!exists(*folder_ / "places"));
        query.program.words = {"true"};
        query.sweep.measure.launch.launcher = "env R={ranks}";
        QVERIFY(reason_of(query).find("started 1 ranks") != std::string::npos);
    }

    void a_host_files_slots_are_cores_and_variables_reach_every_host() {
        if (find_on_path("mpirun").empty() || run_child({{"unshare", "--uts", "true"}}).status != 0)
            QSKIP("it needs MPI and namespaces");
        RunQuery query =
            command({"sh", "-c", "echo $(hostname) $MODE $OMP_NUM_THREADS $(env -u OMP_NUM_THREADS nproc) >> places"},
                    "2", "2");
        query.program.environment = {"MODE=fast"};
        query.sweep.measure.launch = two_hosts();
        const Table table = answer(query).table;
        QCOMPARE(places(), (Places{"one fast 2 2", "two fast 2 2"}));
        QCOMPARE(number_at(table, 0, "placed_nodes"), 2.0);
        QCOMPARE(cell_at(table, 0, "oversubscribed"), Cell{false});
        query.grid.threads = std::to_string(cpu_layout().physical_cores + 1);
        QCOMPARE(cell_at(answer(query).table, 0, "oversubscribed"), Cell{true});
    }
};

QTEST_GUILESS_MAIN(TestPlacement)
#include "test_placement.moc"
