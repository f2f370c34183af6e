// What a back end can run. Its file `workloads/monte_carlo.cpp` defines `prepare_monte_carlo`, for `monte-carlo`; CMake
// lists the folder in BACK_END_WORKLOADS, so a new file needs no registration.
#pragma once

#include <algorithm>
#include <map>
#include <string>

#include "core/base/error.hpp"

namespace isoscope {

template <class Function>
struct WorkloadTable {
    std::map<std::string, Function*> by_file;

    /// Throws Unrunnable, with the workload's name and then `if_missing`.
    Function& at(const std::string& workload, const char* if_missing) const {
        std::string file = workload;
        std::ranges::replace(file, '-', '_');
        const auto found = by_file.find(file);
        if (found == by_file.end()) throw Unrunnable(workload + if_missing);
        return *found->second;
    }
};

}  // namespace isoscope

// For a back end that calls its functions' type `Prepare`.
#define DECLARE_WORKLOAD(file) Prepare prepare_##file;
#define LIST_WORKLOAD(file) {#file, prepare_##file},
