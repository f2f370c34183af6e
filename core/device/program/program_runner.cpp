#include "core/device/program/program_runner.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <random>

#include <fmt/format.h>
#include <sys/wait.h>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/value_list.hpp"
#include "core/device/program/command_words.hpp"
#include "core/device/program/time_files.hpp"
#include "core/device/topology.hpp"
#include "core/space/parameter.hpp"
#include "probe/records.hpp"

namespace isoscope {
namespace {

constexpr std::size_t kept_output = 1 << 14;

std::pair<std::string, std::string> name_and_value(const std::string& text, const char* option, const char* form) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos)
        throw InputError(fmt::format("{} takes {}, not '{}'", option, form, text));
    return {text.substr(0, equals), text.substr(equals + 1)};
}

JobSize size_of(const Task& task) {
    return {std::max(task.setup.number(setting::ranks), 1), std::max(task.setup.number(setting::threads), 1)};
}

bool is_launched(const RunOrder& order) {
    return order.task.setup.number(setting::ranks) > 0 || !order.launch.is_local();
}

/// The CPUS of isoscope-spawn. Here they follow our own order of the cores, which puts the fastest first.
std::string cpus_for(const RunOrder& order) {
    if (!order.launch.is_local()) return order.launch.is_users_own() ? "-" : "own";
    Names numbers;
    for (const auto& unit : cpu_layout().hardware_threads) {
        if (std::ssize(numbers) < order.task.setup.count()) numbers.push_back(std::to_string(unit.os_index));
    }
    const std::ptrdiff_t turn = order.probe_turn.value_or(0) % size_of(order.task).ranks;
    std::rotate(numbers.begin(), numbers.begin() + turn * size_of(order.task).threads % std::ssize(numbers),
                numbers.end());
    return join(numbers, ",");
}

void check_start(const RunRecords& records, const ChildResult& result, int ranks) {
    if (records.world_size() > 0 && records.world_size() < ranks)
        throw RunError(fmt::format(
            "its {} ranks started as separate jobs, since the launcher does not suit its MPI: give --launcher, "
            "or in Slurm set SLURM_MPI_TYPE",
            ranks));
    if (records.started_ranks() == 0)
        throw RunError(fmt::format("the launcher started no rank, and ended with status {}. Every host needs {}",
                                   result.status, helper_file("isoscope-spawn").string()));
    if (result.status == 0 && records.started_ranks() != ranks)
        throw RunError(fmt::format("the launcher started {} ranks, not {}", records.started_ranks(), ranks));
}

void check_endings(const RunRecords& records, const ChildResult& result, const std::vector<double>& accepted) {
    for (const SpawnReport& end : records.endings()) {
        if (end.start_error != 0)
            throw RunError(fmt::format("it cannot be started: {}", std::strerror(end.start_error)));
        // Once a rank has aborted, the launcher stops the others, and its own status says why.
        if (WIFSIGNALED(end.status) && WTERMSIG(end.status) == SIGTERM && result.status != 128 + SIGTERM &&
            result.status != 0)
            break;
        if (WIFSIGNALED(end.status))
            throw WrongResult(
                fmt::format("it died of signal {} ({})", WTERMSIG(end.status), strsignal(WTERMSIG(end.status))));
        if (std::ranges::count(accepted, WEXITSTATUS(end.status)) == 0)
            throw WrongResult(fmt::format("it ended with exit status {}", WEXITSTATUS(end.status)));
        if (end.has_left_work)
            throw WrongResult(
                "it left work running when it ended, so its time is too short: make it wait for its processes");
    }
    if (result.status != 0 && std::ranges::count(accepted, result.status) == 0)
        throw RunError(fmt::format("the job ended with exit status {}", result.status));
    if (records.endings().empty()) throw RunError("the process that timed it was killed");
}

}  // namespace

ProgramRunner::ProgramRunner(Program program, Spellings spellings)
    : program_(std::move(program)),
      spellings_(std::move(spellings)),
      accepted_(parse_reals(program_.accept, "--accept")) {
    if (program_.words.empty() || program_.words.front().empty()) throw InputError("give the program to run, after --");
    if (!program_.time_unit.empty())
        program_.time_unit = one_of(program_.time_unit, {"s", "ms", "us", "ns", "min", "h"}, "time unit");
    for (const auto& [size, name] : program_.size_names) spellings_[{"n", size}] = name;
    if (!program_.match.empty()) program_.match = one_of(program_.match, match_choices, "match");
    for (const std::string& entry : program_.environment) {
        if (entry.starts_with('=') || (entry.find('=') == std::string::npos && !own_variables().contains(entry)))
            throw InputError(
                fmt::format("--env takes NAME=VALUE, or the NAME of a variable that is set, not '{}'", entry));
    }
    split_words(program_.prepare);
    split_words(program_.before);
    placeholders();
    for (const std::string& phase : program_.phases) {
        const auto [name, pattern] = name_and_value(phase, "--phase", "NAME=PATTERN");
        const std::string column = name + "_seconds";
        const Reading* declared = find_reading(column);
        if ((declared != nullptr && declared->stage.empty()) || std::ranges::count(phase_readings_, column) > 0)
            throw InputError(fmt::format("the name '{}' is taken: give the phase another", name));
        phase_readings_.push_back(column);
        patterns_.emplace_back(pattern, "--phase " + name, true);
    }
    if (!program_.time_from.empty()) patterns_.emplace_back(program_.time_from, "--time-from", true);
    if (patterns_.empty() && !program_.time_file.empty()) throw InputError("--time-file needs the pattern --time-from");
    if (!program_.expect.empty()) patterns_.emplace_back(program_.expect, "--expect", false);
}

