#include "core/study/point.hpp"

#include <algorithm>
#include <array>

namespace isoscope {

bool same_machine(const System& a, const System& b) {
    return a.cores == b.cores && std::ranges::all_of(a.facts, [&](const auto& fact) {
               const auto other = b.facts.find(fact.first);
               return other == b.facts.end() || other->second == fact.second;
           });
}

std::string to_string(Status status) {
    return std::array{"ok", "skipped", "failed"}.at(static_cast<std::size_t>(status));
}

Summary summarise(const std::vector<Sample>& samples) {
    std::vector<double> seconds(samples.size());
    std::ranges::transform(samples, seconds.begin(), &Sample::seconds);
    return summarise(std::move(seconds));
}

}  // namespace isoscope
