#include "core/space/reading.hpp"

namespace isoscope {
namespace {

std::deque<Reading>& reading_list() {
    static std::deque<Reading> all;
    return all;
}

using enum Reading::Pooling;
using enum Reading::Column;

}  // namespace

const std::deque<Reading>& declared_readings() {
    return reading_list();
}

const Reading* find_reading(std::string_view name) {
    const auto found = std::ranges::find(declared_readings(), name, &Reading::name);
    return found == declared_readings().end() ? nullptr : &*found;
}

const Reading& declare(Reading reading) {
    return reading_list().emplace_back(std::move(reading));
}

const Reading& reading::plan_seconds =
    declare({"plan_seconds", "Planning, once; not part of seconds", "planning", latest, full});
const Reading& reading::upload_seconds =
    declare({"upload_seconds", "The whole input to the GPU, not overlapped", "upload", latest, full});
const Reading& reading::kernel_seconds =
    declare({"kernel_seconds", "The computation alone, data already on the device", "kernel", latest, brief});
const Reading& reading::download_seconds =
    declare({"download_seconds", "The whole output from the GPU, not overlapped", "download", latest, full});
const Reading& reading::communication_seconds =
    declare({"communication_seconds", "The slowest rank's time in sending, receiving and waiting", "communication",
             latest, brief});
const Reading& reading::load_balance =
    declare({"load_balance", "The ranks' mean working time over their largest", "", mean});
const Reading& reading::communication_efficiency =
    declare({"communication_efficiency", "The ranks' largest working time over the elapsed time", "", mean});
const Reading& reading::grid_rows = declare({"grid_rows", "The rows of the grid that pencils ran on", "", latest});
const Reading& reading::grid_columns = declare({"grid_columns", "The columns of that grid", "", latest});
const Reading& reading::error = declare({"error", "Relative L2 distance from the reference", "", greatest, brief});
const Reading& reading::busy_share =
    declare({"busy_share", "The share of the cores' time that other programs took", "", mean, full});
const Reading& reading::occupancy =
    declare(Reading{"occupancy", "A shaped CUDA kernel's resident threads, over the most that fit"});
const Reading& reading::operations_per_sm_cycle =
    declare(Reading{"operations_per_sm_cycle", "A shaped CUDA kernel's work in one cycle of one multiprocessor"});

const Reading& reading::cpu_seconds =
    declare({"cpu_seconds", "A program's time on all its cores, in user and system mode", "", mean});
const Reading& reading::peak_bytes =
    declare({"peak_bytes", "The most resident memory of a program's largest process", "", greatest});

const Reading& reading::rounding_seconds =
    declare({"rounding_seconds", "Half the last digit of the time that a program printed", "", mean, detail});
const Reading& reading::first_run_seconds =
    declare({"first_run_seconds", "A first run's time, which later runs were far short of", "", latest, detail});
const Reading& reading::placed_nodes =
    declare({"placed_nodes", "The nodes that the ranks really ran on", "", latest, detail});
const Reading& reading::placed_cores =
    declare({"placed_cores", "The physical cores that a program was really allowed", "", latest, detail});
const Reading& reading::bound_threads =
    declare({"bound_threads", "1 if Isoscope bound each of OpenMP's threads to a core", "", latest, detail});
const Reading& reading::deviation_seconds =
    declare(Reading{"deviation_seconds", "The standard deviation of the runs that an imported time is the mean of"});
const Reading& reading::runs = declare(Reading{"runs", "How many runs an imported time is the mean of"});

}  // namespace isoscope
