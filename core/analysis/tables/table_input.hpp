// From a dataset to the numbers that an analysis takes. What is left out on the way is reported, never hidden.
#pragma once

#include "core/base/text.hpp"
#include "core/model/fit/observations.hpp"
#include "core/space/dataset.hpp"

namespace isoscope {

/// The rows whose values all exist, with the last one, the `target`, above zero. Throws InputError if there are none.
std::vector<std::size_t> usable_rows(const Dataset& table, const std::vector<std::vector<double>>& values,
                                     const std::string& target, Warnings& warnings);

/// Whether the table names a workload in every row, and each is a fast Fourier transform.
bool holds_only_ffts(const Dataset& table);

/// Each is a column's name.
struct FitRequest {
    std::string target;
    std::vector<std::string> inputs;
    std::vector<std::string> by = {};
    /// Inputs whose numbers are only names. Inputs of words always are.
    std::vector<std::string> categories = {};
    /// Validation holds out all rows that agree in it.
    std::string hold_out = {};
    std::string method = "auto";
    /// A user's own formula, in place of the method, and those of its constants that are known, as NAME=VALUE.
    std::string formula = {};
    Names set = {};
    std::string statistic = "median";

    auto operator<=>(const FitRequest&) const = default;
};

struct FitGroup {
    /// The group's value in each of the `by` columns.
    std::vector<Cell> key;
    Observations data;
};

/// In order of first appearance. Targets stay in the table's own unit.
std::vector<FitGroup> read_groups(const Dataset& table, const FitRequest& request, Warnings& warnings);

}  // namespace isoscope
