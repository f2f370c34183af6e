// FFTW's own distributed transforms, as the peers. The input is in blocks, and is kept. The output is scrambled in one
// dimension, as binary exchange's is, and transposed in three, as that of slabs is.
#include "core/base/error.hpp"
#include "core/cluster/box_transform.hpp"

#ifndef ISOSCOPE_SIMULATED
#include <array>
#include <numbers>

#include <fftw3-mpi.h>
#include <fmt/format.h>

#include "core/device/cpu/fftw_calls.hpp"

#endif

namespace isoscope {

#ifdef ISOSCOPE_SIMULATED
constexpr const char* not_simulated = "FFTW's MPI transform cannot be simulated: it is bound to the real MPI library";

template <class Real>
Transform<Real> make_fftw_mpi(const RankTask& /*task*/) {
    throw Unrunnable(not_simulated);
}

std::unique_ptr<BoxTransform> make_fftw_mpi_3d(const RankTask& /*task*/) {
    throw Unrunnable(not_simulated);
}
#else
namespace {

/// On one rank FFTW has no scrambled plan.
unsigned order_flag(const RankTask& task) {
    return task.ranks.count() > 1 ? FFTW_MPI_SCRAMBLED_OUT : 0;
}

template <class Real>
std::int64_t room_for(const RankTask& task) {
    FFTW(mpi_init)();
    std::array<std::ptrdiff_t, 4> parts{};
    const std::ptrdiff_t room = FFTW(mpi_local_size_1d)(task.problem.n, MPI_COMM_WORLD, FFTW_FORWARD, order_flag(task),
                                                        &parts[0], &parts[1], &parts[2], &parts[3]);
    if (Ranks::greatest(parts[0] != task.share() || parts[2] != task.share() ? 1 : 0) > 0)
        throw Unrunnable("FFTW would not divide this size evenly");
    return room;
}

/// A plan from the stored wisdom, or else from a search with no time limit. `make` takes FFTW's flags.
template <class Real, class Make>
FftwHandle<Real> finished_plan(const RankTask& task, double& plan_seconds, const Make& make) {
    const Problem& problem = task.problem;
    const std::string name =
        fmt::format("fftw-mpi {} n={} ranks={} {}{}", to_string(problem.precision), to_string(problem.sides()),
                    task.ranks.count(), task.rigour, problem.is_real() ? " r2c" : "");
    auto wisdom = FftwPlan::wisdom();
    StoredPlan stored = StoredPlan::from_text(Ranks::broadcast(wisdom[name]));
    FftwHandle<Real> plan = nullptr;
    FFTW(forget_wisdom)();
    if (!stored.wisdom.empty() && FFTW(import_wisdom_from_string)(stored.wisdom.c_str()) != 0)
        plan = make(planner_flags(task.rigour) | FFTW_WISDOM_ONLY);
    if (plan == nullptr) {
        const double start = Ranks::clock_seconds();
        plan = make(planner_flags(task.rigour));
        stored.search_seconds = Ranks::clock_seconds() - start;
        if (plan == nullptr) throw Unrunnable("FFTW has no distributed plan for this size");
        FFTW(mpi_gather_wisdom)(MPI_COMM_WORLD);
        const std::unique_ptr<char, decltype(&std::free)> learned(FFTW(export_wisdom_to_string)(), std::free);
        stored.rigour = task.rigour;
        stored.wisdom = learned.get();
        wisdom[name] = stored.to_text();
        if (task.rigour != "estimate") FftwPlan::use_wisdom(wisdom);
    }
    plan_seconds = stored.search_seconds;
    return plan;
}

template <class Real>
class FftwMpi3d : public BoxTransform {
public:
    explicit FftwMpi3d(const RankTask& task) {
        const Problem& problem = task.problem;
        const Sides sides = problem.sides();
        input_box = {Sides(3), sides};
        output_box = {Sides(3), problem.spectrum_sides()};
        // Real lines are padded to the length of the complex ones.
        input_pitch = output_box.sides[2] * static_cast<std::int64_t>(problem.complex_bytes());
        FFTW(mpi_init)();
        const std::ptrdiff_t room = FFTW(mpi_local_size_3d_transposed)(
            sides[0], sides[1], output_box.sides[2], MPI_COMM_WORLD, &input_box.sides[0], &input_box.first[0],
            &output_box.sides[1], &output_box.first[1]);
        input = input_memory_.emplace(room).bytes();
        output = output_memory_.emplace(room).bytes();
        const FftwArrays<Real> arrays(input, output);
        plan_ = finished_plan<Real>(task, plan_seconds, [&](unsigned flags) {
            flags |= FFTW_MPI_TRANSPOSED_OUT;
            if (problem.is_real())
                return FFTW(mpi_plan_dft_r2c)(3, sides.data(), arrays.real_input, arrays.output, MPI_COMM_WORLD, flags);
            return FFTW(mpi_plan_dft)(3, sides.data(), arrays.input, arrays.output, MPI_COMM_WORLD, FFTW_FORWARD,
                                      flags);
        });
    }
    ~FftwMpi3d() override { FFTW(destroy_plan)(plan_); }

