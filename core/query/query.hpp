// A query is a question that a user can ask: a plain struct, and a function `answer` of it. The command line only fills
// the struct in and prints the answer. The window draws on the same functions, so the two cannot disagree.
#pragma once

#include "core/measure/sweep.hpp"

namespace isoscope {

struct Answer {
    enum class Ending { done, failed, interrupted };

    Table table;
    /// The columns that a terminal gets; empty means all.
    Names brief = {};
    Ending ending = Ending::done;
    /// If there is one, it hands over the table's rows one at a time, for an answer that may be too large to hold.
    std::function<void(const std::function<void(std::vector<Cell>&&)>& take)> each_row = {};

    /// With all its rows.
    Table whole_table() const {
        Table whole = table;
        if (each_row) each_row([&](std::vector<Cell>&& row) { whole.rows.push_back(std::move(row)); });
        return whole;
    }
};

/// What a query needs from the program that asks it.
struct Asker {
    /// Words for the user beside the answer: what may be wrong, and what is being done.
    std::function<void(const std::string&)> warn = [](const std::string&) {};
    std::function<void(const std::string&)> tell = [](const std::string&) {};
    /// Follows a query that runs something.
    SweepObserver observer = {};
    std::stop_token stop = {};
    /// The share of a long calculation that is done.
    std::function<void(double, const std::string& doing)> progress = [](double, const std::string&) {};

    void warn_of(const Warnings& warnings) const {
        for (const std::string& warning : warnings) warn(warning);
    }
};

}  // namespace isoscope
