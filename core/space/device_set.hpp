// The devices that run a point: one, or the members of a hybrid such as `cpu@0-3+cuda:0`.
#pragma once

#include <compare>
#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace isoscope {

inline constexpr int max_threads = 4096;

struct DeviceName {
    std::string kind;
    /// Which device of a GPU kind.
    int index = 0;
    /// A group of cores. No cores means the whole CPU.
    int first_core = 0;
    int cores = 0;

    bool is_cpu() const { return kind == "cpu"; }
    bool is_cuda() const { return kind == "cuda"; }
    bool is_opencl() const { return kind == "opencl"; }
    bool is_mpi() const { return kind == "mpi"; }
    std::string id() const;
};

/// A device's name is parsed once, here, and copies share the result. The set is empty where the devices are unknown,
/// as they are in most imported tables.
class DeviceSet {
public:
    DeviceSet() = default;
    /// Throws InputError if a member is malformed, or two overlap.
    DeviceSet(const std::string& text);
    DeviceSet(const char* text) : DeviceSet(std::string(text)) {}
    /// Members may overlap here, as copies of one GPU do in a design.
    explicit DeviceSet(const std::vector<DeviceName>& typed);

    /// The one spelling under which the set is stored.
    const std::string& name() const { return parsed().name; }
    /// The CPU comes first.
    const std::vector<DeviceName>& members() const { return parsed().members; }
    /// Where each member stood in the text that named the set.
    const std::vector<std::size_t>& typed_places() const { return parsed().typed_places; }

    bool empty() const { return members().empty(); }
    std::size_t size() const { return members().size(); }
    bool is_hybrid() const { return size() > 1; }
    const DeviceName& front() const { return members().front(); }
    const DeviceName& back() const { return members().back(); }
    bool has(std::string_view kind) const;

    bool operator==(const DeviceSet& other) const { return name() == other.name(); }
    bool operator==(const std::convertible_to<std::string_view> auto& text) const { return name() == text; }
    std::strong_ordering operator<=>(const DeviceSet& other) const { return name() <=> other.name(); }

private:
    struct Parsed {
        std::string name;
        std::vector<DeviceName> members;
        std::vector<std::size_t> typed_places;
    };
    const Parsed& parsed() const {
        static const Parsed none;
        return parsed_ ? *parsed_ : none;
    }

    std::shared_ptr<const Parsed> parsed_;
};

/// How many of a whole CPU's `threads` compute, when each of `gpus` needs a core to feed it.
int computing_threads(int threads, int gpus, int cores);

}  // namespace isoscope
