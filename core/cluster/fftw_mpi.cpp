// FFTW's own distributed transform, as the peer: input in blocks and kept, and output scrambled, as binary exchange's.
#include "core/base/error.hpp"
#include "core/cluster/rank_transform.hpp"

#ifndef ISOSCOPE_SIMULATED
#include <array>
#include <numbers>

#include <fftw3-mpi.h>
#include <fmt/format.h>

#include "core/device/cpu/fftw_calls.hpp"

#endif

namespace isoscope {

#ifdef ISOSCOPE_SIMULATED
template <class Real>
Transform<Real> make_fftw_mpi(const RankTask& /*task*/) {
    throw Unrunnable("FFTW's MPI transform cannot be simulated: it is bound to the real MPI library");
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

template <class Real>
class FftwMpi : public RankTransform<Real> {
    using Complex = Real[2];

public:
    explicit FftwMpi(const RankTask& task)
        : RankTransform<Real>(task.ranks, task.share(), room_for<Real>(task)), n_(task.problem.n) {
        plan(task);
        find_order();
    }
    ~FftwMpi() override { FFTW(destroy_plan)(plan_); }

    void run() override { FFTW(execute)(plan_); }

    std::int64_t bin_at(int rank, std::int64_t position) const override {
        const std::int64_t whole = rank * this->share_ + position;
        return whole / (n_ / rows_) + whole % (n_ / rows_) * rows_;
    }

private:
    void plan(const RankTask& task) {
        const std::string name = fmt::format("fftw-mpi {} n={} ranks={} {}", to_string(task.problem.precision), n_,
                                             task.ranks.count(), task.rigour);
        auto wisdom = FftwPlan::wisdom();
        StoredPlan stored = StoredPlan::from_text(Ranks::broadcast(wisdom[name]));
        const auto make = [&](unsigned more_flags) {
            return FFTW(mpi_plan_dft_1d)(n_, reinterpret_cast<Complex*>(this->input_.bytes()),
                                         reinterpret_cast<Complex*>(this->output_.bytes()), MPI_COMM_WORLD,
                                         FFTW_FORWARD, planner_flags(task.rigour) | order_flag(task) | more_flags);
        };
        FFTW(forget_wisdom)();
        if (!stored.wisdom.empty() && FFTW(import_wisdom_from_string)(stored.wisdom.c_str()) != 0)
            plan_ = make(FFTW_WISDOM_ONLY);
        if (plan_ == nullptr) {
            const double start = Ranks::clock_seconds();
            plan_ = make(0);
            stored.search_seconds = Ranks::clock_seconds() - start;
            if (plan_ == nullptr) throw Unrunnable("FFTW has no distributed plan for this size");
            FFTW(mpi_gather_wisdom)(MPI_COMM_WORLD);
            const std::unique_ptr<char, decltype(&std::free)> learned(FFTW(export_wisdom_to_string)(), std::free);
            stored.rigour = task.rigour;
            stored.wisdom = learned.get();
            wisdom[name] = stored.to_text();
            if (task.rigour != "estimate") FftwPlan::use_wisdom(wisdom);
        }
        this->plan_seconds = stored.search_seconds;
    }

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
#endif

template Transform<float> make_fftw_mpi(const RankTask&);
template Transform<double> make_fftw_mpi(const RankTask&);

}  // namespace isoscope
