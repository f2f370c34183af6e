#include "core/measure/runner.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/analysis/hybrid/work_split.hpp"
#include "core/base/error.hpp"
#include "core/device/topology.hpp"

namespace isoscope {

Runner::Runner(std::vector<Member> members, std::atomic<bool>& halt) : members_(std::move(members)), halt_(halt) {
    std::vector<int> cores;
    for (std::size_t m = 0; m < members_.size(); ++m) {
        traits_.push_back(executor(m).traits());
        if (traits_[m].phases != phases()) throw Unrunnable("the devices divide this workload into different phases");
        for (int own = 0; own < traits_[m].lanes; ++own) {
            lanes_.push_back({m, own});
            cores.push_back(members_[m].cores.empty() ? 0 : members_[m].cores.at(own));
        }
    }
    unit_weights_.assign(std::max<std::size_t>(phases().size(), 1), 1);
    slices_ = std::vector<Slice>(lanes_.size() * unit_weights_.size());
    for (Lane& lane : lanes_) lane.phases.resize(unit_weights_.size());
    pool_ = std::make_unique<ThreadPool>(cores, [this](std::size_t lane) { work(lanes_[lane]); });
}

void Runner::assign(const Plan& plan) {
    plan_ = plan;
    for (std::size_t m = 0; m < size(); ++m) executor(m).choose_variant(plan[m].variant);
    planned_units_ = 0;
    for (const Part& part : plan) planned_units_ += part.units;
    if (phases().empty()) return assign_phase(0, plan);
    std::vector<std::vector<Range>> expected(size());
    for (std::size_t phase = 0; phase < phases().size(); ++phase) {
        std::vector<double> shares;
        for (const Part& part : plan)
            shares.push_back(part.phase_shares.empty() ? static_cast<double>(part.units) : part.phase_shares[phase]);
        // Rates stay as they are, for only their ratios decide what may be stolen.
        Plan scaled = plan;
        const auto units = apportion(phases()[phase].units, shares, 0);
        for (std::int64_t m = 0, first = 0; m < std::ssize(plan); first += units[m++]) {
            scaled[m].units = units[m];
            expected[m].push_back({first, units[m]});
        }
        unit_weights_[phase] =
            static_cast<double>(planned_units_) / static_cast<double>(phases()[phase].units * std::ssize(phases()));
        assign_phase(phase, scaled);
    }
    for (std::size_t m = 0; m < size(); ++m) executor(m).expect(expected[m]);
}

void Runner::assign_phase(std::size_t phase, const Plan& plan) {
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
        Slice& slice = slices_[phase * lanes_.size() + l];
        slice.first = edge(lane.own);
        slice.end = edge(lane.own + 1);
        if (lane.own + 1 == count) first += part.units;
        const std::int64_t piece =
            phases().empty() ? traits_[lane.member].piece : traits_[lane.member].phases[phase].piece;
        lane.phases[phase].piece = std::max<std::int64_t>(1, piece / part.piece_divisor / grain) * grain;
        list_sources(phase, l, plan);
    }
}

void Runner::list_sources(std::size_t phase, std::size_t lane, const Plan& plan) {
    Lane& thief = lanes_[lane];
    const auto lane_rate = [&](std::size_t member) { return plan[member].rate / traits_[member].lanes; };
    // How long from now a piece that it takes may be finished.
    const double lag_seconds =
        traits_[thief.member].theft_seconds +
        static_cast<double>(std::min(thief.phases[phase].piece * traits_[thief.member].pieces_in_hand,
                                     std::max(plan[thief.member].units, traits_[thief.member].grain))) /
            lane_rate(thief.member);
    auto& sources = thief.phases[phase].sources;
    sources.clear();
    Slice* const slices = &slices_[phase * lanes_.size()];
    for (std::size_t k = 0; k < lanes_.size(); ++k) {
        const std::size_t other = (lane + k) % lanes_.size();
        const std::size_t owner = lanes_[other].member;
        if (owner == thief.member) {
            sources.push_back({&slices[other]});
        } else if (plan[owner].rate > 0 && plan[thief.member].rate > 0 && !traits_[owner].keeps_its_share &&
                   !traits_[thief.member].keeps_its_share) {
            sources.push_back({&slices[other], std::llround(std::ceil(1.1 * lag_seconds * lane_rate(owner))), true});
        }
    }
    std::ranges::stable_sort(sources, {}, &WorkSource::is_of_other_device);
}

