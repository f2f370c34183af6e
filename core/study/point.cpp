#include "core/study/point.hpp"

#include <algorithm>
#include <array>

#include <boost/crc.hpp>

#include "core/base/error.hpp"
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

std::string System::overlap_in(const DeviceSet& hybrid) const {
    const auto& members = hybrid.members();
    for (const DeviceName& member : members) {
        const auto twin = std::ranges::find(members, twin_of(member.id()), &DeviceName::kind);
        if (twin != members.end())
            return member.id() + " may run on the hardware of " + twin->id() + ", so their speeds need not add up";
    }
    return {};
}

int System::whole_count(const DeviceName& device) const {
    if (device.is_cpu()) return device.cores > 0 ? device.cores : cores;
    const auto count = facts.find(device.id() + " multiprocessors");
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

Origin parse_origin(const std::string& text) {
    const auto* const found = std::ranges::find(origin_names, text);
    if (found == origin_names.end()) throw InputError("a point has the unknown origin '" + text + "'");
    return static_cast<Origin>(found - origin_names.begin());
}

Status parse_status(const std::string& text) {
    return text == "ok" ? Status::ok : text == "skipped" ? Status::skipped : Status::failed;
}

void Point::add_note(const std::string& text) {
    if (note.find(text) == std::string::npos) note += (note.empty() ? "" : "; ") + text;
}

std::string Point::left_out() const {
    std::vector<std::string> idle;
    for (const Share& share : shares) {
        if (share.fraction == 0) idle.push_back(share.device);
    }
    return idle.empty() ? "" : join(idle, " and ") + (idle.size() == 1 ? " was" : " were") + " left out";
}

void Point::summarise(const std::vector<Sample>& samples) {
    std::map<std::int64_t, std::vector<double>> by_moment;
    for (const Sample& sample : samples) {
        if (sample.moment != 0) by_moment[sample.moment].push_back(sample.value);
    }
    for (auto& [moment, values] : by_moment) visit_medians[moment] = median(std::move(values));
    Summary& summary = sampled() = isoscope::summarise(samples);
    const double count = readings[reading::runs].value_or(0);
    const auto deviation = readings[reading::deviation_seconds];
    if (samples.size() != 1 || count < 2 || !deviation) return;
    const double half_width = student_t_95(count - 1) * *deviation / std::sqrt(count);
    summary.count = std::llround(count);
    if (half_width < summary.median)
        summary = {summary.count, summary.median, summary.median - half_width, summary.median + half_width};
}

VisitTimes Point::visit_times() const {
    const double rounding =
        std::min(readings[reading::rounding_seconds].value_or(0) / std::max(time.median, 1e-300), 0.5);
    return {visit_medians, 1 - rounding, 1 + rounding};
}

std::int64_t source_of(std::string_view text, std::int64_t before) {
    boost::crc_optimal<64, 0x42F0E1EBA9EA3693> code;
    code.process_bytes(&before, sizeof before);
    code.process_bytes(text.data(), text.size());
    code.process_byte(1);
    return static_cast<std::int64_t>(code.checksum());
}

std::vector<double> independent_values(const std::vector<Sample>& samples) {
    std::vector<double> independent;
    std::map<std::int64_t, std::vector<double>> visits;
    for (const Sample& sample : samples)
        (sample.visit > 0 ? visits[sample.visit] : independent).push_back(sample.value);

    for (auto& [visit, seconds] : visits) independent.push_back(median(std::move(seconds)));
    return independent;
}

Summary summarise(const std::vector<Sample>& samples) {
    auto independent = independent_values(samples);
    if (std::ranges::none_of(samples, [](const Sample& sample) { return sample.visit > 0; }))
        return summarise(std::move(independent));
    Summary summary = summarise_visits(independent);
    summary.count = std::ssize(samples);
    return summary;
}

}  // namespace isoscope
