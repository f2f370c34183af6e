#include "probe/board.hpp"

#include <algorithm>
#include <cstdlib>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "probe/ledger.hpp"

namespace isoscope::probe {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;

/// The slot of a rank on another node stays zero.
struct alignas(64) Slot {
    /// As of its last entry into MPI.
    std::atomic<double> entered;
    std::atomic<double> worked;
    std::atomic<double> waited;
    /// When it last left; before `entered` while it is inside.
    std::atomic<double> left;
};

Slot* slots = nullptr;
Slot* own = nullptr;
int own_rank = 0;
double worked = 0;
double waited = 0;

}  // namespace

void open_board(int rank, int ranks) {
    const char* path = std::getenv(records::board_variable);
    const int file = path != nullptr && !is_folded ? open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600) : -1;
    if (file < 0) return;
    const std::size_t bytes = sizeof(Slot) * ranks;
    void* memory = posix_fallocate(file, 0, static_cast<off_t>(bytes)) == 0
                       ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    close(file);
    if (memory == MAP_FAILED) return;
    slots = static_cast<Slot*>(memory);
    own = slots + rank;
    own_rank = rank;
    own->left.store(now(), relaxed);
}

double own_working_seconds() {
    return worked;
}

PartnerWatch::PartnerWatch(std::span<const int> partners, double start) : start_(start) {
    if (own == nullptr) return;
    worked += std::max(start - own->left.load(relaxed), 0.0);
    own->worked.store(worked, relaxed);
    own->waited.store(waited, relaxed);
    own->entered.store(start, std::memory_order_release);
    for (const int rank : partners) {
        if (rank == own_rank || rank < 0 || count_ == seen_.size()) continue;
        const Slot& slot = slots[rank];
        const double entered = slot.entered.load(std::memory_order_acquire);
        const double left = slot.left.load(relaxed);
        if (left == 0) continue;
        // What the partner has spent until now, in work or in a wait, cannot hold up this call.
        const bool is_working = left > entered;
        seen_[count_++] = {rank, slot.worked.load(relaxed) + (is_working ? start - left : 0),
                           slot.waited.load(relaxed) + (is_working ? left : start) - entered};
    }
}

double PartnerWatch::finish(double end, bool is_poll) {
    if (own == nullptr) return 0;
    double waiting = 0;
    for (const Seen& before : std::span(seen_.data(), count_)) {
        const Slot& slot = slots[before.rank];
        if (is_poll && slot.left.load(relaxed) > slot.entered.load(relaxed)) waiting = end - start_;
        // A partner that waited for a third rank passes the delay on.
        waiting = std::max(waiting, slot.worked.load(relaxed) - before.worked +
                                        std::max(slot.waited.load(relaxed) - before.waited, 0.0));
    }
    waiting = std::min(waiting, end - start_);
    waited += waiting;
    own->left.store(end, relaxed);
    return waiting;
}

}  // namespace isoscope::probe
