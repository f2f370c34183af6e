#include "core/device/program/program_runner.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <thread>

#include <boost/crc.hpp>
#include <fmt/format.h>
#include <sys/wait.h>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/value_list.hpp"
#include "core/device/program/command_words.hpp"
#include "core/device/program/spawn.hpp"
#include "core/space/heading.hpp"
#include "core/space/parameter.hpp"

namespace isoscope {
namespace {

std::pair<std::string, std::string> name_and_value(const std::string& text, const char* option, const char* form) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos)
        throw InputError(fmt::format("{} takes {}, not '{}'", option, form, text));
    return {text.substr(0, equals), text.substr(equals + 1)};
}

void check_ending(const SpawnReport& report, const std::vector<double>& accepted) {
    if (WIFSIGNALED(report.status))
        throw RunError(
            fmt::format("it died of signal {} ({})", WTERMSIG(report.status), strsignal(WTERMSIG(report.status))));
    if (std::ranges::count(accepted, WEXITSTATUS(report.status)) == 0)
        throw RunError(fmt::format("it ended with exit status {}", WEXITSTATUS(report.status)));
}

std::string with_tail(const std::string& why, const OutputScan& scan) {
    const std::string tail = without_controls(scan.tail(300));
    return why + (tail.empty() ? "" : "; its output ends: " + tail);
}

/// Tells what a run wrote to a file from what earlier runs left, whether it replaces the file or adds to it.
class TimeFile {
public:
    explicit TimeFile(std::filesystem::path path) : path_(std::move(path)), before_(written()) {
        // Files are stamped by a coarse clock, which must move on first.
        if (before_) std::this_thread::sleep_for(std::chrono::milliseconds(11));
        char last = 0;
        read(0, UINTMAX_MAX, [&](std::string_view bytes) {
            old_sum_.process_bytes(bytes.data(), bytes.size());
            old_size_ += bytes.size();
            last = bytes.back();
        });
        if (last != '\n') old_size_ = 0;
    }

    void read_into(OutputScan& scan) const {
        if (!written() || written() == before_) throw RunError(fmt::format("it did not write {}", path_.string()));
        boost::crc_32_type sum;
        read(0, old_size_, [&](std::string_view bytes) { sum.process_bytes(bytes.data(), bytes.size()); });
        std::error_code ignored;
        const bool is_appended = file_size(path_, ignored) > old_size_ && sum.checksum() == old_sum_.checksum();
        read(is_appended ? old_size_ : 0, UINTMAX_MAX, [&](std::string_view bytes) { scan.take(0, bytes); });
        scan.finish();
    }

private:
    void read(std::uintmax_t start, std::uintmax_t most, const std::function<void(std::string_view)>& take) const {
        std::ifstream file;
        if (written()) file.open(path_, std::ios::binary);
        file.seekg(static_cast<std::streamoff>(start));
        read_in_pieces(file, take, most);
    }

    std::optional<std::filesystem::file_time_type> written() const {
        std::error_code error;
        return is_regular_file(path_, error) ? std::optional(last_write_time(path_, error)) : std::nullopt;
    }

    std::filesystem::path path_;
    std::optional<std::filesystem::file_time_type> before_;
    std::uintmax_t old_size_ = 0;
    boost::crc_32_type old_sum_;
};

}  // namespace

ProgramRunner::ProgramRunner(Program program, Spellings spellings)
    : program_(std::move(program)),
      spellings_(std::move(spellings)),
      accepted_(parse_reals(program_.accept, "--accept")) {
    if (program_.words.empty() || program_.words.front().empty()) throw InputError("give the program to run, after --");
    program_.time_unit = one_of(program_.time_unit, {"s", "ms", "us", "ns", "min", "h"}, "time unit");
    unit_seconds_ = seconds_in(program_.time_unit).value();
    if (!program_.match.empty()) program_.match = one_of(program_.match, match_choices, "match");
    for (const std::string& entry : program_.environment) name_and_value(entry, "--env", "NAME=VALUE");
    split_words(program_.prepare);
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

std::string ProgramRunner::filled(const std::string& text, const Task& task) const {
    Facts values{{"threads", "1"}, {"ranks", "1"}};
    if (task.problem.n > 0) values["n"] = std::to_string(task.problem.n);
    for (const auto& [name, value] : task.setup.settings) {
        const auto spelt = spellings_.find({name, value});
        values[name] = spelt != spellings_.end() ? spelt->second : exact_text(value);
    }
    // In one pass, so that a value is never taken for a name. Other braces, such as awk's, stay.
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::size_t end = text[at] == '{' ? text.find('}', at) : std::string::npos;
        const auto value = end == std::string::npos ? values.end() : values.find(text.substr(at + 1, end - at - 1));
        result += value == values.end() ? text.substr(at, 1) : value->second;
        if (value != values.end()) at = end;
    }
    return result;
}

