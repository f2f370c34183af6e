// Extra-P's text format: PARAMETER and POINTS lines, which add up, and then a DATA line for each point, anew after each
// REGION or METRIC.
#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/import/formats/formats.hpp"
#include "core/import/formats/number_text.hpp"
#include "core/import/formats/table_builder.hpp"

namespace isoscope {
namespace {

std::string_view without_comment(std::string_view line) {
    line = trim(line);
    // A name may have a # of its own.
    const std::string keyword = lower(line.substr(0, 6));
    return keyword == "region" || keyword == "metric" ? line : trim(line.substr(0, line.find('#')));
}

class Reader {
public:
    explicit Reader(const std::string& source) : table_(source, "line") {}

    void read(std::string_view line, std::size_t number) {
        number_ = number;
        const std::string_view word = line.substr(0, line.find_first_of(" \t("));
        const std::string keyword = lower(word);
        const std::string_view rest = trim(line.substr(word.size()));
        if (keyword == "parameter") return add_parameters(rest);
        if (keyword == "points") return add_points(std::string(rest));
        if (keyword == "data") return add_data(rest);
        if (keyword != "region" && keyword != "metric")
            throw table_.fault(number,
                               fmt::format("'{:.40}' is none of PARAMETER, POINTS, REGION, METRIC and DATA", word));
        end_block();
        (keyword == "region" ? region_ : metric_) = rest;
    }

    DataTable finish() {
        end_block();
        return table_.finish();
    }

private:
    std::size_t points() const { return values_.size() / std::max<std::size_t>(names_.size(), 1); }

    double number_in(std::string_view word) const {
        const auto value = read_number(word, '.');
        if (!value || word.find(',') != std::string_view::npos)
            throw table_.fault(number_, fmt::format("'{:.40}' is not a number with a decimal point", word));
        return *value;
    }

    void add_parameters(std::string_view rest) {
        if (!values_.empty()) throw table_.fault(number_, "a PARAMETER comes after POINTS");
        for (const std::string_view name : words_of(rest)) {
            if (std::ranges::count(names_, lower(name), lower) > 0 || names_.size() == max_table_columns)
                throw table_.fault(number_, fmt::format("the parameter '{:.40}' is repeated, or one too many", name));
            names_.emplace_back(name);
        }
    }

    void add_points(std::string rest) {
        if (names_.empty()) throw table_.fault(number_, "POINTS come before any PARAMETER");
        // With one parameter the parentheses say nothing.
        if (names_.size() == 1)
            std::ranges::replace_if(
                rest, [](char c) { return c == '(' || c == ')'; }, ' ');
        for (const std::string& point : split(rest, ')')) {
            const bool is_enclosed = point.starts_with('(');
            const auto words = words_of(std::string_view(point).substr(is_enclosed ? 1 : 0));
            if (!words.empty() && names_.size() > 1 && words.size() != names_.size())
                throw table_.fault(number_,
                                   fmt::format("a point has {} values for {} parameters", words.size(), names_.size()));
            for (const std::string_view word : words) values_.push_back(number_in(word));
        }
    }

    void add_data(std::string_view rest) {
        if (next_ == points())
            throw table_.fault(number_, fmt::format("there are more DATA lines than the {} points", points()));
        for (const std::string_view word : words_of(rest)) {
            table_.start_row(number_);
            table_.set("workload", region_);
            for (std::size_t k = 0; k < names_.size(); ++k)
                table_.set_parameter(names_[k], fmt::format("{}", values_[next_ * names_.size() + k]));
            table_.set_metric(metric_, number_in(word));
        }
        ++next_;
    }

    /// With too few lines, nobody knows which points they are for.
    void end_block() {
        if (next_ > 0 && next_ < points())
            throw table_.fault(
                number_, fmt::format("the region '{:.60}' has {} DATA lines for {} points", region_, next_, points()));
        next_ = 0;
    }

    TableBuilder table_;
    std::vector<std::string> names_;
    std::vector<double> values_;
    std::string region_ = "main";
    std::string metric_;
    std::size_t next_ = 0;
    std::size_t number_ = 0;
};

}  // namespace

std::optional<DataTable> read_extrap_text(std::string_view text, const std::string& source) {
    std::string_view first;
    for (std::string_view rest = text; !rest.empty() && first.empty();) first = without_comment(take_line(rest));
    const std::string start = lower(first.substr(0, 10));
    const bool has_points =
        text.find("POINTS") != std::string_view::npos || text.find("\npoints") != std::string_view::npos;
    if (!has_points || !(start == "parameter " || start == "parameter\t" || first.starts_with("POINTS") ||
                         first.starts_with("REGION") || first.starts_with("METRIC")))
        return std::nullopt;
    Reader reader(source);
    for (std::size_t number = 1; !text.empty(); ++number) {
        if (const std::string_view line = without_comment(take_line(text)); !line.empty()) reader.read(line, number);
    }
    return reader.finish();
}

}  // namespace isoscope
