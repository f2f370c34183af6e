// Decimation in frequency. In each of log p stages a rank swaps all its points with a neighbour in the cube, and keeps
// the sums or the twiddled differences. Then it transforms what it holds.
#include "core/cluster/local_fft.hpp"
#include "core/cluster/rank_transform.hpp"

namespace isoscope {
namespace {

constexpr auto exchange_algorithm = RankAlgorithm::binary_exchange;

template <class Real>
class BinaryExchange : public RankTransform<Real> {
    using RankTransform<Real>::ranks_;
    using RankTransform<Real>::share_;
    using RankTransform<Real>::input_;
    using RankTransform<Real>::output_;

public:
    explicit BinaryExchange(const RankTask& task)
        : RankTransform<Real>(task.ranks, task.share()),
          stages_(stage_count(exchange_algorithm, ranks_.count())),
          piece_(piece_of(share_, exchange_algorithm, task)),
          received_(2 * piece_),
          local_(share_, task.problem.precision, task.rigour) {
        const std::int64_t row = divisor_from(share_, 512);
        for (int stage = 0; stage < stages_; ++stage) {
            const int bit = ranks_.rank() ^ partner(stage);
            const std::int64_t n = 2 * share_ * bit;
            twiddles_.push_back({twiddle_run<Real>(n, ranks_.rank() % bit * share_, row, share_ / row),
                                 twiddle_run<Real>(n, 0, 1, row)});
        }
        this->count_plans(local_.plans());
    }

    void run() override {
        // A piece goes through all the stages while it is in the cache, and two pieces take turns on the network.
        const std::int64_t pieces = stages_ > 0 ? share_ / piece_ : 0;
        for (std::int64_t first = 0; first < pieces; first += 2) {
            const std::int64_t end = std::min(first + 2, pieces);
            for (std::int64_t piece = first; piece < end; ++piece) send(piece, 0);
            for (int stage = 0; stage < stages_; ++stage) {
                for (std::int64_t piece = first; piece < end; ++piece) {
                    butterfly(piece, stage);
                    if (stage + 1 < stages_) send(piece, stage + 1);
                }
            }
        }
        local_.run(stages_ > 0 ? this->output() : this->input(), this->output());
    }

    std::int64_t bin_at(int rank, std::int64_t position) const override {
        int reversed = 0;
        for (int bit = 0; bit < stages_; ++bit) reversed = reversed << 1 | (rank >> bit & 1);
        return reversed + ranks_.count() * local_.bin_at(position);
    }

private:
    int partner(int stage) const { return partner_in(exchange_algorithm, ranks_.count(), stage, ranks_.rank()); }
    Points<Real> held(std::int64_t piece, int stage) const {
        return (stage == 0 ? input_ : output_).part(piece, piece_);
    }

    void send(std::int64_t piece, int stage) {
        this->start_swap(piece % 2, partner(stage), held(piece, stage), received_.part(piece % 2, piece_));
    }

    void butterfly(std::int64_t piece, int stage) {
        ranks_.finish_swaps(piece % 2);
        const auto* theirs = received_.part(piece % 2, piece_).data();
        const auto* ours = held(piece, stage).data();
        const Points<Real> result = output_.part(piece, piece_);
        ranks_.rank() < partner(stage) ? combine<Real>(result, ours, theirs)
                                       : twiddles_[stage].apply(result, theirs, ours, piece * piece_);
        Ranks::charge(5 * static_cast<double>(piece_));
    }

    int stages_;
    std::int64_t piece_;
    PointBuffer<Real> received_;
    LocalFft<Real> local_;
    std::vector<Twiddles<Real>> twiddles_;
};

}  // namespace

template <class Real>
Transform<Real> make_binary_exchange(const RankTask& task) {
    return std::make_unique<BinaryExchange<Real>>(task);
}

template Transform<float> make_binary_exchange(const RankTask&);
template Transform<double> make_binary_exchange(const RankTask&);

}  // namespace isoscope
