// The declaration of every setting. A sweep nests them in this order.
#include <bit>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/value_list.hpp"
#include "core/space/parameter.hpp"
#include "core/workload/grid_plan.hpp"

namespace isoscope {
namespace {

using enum Parameter::Role;

const std::string& word_in(const Cell& cell) {
    return std::get<std::string>(cell);
}

/// `model` fixes the shares that the default model predicts. `calibration` steals too, but leaves no device out; it
/// marks the only runs of a hybrid that a model may learn from.
bool is_named_split(std::string_view text) {
    return text == "stealing" || text == "model" || text == "calibration";
}

/// Shares such as `30:70` come in the order in which the devices were typed. They are stored as `0.3:0.7`, in the
/// order of the set's members.
std::string read_split(const std::string& text, const DeviceSet& device) {
    std::string name = lower(trim(text));
    if (is_named_split(name) || !device.is_hybrid()) return name;
    const auto weights = split_weights(name);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (weights.size() != device.size() || std::ranges::min(weights) < 0 || total <= 0 || !std::isfinite(total)) {
        throw InputError(fmt::format("split '{}': use stealing, model, or {} shares joined by colons, such as 30:70",
                                     text, device.size()));
    }
    Names parts;
    for (const std::size_t place : device.typed_places())
        parts.push_back(fmt::format("{:.6g}", weights[place] / total));
    return join(parts, ":");
}

void keep_devices_that_run(std::vector<Cell>& devices, const Task& task, int /*cores*/) {
    const bool needs_ranks = find_workload(task.problem.workload).distribution.has_value();
    std::erase_if(devices, [&](const Cell& name) { return DeviceSet(word_in(name)).has("mpi") != needs_ranks; });
    if (!devices.empty()) return;
    throw InputError(task.problem.workload +
                     (needs_ranks ? " runs on ranks: give the device mpi"
                                  : " does not run on mpi: use fft-binary-exchange, "
                                    "fft-transpose, fft-slab, fft-pencil, dft-allgather or fft-fftw-mpi"));
}

void adjust_threads(std::vector<Cell>& counts, const Task& task, int cores) {
    int grouped = 0;
    for (const DeviceName& member : task.setup.device.members()) grouped += member.cores;
    if (counts.empty() || (grouped > 0 && task.setup.device.is_hybrid())) counts = {grouped > 0 ? grouped : cores};
    if (find_workload(task.problem.workload).unit_size == Workload::undivided) counts = {1};
}

void adjust_ranks(std::vector<Cell>& counts, const Task& task, int cores) {
    if (const std::string& grid = task.setup.word(setting::grid); !grid.empty() && grid != "auto") {
        const Cell own = std::int64_t{parse_grid(grid).ranks()};
        if (counts.empty() || std::ranges::count(counts, own) > 0) counts = {own};
    }
    if (counts.empty()) counts = {std::int64_t{std::bit_floor(static_cast<unsigned>(cores))}};
}

bool has_cuda_shape(const Workload& workload, const DeviceSet& device) {
    return !device.is_hybrid() && device.has("cuda") && !workload.uses_fft_library && !workload.takes_tiling;
}

bool has_opencl_shape(const Workload& workload, const DeviceSet& device) {
    return !device.is_hybrid() && device.has("opencl") && workload.takes_tiling;
}

bool takes_shape(const Workload& workload, const DeviceSet& /*device*/) {
    return workload.takes_shape;
}

bool is_local_fft(const Workload& workload, const DeviceSet& /*device*/) {
    return workload.uses_fft_library && !workload.distribution;
}

std::int64_t dims_of(const Problem& problem) {
    return std::max<std::int64_t>(std::ssize(problem.proportions), 1);
}

bool is_cube(const Problem& problem) {
    return !problem.proportions.empty() && product(problem.proportions) == 1;
}

std::string read_gpu_memory(const std::string& text, const DeviceSet& /*device*/) {
    const std::string word = lower(trim(text));
    return word == "all" ? word : std::to_string(only(parse_counts(word, "gpu-memory", 1 << 30), "gpu-memory"));
}

constexpr const char* one_dimensional = " is complex and has one dimension: give its sizes with --n";

constexpr const char* shapeless =
    " has no such shape there: a block size and a thread's work are for dft and monte-carlo on a CUDA GPU alone, and a "
    "block size and tiling for the n-body workloads on an OpenCL device";

}  // namespace

const Parameter& setting::workload = declare({
    .name = "workload",
    .label = "Workload",
    .help = "What is computed",
    .read = [](const std::string& name, const DeviceSet&) { return find_workload(name).name; },
    .usual = "fft",
    .get = [](const Problem& problem, const Setup&) { return Cell{problem.workload}; },
    .put = [](Task& task, const Cell& name) { task.problem.workload = word_in(name); },
});

const Parameter& setting::precision = declare({
    .name = "precision",
    .label = "Precision",
    .help = "Single or double precision",
    .choices = {"f32", "f64"},
    .usual = "f32",
    .takes = [](const Workload& kind, const DeviceSet&) { return kind.takes_precision; },
    .get = [](const Problem& problem, const Setup&) { return Cell{to_string(problem.precision)}; },
    .put = [](Task& task, const Cell& word) { task.problem.precision = parse_precision(word_in(word)); },
});

const Parameter& setting::placement = declare({
    .name = "placement",
    .label = "Placement",
    .help = "Whether the output overwrites the input",
    .choices = {"out-of-place", "in-place"},
    .usual = "out-of-place",
    .takes = is_local_fft,
    .refusal = " cannot run in place: only fft can",
    .in_title = "in place",
    .in_id = "{}",
    .get = [](const Problem& problem, const Setup&) { return Cell{to_string(problem.placement)}; },
    .put = [](Task& task, const Cell& word) { task.problem.placement = parse_placement(word_in(word)); },
});

const Parameter& setting::transform = declare({
    .name = "transform",
    .label = "Transform",
    .help = "Complex to complex, real to complex, or complex to real",
    .choices = {"c2c", "r2c", "c2r"},
    .usual = "c2c",
    .takes = takes_shape,
    .refusal = one_dimensional,
    .in_title = "{}",
    .in_id = "{}",
    .get = [](const Problem& problem,
              const Setup&) { return is_fft(problem.workload) ? Cell{to_string(problem.transform)} : Cell{}; },
    .put = [](Task& task, const Cell& word) { task.problem.transform = parse_transform(word_in(word)); },
});

// plan_sweep turns `dims` and `side` into shapes.
const Parameter& setting::dims = declare({
    .name = "dims",
    .label = "Dimensions",
    .help = "The dimensions of the squares or cubes that --side gives",
    .choices = {"1", "2", "3"},
    .usual = "1",
    .takes = takes_shape,
    .in_title = "{}-D",
    .in_id = "{}d",
    .get = [](const Problem& problem, const Setup&) { return Cell{dims_of(problem)}; },
    .put = [](Task&, const Cell&) {},
});

const Parameter& setting::proportions = declare({
    .name = "proportions",
    .help = "The ratio of a shape's sides, such as 1:1:1",
    .in_title = "sides as {}",
    .in_id = "{}",
    .get = [](const Problem& problem, const Setup&) { return text_cell(to_string(problem.proportions, ":")); },
});

const Parameter& setting::n = declare({
    .name = "n",
    .role = size,
    .label = "Sizes n",
    .help = "The size of one problem",
    .most = 1LL << 53,
    .examples = {"1024", "2^6:2^15:x2", "2^8:2^20:x4"},
    .get = [](const Problem& problem, const Setup&) { return count_cell(problem.n); },
    .put = [](Task& task, const Cell& count) { task.problem.n = std::get<std::int64_t>(count); },
});

const Parameter& setting::side = declare({
    .name = "side",
    .role = size,
    .label = "Sides",
    .help = "The side of a square or a cube",
    .most = 1LL << 53,
    .examples = {"32:512:x2"},
    .takes = takes_shape,
    .get = [](const Problem& problem,
              const Setup&) { return is_cube(problem) ? Cell{problem.sides().front()} : Cell{}; },
    .put = [](Task&, const Cell&) {},
    .restates_n = true,
});

const Parameter& setting::shape = declare({
    .name = "shape",
    .role = size,
    .label = "Shapes",
    .help = "The sides of a transform, such as 96x160 or 48x36x40",
    .read = [](const std::string& text, const DeviceSet&) { return to_string(parse_shape(text)); },
    .examples = {"96x160,48x36x40"},
    .takes = takes_shape,
    .refusal = one_dimensional,
    .get = [](const Problem& problem,
              const Setup&) { return problem.proportions.empty() ? Cell{} : Cell{to_string(problem.sides())}; },
    .put = [](Task& task, const Cell& text) { task.problem.set_sides(parse_shape(word_in(text))); },
    .restates_n = true,
});

const Parameter& setting::batch = declare({
    .name = "batch",
    .role = size,
    .label = "Batches",
    .help = "Transforms in one run",
    .most = 1LL << 53,
    .usual = "1",
    .examples = {"1", "2^2:2^14:x2"},
    .takes = [](const Workload& kind, const DeviceSet&) { return kind.takes_batch; },
    .refusal = " takes no batch: leave it at 1",
    .get = [](const Problem& problem, const Setup&) { return Cell{problem.batch}; },
    .put = [](Task& task, const Cell& count) { task.problem.batch = std::get<std::int64_t>(count); },
});

const Parameter& setting::device = declare({
    .name = "device",
    .role = resource,
    .label = "Devices",
    .help = "What runs it, such as cpu, cuda:0, opencl:0 or mpi. A + joins a hybrid, and cpu@0-3 is a group of cores",
    // The order of a hybrid's members is kept, because fixed shares follow it.
    .read = [](const std::string& text, const DeviceSet&) { return text; },
    .usual = "cpu",
    .examples = {"cpu"},
    .adjust = keep_devices_that_run,
    .get = [](const Problem&, const Setup& setup) { return Cell{setup.device.name()}; },
    .put = [](Task& task, const Cell& text) { task.setup.device = word_in(text); },
    .option = "devices",
});

const Parameter& setting::library = declare({
    .name = "library",
    .label = "CPU library",
    .help = "FFTW's own plan, Isoscope's cache-blocked passes, or whichever is faster in a short trial",
    .choices = {"auto", "fftw", "blocked"},
    .usual = "auto",
    .devices = {"cpu"},
    .takes = is_local_fft,
    .in_title = "{} library",
    .in_id = "{}",
});

const Parameter& setting::planner = declare({
    .name = "planner",
    .label = "FFTW planner",
    .help = "How hard FFTW looks for a fast plan",
    .choices = {"measure", "estimate", "patient"},
    .usual = "measure",
    .devices = {"cpu", "mpi"},
    .takes = [](const Workload& kind, const DeviceSet&) { return kind.uses_fft_library; },
    .in_title = "{} plans",
    .in_id = "{}-plans",
});

const Parameter& setting::memory = declare({
    .name = "memory",
    .label = "Host memory",
    .help = "What a GPU copies from and to; svm is OpenCL's shared virtual memory",
    .choices = {"pinned", "pageable", "svm"},
    .usual = "pinned",
    .devices = {"cuda", "opencl"},
    .in_title = "{}",
    .in_id = "{}",
});

const Parameter& setting::gpu_memory = declare({
    .name = "gpu_memory",
    .label = "GPU memory, MiB",
    .help = "The MiB that a transform may use on a GPU, or all. A larger transform goes through it in pieces",
    .read = read_gpu_memory,
    .usual = "all",
    .examples = {"all", "256"},
    .devices = {"cuda", "opencl"},
    .takes = is_local_fft,
    .in_title = "in {} MiB of the GPU",
    .in_id = "{}-mib",
});

const Parameter& setting::threads = declare({
    .name = "threads",
    .role = resource,
    .label = "CPU threads",
    .help = "CPU threads; every core if not given. In a hybrid that fills the CPU, one of them feeds each GPU",
    .most = max_threads,
    .examples = {"1", "1:16:x2"},
    .adjust = adjust_threads,
    .devices = {"cpu"},
});

const Parameter& setting::sms = declare({
    .name = "sms",
    .role = resource,
    .label = "GPU SMs",
    .help = "Multiprocessors granted on each CUDA GPU; all if not given",
    .most = max_threads,
    .examples = {"8:64:x2"},
    .devices = {"cuda"},
});

const Parameter& setting::grid = declare({
    .name = "grid",
    .label = "Grid of ranks",
    .help = "The rows and columns of fft-pencil's ranks, such as 4x2; auto is the best by the model",
    .read =
        [](const std::string& text, const DeviceSet&) {
            return lower(trim(text)) == "auto" ? std::string("auto") : to_string(parse_grid(text));
        },
    .usual = "auto",
    .examples = {"auto", "2x2"},
    .devices = {"mpi"},
    .takes =
        [](const Workload& kind, const DeviceSet&) {
            return kind.distribution && kind.distribution->algorithm == Distribution::Algorithm::pencil;
        },
});

const Parameter& setting::ranks = declare({
    .name = "ranks",
    .role = resource,
    .label = "MPI ranks",
    .help = "MPI ranks; if not given, the largest power of two that has a core for each",
    .most = max_threads,
    .examples = {"1:16:x2", "1:1024:x4"},
    .adjust = adjust_ranks,
    .devices = {"mpi"},
});

const Parameter& setting::split = declare({
    .name = "split",
    .role = resource,
    .label = "Hybrid split",
    .help = "How a hybrid's devices share the work: stealing, model (its predicted shares), or shares such as 30:70",
    .read = read_split,
    .usual = "stealing",
    .examples = {"stealing", "model", "30:70"},
    .devices = {"hybrid"},
});

const Parameter& setting::block = declare({
    .name = "block",
    .role = kernel_shape,
    .label = "Block",
    .help = "Threads in a block of dft or monte-carlo on CUDA, or in a work-group of n-body on OpenCL",
    .most = max_threads,
    .examples = {"32:512:x2"},
    .adjust =
        [](std::vector<Cell>& counts, const Task& task, int) {
            if (counts.empty()) counts = {task.setup.device.has("cuda") ? 128 : 256};
        },
    .devices = {"cuda", "opencl"},
    .takes = [](const Workload& kind,
                const DeviceSet& on) { return has_cuda_shape(kind, on) || has_opencl_shape(kind, on); },
    .refusal = shapeless,
});

const Parameter& setting::thread_work = declare({
    .name = "thread_work",
    .role = kernel_shape,
    .label = "Work per thread",
    .help = "The bins or paths that each CUDA thread computes",
    .most = max_threads,
    .examples = {"1,2,4,8"},
    .adjust =
        [](std::vector<Cell>& counts, const Task&, int) {
            if (counts.empty()) counts = {1};
        },
    .devices = {"cuda"},
    .takes = has_cuda_shape,
    .refusal = shapeless,
});

const Parameter& setting::tiling = declare({
    .name = "tiling",
    .role = kernel_shape,
    .label = "Tiling",
    .help = "Whether an n-body kernel goes through local memory",
    .choices = {"on", "off"},
    .devices = {"opencl"},
    .takes = has_opencl_shape,
    .refusal = shapeless,
});

const Parameter& setting::p =
    declare({.name = "p", .role = resource, .help = "The processors of an imported point, or of a program's"});

const Parameter& setting::quantity = declare(
    {.name = "quantity", .role = kernel_shape, .help = "What an imported point's value is, where it is no time"});

const Parameter& setting::time_unit = declare(
    {.name = "time_unit", .role = kernel_shape, .help = "`unknown` for an imported time whose file states no unit"});

const Parameter& setting::rate =
    declare({.name = "rate", .role = kernel_shape, .help = "The imported rate that a time is the inverse of"});

std::vector<double> split_weights(std::string_view text) {
    std::vector<double> weights;
    if (text.empty() || is_named_split(text)) return weights;
    for (const std::string& part : split(text, ':')) weights.push_back(to_number(part).value_or(-1));
    return weights;
}

}  // namespace isoscope
