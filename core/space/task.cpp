#include "core/space/task.hpp"

#include <fmt/format.h>

#include "core/space/parameter.hpp"

namespace isoscope {

std::string to_string(const Settings& settings) {
    Names parts;
    for (const auto& [name, value] : settings) parts.push_back(name + "=" + exact_text(value));
    return join(parts, " ");
}

const std::string& Setup::word(const Parameter& parameter) const {
    static const std::string none;
    const auto* text = std::get_if<std::string>(settings.find(parameter.name));
    return text != nullptr ? *text : none;
}

int Setup::number(const Parameter& parameter) const {
    const auto* whole = std::get_if<std::int64_t>(settings.find(parameter.name));
    return whole != nullptr ? static_cast<int>(*whole) : 0;
}

void Setup::set(const Parameter& parameter, Cell value) {
    if (value == Cell{} || value == Cell{0} || value == Cell{""}) {
        settings.erase(parameter.name);
    } else {
        settings.set(parameter.name, std::move(value));
    }
}

Setup Setup::with(const Parameter& parameter, Cell value) const {
    Setup changed = *this;
    changed.set(parameter, std::move(value));
    return changed;
}

int Setup::threads() const {
    return device.empty() ? 0 : number(setting::threads);
}

int Setup::sms() const {
    return device.empty() ? 0 : number(setting::sms);
}

int Setup::ranks() const {
    return device.empty() ? 0 : number(setting::ranks);
}

int Setup::count() const {
    return number(setting::p) + threads() + sms() + ranks();
}

std::partial_ordering Setup::operator<=>(const Setup& other) const {
    if (const auto order = device <=> other.device; std::is_neq(order)) return order;
    if (const auto order = std::pair(threads(), count()) <=> std::pair(other.threads(), other.count());
        std::is_neq(order))
        return order;
    return settings <=> other.settings;
}

Setup solo_setup(const DeviceSet& device, int count) {
    const DeviceName& name = device.front();
    return Setup{device}.with(name.is_cpu() ? setting::threads : name.is_mpi() ? setting::ranks : setting::sms, count);
}

std::vector<Setup> solo_setups(const Setup& setup) {
    if (!setup.device.is_hybrid()) return {setup};
    std::vector<Setup> solos;
    for (const DeviceName& member : setup.device.members()) {
        Setup& solo = solos.emplace_back(Setup{DeviceSet(std::vector{member})});
        for (const auto& [name, value] : setup.settings) {
            if (const Parameter* declared = find_parameter(name); declared != nullptr && declared->is_for(solo.device))
                solo.settings.set(name, value);
        }
        if (member.cores > 0) solo.set(setting::threads, member.cores);
    }
    return solos;
}

Settings extra_settings(const Setup& setup) {
    Settings extra;
    for (const auto& [name, value] : setup.settings) {
        const Parameter* declared = find_parameter(name);
        const bool is_usual = setup.device.empty()
                                  ? declared == &setting::p
                                  : declared != nullptr && declared->role != Parameter::Role::kernel_shape;
        if (!is_usual) extra.set(name, value);
    }
    return extra;
}

bool is_plain(const Setup& setup) {
    return !setup.device.empty() && extra_settings(setup).empty();
}

std::string label(const Setup& setup) {
    const Settings extra = extra_settings(setup);
    const std::string more = extra.empty() ? "" : ", " + to_string(extra);
    if (setup.device.empty()) return fmt::format("p = {}", std::max(setup.count(), 1)) + more;
    Names parts;
    const auto solos = solo_setups(setup);
    const bool has_one_gpu = std::ranges::count(solos, setup.sms(), &Setup::sms) == 1;
    for (const Setup& solo : solos) {
        const std::string& name = solo.device.name();
        parts.push_back(solo.sms() > 0     ? fmt::format("{} ({}{} SMs)", name, has_one_gpu ? "" : "up to ", solo.sms())
                        : solo.count() > 0 ? fmt::format("{} ×{}", name, solo.count())
                                           : name);
    }
    return join(parts, " + ") + more;
}

std::string describe(const Problem& problem, const Setup& setup) {
    std::string size = problem.is_real() ? " " + to_string(problem.transform) : "";
    if (problem.n > 0) size += (problem.proportions.empty() ? " n=" : " ") + format_shape(problem.sides());
    if (setup.device.empty()) return fmt::format("{}{}, {}", problem.workload, size, label(setup));
    return fmt::format("{} {}{}{} on {}", problem.workload, to_string(problem.precision), size,
                       problem.batch > 1 ? fmt::format(" batch={}", problem.batch) : "", label(setup));
}

}  // namespace isoscope
