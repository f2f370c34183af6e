#include "core/device/program/output_scan.hpp"

#include <algorithm>
#include <cstring>

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>
#include <re2/re2.h>

#include "core/base/error.hpp"
#include "probe/records.hpp"

namespace isoscope {
namespace {

constexpr std::size_t longest_line = 1 << 20;
constexpr std::size_t kept_tail = 1 << 14;

std::string readable(std::string_view bytes) {
    Names lines;
    while (!bytes.empty()) lines.push_back(without_controls(std::string(take_line(bytes))));
    return boost::locale::conv::utf_to_utf<char>(join(lines, "\n"));
}

}  // namespace

OutputPattern::OutputPattern(const std::string& text, std::string flag, bool has_time)
    : option(std::move(flag)), is_time(has_time) {
    RE2::Options options(RE2::Quiet);
    // As bytes, so that no encoding can hide a match.
    options.set_encoding(RE2::Options::EncodingLatin1);
    options.set_never_nl(true);
    if (const RE2 typed(text, options); !typed.ok())
        throw InputError(fmt::format("the pattern of {} is wrong: {}", option, readable(typed.error())));
    compiled = std::make_shared<RE2>("(?m)" + text, options);
    if (is_time && compiled->NumberOfCapturingGroups() != 1)
        throw InputError(fmt::format(
            "the pattern of {} needs just one group in brackets, around the time, as in 'took (\\S+) s'", option));
}

OutputScan::OutputScan(std::vector<OutputPattern> patterns, std::string time_unit)
    : patterns_(std::move(patterns)), time_unit_(std::move(time_unit)), matches_(patterns_.size()) {}

void OutputScan::take(std::size_t stream, std::string_view bytes) {
    std::string& text = unfinished_[stream];
    const auto old_size = std::ssize(text);
    text += bytes;
    std::replace(text.begin() + old_size, text.end(), '\r', '\n');
    std::size_t whole = std::string_view(text).substr(old_size).rfind('\n') + 1;
    if (whole > 0) whole += old_size;
    // A line that is too long to hold is cut between words, so that no number is cut in two.
    if (whole == 0 && text.size() > longest_line) whole = std::max(text.find_last_of(" \t") + 1, text.size() - 100);
    scan(stream, text.substr(0, whole));
    text.erase(0, whole);
}

void OutputScan::finish() {
    for (const std::size_t stream : {0, 1}) scan(stream, std::exchange(unfinished_[stream], {}));
}

void OutputScan::scan(std::size_t stream, std::string lines) {
    if (lines.find(records::mark) != std::string::npos) {
        std::string rest;
        for (std::string_view left = lines; !left.empty();) {
            const std::string_view line = take_line(left);
            const std::size_t mark = line.find(records::mark);
            if (mark != 0) rest.append(line.substr(0, mark)) += '\n';
            if (mark != std::string_view::npos) on_record(line.substr(mark + std::strlen(records::mark)));
        }
        lines = std::move(rest);
    }
    static const RE2 colour_code(R"(\x1b(?:\[[0-?]*[ -/]*[@-~]|\([A-Z]))", RE2::Latin1);
    if (lines.find('\x1b') != std::string::npos) RE2::GlobalReplace(&lines, colour_code, "");
    tail_.append(lines, lines.size() - std::min(lines.size(), kept_tail));
    tail_.erase(0, tail_.size() - std::min(tail_.size(), kept_tail));
    for (std::size_t k = 0; k < patterns_.size(); ++k) seek(k, stream, lines);
}

void OutputScan::seek(std::size_t pattern, std::size_t stream, std::string_view lines) {
    const OutputPattern& sought = patterns_[pattern];
    Matches& found = matches_[pattern];
    const re2::StringPiece text(lines.data(), lines.size());
    std::array<re2::StringPiece, 2> groups;
    std::string_view line = lines.substr(0, 0);
    for (std::size_t at = 0; at < text.size() && (sought.is_time || found.count == 0);) {
        if (!sought.compiled->Match(text, at, text.size(), RE2::UNANCHORED, groups.data(), sought.is_time ? 2 : 1))
            break;
        const std::size_t start = groups[0].data() - text.data();
        at = start + std::max<std::size_t>(groups[0].size(), 1);
        found.is_in_stream[stream] = true;
        ++found.count;
        if (!sought.is_time) break;
        if (groups[0].data() >= line.end()) {
            line = lines.substr(lines.substr(0, start).rfind('\n') + 1);
            line = line.substr(0, line.find('\n'));
        }
        const PrintedTime time =
            read_printed_time({line, {groups[0].data(), groups[0].size()}, {groups[1].data(), groups[1].size()}},
                              sought.compiled->pattern(), time_unit_);
        found.last = time;
        if (found.count == 1) found.first = found.min = found.max = time;
        if (time.seconds < found.min.seconds) found.min = time;
        if (time.seconds > found.max.seconds) found.max = time;
        found.sum = {found.sum.seconds + time.seconds, found.sum.rounding_seconds + time.rounding_seconds,
                     std::max(found.sum.doubt, time.doubt)};
    }
}

void OutputScan::require(std::size_t pattern) const {
    if (matches_[pattern].count == 0)
        throw WrongResult(fmt::format("nothing matches the pattern of {}", patterns_[pattern].option));
}

PrintedTime OutputScan::time(std::size_t pattern, const std::string& match) const {
    require(pattern);
    const Matches& found = matches_[pattern];
    const std::string& option = patterns_[pattern].option;
    if (found.count > 1 && match.empty())
        throw WrongResult(fmt::format(
            "the pattern of {} matches {} times: say which counts with --match first, last, min, max or sum", option,
            found.count));
    if (found.is_in_stream[0] && found.is_in_stream[1] && (match == "first" || match == "last"))
        throw WrongResult(
            fmt::format("the pattern of {} matches in both output streams, which have no order: narrow it", option));
    const PrintedTime& time = match == "first"           ? found.first
                              : match == "last"          ? found.last
                              : !found.sum.doubt.empty() ? found.sum
                              : match == "min"           ? found.min
                              : match == "max"           ? found.max
                                                         : found.sum;
    if (!time.doubt.empty()) throw WrongResult(fmt::format("the pattern of {} {}", option, time.doubt));
    return time;
}

std::string OutputScan::tail(std::size_t most) const {
    const std::string_view text = trim(tail_);
    return (text.size() > most ? "…" : "") + readable(text.substr(text.size() - std::min(text.size(), most)));
}

}  // namespace isoscope
