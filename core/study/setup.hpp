// How a problem is run: the device's name, and every setting that changes its time.
#pragma once

#include <compare>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace isoscope {

using Facts = std::map<std::string, std::string>;

inline constexpr int max_threads = 4096;
inline constexpr const char* block_parameter = "block";
inline constexpr const char* tiling_parameter = "tiling";
inline constexpr const char* thread_work_parameter = "thread_work";
/// An imported point that has this parameter holds that quantity where others hold a time.
inline constexpr const char* quantity_parameter = "quantity";

/// One device of a name such as `cpu@0-3+cuda:0`.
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

/// The members of a device or hybrid, CPU first. Throws InputError if one is malformed or two overlap.
std::vector<DeviceName> parse_device(std::string_view name);
/// The one spelling under which a device is stored.
std::string canonical_device(std::string_view name);

/// A setting that does not apply to the device is zero or empty, so that it cannot tell two points apart.
struct Setup {
    std::string device;
    /// CPU threads. In a hybrid that fills the CPU, one of them feeds each GPU.
    int threads = 0;
    /// Multiprocessors granted on each CUDA GPU. One that has fewer gives all.
    int sms = 0;
    /// `pinned` or `pageable` host memory, or OpenCL's shared virtual memory, `svm`.
    std::string memory;
    /// FFTW's rigour: `estimate`, `measure` or `patient`.
    std::string planner;
    /// A hybrid's split: one of `named_splits`, or fixed shares such as `0.3:0.7`.
    std::string split;
    int ranks = 0;
    /// Further settings: a kernel's shape, or an imported file's own columns.
    Facts parameters = {};

    auto operator<=>(const Setup&) const = default;

    /// A lone device's threads, multiprocessors or ranks.
    int count() const { return threads + sms + ranks; }
    /// It is another program's, with no device of ours. Its workload is any name, its n is 0 if it has no size, and
    /// `ranks` is its p.
    bool is_foreign() const { return device.empty(); }
    /// It is a run of our devices, with no kernel in a chosen shape.
    bool is_plain() const { return !is_foreign() && parameters.empty(); }
    bool is_hybrid() const { return device.find('+') != std::string::npos; }
};

/// `model` fixes the shares that the default model predicts. `calibration` steals too, but leaves no device out; it
/// marks the only runs of a hybrid that a model may learn from.
inline const std::vector<std::string> named_splits{"stealing", "model", "calibration"};
inline const std::vector<std::string> memory_kinds{"pinned", "pageable", "svm"};
inline const std::vector<std::string> planner_rigours{"measure", "estimate", "patient"};

/// For legends: "cpu ×16 + cuda:0 (132 SMs)".
std::string label(const Setup& setup);

/// "block=64 thread_work=2"
std::string to_string(const Facts& parameters);

/// What each member of a setup would be if it ran alone.
std::vector<Setup> solo_setups(const Setup& setup);

/// The shares of a split such as `0.3:0.7`; empty for any other.
std::vector<double> split_weights(std::string_view text);

/// How many of a whole CPU's `threads` compute, when each of `gpus` needs a core to feed it.
int computing_threads(int threads, int gpus, int cores);

}  // namespace isoscope
