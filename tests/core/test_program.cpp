// A user's program: its arguments, its time, its failures, and what is found from its sweep.
#include <csignal>
#include <fstream>
#include <random>
#include <thread>

#include "core/device/program/command_words.hpp"
#include "core/device/topology.hpp"
#include "core/query/run.hpp"
#include "core/query/scale.hpp"
#include "tests/support/program_fixture.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

/// Its efficiency on two threads is n/(n + 100).
constexpr const char* scaling_script =
    "echo took $(( $1 * 1000 / OMP_NUM_THREADS + (OMP_NUM_THREADS - 1) * 50000 ))e-3";

}  // namespace

class TestProgram : public QObject, test::ProgramFixture {
    Q_OBJECT

private slots:
    void init() { folder_ = std::make_unique<test::Folder>(); }

    void names_are_replaced_and_nothing_else_is() {
        RunQuery query = script(R"(printf '%s|' "$@" "$SIZE" "$OMP_NUM_THREADS" $(nproc) > seen; echo took 1)");
        query.program.words.insert(query.program.words.end(), {"$(touch x); {print}", "{mode}{tol}", "{p}{ranks}"});
        query.program.environment = {"SIZE=n is {n}"};
        query.grid.parameters = {"mode={n}", "tol=1e-3"};
        QCOMPARE(seconds_of(query), 1.0);
        QCOMPARE(file("seen"), "8|$(touch x); {print}|{n}1e-3|11|n is 8|1|1|");
    }

    void words_survive_joining_and_splitting() {
        std::mt19937 random(20);
        for (int trial = 0; trial < 500; ++trial) {
            Names words(random() % 4);
            for (std::string& word : words) {
                for (std::size_t k = random() % 5; k > 0; --k) word += "a '\"\\\n"[random() % 6];
            }
            QCOMPARE(split_words(join_words(words)), words);
        }
    }

    void of_several_matches_the_user_says_which() {
        RunQuery query = script("echo took 3; echo took 1,5; echo took 7D0; printf 'took 2'");
        QVERIFY(reason_of(query).find("matches 4 times") != std::string::npos);
        query.program.time_unit = "ms";
        for (const auto& [match, value] :
             {std::pair{"first", 3.0}, {"last", 2}, {"min", 1.5}, {"max", 7}, {"sum", 13.5}}) {
            query.program.match = match;
            VERIFY_CLOSE(seconds_of(query), value / 1000, 1e-12);
        }
    }

    void a_match_does_not_depend_on_how_the_output_is_cut() {
        std::mt19937 random(20);
        const std::string output = "\xff\xfe junk\rtook 12.5\r\nmore\ntook 30\n";
        for (int trial = 0; trial < 200; ++trial) {
            OutputScan scan({{"^took (\\S+)$", "", true}});
            for (std::size_t at = 0, length = 0; at < output.size(); at += length)
                scan.take(0, output.substr(at, length = 1 + random() % 9));
            scan.finish();
            QCOMPARE(scan.time(0, "sum").seconds, 42.5);
        }
    }

    void a_flood_of_output_is_passed_over() {
        QCOMPARE(seconds_of(script("head -c 20000000 /dev/zero | tr '\\0' '\\377'; echo ' took 4' >&2")), 4.0);
    }

    void a_failure_says_why_and_the_sweep_goes_on() {
        for (const auto& [text, words] : {std::pair{"echo oops >&2; exit 3", "exit status 3"},
                                          {"kill -SEGV $$", "signal 11"},
                                          {"echo done", "nothing matches"},
                                          {"echo took 0.00", "more digits"},
                                          {"echo took 1,234", "not clearly a time"}}) {
            const std::string reason = reason_of(script(text));
            QVERIFY2(reason.find(words) != std::string::npos, reason.c_str());
        }
        RunQuery query = script("echo took $1; exit $1");
        query.grid.n = "1,2,3";
        query.program.accept = "1,3";
        query.program.expect = "took [12]";
        const Answer result = answer(query);
        QCOMPARE(result.ending, Answer::Ending::failed);
        QCOMPARE(number_at(result.table, 0, "seconds"), 1.0);
        QVERIFY(exact_text(cell_at(result.table, 2, "reason")).find("--expect") != std::string::npos);
        query.program.words = {"no-such-program"};
        VERIFY_REFUSED(answer(query), "no program");
    }

