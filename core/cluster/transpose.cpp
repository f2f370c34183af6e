// The input is a matrix of p columns, one to a rank. Each rank transforms its column and twiddles it; an all-to-all
// gives each rank whole rows; and it transforms those.
#include "core/cluster/local_fft.hpp"
#include "core/cluster/rank_transform.hpp"

namespace isoscope {
namespace {

constexpr auto transpose_algorithm = RankAlgorithm::transpose;

template <class Real>
class Transpose : public RankTransform<Real> {
    using RankTransform<Real>::ranks_;
    using RankTransform<Real>::share_;
    using RankTransform<Real>::output_;

public:
    explicit Transpose(const RankTask& task)
        : RankTransform<Real>(task.ranks, task.share()),
          p_(ranks_.count()),
          piece_(piece_of(share_ / p_, transpose_algorithm, task)),
          pieces_(share_ / p_ / piece_),
          sent_(p_ * piece_ * std::min<std::int64_t>(pieces_, 2)),
          received_(sent_.all().size()),
          local_(share_, task.problem.precision, task.rigour) {
        this->count_plans(local_.plans());
        if (p_ == 1) return;
        const std::int64_t n = task.problem.n;
        twiddles_ = {twiddle_run<Real>(n, 0, ranks_.rank(), local_.rows()),
                     twiddle_run<Real>(n, 0, ranks_.rank() * local_.rows(), local_.row_points())};
        across_ = FftwPlan::get({{"fft", p_, piece_, task.problem.precision}, 1, task.rigour, true}, received_.bytes(),
                                sent_.bytes());
        this->count_plans({across_.get()});
    }

    void run() override {
        local_.run(this->input(), this->output());
        if (p_ == 1) return;
        send(0);
        for (std::int64_t piece = 0; piece < pieces_; ++piece) {
            if (piece + 1 < pieces_) send(piece + 1);
            finish(piece);
        }
    }

    std::int64_t point_at(std::int64_t position) const override { return ranks_.rank() + p_ * position; }

    std::int64_t bin_at(int rank, std::int64_t position) const override {
        const std::int64_t rows = share_ / p_;
        return local_.bin_at(rank * rows + position % rows) + position / rows * share_;
    }

private:
    /// Of a rank's message, in the buffers and in the output.
    std::int64_t slot(std::int64_t piece, int rank) const { return piece % 2 * p_ + rank; }
    std::int64_t place(std::int64_t piece, int rank) const { return rank * pieces_ + piece; }

    void send(std::int64_t piece) {
        const auto twiddle = [&](const PointBuffer<Real>& to, int rank) {
            twiddles_.apply(to.part(slot(piece, rank), piece_), output_.part(place(piece, rank), piece_).data(),
                            nullptr, place(piece, rank) * piece_);
        };
        for (int stage = 0; stage < stage_count(transpose_algorithm, p_); ++stage) {
            const int partner = partner_in(transpose_algorithm, p_, stage, ranks_.rank());
            twiddle(sent_, partner);
            this->start_swap(piece % 2, partner, sent_.part(slot(piece, partner), piece_),
                             received_.part(slot(piece, partner), piece_));
            if (Ranks::are_simulated()) ranks_.finish_swaps(piece % 2);
        }
        twiddle(received_, ranks_.rank());
    }

    /// The results take the places that this piece was sent from, which are still in the cache.
    void finish(std::int64_t piece) {
        ranks_.finish_swaps(piece % 2);
        const std::size_t offset = slot(piece, 0) * piece_ * sizeof(std::complex<Real>);
        across_->execute(received_.bytes() + offset, sent_.bytes() + offset);
        for (int rank = 0; rank < p_; ++rank)
            std::ranges::copy(sent_.part(slot(piece, rank), piece_), output_.part(place(piece, rank), piece_).begin());
        Ranks::charge(5 * static_cast<double>(p_ * piece_) * std::log2(p_));
    }

    int p_;
    std::int64_t piece_;
    std::int64_t pieces_;
    PointBuffer<Real> sent_;
    PointBuffer<Real> received_;
    LocalFft<Real> local_;
    Twiddles<Real> twiddles_;
    std::shared_ptr<const FftwPlan> across_;
};

}  // namespace

template <class Real>
Transform<Real> make_transpose(const RankTask& task) {
    return std::make_unique<Transpose<Real>>(task);
}

template Transform<float> make_transpose(const RankTask&);
template Transform<double> make_transpose(const RankTask&);

}  // namespace isoscope
