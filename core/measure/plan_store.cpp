#include "core/measure/plan_store.hpp"

#include <utility>

#include "core/device/cpu/fftw_plan.hpp"

namespace isoscope {
namespace {

const std::string visit_mark = " visit=";

}  // namespace

PlanStore::PlanStore(Study& study, std::string system, Device& cpu, double quick_seconds)
    : study_(study), system_(std::move(system)), cpu_(cpu), quick_seconds_(quick_seconds) {}

void PlanStore::begin_visit(int visit) {
    const std::string suffix = visit_mark + std::to_string(visit);
    if (std::exchange(suffix_, suffix) == suffix) return;
    given_.clear();
    for (auto& [name, plan] : study_.plans(system_)) {
        // A visit's own plan comes after the shared one of the same name, and takes its place.
        const auto mark = name.find(visit_mark);
        if (mark == std::string::npos || name.ends_with(suffix)) given_[name.substr(0, mark)] = std::move(plan);
    }
    cpu_.use_plans(given_);
}

void PlanStore::end_visit() {
    Facts made;

    for (const auto& [name, plan] : cpu_.plans()) {
        if (!given_.emplace(name, plan).second) continue;
        const double seconds = StoredPlan::from_text(plan).search_seconds;

        made[seconds < quick_seconds_ ? name + suffix_ : name] = plan;
    }
    if (!made.empty()) study_.add_plans(system_, made);
}

}  // namespace isoscope