Facts ProgramRunner::environment(const Task& task) const {
    Facts variables{{"OMP_NUM_THREADS", filled("{threads}", task)}};
    for (const std::string& entry : program_.environment) {
        const auto [name, value] = name_and_value(entry, "--env", "NAME=VALUE");
        variables[name] = filled(value, task);
    }
    return variables;
}

Names ProgramRunner::preparation(const Task& task) const {
    Names words = split_words(program_.prepare);
    for (std::string& word : words) word = filled(word, task);
    return words;
}

Names ProgramRunner::preparation_key(const Task& task) const {
    Names key = preparation(task);
    if (key.empty()) return key;
    // A preparing command may read its values from the environment.
    for (const std::string& entry : program_.environment) {
        if (!contains_any(entry, {"{threads}", "{ranks}", "{p}"})) key.push_back(filled(entry, task));
    }
    key.push_back(std::to_string(task.problem.n));
    return key;
}

void ProgramRunner::prepare(const Task& task, double limit_seconds, const std::stop_token& stop) {
    const Names key = preparation_key(task);
    if (key.empty() || prepared_ == key) return;
    prepared_.reset();
    preparation_failure_.clear();
    OutputScan scan({});
    try {
        // A compiler may well take longer than a run is allowed.
        check_ending(spawn(
                         {preparation(task), environment(task), program_.folder, 0, std::max(limit_seconds, 3600.0)},
                         [&](std::size_t stream, std::string_view bytes) { scan.take(stream, bytes); }, stop),
                     {0});
    } catch (const RunError& error) {
        preparation_failure_ = with_tail(fmt::format("--prepare failed: {}", error.what()), scan);
    }
    prepared_ = key;
}

void ProgramRunner::find_times(const OutputScan& scan, ProgramRun& run) const {
    for (std::size_t k = 0; k < phase_readings_.size(); ++k)
        run.readings.set(phase_readings_[k], unit_seconds_ * scan.number(k, program_.match));
    if (program_.time_from.empty()) return;
    run.seconds = unit_seconds_ * scan.number(phase_readings_.size(), program_.match);
    if (!(run.seconds > 0))
        throw RunError(fmt::format("it gave a time of {:g} s: print more digits, or time a larger size", run.seconds));
}

ProgramRun ProgramRunner::run(const Task& task, const Launch& launch, double limit_seconds,
                              const std::stop_token& stop) {
    prepare(task, limit_seconds, stop);
    if (!preparation_failure_.empty()) return {preparation_failure_};
    const int ranks = task.setup.number(setting::ranks);
    SpawnOrder order{{}, environment(task), program_.folder, launch.is_local() ? task.setup.count() : 0, limit_seconds};
    if (ranks > 0 || !launch.is_local()) {
        order.words = launch.launcher_words(std::max(ranks, 1), std::max(task.setup.number(setting::threads), 1));
        order.environment.merge(launch.environment(task.setup.count()));
    }
    for (const std::string& word : program_.words) order.words.push_back(filled(word, task));

    ProgramRun run;
    OutputScan scan(patterns_);
    try {
        std::optional<TimeFile> file;
        if (!program_.time_file.empty())
            file.emplace(std::filesystem::path(program_.folder) / filled(program_.time_file, task));
        const SpawnReport report = spawn(
            order, [&](std::size_t stream, std::string_view bytes) { scan.take(stream, bytes); }, stop);
        scan.finish();
        check_ending(report, accepted_);
        if (!program_.expect.empty()) scan.require(patterns_.size() - 1);
        run.seconds = report.seconds;
        // Another launcher's ranks are no descendants of ours, and these would be the launcher's own.
        if (launch.is_local())
            run.readings = {{reading::cpu_seconds.name, report.cpu_seconds},
                            {reading::peak_bytes.name, report.peak_bytes}};
        OutputScan of_file(patterns_);
        if (file) file->read_into(of_file);
        find_times(file ? of_file : scan, run);
    } catch (const RunError& error) {
        run.failure = with_tail(error.what(), scan);
    }
    run.output = scan.tail(1 << 14);
    return run;
}

}  // namespace isoscope
