#include "core/analysis/tables/table_prediction.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/space/column_formula.hpp"

namespace isoscope {
namespace {

std::string plain_spelling(const std::string& cell) {
    const auto number = to_number(cell);
    return number ? fmt::format("{}", *number) : lower(cell);
}

/// For each row, how it contradicts a setting that the model does not take, and that the fitted data had one value of.
Names other_settings(const DataTable& asked, const Dataset& fitted, const FitRequest& request) {
    Names objections(asked.lines.size());
    for (const Dataset::Column& column : fitted.columns) {
        const auto theirs = asked.find(column.name);
        const auto is_it = [&](const std::string& name) { return fitted.find(name) == &column; };
        if (!theirs || column.cells.empty() || column.cells.front() == Cell{} || column.varies() ||
            is_it(request.target) || std::ranges::any_of(request.inputs, is_it) || !column.is_setting())
            continue;
        const std::string only = exact_text(column.cells.front());
        for (std::size_t row = 0; row < objections.size(); ++row) {
            const std::string& cell = asked.columns[*theirs].cells[row];
            if (cell.empty() || plain_spelling(cell) == plain_spelling(only)) continue;
            const std::string words = fmt::format("the data has only {} '{}'", column.name, only);
            objections[row] = words;
        }
    }
    return objections;
}

/// Finds a group as it is spelt, or else the only one that differs just in letter case or in a number's spelling.
class GroupIndex {
public:
    explicit GroupIndex(const std::vector<GroupFit>& fits) {
        for (const GroupFit& fit : fits) {
            Names key;
            std::ranges::transform(fit.key, std::back_inserter(key), exact_text);
            exact_[key] = &fit;
            if (const auto [entry, is_new] = loose_.try_emplace(plain(key), &fit); !is_new) entry->second = nullptr;
        }
    }

    const GroupFit* find(const Names& key) const {
        if (const auto group = exact_.find(key); group != exact_.end()) return group->second;
        const auto group = loose_.find(plain(key));
        return group == loose_.end() ? nullptr : group->second;
    }

private:
    static Names plain(Names key) {
        std::ranges::transform(key, key.begin(), plain_spelling);
        return key;
    }

    std::map<Names, const GroupFit*> exact_, loose_;
};

}  // namespace

Table prediction_table(const DataTable& asked, const Dataset& fitted, const FitRequest& request,
                       const std::vector<GroupFit>& fits) {
    const Names added{"predicted", "low", "high", "extrapolated", "reason"};
    Table table = as_read(asked);
    // The origin of the questions is not that of the answers.
    table.summary.clear();
    for (std::string& column : table.columns) {
        if (std::ranges::count(added, column) > 0) column = "given_" + column;
    }
    table.columns.insert(table.columns.end(), added.begin(), added.end());

    const Observations& kinds = std::ranges::find(fits, "", &GroupFit::reason)->fit.data;
    std::vector<std::size_t> columns;
    std::vector<std::vector<double>> numbers;
    for (const std::string& name : request.inputs) {
        const ColumnFormula input(name, asked.headings(), asked.source, "an input");
        columns.push_back(input.columns().empty() ? 0 : input.columns().front());
        numbers.push_back(kinds.is_category(numbers.size())
                              ? std::vector<double>{}
                              : input.evaluate([&](std::size_t c) { return asked.numbers(c); }, asked.lines.size()));
    }
    std::vector<std::size_t> key_columns;
    for (const std::string& name : request.by) key_columns.push_back(asked.require(name, "choosing each row's model"));
    const GroupIndex groups(fits);
    const auto objections = other_settings(asked, fitted, request);

    const auto predict = [&](std::size_t row) {
        if (!objections[row].empty()) return Estimate::none(objections[row]);
        Names key;
        for (const std::size_t column : key_columns) key.push_back(asked.columns[column].cells[row]);
        const GroupFit* group = groups.find(key);
        if (group == nullptr) return Estimate::none("the data has no such group");
        const Fit& fit = group->fit;
        if (!fit.model) return Estimate::none(group->reason);
        std::vector<double> point;
        for (std::size_t input = 0; input < columns.size(); ++input) {
            const std::string& cell = asked.columns[columns[input]].cells[row];
            point.push_back(numbers[input].empty() ? category_index(fit.data, input, cell) : numbers[input][row]);
            if (std::isnan(point.back()))
                return Estimate::none(numbers[input].empty()
                                          ? fmt::format("the data has no {} '{}'", request.inputs[input], cell)
                                          : "an input is missing");
        }
        return fit.model->predict(point);
    };
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        const Estimate estimate = predict(row);
        const std::string reason =
            estimate.note.empty() && std::isnan(estimate.low) ? "too few points for an interval" : estimate.note;
        table.rows[row].insert(table.rows[row].end(),
                               {number_cell(estimate.value), number_cell(estimate.low), number_cell(estimate.high),
                                estimate.extrapolated, text_cell(reason)});
    }
    return table;
}

}  // namespace isoscope
