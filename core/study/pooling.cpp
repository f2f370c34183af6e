#include "core/study/pooling.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include <SQLiteCpp/Statement.h>
#include <fmt/format.h>

namespace isoscope {
namespace {

/// The samples of `offered` that `held` lacks.
std::vector<Sample> missing_from(const std::vector<Sample>& held, std::vector<Sample> offered) {
    std::set<std::int64_t> sources;
    std::multiset<double> values;
    std::multiset<double> old_values;
    for (const Sample& sample : held) {
        sources.insert(sample.source);
        (sample.source == 0 ? old_values : values).insert(sample.value);
    }
    std::erase_if(offered, [&](const Sample& sample) {
        return (sample.source != 0 ? sources.contains(sample.source) : !values.extract(sample.value).empty()) ||
               !old_values.extract(sample.value).empty();
    });
    return offered;
}

constexpr const char* replaced_parameter = "replaced";

/// A new run takes the place of one that the user excluded, that ran a plan of another rigour, or that ran on another
/// count of nodes. The old run stays,
/// excluded, under a parameter that tells it apart.
void move_aside(PointRows& rows, std::optional<Point>& earlier, const Point& next) {
    if (!earlier || next.status != Status::ok || next.excluded) return;
    const auto nodes = earlier->readings[reading::placed_nodes];
    const bool is_alike = earlier->lesser_rigour == next.lesser_rigour &&
                          (!nodes || nodes == next.readings[reading::placed_nodes].value_or(*nodes));
    if (!earlier->excluded && (earlier->status != Status::ok || is_alike)) return;
    earlier->excluded = true;
    earlier->setup.settings.set(replaced_parameter, fmt::format("{}#{}", earlier->measured_at, earlier->id));
    rows.write(*earlier);
    earlier.reset();
}

/// Keeps what only earlier visits found out: the first one checks the result and times the stages.
void carry_over(Point& point, const Point& earlier) {
    point.excluded = earlier.excluded;
    if (!point.explanation) point.explanation = earlier.explanation;
    if (point.library_used.empty()) point.library_used = earlier.library_used;
    if (point.note.empty() && point.left_out() == earlier.left_out()) point.note = earlier.note;
    const double earlier_part = static_cast<double>(earlier.time.visits) / std::max<double>(point.time.visits, 1);
    for (const auto& [name, before] : earlier.readings) {
        const double* now = point.readings.find(name);
        const Reading* declared = find_reading(name);
        // A program's phase may have the name of one of our own stages.
        if (declared != nullptr && !declared->stage.empty() && point.setup.device.empty()) declared = nullptr;
        if (now == nullptr) {
            point.readings.set(name, before);
        } else if (declared != nullptr && declared->pooling == Reading::Pooling::greatest) {
            point.readings.set(name, std::max(*now, before));
        } else if (declared == nullptr || declared->pooling == Reading::Pooling::mean) {
            point.readings.set(name, std::lerp(*now, before, earlier_part));
        }
    }
}

void number_visits_after(const std::vector<Sample>& held, std::vector<Sample>& added) {
    const std::int64_t last = held.empty() ? 0 : std::ranges::max(held, {}, &Sample::visit).visit;
    std::map<std::int64_t, std::int64_t> numbers;
    for (Sample& sample : added) {
        if (sample.visit > 0)
            sample.visit = numbers.try_emplace(sample.visit, last + std::ssize(numbers) + 1).first->second;
    }
}

/// With nothing to transfer, the kernel is the whole run, or all of it but the latest visit's part in communication.
void derive_stages(Point& point) {
    const auto kernel = point.readings[reading::kernel_seconds];
    if (!kernel || point.readings[reading::upload_seconds] || point.origin == Origin::imported ||
        point.setup.device.empty())
        return;
    if (const auto talk = point.readings[reading::communication_seconds])
        point.readings.set(reading::communication_seconds, *talk * point.time.median / (*talk + *kernel));
    point.readings.set(reading::kernel_seconds,
                       point.time.median - point.readings[reading::communication_seconds].value_or(0));
}

Point store_point(PointRows& rows, Point next, const std::optional<Point>& earlier, std::vector<Sample> added) {
    next.id = earlier ? earlier->id : 0;
    std::vector<Sample> all = earlier ? rows.samples(next.id) : std::vector<Sample>{};
    const auto position = std::ssize(all);
    Point point = add_visits(earlier, all, std::move(next), std::move(added));
    point.id = rows.write(point);
    rows.add_samples(point.id, position, {all.begin() + position, all.end()});
    return point;
}

}  // namespace

Point add_visits(const std::optional<Point>& earlier, std::vector<Sample>& samples, Point next,
                 std::vector<Sample> added) {
    const bool ran_before = earlier && earlier->status == Status::ok;
    if (ran_before && next.status != Status::ok) {
        Point kept = *earlier;
        if (next.stopped_by == stopped_by_wrong_run ||
            (next.status == Status::failed && !next.met_busy_machine() && !kept.is_finished())) {
            next.excluded = kept.excluded;
            return next;
        }
        if (next.met_busy_machine() && !kept.is_finished()) {
            kept.stopped_by = next.stopped_by;
            kept.reason = next.reason;
        }
        return kept;
    }
    number_visits_after(samples, added);
    samples.insert(samples.end(), added.begin(), added.end());
    next.summarise(samples);
    if (ran_before) carry_over(next, *earlier);
    const VisitTimes rounded = next.visit_times();
    // Other programs can only have made the time longer, by up to the share that they took.
    next.time.low *= rounded.below * (1 - next.readings[reading::busy_share].value_or(0));
    next.time.high *= rounded.above;
    derive_stages(next);
    return next;
}

Replaced read_replaced(SQLite::Database& db, PointRows& rows) {
    Replaced replaced;
    for (SQLite::Statement query(db, "SELECT * FROM points WHERE excluded"); query.executeStep();) {
        Point point = read_point(query);
        if (!point.setup.settings.erase(replaced_parameter)) continue;
        std::ranges::copy(rows.samples(point.id),
                          std::back_inserter(replaced[{point.system, point.problem, point.setup}]));
    }
    return replaced;
}

Point record_point(PointRows& rows, Point point, std::vector<Sample> samples) {
    auto earlier = rows.find(point.system, point.problem, point.setup);
    move_aside(rows, earlier, point);
    // A new run comes from nowhere else.
    std::random_device entropy;
    std::int64_t source = std::uniform_int_distribution<std::int64_t>()(entropy);
    for (Sample& sample : samples) sample.source = source = source_of("", source);
    return store_point(rows, std::move(point), earlier, std::move(samples));
}

bool merge_point(PointRows& rows, Replaced& replaced, const Point& point, std::vector<Sample> offered,
                 const std::function<void(const Point&)>& pooling) {
    auto ours = rows.find(point.system, point.problem, point.setup);
    // Once pooled, samples that were set aside could not be parted from the good ones.
    if (ours && ours->usable() && (point.excluded || !point.lesser_rigour.empty())) return false;
    const auto key = std::tuple(point.system, point.problem, point.setup);
    if (replaced.contains(key)) offered = missing_from(replaced[key], std::move(offered));
    const auto held = ours ? rows.samples(ours->id) : std::vector<Sample>{};
    const auto added = missing_from(held, offered);
    if (ours && added.empty()) {
        if (ours->explanation || !point.explanation) return false;
        ours->explanation = point.explanation;
        rows.write(*ours);
        return true;
    }
    if (added.size() == offered.size()) move_aside(rows, ours, point);
    if (!ours && !held.empty()) std::ranges::copy(held, std::back_inserter(replaced[key]));
    if (ours && pooling && held.size() + added.size() > offered.size()) pooling(point);
    store_point(rows, point, ours, added);
    return true;
}

}  // namespace isoscope