    void run() override { FFTW(execute)(plan_); }

private:
    std::optional<PointBuffer<Real> > input_memory_;
    std::optional<PointBuffer<Real> > output_memory_;
    FftwHandle<Real> plan_ = nullptr;
};

template <class Real>
class FftwMpi : public RankTransform<Real> {
    using Complex = Real[2];

public:
    explicit FftwMpi(const RankTask& task)
        : RankTransform<Real>(task.ranks, task.share(), room_for<Real>(task)), n_(task.problem.n) {
        plan_ = finished_plan<Real>(task, this->plan_seconds, [&](unsigned flags) {
            return FFTW(mpi_plan_dft_1d)(n_, reinterpret_cast<Complex*>(this->input_.bytes()),
                                         reinterpret_cast<Complex*>(this->output_.bytes()), MPI_COMM_WORLD,
                                         FFTW_FORWARD, flags | order_flag(task));
        });
        find_order();
    }
    ~FftwMpi() override { FFTW(destroy_plan)(plan_); }

    void run() override { FFTW(execute)(plan_); }

    std::int64_t bin_at(int rank, std::int64_t position) const override {
        const std::int64_t whole = rank * this->share_ + position;
        return whole / (n_ / rows_) + whole % (n_ / rows_) * rows_;
    }

private:
    /// FFTW does not say how it scrambles. Its bins are a transposed matrix, so the second is the count of rows, and
    /// the transform of a pulse at point 1 shows which bin that is. A wrong guess fails the check of the result.
    void find_order() {
        for (std::int64_t i = 0; i < this->share_; ++i) this->input()[i] = this->point_at(i) == 1 ? 1 : 0;
        FFTW(execute)(plan_);
        const double turns = std::abs(std::arg(std::complex<double>(this->output()[1]))) / (2 * std::numbers::pi);
        rows_ = std::llround(
            Ranks::greatest(this->ranks_.rank() == 0 ? std::max(1.0, turns * static_cast<double>(n_)) : 0));
    }

    std::int64_t n_;
    std::int64_t rows_ = 1;
    FftwHandle<Real> plan_ = nullptr;
};

}  // namespace

template <class Real>
Transform<Real> make_fftw_mpi(const RankTask& task) {
    return std::make_unique<FftwMpi<Real> >(task);
}

std::unique_ptr<BoxTransform> make_fftw_mpi_3d(const RankTask& task) {
    if (task.problem.precision == Precision::f32) return std::make_unique<FftwMpi3d<float> >(task);
    return std::make_unique<FftwMpi3d<double> >(task);
}
#endif

template Transform<float> make_fftw_mpi(const RankTask&);
template Transform<double> make_fftw_mpi(const RankTask&);

}  // namespace isoscope
