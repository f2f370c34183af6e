#include "core/measure/runner.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/base/error.hpp"
#include "core/device/topology.hpp"

namespace isoscope {

Runner::Runner(std::vector<Member> members, std::atomic<bool>& halt) : members_(std::move(members)), halt_(halt) {
    std::vector<int> cores;
    for (std::size_t m = 0; m < members_.size(); ++m) {
        traits_.push_back(executor(m).traits());
        for (int own = 0; own < traits_[m].lanes; ++own) {
            lanes_.push_back({m, own});
            cores.push_back(members_[m].cores.empty() ? 0 : members_[m].cores.at(own));
        }
    }
    slices_ = std::vector<Slice>(lanes_.size());
    team_ = std::make_unique<ThreadTeam>(cores, [this](std::size_t lane) { work(lanes_[lane]); });
}

void Runner::assign(const Plan& plan) {
    for (std::size_t m = 0; m < size(); ++m) executor(m).choose_variant(plan[m].variant);
    std::int64_t first = 0;
    for (std::size_t l = 0; l < lanes_.size(); ++l) {
        Lane& lane = lanes_[l];
        const Part& part = plan[lane.member];
        const std::int64_t grain = traits_[lane.member].grain;
        const std::int64_t count = traits_[lane.member].lanes;
        const std::int64_t grains = (part.units + grain - 1) / grain;
        // Rounding up gives the work to the first lanes when there is too little for all.
        const auto edge = [&](std::int64_t index) {
            return first + std::min(part.units, (grains * index + count - 1) / count * grain);
        };
        slices_[l].first = edge(lane.own);
        slices_[l].end = edge(lane.own + 1);
        if (lane.own + 1 == count) first += part.units;
        lane.piece = std::max<std::int64_t>(1, traits_[lane.member].piece / part.piece_divisor / grain) * grain;
        list_sources(l, plan);
    }
}

void Runner::list_sources(std::size_t lane, const Plan& plan) {
    Lane& thief = lanes_[lane];
    const auto lane_rate = [&](std::size_t member) { return plan[member].rate / traits_[member].lanes; };
    // How long from now a piece that it takes may be finished.
    const double lag_seconds =
        traits_[thief.member].theft_seconds +
        static_cast<double>(std::min(thief.piece * traits_[thief.member].pieces_in_hand,
                                     std::max(plan[thief.member].units, traits_[thief.member].grain))) /
            lane_rate(thief.member);
    thief.sources.clear();
    for (std::size_t k = 0; k < lanes_.size(); ++k) {
        const std::size_t other = (lane + k) % lanes_.size();
        const std::size_t owner = lanes_[other].member;
        if (owner == thief.member) {
            thief.sources.push_back({&slices_[other]});
        } else if (plan[owner].rate > 0 && plan[thief.member].rate > 0) {
            thief.sources.push_back(
                {&slices_[other], std::llround(std::ceil(1.1 * lag_seconds * lane_rate(owner))), true});
        }
    }
    std::ranges::stable_sort(thief.sources, {}, &WorkSource::is_foreign);
}

void Runner::work(Lane& lane) {
    WorkFeed feed(lane.sources, lane.piece, lanes_.size() == 1, halt_);
    try {
        executor(lane.member).work(feed);
    } catch (...) {
        halt_ = true;
        throw;
    }
    if (size() == 1) return;
    const double stealing_seconds = feed.stealing_seconds();
    const double now = run_watch_.seconds();
    lane.last = feed.taken() > 0 ? LaneTimes{now - stealing_seconds, now} : LaneTimes{};
    lane.finished_seconds += now;
    lane.units += feed.taken();
}

Runner::Timing Runner::time(std::int64_t repeats) {
    std::optional<CoreBinding> binding;
    if (const auto& cores = members_.front().cores; !cores.empty()) {
        const bool spawns = traits_.front().spawns_threads;
        binding.emplace(cores.front(), spawns ? static_cast<int>(cores.size()) : 1,
                        spawns ? CoreBinding::Scope::process : CoreBinding::Scope::thread);
    }
    for (Lane& lane : lanes_) lane.finished_seconds = lane.units = 0;

    team_->wake();
    const Stopwatch watch;
    for (std::int64_t run = 0; run < repeats; ++run) {
        for (Slice& slice : slices_) slice.next.store(slice.first, std::memory_order_relaxed);
        if (size() > 1) run_watch_ = {};
        lanes_.size() == 1 ? work(lanes_.front()) : team_->run();
    }
    const auto runs = static_cast<double>(repeats);
    Timing timing{watch.seconds() / runs, std::vector<Record>(size())};
    team_->rest();
    if (halt_) throw Cancelled();

    if (size() == 1) {
        timing.members = {{static_cast<double>(slices_.back().end), timing.seconds}};
        return timing;
    }
    for (const Lane& lane : lanes_) {
        Record& record = timing.members[lane.member];
        record.units += static_cast<double>(lane.units) / runs;
        record.finished_seconds = std::max(record.finished_seconds, lane.finished_seconds / runs);
        record.lanes.push_back(lane.last);
    }
    return timing;
}

}  // namespace isoscope
