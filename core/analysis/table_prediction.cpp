#include "core/analysis/table_prediction.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/base/text.hpp"

namespace isoscope {
namespace {

std::string plain_spelling(const std::string& cell) {
    const auto number = to_number(cell);
    return number ? fmt::format("{}", *number) : lower(cell);
}

/// For each row, how it contradicts a setting that the model does not take, and that the fitted data had one value of.
/// A column that is not known to be a setting only gets a warning.
Names other_settings(const DataTable& asked, const DataTable& fitted, const FitRequest& request, Warnings& warnings) {
    Names objections(asked.lines.size());
    for (std::size_t c = 0; c < fitted.columns.size(); ++c) {
        const auto& [heading, cells, is_setting, is_ours] = fitted.columns[c];
        const auto theirs = asked.find(heading);
        const auto is_it = [&](const std::string& name) { return fitted.find(name) == c; };
        if (!theirs || cells.empty() || cells.front().empty() || fitted.varies(c) || is_it(request.target) ||
            std::ranges::any_of(request.inputs, is_it) || (fitted.knows_settings && !is_setting))
            continue;
        for (std::size_t row = 0; row < objections.size(); ++row) {
            const std::string& cell = asked.columns[*theirs].cells[row];
            if (cell.empty() || plain_spelling(cell) == plain_spelling(cells.front())) continue;
            const std::string words = fmt::format("the data has only {} '{}'", heading, cells.front());
            if (!is_setting) {
                warnings.push_back(fmt::format("{}: {}, and its '{}' changes nothing", asked.place(row), words, cell));
                break;
            }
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
            exact_[fit.key] = &fit;
            if (const auto [entry, is_new] = loose_.try_emplace(plain(fit.key), &fit); !is_new) entry->second = nullptr;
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

Table prediction_table(DataTable asked, const DataTable& fitted, const FitRequest& request,
                       const std::vector<GroupFit>& fits, Warnings& warnings) {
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
        columns.push_back(column_or_product(asked, name, "an input"));
        numbers.push_back(kinds.is_category(numbers.size()) ? std::vector<double>{} : asked.numbers(columns.back()));
    }
    std::vector<std::size_t> key_columns;
    for (const std::string& name : request.by)
        key_columns.push_back(asked.require({name}, "choosing each row's model"));
    const GroupIndex groups(fits);
    const auto objections = other_settings(asked, fitted, request, warnings);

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