Names ProgramRunner::texts() const {
    Names all = program_.words;
    all.insert(all.end(), program_.environment.begin(), program_.environment.end());
    all.insert(all.end(), {program_.prepare, program_.before, program_.input, program_.time_file});
    return all;
}

std::set<std::string> ProgramRunner::placeholders() const {
    std::set<std::string> names;
    for (const std::string& text : texts()) names.merge(placeholders_in(text));
    return names;
}

bool ProgramRunner::can_run(const Task& task) const try {
    filled_words(texts(), task);
    return true;
} catch (const Unrunnable&) {
    return false;
}

Names ProgramRunner::filled_words(Names words, const Task& task) const {
    for (std::string& word : words) word = filled(word, task, spellings_);
    return words;
}

Facts ProgramRunner::environment(const Task& task) const {
    Facts variables{{"OMP_NUM_THREADS", std::to_string(size_of(task).threads)}};
    for (const Names& entries : {program_.inherited, filled_words(program_.environment, task)}) {
        for (const std::string& entry : entries) {
            const std::size_t equals = entry.find('=');
            variables[entry.substr(0, equals)] =
                equals == std::string::npos ? own_variables()[entry] : entry.substr(equals + 1);
        }
    }
    return variables;
}

Names ProgramRunner::preparation_key(const Task& task) const {
    if (program_.prepare.empty() || !can_run(task)) return {};
    Names key = split_words(program_.prepare);
    // A preparing command may read its values from the environment.
    std::ranges::copy_if(program_.environment, std::back_inserter(key), [](const std::string& entry) {
        const auto names = placeholders_in(entry);
        return !names.contains("threads") && !names.contains("ranks") && !names.contains("p");
    });
    key.push_back(std::to_string(task.problem.n));
    return filled_words(key, task);
}

ProgramRun ProgramRunner::run_untimed(const char* option, const std::string& command, const RunOrder& order,
                                      const std::stop_token& stop) const {
    if (trim(command).empty()) return {};
    OutputScan scan({});
    // A compiler may well take longer than a run is allowed.
    const ChildCommand child{.words = filled_words(split_words(command), order.task),
                             .environment = environment(order.task),
                             .limit_seconds = std::max(order.limit_seconds, 3600.0),
                             .folder = program_.folder,
                             .sink = [&](std::size_t stream, std::string_view bytes) { scan.take(stream, bytes); }};
    try {
        const ChildResult result = run_child(child, stop);
        scan.finish();
        if (result.status == 0) return {};
        return {.failure = fmt::format("{} failed: it {}", option,
                                       result.timed_out ? "did not finish in time"
                                                        : fmt::format("ended with exit status {}", result.status)),
                .output = scan.tail(kept_output)};
    } catch (const Unrunnable& reason) {
        return {fmt::format("{} failed: {}", option, without_home(reason.what()))};
    }
}

