#include "core/device/cpu/fftw_plan.hpp"

#include <csignal>
#include <map>
#include <mutex>
#include <tuple>

#include <fftw3.h>
#include <fmt/format.h>
#include <malloc.h>

#include "core/base/error.hpp"
#include "core/base/size_kind.hpp"
#include "core/base/stopwatch.hpp"
#include "core/base/text.hpp"
#include "core/device/child_process.hpp"
#include "core/device/core_watch.hpp"
#include "core/device/cpu/fftw_calls.hpp"
#include "core/device/host.hpp"
#include "core/device/host_memory.hpp"

namespace isoscope {
namespace {

constexpr const char* planner_out_of_memory = "FFTW ran out of memory while planning";

// Recursive, because dropping the cache destroys plans.
std::recursive_mutex planner_mutex;
std::map<std::string, std::string> known_wisdom;
std::map<std::tuple<FftwPlan::Shape, int, int, double>, std::shared_ptr<const FftwPlan>> cache;

double allocated_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

/// Runs isoscope-planner, which prints the share of its cores that other programs took, and then the plan.
StoredPlan search_apart(FftwPlan::Shape shape, std::array<int, 2> offsets, const PlanningLimits& limits) {
    const Problem& problem = shape.problem;
    const ChildResult result =
        run_child({.words = {helper_file("isoscope-planner"), to_string(problem.sides()), std::to_string(problem.batch),
                             to_string(problem.precision), to_string(problem.placement), to_string(problem.transform),
                             std::to_string(shape.threads), shape.rigour, shape.in_columns ? "columns" : "rows",
                             std::to_string(offsets[0]), std::to_string(offsets[1])},
                   .limit_seconds = shape.rigour == "estimate" ? INFINITY : limits.seconds},
                  limits.stop);
    if (result.timed_out) {
        shape.rigour = shape.rigour == "patient" ? "measure" : "estimate";
        StoredPlan lesser = search_apart(shape, offsets, limits);
        lesser.search_seconds += limits.seconds;
        return lesser;
    }
    // The kernel kills the planner first when memory runs out.
    if (result.status == 128 + SIGKILL) throw Unrunnable(planner_out_of_memory);
    check_planner_memory(result.errors);
    if (result.status != 0)
        throw RunError(fmt::format("FFTW's planner failed with status {}: {}", result.status, trim(result.errors)));
    std::string_view output = result.output;
    check_busy_share(to_number(take_line(output)).value_or(0), limits.busy_share);
    return StoredPlan::from_text(std::string(output));
}

/// The strides of a transform's sides, and then of its batch.
std::vector<fftw_iodim64> layout_of(const FftwPlan::Shape& shape) {
    const Problem& problem = shape.problem;
    const Sides sides = problem.sides();
    const Sides input = problem.transform == TransformKind::c2r ? problem.spectrum_sides() : sides;
    const Sides output = problem.transform == TransformKind::r2c ? problem.spectrum_sides() : sides;
    const std::int64_t spread = shape.in_columns ? problem.batch : 1;
    std::vector<fftw_iodim64> layout;
    for (std::size_t d = 0; d < sides.size(); ++d) {
        layout.push_back({sides[d], spread * product(std::span(input).subspan(d + 1)),
                          spread * product(std::span(output).subspan(d + 1))});
    }
    layout.push_back({problem.batch, shape.in_columns ? 1 : product(input), shape.in_columns ? 1 : product(output)});
    return layout;
}

template <class Real>
void* new_plan(const FftwPlan::Shape& shape, std::byte* input, std::byte* output, unsigned flags) {
    const auto layout = layout_of(shape);
    const int rank = static_cast<int>(layout.size()) - 1;
    const FftwArrays<Real> arrays(input, output);
    switch (shape.problem.transform) {
        case TransformKind::r2c:
            return FFTW(plan_guru64_dft_r2c)(rank, layout.data(), 1, &layout.back(), arrays.real_input, arrays.output,
                                             flags);
        case TransformKind::c2r:
            return FFTW(plan_guru64_dft_c2r)(rank, layout.data(), 1, &layout.back(), arrays.input, arrays.real_output,
                                             flags);
        case TransformKind::c2c:
            break;
    }
    return FFTW(plan_guru64_dft)(rank, layout.data(), 1, &layout.back(), arrays.input, arrays.output, FFTW_FORWARD,
                                 flags);
}

template <class Real>
void execute_plan(void* untyped, TransformKind transform, std::byte* input, std::byte* output) {
    auto* const plan = static_cast<FftwHandle<Real>>(untyped);
    const FftwArrays<Real> arrays(input, output);
    if (transform == TransformKind::c2c) return FFTW(execute_dft)(plan, arrays.input, arrays.output);
    if (transform == TransformKind::r2c) return FFTW(execute_dft_r2c)(plan, arrays.real_input, arrays.output);
    FFTW(execute_dft_c2r)(plan, arrays.input, arrays.real_output);
}

}  // namespace

unsigned planner_flags(const std::string& rigour) {
    return rigour == "estimate" ? FFTW_ESTIMATE : rigour == "patient" ? FFTW_PATIENT : FFTW_MEASURE;
}

std::string fftw_library_version() {
    return fftwf_version;
}

double expected_search_seconds(const std::string& rigour, std::int64_t n, int threads) {
    if (rigour.empty() || rigour == "estimate") return 0;
    // A large prime factor goes through transforms of twice the length, in several ways.
    const double points = static_cast<double>(n) * (size_kind(n) == SizeKind::other ? 4 : 1);
    // Fitted to searches on an EPYC and a Xeon: small ones time many candidates briefly, large ones each a few times.
    const double seconds = 2e-3 * std::sqrt(points) + 4e-6 * points / std::cbrt(threads);
    return seconds * (rigour == "patient" ? 60 : 1);
}

double usual_search_limit_seconds(const std::string& rigour) {
    return rigour == "patient" ? 120 : INFINITY;
}

void check_planner_memory(const std::string& errors) {
    // FFTW's allocator asserts that it got its memory.
    if (errors.find("alloc.c") != std::string::npos) throw Unrunnable(planner_out_of_memory);
}

std::string StoredPlan::to_text() const {
    return fmt::format("{} {} {}\n{}", search_seconds, bytes, rigour, wisdom);
}

StoredPlan StoredPlan::from_text(const std::string& text) {
    std::string_view rest = text;
    auto words = split(take_line(rest), ' ');
    words.resize(3);
    return {to_number(words[0]).value_or(0), to_number(words[1]).value_or(0), words[2], std::string(rest)};
}

std::shared_ptr<const FftwPlan> FftwPlan::get(Shape shape, std::byte* input, std::byte* output,
                                              const PlanningLimits* limits) {
    const std::scoped_lock lock(planner_mutex);
    Problem& problem = shape.problem;
    problem.workload = "fft";
    problem.placement = input == output ? Placement::in_place : Placement::out_of_place;
    if (!cache.empty() && std::get<Shape>(cache.begin()->first).problem.n != problem.n) cache.clear();
    const std::array offsets{fftwf_alignment_of(reinterpret_cast<float*>(input)),
                             fftwf_alignment_of(reinterpret_cast<float*>(output))};
    const double limit_seconds = limits != nullptr ? limits->seconds : INFINITY;
    const std::tuple key(shape, offsets[0], offsets[1], limit_seconds);
    if (cache.contains(key)) return cache.at(key);

    const std::string name =
        fmt::format("fftw {} n={} {}={} threads={} {} offset={} {}{}", to_string(problem.precision),
                    to_string(problem.sides()), shape.in_columns ? "columns" : "transforms", problem.batch,
                    shape.threads, shape.rigour, offsets[0], to_string(problem.placement),
                    problem.is_real() ? fmt::format(" {} offset={}", to_string(problem.transform), offsets[1]) : "");
    // A lesser plan is kept under its limit, so that a sweep with more time searches again.
    const std::string lesser_name = fmt::format("{} limit={}", name, limit_seconds);
    const auto found = known_wisdom.find(known_wisdom.contains(name) ? name : lesser_name);
    StoredPlan known = found != known_wisdom.end() ? StoredPlan::from_text(found->second) : StoredPlan{};
    const bool is_quick = shape.rigour == "estimate" && problem.n < 1 << 18;
    if (limits != nullptr && !is_quick) {
        if (known.wisdom.empty()) known = search_apart(shape, offsets, *limits);
        // A run may take as much again for its buffers.
        check_memory(2 * known.bytes);
    }
    const auto plan = std::make_shared<FftwPlan>(shape, input, output, known);
    if (!is_quick) known_wisdom[plan->stored().rigour == shape.rigour ? name : lesser_name] = plan->stored().to_text();
    return cache.emplace(key, plan).first->second;
}

std::map<std::string, std::string> FftwPlan::wisdom() {
    const std::scoped_lock lock(planner_mutex);
    return known_wisdom;
}

void FftwPlan::use_wisdom(const std::map<std::string, std::string>& wisdom) {
    const std::scoped_lock lock(planner_mutex);
    if (wisdom != known_wisdom) cache.clear();
    known_wisdom = wisdom;
}

FftwPlan::FftwPlan(const Shape& shape, std::byte* input, std::byte* output, StoredPlan known)
    : precision_(shape.problem.precision), transform_(shape.problem.transform), stored_(std::move(known)) {
    const std::scoped_lock lock(planner_mutex);
    static const bool threads_ready = fftw_init_threads() != 0 && fftwf_init_threads() != 0;
    if (!threads_ready) throw RunError("FFTW could not start its threads");

    if (stored_.rigour.empty()) stored_.rigour = shape.rigour;
    const unsigned flags = planner_flags(stored_.rigour);
    const bool is_single = precision_ == Precision::f32;
    // Other plans' wisdom is forgotten because a weaker rigour would reuse a stronger one's, and planning would seem
    // free.
    (is_single ? fftwf_forget_wisdom : fftw_forget_wisdom)();

    (is_single ? fftwf_plan_with_nthreads : fftw_plan_with_nthreads)(shape.threads);
    const bool is_known =
        !stored_.wisdom.empty() &&
        (is_single ? fftwf_import_wisdom_from_string : fftw_import_wisdom_from_string)(stored_.wisdom.c_str()) != 0;
    const auto make = [&](unsigned more_flags) {
        return (is_single ? new_plan<float> : new_plan<double>)(shape, input, output, flags | more_flags);
    };
    if (is_known) plan_ = make(FFTW_WISDOM_ONLY);
    if (plan_ != nullptr) return;

    const double bytes_before = allocated_bytes();
    const Stopwatch watch;
    plan_ = make(0);
    stored_ = {watch.seconds(), std::max(0.0, allocated_bytes() - bytes_before), stored_.rigour};
    if (plan_ == nullptr) throw RunError("FFTW found no plan");
    const std::unique_ptr<char, decltype(&std::free)> learned(
        (is_single ? fftwf_export_wisdom_to_string : fftw_export_wisdom_to_string)(), std::free);
    if (learned) stored_.wisdom = learned.get();
}

FftwPlan::~FftwPlan() {
    const std::scoped_lock lock(planner_mutex);
    precision_ == Precision::f32 ? fftwf_destroy_plan(static_cast<fftwf_plan>(plan_))
                                 : fftw_destroy_plan(static_cast<fftw_plan>(plan_));
}

void FftwPlan::execute(std::byte* input, std::byte* output) const {
    precision_ == Precision::f32 ? execute_plan<float>(plan_, transform_, input, output)
                                 : execute_plan<double>(plan_, transform_, input, output);
}

}  // namespace isoscope
