// The workload `exchange-cold`, from which the model learns what a turn of a large transform's all-to-all costs.
#include "core/cluster/checked_run.hpp"
#include "core/cluster/rank_input.hpp"
#include "core/device/cpu/streaming.hpp"
#include "core/workload/arrays.hpp"

namespace isoscope {
namespace {

/// Every rank swaps a message with every other at once. As in slabs and pencils, the messages were streamed to memory
/// some time before, and arrive in two buffers that take turns.
template <class Real>
class ColdExchange {
public:
    explicit ColdExchange(const RankTask& task)
        : ranks_(task.ranks),
          n_(task.problem.n),
          message_(n_),
          sent_(turns * ranks_.count() * n_),
          received_(2L * ranks_.count() * n_) {
        for (std::int64_t i = 0; i < n_; ++i) message_.all()[i] = input_point<Real>(ranks_.rank() * n_ + i);
    }

    void run() {
        if (turn_ % turns == 0) stream_messages();
        for (int round = 1; round < ranks_.count(); ++round) {
            const int partner = ranks_.rank() ^ round;
            ranks_.start_swap(0, partner, std::as_bytes(sent_.part(turn_ % turns * ranks_.count() + partner, n_)),
                              std::as_writable_bytes(received_.part(turn_ % 2 * ranks_.count() + partner, n_)));
        }
        ranks_.finish_swaps(0);
        ++turn_;
    }

    /// After the first run.
    double error() const {
        bool is_right = true;
        for (std::int64_t i = 0; i < ranks_.count() * n_; ++i)
            is_right &= i / n_ == ranks_.rank() || received_.all()[i] == input_point<Real>(i);
        return Ranks::greatest(is_right ? 0 : 1);
    }

private:
    /// The messages of this many turns are streamed at a time.
    static constexpr std::int64_t turns = 4;

    /// Only the time in the swaps counts, so this is outside it.
    void stream_messages() {
        for (std::int64_t message = 0; message < turns * ranks_.count(); ++message)
            copy_out(std::as_bytes(message_.all()), std::as_writable_bytes(sent_.part(message, n_)).data(), true);
        finish_streaming();
        Ranks::barrier();
    }

    Ranks& ranks_;
    std::int64_t n_;
    PointBuffer<Real> message_;
    PointBuffer<Real> sent_;
    PointBuffer<Real> received_;
    std::int64_t turn_ = 0;
};

}  // namespace

CheckedRun cold_exchange(const RankTask& task) {
    return in_precision(task.problem, [&]<class Real>(Real) {
        const auto exchange = std::make_shared<ColdExchange<Real>>(task);
        return CheckedRun{[=] { exchange->run(); }, [=] { return exchange->error(); }};
    });
}

}  // namespace isoscope
