#include "core/measure/profile.hpp"

#include <algorithm>
#include <array>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

struct Test {
    Peak peak;
    std::function<PeakRun(Profiler&)> prepare;
};

std::vector<Test> all_tests() {
    std::vector<Test> tests;
    for (const auto& [name, traffic] :
         {std::pair{"read", Traffic::read}, {"write", Traffic::write}, {"copy", Traffic::copy}})
        tests.push_back({{.test = name, .unit = "B/s"}, [kind = traffic](Profiler& on) { return on.bandwidth(kind); }});
    for (const bool is_upload : {true, false}) {
        for (const bool is_pinned : {true, false}) {
            const std::string name =
                std::string(is_upload ? "upload" : "download") + (is_pinned ? "-pinned" : "-pageable");
            for (std::int64_t bytes = 1 << 12; bytes <= 1 << 28; bytes *= 16)
                tests.push_back({{.test = name, .bytes = bytes, .unit = "B/s"},
                                 [=](Profiler& on) { return on.transfer(is_upload, is_pinned, bytes); }});
        }
    }
    tests.push_back({{.test = "launch", .unit = "s"}, &Profiler::launch});
    for (int index = 0; const char* name : {"f32", "f64", "int24", "int32"}) {
        const auto kind = static_cast<Arithmetic>(index++);
        for (int width = 1; width <= 16; width *= 2)
            tests.push_back({{.test = name, .width = width, .unit = *name == 'f' ? "FLOP/s" : "op/s"},
                             [=](Profiler& on) { return on.arithmetic(kind, width); }});
    }
    for (int index = 0; const char* name : {"sqrt", "exp", "log", "sin", "cos", "pow"})
        tests.push_back({{.test = name, .unit = "call/s"},
                         [which = static_cast<MathFunction>(index++)](Profiler& on) { return on.function(which); }});
    return tests;
}

double best_rate(const PeakRun& run) {
    constexpr double sample_seconds = 0.02;
    run.seconds(1);  // it may compile, or touch new memory
    std::int64_t repeats = 1;
    double best = 0;
    for (int samples = 0; samples < 5;) {
        const double seconds = run.seconds(repeats);
        if (seconds >= sample_seconds) {
            best = std::max(best, run.amount * static_cast<double>(repeats) / seconds);
            ++samples;
        } else if ((repeats *= std::llround(std::clamp(1.5 * sample_seconds / seconds, 2.0, 16.0))) > 1 << 30) {
            throw RunError("it takes no time, so its work must have been optimised away");
        }
    }
    return best;
}

}  // namespace

std::vector<Peak> profile_device(Host& host, const std::string& device, const ProfileOptions& options,
                                 const std::stop_token& stop) {
    const DeviceSet names(device);
    if (names.is_hybrid()) throw InputError("a profile is of one CPU, CUDA or OpenCL device");
    const auto profiler = host.device(names.front()).profiler(names.front());
    const auto tests = all_tests();
    std::vector<Peak> peaks;
    for (const Test& test : tests) {
        options.starting(test.peak, peaks.size(), tests.size());
        if (stop.stop_requested()) break;
        Peak& peak = peaks.emplace_back(test.peak);
        peak.device = names.front().id();
        try {
            if (options.activity != nullptr) options.activity->wait_until_idle(stop);
            const double rate = best_rate(test.prepare(*profiler));
            peak.value = peak.unit == "s" ? 1 / rate : rate;
        } catch (const Cancelled&) {
            peaks.pop_back();
            break;
        } catch (const Unrunnable& reason) {
            peak.status = "unsupported";
            peak.reason = reason.what();
        } catch (const std::exception& error) {
            peak.status = "failed";
            peak.reason = error.what();
        }
        peak.measured_at = utc_now();
    }
    return peaks;
}

}  // namespace isoscope