    void no_process_is_left_behind() {
        const auto is_alive = [this] { return kill(file("child").trimmed().toInt(), 0) == 0; };
        RunQuery query = script("trap '' TERM; setsid sleep 600 & echo $! > child; sleep 600");
        query.sweep.measure.run_limit_seconds = 0.5;
        QVERIFY(reason_of(query).find("did not finish") != std::string::npos);
        QVERIFY(!is_alive());

        remove(*folder_ / "child");
        query.sweep.measure.run_limit_seconds = 60;
        std::stop_source stop;
        const std::jthread canceller([&] {
            while (!exists(*folder_ / "child") || is_empty(*folder_ / "child")) std::this_thread::yield();
            stop.request_stop();
        });
        QCOMPARE(answer(query, {.stop = stop.get_token()}).ending, Answer::Ending::interrupted);
        QVERIFY(!is_alive());
    }

    void peak_memory_is_the_programs_own() {
        const std::vector<char> ours(200 << 20, 1);
        const double small = number_at(answer(script("true", "")).table, 0, "peak_bytes");
        const double large =
            number_at(answer(script("dd if=/dev/zero of=/dev/null bs=64M count=1", "")).table, 0, "peak_bytes");
        QVERIFY(small < static_cast<double>(ours.size()) / 10 && large > 64 << 20 && large < 80 << 20);
    }

    void each_size_is_prepared_once_and_runs_its_own_build() {
        RunQuery query = script("cat built");
        query.program.prepare = "sh -c 'echo took {n} > built; echo {n} >> log'";
        query.grid.n = "5,7";
        query.sweep.visits = 3;
        const Table table = answer(query).table;
        VERIFY_CLOSE(number_at(table, 0, "seconds_high"), 5.5, 1e-9);
        QCOMPARE(number_at(table, 1, "seconds"), 7.0);
        QCOMPARE(file("log"), "5\n7\n");
    }

    void a_file_counts_only_if_this_run_wrote_it() {
        RunQuery query = script("[ $1 = 9 ] || printf 'io 2\\ntook 6' > times");
        query.program.time_file = "times";
        query.program.phases = {"io=io (\\d+)"};
        query.grid.n = "8,9";
        const Table table = answer(query).table;
        QCOMPARE(number_at(table, 0, "seconds") + number_at(table, 0, "io_seconds"), 8.0);
        QVERIFY(exact_text(cell_at(table, 1, "reason")).starts_with("it did not write"));
    }

    void of_a_log_only_the_new_lines_count() {
        RunQuery query = script("echo took $1 >> log");
        query.program.time_file = "log";
        query.grid.n = "8,9";
        QCOMPARE(number_at(answer(query).table, 1, "seconds"), 9.0);
    }

    void a_file_may_have_a_new_name_and_a_coarse_stamp() {
        RunQuery query = script("echo took 6 > \"out-$(date +%N).txt\"");
        query.program.time_file = "out-*.txt";
        QCOMPARE(seconds_of(query), 6.0);
        query = script("echo took 7 > same; touch -d @$(date +%s) same");
        query.program.time_file = "same";
        QCOMPARE(seconds_of(query), 7.0);
    }

    void a_wrong_run_voids_the_points_earlier_visits() {
        RunQuery query = script("echo >> runs; echo took 1; [ $(wc -l < runs) -lt 4 ] && echo right");
        query.program.accept = "0,1";
        query.program.expect = "right";
        query.sweep.visits = 2;
        QCOMPARE(seconds_of(query), 1.0);
        query.sweep.again = true;
        QCOMPARE(answer(query).ending, Answer::Ending::failed);
        const Study study = Study::open(query.study);
        QCOMPARE(study.snapshot().points.at(0).status, Status::failed);
        QCOMPARE(study.samples(1).size(), 2U);
    }

    void work_that_is_left_running_fails_the_run() {
        QVERIFY(reason_of(script("sleep 5 &", "")).find("left work running") != std::string::npos);
        QCOMPARE(reason_of(script("sleep 0.01 & wait", "")), "");
    }

