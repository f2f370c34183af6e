#include "core/device/cpu/fftw_plan.hpp"

#include <map>
#include <mutex>
#include <tuple>

#include <fftw3.h>

#include "core/base/error.hpp"
#include "core/base/stopwatch.hpp"

namespace isoscope {
namespace {

// Recursive, because dropping the cache destroys plans.
std::recursive_mutex planner_mutex;

unsigned planner_flags(const std::string& rigour) {
    return rigour == "estimate" ? FFTW_ESTIMATE : rigour == "patient" ? FFTW_PATIENT : FFTW_MEASURE;
}

}  // namespace

std::string fftw_library_version() {
    return fftwf_version;
}

double planner_limit_seconds(const std::string& rigour) {
    return rigour == "estimate" ? 0 : rigour == "patient" ? 30 : 2;
}

std::shared_ptr<const FftwPlan> FftwPlan::get(const Shape& shape, std::byte* input, std::byte* output) {
    static std::map<std::tuple<Shape, int, bool>, std::shared_ptr<const FftwPlan>> cache;
    const std::scoped_lock lock(planner_mutex);
    if (!cache.empty() && std::get<Shape>(cache.begin()->first).n != shape.n) cache.clear();
    const std::tuple key(shape, fftwf_alignment_of(reinterpret_cast<float*>(input)), input == output);
    if (!cache.contains(key)) cache.emplace(key, std::make_shared<FftwPlan>(shape, input, output));
    return cache.at(key);
}

FftwPlan::FftwPlan(const Shape& shape, std::byte* input, std::byte* output) : precision_(shape.precision) {
    const std::scoped_lock lock(planner_mutex);
    static const bool threads_ready = fftw_init_threads() != 0 && fftwf_init_threads() != 0;
    if (!threads_ready) throw RunError("FFTW could not start its threads");

    const fftw_iodim64 points{shape.n, 1, 1};
    const fftw_iodim64 transforms{shape.transforms, shape.n, shape.n};
    const unsigned flags = planner_flags(shape.rigour);
    const double limit = planner_limit_seconds(shape.rigour);
    const Stopwatch watch;
    // Wisdom is forgotten because a weaker rigour would reuse a stronger one's, and planning would seem free.
    if (precision_ == Precision::f32) {
        fftwf_forget_wisdom();
        fftwf_set_timelimit(limit);
        fftwf_plan_with_nthreads(shape.threads);
        plan_ = fftwf_plan_guru64_dft(1, &points, 1, &transforms, reinterpret_cast<fftwf_complex*>(input),
                                      reinterpret_cast<fftwf_complex*>(output), FFTW_FORWARD, flags);
    } else {
        fftw_forget_wisdom();
        fftw_set_timelimit(limit);
        fftw_plan_with_nthreads(shape.threads);
        plan_ = fftw_plan_guru64_dft(1, &points, 1, &transforms, reinterpret_cast<fftw_complex*>(input),
                                     reinterpret_cast<fftw_complex*>(output), FFTW_FORWARD, flags);
    }
    if (plan_ == nullptr) throw RunError("FFTW found no plan");
    plan_seconds_ = watch.seconds();
    hit_time_limit_ = limit > 0 && plan_seconds_ >= limit;
}

FftwPlan::~FftwPlan() {
    const std::scoped_lock lock(planner_mutex);
    precision_ == Precision::f32 ? fftwf_destroy_plan(static_cast<fftwf_plan>(plan_))
                                 : fftw_destroy_plan(static_cast<fftw_plan>(plan_));
}

void FftwPlan::execute(std::byte* input, std::byte* output) const {
    if (precision_ == Precision::f32) {
        fftwf_execute_dft(static_cast<fftwf_plan>(plan_), reinterpret_cast<fftwf_complex*>(input),
                          reinterpret_cast<fftwf_complex*>(output));
    } else {
        fftw_execute_dft(static_cast<fftw_plan>(plan_), reinterpret_cast<fftw_complex*>(input),
                         reinterpret_cast<fftw_complex*>(output));
    }
}

}  // namespace isoscope
