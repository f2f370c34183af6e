// The three questions that `scale` asks of a model: its values, the size that holds an efficiency, and the most
// processors that do.
#pragma once

#include "core/analysis/scaling/scalability.hpp"
#include "core/analysis/scaling/scalability_tables.hpp"
#include "core/query/scale.hpp"

namespace isoscope {

/// The LISTs of a query.
struct Questions {
    explicit Questions(const ScaleQuery& query);
    bool asks_model() const { return !(targets.empty() && counts.empty() && sizes.empty()); }

    std::vector<double> targets;
    std::vector<double> counts;
    std::vector<double> sizes;
};

Table model_table(const OnCounts& open, const Questions& asked, bool has_size);

/// A terminal has no room for every column.
Names brief_columns(const Table& table, const Questions& asked, bool has_one_baseline);

/// For a query that is on a network.
Answer network_answer(const ScaleQuery& query, const Asker& asker);

}  // namespace isoscope
