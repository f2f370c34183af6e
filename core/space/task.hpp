// One point of the space of parameters: what is computed, on which devices, and with which settings.
#pragma once

#include <compare>

#include "core/base/table.hpp"
#include "core/base/text.hpp"
#include "core/space/device_set.hpp"
#include "core/space/named_values.hpp"
#include "core/workload/problem.hpp"

namespace isoscope {

struct Parameter;

/// Values of parameters, declared ones and a user's own columns alike. Whole numbers are held as integers.
using Settings = NamedValues<Cell>;

/// "block=64 thread_work=2"
std::string to_string(const Settings& settings);

/// How a problem is run. A parameter that does not apply has no value, so that it cannot tell two points apart.
struct Setup {
    DeviceSet device;
    Settings settings = {};

    /// A parameter that has no value gives an empty word, or 0.
    const std::string& word(const Parameter& parameter) const;
    int number(const Parameter& parameter) const;
    /// An empty word, or 0, takes the value away.
    void set(const Parameter& parameter, Cell value);
    Setup with(const Parameter& parameter, Cell value) const;

    /// What the devices use. All are 0 if the devices are unknown, whatever the columns of a file were called.
    int threads() const;
    int sms() const;
    int ranks() const;
    /// The processors of a lone device, or the p of a table; 0 if they are not counted.
    int count() const;

    bool operator==(const Setup&) const = default;
    /// By device, and then by rising threads, multiprocessors and ranks.
    std::partial_ordering operator<=>(const Setup& other) const;
};

/// One device with that many threads, multiprocessors or ranks; 0 leaves the count out.
Setup solo_setup(const DeviceSet& device, int count);
/// What each member of a setup would be if it ran alone.
std::vector<Setup> solo_setups(const Setup& setup);

/// The settings that no sweep of a device over sizes has: a kernel's shape, and a user's own columns.
Settings extra_settings(const Setup& setup);

/// Whether the devices are known and there are no extra settings.
bool is_plain(const Setup& setup);

/// For legends: "cpu ×16 + cuda:0 (132 SMs)".
std::string label(const Setup& setup);

struct Task {
    Problem problem;
    Setup setup;

    auto operator<=>(const Task&) const = default;
};

/// For messages: "fft f32 n=1024 batch=64 on cpu ×2".
std::string describe(const Problem& problem, const Setup& setup);

}  // namespace isoscope
