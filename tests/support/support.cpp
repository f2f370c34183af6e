#include "tests/support/support.hpp"

#include <QFile>

namespace isoscope::test {

bool is_close(double actual, double expected, double relative_tolerance) {
    return std::abs(actual - expected) <= relative_tolerance * std::abs(expected);
}

std::string refusal(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "(it was accepted)";
}

QByteArray read_file(const std::filesystem::path& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

Setup cpu_setup(int threads) {
    return {"cpu", {{"threads", threads}, {"planner", "measure"}}};
}

Setup gpu_setup() {
    return {"cuda:0", {{"sms", 132}, {"memory", "pinned"}}};
}

Point simulated_point(std::int64_t batch, const Setup& setup, double seconds) {
    return {.system = "lab",
            .problem = {"fft", 1024, batch},
            .setup = setup,
            .origin = Origin::simulated,
            .time = {1, seconds, seconds, seconds},
            .readings = {{"kernel_seconds", seconds}, {"error", 0}}};
}

double lab_seconds(double batch, const Setup& setup) {
    return setup.threads() == 0 ? 10 + batch / 1600 : (setup.threads() > 1 ? 0.5 : 0) + batch / (100 * setup.threads());
}

Snapshot lab_snapshot() {
    Snapshot snapshot{{{"lab", 64, {{"cpu", "a formula"}}}}};
    for (std::int64_t batch = 16; batch <= 1 << 24; batch *= 2) {
        for (const Setup& setup : {cpu_setup(1), cpu_setup(2), cpu_setup(4), gpu_setup()})
            snapshot.points.push_back(simulated_point(batch, setup, lab_seconds(batch, setup)));
    }
    return snapshot;
}

Snapshot profiled_snapshot() {
    Snapshot snapshot = lab_snapshot();
    for (const auto& [device, rate] : {std::pair{"cpu", 1e8}, {"cuda:0", 1e9}, {"opencl:0", 5e9}}) {
        for (const auto& [test, value] :
             {std::pair{"f32", rate}, {"read", 4e7}, {"upload-pinned", 2e6}, {"download-pinned", 4e6}, {"launch", 1}})
            snapshot.peaks.push_back(
                {.system = "lab", .device = device, .test = test, .value = value, .unit = "from a formula"});
    }
    return snapshot;
}

Snapshot cube_snapshot() {
    Snapshot snapshot{{{"lab", 64, {{"cpu", "a formula"}}}}};
    for (int p = 1; p <= 16; p *= 2) {
        const auto add = [&](const char* workload, std::int64_t n, double seconds) {
            snapshot.points.push_back(simulated_point(1, {"mpi", {{"ranks", p}}}, seconds));
            snapshot.points.back().problem = {workload, n};
        };
        for (const std::int64_t n : {256, 1024, 4096}) {
            const double local_seconds = 2.0 * n * std::log2(n) / p;
            add("local-binary-exchange", n, local_seconds);
            add("fft-binary-exchange", n, local_seconds + (25 + 4.0 * n / p) * std::log2(p));
        }
        for (std::int64_t n = 1; p > 1 && n <= 4096; n *= 2) add("exchange", n, 25 + 4.0 * n);
    }
    return snapshot;
}

void write_study(const std::filesystem::path& path, const Snapshot& snapshot) {
    Study study = Study::open_or_create(path);
    for (const System& system : snapshot.systems) study.add_system(system);
    for (const Point& point : snapshot.points) study.record(point, {{point.time.median, 1}});
    if (auto peaks = snapshot.peaks; !peaks.empty()) study.record(snapshot.systems.front(), peaks);
}

}  // namespace isoscope::test
