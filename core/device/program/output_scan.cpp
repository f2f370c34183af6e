#include "core/device/program/output_scan.hpp"

#include <algorithm>

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>
#include <re2/re2.h>

#include "core/base/error.hpp"
#include "core/import/formats/number_text.hpp"

namespace isoscope {
namespace {

constexpr std::size_t longest_line = 1 << 20;
constexpr std::size_t kept_tail = 1 << 14;

std::string readable(std::string_view bytes) {
    Names lines;
    while (!bytes.empty()) lines.push_back(without_controls(std::string(take_line(bytes))));
    return boost::locale::conv::utf_to_utf<char>(join(lines, "\n"));
}

/// With either decimal mark, unless a comma could as well group thousands.
std::optional<double> printed_number(std::string_view text) {
    const auto with_point = read_number(text, '.');
    const auto with_comma = read_number(text, ',');
    if (with_point && with_comma && with_point != with_comma && text.find('.') == std::string_view::npos)
        return std::nullopt;
    return with_point ? with_point : with_comma;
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

OutputScan::OutputScan(std::vector<OutputPattern> patterns)
    : patterns_(std::move(patterns)), matches_(patterns_.size()) {}

void OutputScan::take(std::size_t stream, std::string_view bytes) {
    tail_ += bytes.substr(bytes.size() - std::min(bytes.size(), kept_tail));
    tail_.erase(0, tail_.size() - std::min(tail_.size(), kept_tail));
    if (patterns_.empty()) return;
    std::string& text = unfinished_[stream];
    const auto old_size = std::ssize(text);
    text += bytes;
    std::replace(text.begin() + old_size, text.end(), '\r', '\n');
    std::size_t whole = std::string_view(text).substr(old_size).rfind('\n') + 1;
    if (whole > 0) whole += old_size;
    // A line that is too long to hold is cut between words, so that no number is cut in two.
    if (whole == 0 && text.size() > longest_line) whole = std::max(text.find_last_of(" \t") + 1, text.size() - 100);
    scan(stream, std::string_view(text).substr(0, whole));
    text.erase(0, whole);
}

void OutputScan::finish() {
    for (const std::size_t stream : {0, 1}) scan(stream, std::exchange(unfinished_[stream], {}));
}

void OutputScan::scan(std::size_t stream, std::string_view lines) {
    for (std::size_t k = 0; k < patterns_.size() && !lines.empty(); ++k) {
        Matches& found = matches_[k];
        const re2::StringPiece text(lines.data(), lines.size());
        std::array<re2::StringPiece, 2> groups;
        for (std::size_t at = 0; at < text.size() && (patterns_[k].is_time || found.count == 0);) {
            if (!patterns_[k].compiled->Match(text, at, text.size(), RE2::UNANCHORED, groups.data(),
                                              patterns_[k].is_time ? 2 : 1))
                break;
            at = groups[0].data() - text.data() + std::max<std::size_t>(groups[0].size(), 1);
            const std::string_view digits = trim({groups[1].data(), groups[1].size()});
            const double value = printed_number(digits).value_or(NAN);
            if (std::isnan(value) && found.unreadable.empty())
                found.unreadable = "'" + readable(digits.substr(0, 40)) + "'";
            if (found.count++ == 0) found.first = value;
            found.is_in_stream[stream] = true;
            found.last = value;
            found.min = std::fmin(found.min, value);
            found.max = std::fmax(found.max, value);
            found.sum += value;
        }
    }
}

void OutputScan::require(std::size_t pattern) const {
    if (matches_[pattern].count == 0)
        throw RunError(fmt::format("nothing matches the pattern of {}", patterns_[pattern].option));
}

double OutputScan::number(std::size_t pattern, const std::string& match) const {
    require(pattern);
    const Matches& found = matches_[pattern];
    const std::string& option = patterns_[pattern].option;
    if (found.count > 1 && match.empty())
        throw RunError(fmt::format(
            "the pattern of {} matches {} times: say which counts with --match first, last, min, max or sum", option,
            found.count));
    if (found.is_in_stream[0] && found.is_in_stream[1] && (match == "first" || match == "last"))
        throw RunError(
            fmt::format("the pattern of {} matches in both output streams, which have no order: narrow it", option));
    const double value = match == "first"            ? found.first
                         : match == "last"           ? found.last
                         : !found.unreadable.empty() ? NAN
                         : match == "min"            ? found.min
                         : match == "max"            ? found.max
                                                     : found.sum;
    if (std::isnan(value))
        throw RunError(
            fmt::format("the pattern of {} found {}, which is not clearly a number", option, found.unreadable));
    return value;
}

std::string OutputScan::tail(std::size_t most) const {
    const std::string_view text = trim(tail_);
    return (text.size() > most ? "…" : "") + readable(text.substr(text.size() - std::min(text.size(), most)));
}

}  // namespace isoscope
