// A setting is declared once, in parameters.cpp. Its option, its field in the sweep editor, its column, filtering,
// grouping and storage all follow from that declaration.
#pragma once

#include <deque>

#include "core/space/task.hpp"
#include "core/workload/workload.hpp"

namespace isoscope {

struct Parameter {
    /// A `resource` says what runs the problem, and counts towards p. Each value of a `variant` makes a series of its
    /// own. A `kernel_shape` spans a design space, which only a fit can draw.
    enum class Role { size, resource, kernel_shape, variant };

    /// The name of its column, under which it is also stored.
    std::string name;
    Role role = Role::variant;
    /// For the sweep editor. A parameter with no label is never swept: only imported points have it.
    std::string label = {};
    std::string help = {};

    /// Above 0, the values are whole numbers up to this, typed as a LIST. Otherwise they are words.
    std::int64_t most = 0;
    /// The words that are allowed, or else `read` checks each word and gives its stored form.
    Names choices = {};
    std::string (*read)(const std::string& word, const DeviceSet& device) = nullptr;
    /// The list that is used if none is typed, and others that the editor offers.
    std::string usual = {};
    Names examples = {};
    /// Changes the list of values for one workload and device, on a machine with that many cores.
    void (*adjust)(std::vector<Cell>& values, const Task& task, int cores) = nullptr;

    /// The kinds of device that the parameter applies to, where `hybrid` is any two devices; empty means all.
    Names devices = {};
    /// Narrows that to some workloads.
    bool (*takes)(const Workload& workload, const DeviceSet& device) = nullptr;
    /// If there is one, it follows the workload's name in the error for a value that cannot be used. Otherwise such
    /// a value is passed over.
    std::string refusal = {};

    /// How a variant's value appears in the title and in the id of a series; "NAME VALUE" if these are empty. The
    /// usual value appears in neither.
    std::string in_title = {};
    std::string in_id = {};

    /// Only for the parameters that kernels read as members of Problem, and for the device.
    Cell (*get)(const Problem&, const Setup&) = nullptr;
    void (*put)(Task&, const Cell&) = nullptr;
    /// The option's name, if it is not the parameter's with dashes for underscores.
    std::string option = {};
    /// It says n in other words, so it is no further input of a fit.
    bool restates_n = false;

    bool is_swept() const { return !label.empty(); }
    bool is_for(const DeviceSet& device) const;
    bool applies_to(const Task& task) const;
    void set(Task& task, const Cell& value) const { put != nullptr ? put(task, value) : task.setup.set(*this, value); }
    /// Each value of a typed list, once. Throws InputError for one that is not allowed.
    std::vector<Cell> parse(const std::string& list, const DeviceSet& device = {}) const;
};

/// In the order in which a sweep nests them: the last varies fastest.
const std::deque<Parameter>& parameters();
/// Null for a name that is not declared.
const Parameter* find_parameter(std::string_view name);
/// Adds a parameter. Call it before any thread is started.
const Parameter& declare(Parameter parameter);

/// A point's value of any parameter, declared or not; null if it has none.
Cell value_of(const Problem& problem, const Setup& setup, const std::string& name);

/// The parameters that code refers to.
namespace setting {
extern const Parameter &workload, &precision, &placement, &transform, &dims, &proportions, &n, &side, &shape, &batch,
    &device, &library, &planner, &memory, &gpu_memory, &sms, &threads, &grid, &ranks, &split, &block, &thread_work,
    &tiling, &p, &quantity, &time_unit, &rate;
}

/// The shares of a split such as `0.3:0.7`; empty for a split that has a name.
std::vector<double> split_weights(std::string_view text);

}  // namespace isoscope
