#include "core/space/device_set.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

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

std::vector<DeviceName> parse_members(const std::string& name) {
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
    return members;
}

}  // namespace

std::string DeviceName::id() const {
    if (!is_cpu() && !is_mpi()) return fmt::format("{}:{}", kind, index);
    if (cores == 0) return kind;
    return cores == 1 ? fmt::format("cpu@{}", first_core)
                      : fmt::format("cpu@{}-{}", first_core, first_core + cores - 1);
}

DeviceSet::DeviceSet(const std::string& text) : DeviceSet(parse_members(text)) {}

DeviceSet::DeviceSet(const std::vector<DeviceName>& typed) {
    Parsed set{.typed_places = std::vector<std::size_t>(typed.size())};
    std::iota(set.typed_places.begin(), set.typed_places.end(), 0);
    std::ranges::sort(set.typed_places, {}, [&](std::size_t place) {
        return std::tie(typed[place].kind, typed[place].index, typed[place].first_core);
    });
    for (const std::size_t place : set.typed_places)
        set.name += (set.name.empty() ? "" : "+") + set.members.emplace_back(typed[place]).id();
    parsed_ = std::make_shared<Parsed>(std::move(set));
}

bool DeviceSet::has(std::string_view kind) const {
    return std::ranges::count(members(), kind, &DeviceName::kind) > 0;
}

int computing_threads(int threads, int gpus, int cores) {
    return threads > cores ? threads : std::max(1, std::min(threads, cores - gpus));
}

}  // namespace isoscope
