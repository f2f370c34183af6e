// Seeks a user's patterns in output of any size and encoding, line by line, in bounded memory and linear time.
#pragma once

#include <array>
#include <cmath>
#include <memory>

#include "core/base/text.hpp"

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
    explicit OutputScan(std::vector<OutputPattern> patterns);

    /// Stream 0 or 1.
    void take(std::size_t stream, std::string_view bytes);
    /// For last lines that have no end.
    void finish();

    /// Throws RunError if the pattern never matched.
    void require(std::size_t pattern) const;
    /// `match` is one of `match_choices`, or empty if only one match is allowed. Throws RunError if there is no number.
    double number(std::size_t pattern, const std::string& match) const;
    /// At most that many bytes of the end, as valid text with no control characters but line ends.
    std::string tail(std::size_t most) const;

private:
    struct Matches {
        std::size_t count = 0;
        std::array<bool, 2> is_in_stream = {};
        double first = NAN, last = NAN, min = NAN, max = NAN, sum = 0;
        /// The first that is no number.
        std::string unreadable = {};
    };

    void scan(std::size_t stream, std::string_view lines);

    std::vector<OutputPattern> patterns_;
    std::vector<Matches> matches_;
    std::array<std::string, 2> unfinished_;
    std::string tail_;
};

}  // namespace isoscope
