#include "core/measure/runner.hpp"

#include <algorithm>
#include <optional>

#include "core/base/error.hpp"
#include "core/device/topology.hpp"

namespace isoscope {

Runner::Runner(std::vector<Member> members) : members_(std::move(members)) {
    std::size_t lanes = 0;
    for (const Member& member : members_) lanes += member.executor->traits().lanes;
    slices_ = std::vector<Slice>(lanes);

    std::vector<int> cores;
    for (std::size_t m = 0; m < members_.size(); ++m) {
        const auto slices = std::span(slices_).subspan(lanes_.size(), executor(m).traits().lanes);
        for (std::size_t own = 0; own < slices.size(); ++own) {
            lanes_.push_back({m, slices, own});
            cores.push_back(members_[m].cores.empty() ? 0 : members_[m].cores.at(own));
        }
    }
    team_ = std::make_unique<ThreadTeam>(cores, [this](std::size_t lane) { work(lanes_[lane]); });
}

void Runner::assign(std::span<const std::int64_t> units) {
    std::int64_t first = 0;
    for (Lane& lane : lanes_) {
        const std::int64_t share = units[lane.member];
        const std::int64_t grain = executor(lane.member).traits().grain;
        const std::int64_t grains = (share + grain - 1) / grain;
        const auto count = std::ssize(lane.slices);
        // Rounding up gives the work to the first lanes when there is too little for all.
        const auto edge = [&](std::size_t index) {
            return first + std::min(share, (grains * static_cast<std::int64_t>(index) + count - 1) / count * grain);
        };
        lane.slices[lane.own].first = edge(lane.own);
        lane.slices[lane.own].end = edge(lane.own + 1);
        if (lane.own + 1 == lane.slices.size()) first += share;
    }
}

void Runner::work(Lane& lane) {
    WorkFeed feed(lane.slices, lane.own, halt_);
    try {
        executor(lane.member).work(feed);
    } catch (...) {
        halt();
        throw;
    }
    if (size() > 1) lane.finished_seconds += run_watch_.seconds();
}

Runner::Timing Runner::time(std::int64_t repeats) {
    std::optional<CoreBinding> binding;
    if (const auto& cores = members_.front().cores; !cores.empty()) {
        const bool spawns = executor(0).traits().spawns_threads;
        binding.emplace(cores.front(), spawns ? static_cast<int>(cores.size()) : 1,
                        spawns ? CoreBinding::Scope::process : CoreBinding::Scope::thread);
    }
    for (Lane& lane : lanes_) lane.finished_seconds = 0;

    team_->wake();
    const Stopwatch watch;
    for (std::int64_t run = 0; run < repeats; ++run) {
        for (Slice& slice : slices_) slice.next.store(slice.first, std::memory_order_relaxed);
        if (size() > 1) run_watch_ = {};
        lanes_.size() == 1 ? work(lanes_.front()) : team_->run();
    }
    Timing timing{watch.seconds() / static_cast<double>(repeats), std::vector<double>(size())};
    team_->rest();
    if (halt_) throw Cancelled();

    for (const Lane& lane : lanes_) {
        double& seconds = timing.member_seconds[lane.member];
        seconds = std::max(seconds, lane.finished_seconds / static_cast<double>(repeats));
    }
    return timing;
}

}  // namespace isoscope