    void a_result_that_is_found_again_is_no_time() {
        RunQuery query = script("[ -e done ] && echo took 0.001 || echo took 2; touch done");
        query.grid.n = "8,9";
        for (int sweep = 0; sweep < 2; ++sweep) {
            const Table table = answer(query).table;
            for (const std::size_t row : {0, 1})
                QVERIFY(exact_text(cell_at(table, row, "reason")).find("did not do the work") != std::string::npos);
        }
        query.program.before = "rm -f done";
        QCOMPARE(seconds_of(query), 2.0);
    }

    void the_input_is_read_anew_by_every_run() {
        std::ofstream(*folder_ / "in-8") << "took 3\n";
        RunQuery query = script("cat");
        query.program.input = "in-{n}";
        query.grid.n = "8,9";
        const Table table = answer(query).table;
        QCOMPARE(number_at(table, 0, "seconds"), 3.0);
        QVERIFY(exact_text(cell_at(table, 1, "reason")).starts_with("--stdin"));
    }

    void a_phase_is_the_mean_of_its_visits_whatever_its_name() {
        RunQuery query = script("echo >> runs; echo took 9 part $(wc -l < runs)");
        query.program.phases = {"kernel=part (\\d+)"};
        query.sweep.visits = 3;
        QCOMPARE(number_at(answer(query).table, 0, "kernel_seconds"), 3.0);
    }

    void a_study_keeps_no_secret_and_no_home_folder() {
        const QByteArray home = qgetenv("HOME");
        const auto restore = qScopeGuard([&] { qputenv("HOME", home); });
        qputenv("HOME", folder_->path().toUtf8());
        qputenv("TOKEN", "sesame");
        RunQuery query = script("echo $TOKEN; [ $1 = 8 -a -d \"$2\" -a -d \"$3\" ] && echo took 1");
        query.program.words.insert(query.program.words.end(), {*folder_ / ".", "{place}"});
        query.program.environment = {"TOKEN"};
        query.grid = {.n = "8,9", .threads = "1", .parameters = {"place=" + (*folder_ / "").string()}};
        std::string said;
        QCOMPARE(
            number_at(answer(query, {.warn = [&](const std::string& words) { said += words; }}).table, 0, "seconds"),
            1.0);
        QVERIFY(said.find("sesame") != std::string::npos && file("runs.isoscope.log").contains("sesame"));
        QVERIFY(!file("runs.isoscope").contains("sesame") && !file("runs.isoscope").contains(folder_->path().toUtf8()));
        query.is_stored = true;
        query.sweep.again = true;
        QCOMPARE(seconds_of(query), 1.0);
        query = script("true");
        query.program.environment = {"NOT_SET"};
        VERIFY_REFUSED(answer(query), "NOT_SET");
    }

    void formulas_and_named_sizes_are_filled_in() {
        RunQuery query = script("echo $* >> seen; echo took 1");
        query.program.words.insert(query.program.words.end(), {"{=n/cbrt(k)}", "{=1/k}"});
        query.grid = {.n = "S=30,W=33", .threads = "1", .parameters = {"k=8"}};
        const Table table = answer(query).table;
        QCOMPARE(file("seen"), "S 15 0.125\nS 15 0.125\n");
        QCOMPARE(cell_at(table, 1, "status"), Cell{"skipped"});
        query.program.words.back() = "{=n/q}";
        VERIFY_REFUSED(answer(query), "q is not");
    }

    void only_sizes_that_the_program_takes_are_chosen() {
        const Program eights{.sizes = "8*k"};
        QCOMPARE(plan_program("", {.n = "32", .threads = "1,2", .is_weak = true, .work = "n^3"}, eights)
                     .tasks.back()
                     .problem.n,
                 40);
        VERIFY_REFUSED(plan_program("", {.n = "30"}, eights), "nearest that it takes is 32");
        if (core_count() < 2) QSKIP("it needs two cores");
        RunQuery query = script(scaling_script);
        query.program.sizes = "50*k";
        query.program.time_unit = "ms";
        query.grid = {.n = "50:800:x4", .threads = "1,2"};
        query.efficiency = "0.755";
        query.p = "2";
        query.verifies = true;
        QCOMPARE(number_at(answer(query).table, 0, "measured_n"), 300.0);
    }

