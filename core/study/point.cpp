#include "core/study/point.hpp"

#include <algorithm>
#include <array>

#include "core/base/text.hpp"

namespace isoscope {

std::string System::kind_of(const std::string& device) const {
    const auto kind = facts.find(device + " kind");
    return kind != facts.end() ? kind->second : device.starts_with("cpu") ? "cpu" : "discrete";
}

std::string System::twin_of(const std::string& device) const {
    if (!device.starts_with("opencl")) return {};
    if (kind_of(device) == "cpu") return "cpu";
    const auto name = facts.find(device);
    const auto is_twin = [&](const auto& fact) {
        return fact.first.starts_with("cuda:") && fact.second == name->second;
    };
    return name != facts.end() && std::ranges::any_of(facts, is_twin) ? "cuda" : "";
}

std::string System::overlap_in(const std::string& hybrid) const {
    const auto members = parse_device(hybrid);
    for (const DeviceName& member : members) {
        const auto twin = std::ranges::find(members, twin_of(member.id()), &DeviceName::kind);
        if (twin != members.end())
            return member.id() + " may run on the hardware of " + twin->id() + ", so their speeds need not add up";
    }
    return {};
}

int System::whole_count(const std::string& device) const {
    if (const DeviceName name = parse_device(device).front(); name.is_cpu()) return name.cores > 0 ? name.cores : cores;
    const auto count = facts.find(device + " multiprocessors");
    return count == facts.end() ? 0 : static_cast<int>(to_number(count->second).value_or(0));
}

const System& Snapshot::system(const std::string& name) const {
    return systems.at(std::ranges::find(systems, name, &System::name) - systems.begin());
}

bool same_machine(const System& a, const System& b) {
    // An imported system has no facts to differ in, yet is no machine of ours.
    return a.cores == b.cores && a.facts.contains("source") == b.facts.contains("source") &&
           std::ranges::all_of(a.facts, [&](const auto& fact) {
               const auto other = b.facts.find(fact.first);
               return other == b.facts.end() || other->second == fact.second;
           });
}

std::string to_string(Status status) {
    return std::array{"ok", "skipped", "failed"}.at(static_cast<std::size_t>(status));
}

Status parse_status(const std::string& text) {
    return text == "ok" ? Status::ok : text == "skipped" ? Status::skipped : Status::failed;
}

void Point::add_note(const std::string& text) {
    if (!text.empty()) note += (note.empty() ? "" : "; ") + text;
}

std::string Point::left_out() const {
    std::vector<std::string> idle;
    for (const Share& share : shares) {
        if (share.fraction == 0) idle.push_back(share.device);
    }
    return idle.empty() ? "" : join(idle, " and ") + (idle.size() == 1 ? " was" : " were") + " left out";
}

Summary summarise(const std::vector<Sample>& samples) {
    std::vector<double> seconds(samples.size());
    std::ranges::transform(samples, seconds.begin(), &Sample::seconds);
    return summarise(std::move(seconds));
}

}  // namespace isoscope