ChildCommand ProgramRunner::command_for(const RunOrder& order) const {
    const Task& task = order.task;
    const JobSize size = size_of(task);
    ChildCommand command = is_launched(order) ? order.launch.command(size, mpi_ ? &*mpi_ : nullptr) : ChildCommand{};
    const bool surveys = order.is_first && (is_launched(order) || size.threads > 1);
    const bool binds = !order.is_first && binds_threads_.contains(task) && binds_threads_.at(task);
    command.words.insert(command.words.end(), {helper_file("isoscope-spawn"), is_launched(order) ? "rank" : "alone",
                                               std::to_string(size.threads), cpus_for(order),
                                               binds ? std::to_string(order.probe_turn.value_or(0)) : "-",
                                               surveys            ? helper_file("isoscope-survey.so")
                                               : order.probe_turn ? helper_file("isoscope-probe.so")
                                                                  : "-"});
    std::ranges::move(filled_words(program_.words, task), std::back_inserter(command.words));

    Facts variables = environment(task);
    if (surveys) variables[records::ranks_variable] = std::to_string(size.ranks);
    if (order.probe_turn) {
        variables[records::threads_variable] = std::to_string(size.threads);
        std::random_device entropy;
        variables[records::board_variable] = fmt::format("/dev/shm/isoscope-{:08x}{:08x}", entropy(), entropy());
        if (order.is_folded) variables[records::folded_variable] = "1";
    }
    for (const auto& [name, value] : variables) {
        command.environment[records::variable_prefix + name] = value;
        // Some are meant for the launcher. But a library that is to be preloaded is meant for the program alone.
        if (name != "LD_PRELOAD") command.environment[name] = value;
    }
    command.limit_seconds = order.limit_seconds;
    command.folder = program_.folder;
    if (!program_.input.empty()) {
        command.input_file = std::filesystem::path(program_.folder) / filled(program_.input, task, spellings_);
        if (!std::filesystem::is_regular_file(command.input_file))
            throw RunError("--stdin: there is no file " + command.input_file);
    }
    return command;
}

void ProgramRunner::find_times(const OutputScan& scan, ProgramRun& run) const {
    for (std::size_t k = 0; k < phase_readings_.size(); ++k)
        run.readings.set(phase_readings_[k], scan.time(k, program_.match).seconds);
    if (program_.time_from.empty()) return;
    const PrintedTime time = scan.time(phase_readings_.size(), program_.match);
    if (!(time.seconds > 0)) throw WrongResult("it gave a time of 0 s: print more digits, or time a larger size");
    run.seconds = time.seconds;
    run.readings.set(reading::rounding_seconds, time.rounding_seconds);
}

ProgramRun ProgramRunner::run_once(const RunOrder& order, RunRecords& records, const std::stop_token& stop) const {
    ProgramRun run = run_untimed("--before", program_.before, order, stop);
    if (!run.failure.empty()) return run;
    OutputScan scan(patterns_, program_.time_unit);
    scan.on_record = [&](std::string_view record) { records.take(record); };
    try {
        ChildCommand command = command_for(order);
        command.sink = [&](std::size_t stream, std::string_view bytes) { scan.take(stream, bytes); };
        std::optional<TimeFiles> files;
        if (!program_.time_file.empty())
            files.emplace(program_.folder, filled(program_.time_file, order.task, spellings_));
        const ChildResult result = run_child(command, stop);
        scan.finish();
        if (result.timed_out)
            throw RunError(fmt::format("it did not finish within {:g} s, and was stopped; --run-limit gives it longer",
                                       order.limit_seconds));
        const auto [ranks, threads] = size_of(order.task);
        check_start(records, result, ranks);
        check_endings(records, result, accepted_);
        if (!program_.expect.empty()) scan.require(patterns_.size() - 1);
        run.seconds = is_launched(order) ? result.seconds : records.endings().front().seconds;
        run.readings = records.readings();
        run.is_oversubscribed = records.is_oversubscribed(threads) ||
                                (order.launch.is_local() && ranks * threads > cpu_layout().usable_cores());
        OutputScan of_files(patterns_, program_.time_unit);
        if (files) files->read_into(of_files);
        find_times(files ? of_files : scan, run);
    } catch (const RunError& error) {
        run = {without_home(error.what()), dynamic_cast<const WrongResult*>(&error) != nullptr};
    }
    run.output = scan.tail(kept_output);
    return run;
}

ProgramRun ProgramRunner::run(const RunOrder& order, const std::stop_token& stop) {
    filled_words(texts(), order.task);
    if (const Names key = preparation_key(order.task); prepared_ != key) {
        prepared_.reset();
        preparation_ = run_untimed("--prepare", program_.prepare, order, stop);
        prepared_ = key;
    }
    if (!preparation_.failure.empty()) return preparation_;

    RunRecords records;
    ProgramRun run = run_once(order, records, stop);
    if (order.probe_turn) run.records = std::make_shared<RunRecords>(records);
    if (!order.is_first) return run;
    // A cluster's own choice stands for as long as it works. Here, the launcher's start must cost the same at every p.
    const bool has_started = records.world_size() == size_of(order.task).ranks;
    if (const auto linked = records.mpi();
        linked && is_launched(order) && linked != mpi_ &&
        (!has_started || (order.launch.is_local() && linked->is_mpich != (mpi_ ? *mpi_ : Mpi::usual()).is_mpich))) {
        mpi_ = linked;
        // Even an MPI's own launcher may start separate jobs, as that of Ubuntu 24.04's MPICH does.
        run = run_once(order, records = {}, stop);
    }
    binds_threads_[order.task] = records.can_bind_threads() && !run.is_oversubscribed;
    return run;
}

}  // namespace isoscope