    void a_size_for_each_thread_gets_no_finding() {
        if (core_count() < 2) QSKIP("it needs two cores");
        RunQuery query = script("echo took $1.000 ms");
        query.grid = {.n = "50:800:x2", .threads = "1,2"};
        query.efficiency = "0.8";
        QVERIFY(display(answer(query).table.summary.back().second).find("size may be that of each rank") !=
                std::string::npos);
    }

    void more_threads_than_cores_are_timed_and_set_aside() {
        RunQuery query = script("echo took 1");
        query.grid.threads = "4096";
        const Table table = answer(query).table;
        QCOMPARE(number_at(table, 0, "seconds"), 1.0);
        QCOMPARE(cell_at(table, 0, "oversubscribed"), Cell{true});
    }

    void a_stored_command_needs_its_parameters_and_keeps_its_work() {
        RunQuery query = script("echo took 1 {k}");
        query.grid = {.n = "10", .threads = "1", .parameters = {"k=a"}, .is_weak = true, .work = "n^3"};
        answer(query);
        const Table weak = answer(ScaleQuery{.file = {query.study}, .weak = true}).table;
        QVERIFY(exact_text(weak.summary.back().second).starts_with("n^3"));
        query.is_stored = true;
        query.grid.parameters.clear();
        VERIFY_REFUSED(answer(query), "--param k=");
    }

    void another_command_never_joins_the_points() {
        QCOMPARE(seconds_of(script("echo took 1")), 1.0);
        QCOMPARE(cell_at(answer(script("echo took 2")).table, 0, "workload"), Cell{"sh-2"});
        RunQuery other = script("echo took 3");
        other.study = *folder_ / "other.isoscope";
        answer(other);
        Study study = Study::open(*folder_ / "runs.isoscope");
        study.merge(Study::open(other.study));
        QCOMPARE(study.snapshot().points.back().problem.workload, "sh-3");

        RunQuery stored = script("");
        stored.name = "sh-2";
        stored.grid.n = "9";
        stored.program = {};
        VERIFY_REFUSED(answer(stored), "--stored");
        stored.is_stored = true;
        QCOMPARE(seconds_of(stored), 2.0);
    }

    void weak_sizes_keep_the_work_of_a_processor() {
        const auto tasks =
            plan_program("", {.n = "100", .threads = "2", .ranks = "1,8", .is_weak = true, .work = "n^3"}).tasks;
        QCOMPARE(tasks.back().problem.n, 200);
        QCOMPARE(tasks.back().setup.count(), 16);
    }

    void the_required_size_is_found_and_verified() {
        if (core_count() < 2) QSKIP("it needs two cores");
        for (const double budget : {0, 600}) {
            init();
            RunQuery query = script(scaling_script);
            query.grid = {.n = "50:800:x2", .threads = "1,2"};
            query.efficiency = "0.749";
            query.p = "2";
            query.verifies = true;
            query.total_budget_seconds = budget;
            // The times are made up, and must not seem to overrun the budget.
            query.program.time_unit = "ms";
            const Table table = answer(query).table;
            VERIFY_CLOSE(number_at(table, 0, "n"), 100 * 0.749 / 0.251, 5e-3);
            VERIFY_CLOSE(number_at(table, 0, "measured_efficiency"), 0.75, 0.005);
        }
    }

    void verifying_searches_even_with_no_prediction() {
        if (core_count() < 2) QSKIP("it needs two cores");
        RunQuery query = script(scaling_script);
        query.grid = {.n = "10,20", .threads = "1"};
        query.efficiency = "0.75";
        query.verifies = true;
        query.p = "2";
        query.program.time_unit = "ms";
        const Table table = answer(query).table;
        VERIFY_CLOSE(number_at(table, 0, "measured_efficiency"), 0.75, 0.03);
        QVERIFY(number_at(table, 0, "steps") > 1);
        const auto predictions = Study::open(query.study).snapshot().predictions;
        QVERIFY(!predictions.empty() && predictions.back().measured_seconds);
        QVERIFY(display(table.summary.back().second).find("was predicted to reach") != std::string::npos);
    }

    void a_total_budget_ends_a_run_that_would_outlast_it() {
        RunQuery query = script("sleep 600", "");
        query.total_budget_seconds = 0.2;
        QVERIFY_THROWS_EXCEPTION(RunError, answer(query));
    }
};

QTEST_GUILESS_MAIN(TestProgram)
#include "test_program.moc"
