// FFTW's plans in either precision, with its planner kept to one thread at a time.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "core/device/device.hpp"
#include "core/workload/problem.hpp"

namespace isoscope {

std::string fftw_library_version();

/// What makes a plan again without a search.
struct StoredPlan {
    double search_seconds = 0;
    /// The memory that the plan holds.
    double bytes = 0;
    /// Below the rigour that was asked for, if that search was cut short.
    std::string rigour;
    std::string wisdom;

    /// The wisdom comes after a line with the rest.
    std::string to_text() const;
    static StoredPlan from_text(const std::string& text);
};

class FftwPlan {
public:
    struct Shape {
        /// Its batch is the transforms of one call. The arrays decide the placement.
        Problem problem;
        int threads = 1;
        std::string rigour;
        /// The transforms are the columns of a matrix, not its rows.
        bool in_columns = false;

        auto operator<=>(const Shape&) const = default;
    };

    /// Points with the same n share plans, so that the planner's noise does not pass for an effect of the batch or the
    /// threads. FFTW cannot be interrupted, and aborts when memory runs out, so with `limits` any long search runs in
    /// a process of its own, and one that outlasts its limit gives way to the next rigour down. Without limits it runs
    /// here, and overwrites both arrays.
    static std::shared_ptr<const FftwPlan> get(Shape shape, std::byte* input, std::byte* output,
                                               const PlanningLimits* limits = nullptr);

    /// The text of each StoredPlan, by name.
    static std::map<std::string, std::string> wisdom();
    /// Takes the place of all that is known.
    static void use_wisdom(const std::map<std::string, std::string>& wisdom);

    /// Searches, unless there is wisdom.
    FftwPlan(const Shape& shape, std::byte* input, std::byte* output, StoredPlan known = {});
    FftwPlan(const FftwPlan&) = delete;
    FftwPlan& operator=(const FftwPlan&) = delete;
    ~FftwPlan();

    /// The arrays must have the alignment and the placement of those that were planned on.
    void execute(std::byte* input, std::byte* output) const;

    /// The time of its first search, which had no wisdom from other plans.
    double plan_seconds() const { return stored_.search_seconds; }
    const StoredPlan& stored() const { return stored_; }

private:
    Precision precision_;
    TransformKind transform_;
    void* plan_ = nullptr;
    StoredPlan stored_;
};

/// Roughly how long FFTW searches for a plan of n points.
double expected_search_seconds(const std::string& rigour, std::int64_t n, int threads);
/// Only a patient search has a limit unless the user gives one, since that can take hours.
double usual_search_limit_seconds(const std::string& rigour);
/// Throws Unrunnable if a process's standard error shows that FFTW ran out of memory.
void check_planner_memory(const std::string& errors);
unsigned planner_flags(const std::string& rigour);

}  // namespace isoscope
