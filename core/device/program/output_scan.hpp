// Seeks a user's patterns in output of any size and encoding, line by line, in bounded memory and linear time.
#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <memory>

#include "core/base/text.hpp"
#include "core/device/program/printed_time.hpp"

namespace re2 {
class RE2;
}

namespace isoscope {

struct OutputPattern {
    /// `flag` names it in messages. Throws InputError for a bad pattern, or a time's that has not just one group.
    OutputPattern(const std::string& text, std::string flag, bool has_time);

    std::string option;
    bool is_time;
    std::shared_ptr<const re2::RE2> compiled;
};

class OutputScan {
public:
    /// `time_unit` is the user's, or empty.
    explicit OutputScan(std::vector<OutputPattern> patterns, std::string time_unit = {});

    /// Stream 0 or 1.
    void take(std::size_t stream, std::string_view bytes);
    /// For last lines that have no end.
    void finish();

    /// Throws WrongResult if the pattern never matched.
    void require(std::size_t pattern) const;
    /// `match` is one of `match_choices`, or empty if only one match is allowed. Throws WrongResult if there is no
    /// time.
    PrintedTime time(std::size_t pattern, const std::string& match) const;
    /// Gets the lines of isoscope-spawn, which are no part of the output, without their mark.
    std::function<void(std::string_view record)> on_record = [](std::string_view) {};
    /// At most that many bytes of the end, as valid text with no control characters but line ends.
    std::string tail(std::size_t most) const;

private:
    struct Matches {
        std::size_t count = 0;
        std::array<bool, 2> is_in_stream = {};
        PrintedTime first = {}, last = {}, min = {}, max = {}, sum = {0};
    };

    void scan(std::size_t stream, std::string lines);
    void seek(std::size_t pattern, std::size_t stream, std::string_view lines);

    std::vector<OutputPattern> patterns_;
    std::string time_unit_;
    std::vector<Matches> matches_;
    std::array<std::string, 2> unfinished_;
    std::string tail_;
};

}  // namespace isoscope
