#include "core/study/setup.hpp"

#include <algorithm>
#include <charconv>
#include <tuple>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

DeviceName parse_member(const std::string& text) {
    const auto malformed = [&] {
        return InputError(
            fmt::format("unknown device '{}': use cpu, cpu@0-3, cuda:0, opencl:0, several joined by +, or mpi", text));
    };
    const auto number = [&](const std::string& digits) {
        int value = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
        if (error != std::errc{} || end != digits.data() + digits.size() || value < 0 || value >= max_threads)
            throw malformed();
        return value;
    };
    if (text == "cpu" || text == "mpi") return {text};
    if (text.starts_with("cuda:")) return {.kind = "cuda", .index = number(text.substr(5))};
    if (text.starts_with("opencl:")) return {.kind = "opencl", .index = number(text.substr(7))};
    if (!text.starts_with("cpu@")) throw malformed();
    const auto ends = split(text.substr(4), '-');
    const int first = number(ends.front());
    const int last = number(ends.back());
    if (ends.size() > 2 || last < first) throw malformed();
    return {.kind = "cpu", .first_core = first, .cores = last - first + 1};
}

bool overlap(const DeviceName& a, const DeviceName& b) {
    if (a.kind != b.kind) return false;
    if (!a.is_cpu()) return a.index == b.index;
    return a.cores == 0 || b.cores == 0 ||
           (a.first_core < b.first_core + b.cores && b.first_core < a.first_core + a.cores);
}

}  // namespace

std::string DeviceName::id() const {
    if (!is_cpu() && !is_mpi()) return fmt::format("{}:{}", kind, index);
    if (cores == 0) return kind;
    return cores == 1 ? fmt::format("cpu@{}", first_core)
                      : fmt::format("cpu@{}-{}", first_core, first_core + cores - 1);
}

std::vector<DeviceName> parse_device(std::string_view name) {
    std::vector<DeviceName> members;
    for (const std::string& part : split(lower(name), '+')) {
        const DeviceName member = parse_member(part);
        for (const DeviceName& other : members) {
            if (member.is_mpi() || other.is_mpi())
                throw InputError(fmt::format("in '{}', mpi cannot join a hybrid", name));
            if (overlap(member, other))
                throw InputError(fmt::format("in '{}', {} and {} overlap", name, other.id(), member.id()));
        }
        members.push_back(member);
    }
    std::ranges::sort(members, {}, [](const DeviceName& m) { return std::tuple(m.kind, m.index, m.first_core); });
    return members;
}

std::string canonical_device(std::string_view name) {
    std::vector<std::string> ids;
    for (const DeviceName& member : parse_device(name)) ids.push_back(member.id());
    return join(ids, "+");
}

std::string to_string(const Facts& parameters) {
    std::vector<std::string> parts;
    for (const auto& [name, value] : parameters) parts.push_back(name + "=" + value);
    return join(parts, " ");
}

std::string label(const Setup& setup) {
    const std::string more = setup.parameters.empty() ? "" : ", " + to_string(setup.parameters);
    if (setup.is_foreign()) return fmt::format("p = {}", std::max(setup.ranks, 1)) + more;
    std::vector<std::string> parts;
    const auto solos = solo_setups(setup);
    const bool has_one_gpu = std::ranges::count(solos, setup.sms, &Setup::sms) == 1;
    for (const Setup& solo : solos) {
        if (solo.sms > 0) {
            parts.push_back(fmt::format("{} ({}{} SMs)", solo.device, has_one_gpu ? "" : "up to ", solo.sms));
        } else {
            parts.push_back(solo.count() > 0 ? fmt::format("{} ×{}", solo.device, solo.count()) : solo.device);
        }
    }
    return join(parts, " + ") + more;
}

std::vector<Setup> solo_setups(const Setup& setup) {
    if (!setup.is_hybrid()) return {setup};
    std::vector<Setup> solos;
    for (const DeviceName& member : parse_device(setup.device)) {
        if (member.is_cpu()) {
            solos.push_back({.device = member.id(),
                             .threads = member.cores > 0 ? member.cores : setup.threads,
                             .planner = setup.planner});
        } else {
            solos.push_back({.device = member.id(), .sms = member.is_cuda() ? setup.sms : 0, .memory = setup.memory});
        }
    }
    return solos;
}

std::vector<double> split_weights(std::string_view text) {
    std::vector<double> weights;
    if (text.empty() || std::ranges::count(named_splits, text) > 0) return weights;
    for (const std::string& part : split(text, ':')) weights.push_back(to_number(part).value_or(-1));
    return weights;
}

int computing_threads(int threads, int gpus, int cores) {
    return threads > cores ? threads : std::max(1, std::min(threads, cores - gpus));
}

}  // namespace isoscope