void Runner::work(Lane& lane) {
    LanePhase& phase = lane.phases[phase_];
    WorkFeed feed(phase.sources, phase.piece, lanes_.size() == 1, halt_, phase_, lane.own);
    try {
        executor(lane.member).work(feed);
    } catch (...) {
        halt_ = true;
        throw;
    }
    if (size() == 1) return;
    const double stealing_seconds = feed.stealing_seconds();
    const double now = run_watch_.seconds();
    const double end = feed.taken() > 0 ? now : phase_start_seconds_;
    phase.last = {end - stealing_seconds, end};
    phase.done.units += static_cast<double>(feed.taken());
    phase.done.seconds += now - phase_start_seconds_;
    if (phase_ + 1 == unit_weights_.size()) lane.finished_seconds += now;
}

inline void Runner::run_once(std::vector<double>& phase_seconds) {
    for (Slice& slice : slices_) slice.next.store(slice.first, std::memory_order_relaxed);
    if (size() > 1) run_watch_ = {};
    const auto run_phase = [this] { lanes_.size() == 1 ? work(lanes_.front()) : pool_->run(); };
    // Reading the clock would show in a transform of a microsecond.
    if (phase_seconds.empty()) return run_phase();
    for (phase_ = 0; phase_ < phase_seconds.size() && !halt_; ++phase_) {
        const Stopwatch watch;
        phase_start_seconds_ = run_watch_.seconds();
        run_phase();
        phase_seconds[phase_] += watch.seconds();
    }
}

Runner::Timing Runner::time(std::int64_t repeats) {
    std::optional<CoreBinding> binding;
    if (const auto& cores = members_.front().cores; !cores.empty()) {
        const bool spawns = traits_.front().spawns_threads;
        binding.emplace(cores.front(), spawns ? static_cast<int>(cores.size()) : 1,
                        spawns ? CoreBinding::Scope::process : CoreBinding::Scope::thread);
    } else if (const CpuLayout& layout = cpu_layout(); layout.performance_cores < layout.physical_cores) {
        binding.emplace(0, layout.performance_cores, CoreBinding::Scope::thread);
    }
    for (Lane& lane : lanes_) {
        lane.finished_seconds = 0;
        for (LanePhase& phase : lane.phases) phase.done = {};
    }

    pool_->wake();
    std::vector<double> phase_seconds(phases().size());
    const Stopwatch watch;
    for (std::int64_t run = 0; run < repeats; ++run) run_once(phase_seconds);
    const auto runs = static_cast<double>(repeats);
    Timing timing{watch.seconds() / runs, {}, std::move(phase_seconds)};
    for (double& seconds : timing.phase_seconds) seconds /= runs;
    pool_->rest();
    if (halt_) throw Cancelled();

    timing.members =
        size() == 1 ? std::vector<Record>{{static_cast<double>(planned_units_), timing.seconds}} : records(runs);
    return timing;
}

std::vector<Runner::Record> Runner::records(double runs) const {
    std::vector<Record> all(size(), {.phases = std::vector<PhaseRecord>(unit_weights_.size())});
    for (std::size_t phase = 0; phase < unit_weights_.size(); ++phase) {
        for (const Lane& lane : lanes_) {
            const PhaseRecord& done = lane.phases[phase].done;
            Record& record = all[lane.member];
            record.units += done.units * unit_weights_[phase] / runs;
            record.finished_seconds = std::max(record.finished_seconds, lane.finished_seconds / runs);
            record.phases[phase].units += done.units / runs;
            record.phases[phase].seconds = std::max(record.phases[phase].seconds, done.seconds / runs);
            record.lanes.push_back(lane.phases[phase].last);
            if (!phases().empty()) record.lanes.back().phase = phases()[phase].name;
        }
    }
    return all;
}

}  // namespace isoscope
