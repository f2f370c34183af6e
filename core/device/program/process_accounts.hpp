// The accounts that the probe wrote for one process, as probe/records.hpp has them.
#pragma once

#include <istream>
#include <map>

#include "core/study/explanation.hpp"

namespace isoscope {

struct CodeAddress {
    std::string module;
    std::uint64_t offset = 0;

    auto operator<=>(const CodeAddress&) const = default;
};

/// Times are seconds, by the clock of the process's host.
struct ProcessAccounts {
    struct Place {
        records::Relation relation = records::Relation::at;
        std::vector<CodeAddress> frames;
        double first = 0;
        double last = 0;
        double count = 0;
        double cpu_seconds = 0;
        Uses seconds = {};
        SentCounts sent = {};
        /// Each thread's working time, by the number of the stretch.
        std::map<std::int64_t, std::vector<double>> samples;
    };

    int rank = 0;
    double start = 0;
    double end = 0;
    double cpu_seconds = 0;
    /// 0 if it used no MPI.
    double mpi_start = 0;
    std::map<int, Place> places;
    /// By ordinal.
    std::map<int, double> clock_calls;
    /// Messages and bytes, by the rank that they went to.
    std::map<int, std::array<double, 2>> partners;
    Names unseen;
    Names unpriced;

    /// The rest of a record, after the process's number.
    void take(const std::string& kind, std::istream& words);

private:
    std::map<int, std::string> modules_;
};

}  // namespace isoscope
