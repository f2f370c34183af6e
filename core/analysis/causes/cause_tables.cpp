#include "core/analysis/causes/cause_tables.hpp"

#include <algorithm>
#include <set>

#include "core/model/timing/timing_model.hpp"

namespace isoscope {
namespace {

/// A place with less of a run's time than this gets no row.
constexpr double least_listed_share = 1e-3;

/// A predicted cause is as uncertain as the whole time, up to its own size, since the rest may be the exact part.
void add_predicted(Table& table, const Scalability& subject, double size, double p) {
    const std::size_t machine = subject.nearest_machine(p);
    const Performance run = subject.predict(size, machine);
    if (!run.efficiency.exists()) return;
    const double time = run.seconds.value;
    std::vector<TimePart> parts = subject.overhead_terms(size, machine);
    double work = p * time;
    double lost = 0;
    for (const TimePart& part : parts) {
        work -= part.seconds;
        lost += std::abs(part.seconds) / p;
    }
    const Estimate baseline = subject.predict(size, subject.nearest_machine(subject.about().baseline_p)).seconds;
    const auto add = [&](const std::string& name, double seconds, double low, double high) {
        table.rows.push_back({number_cell(size), number_cell(p), name, seconds, number_cell(low), number_cell(high),
                              seconds / time, to_string(Origin::predicted)});
    };
    add(cause_names[cause::work], work / p, work / p * baseline.low / baseline.value,
        work / p * baseline.high / baseline.value);
    for (const TimePart& part : parts) {
        if (part.name == cause_names[cause::unseen] && part.seconds == 0) continue;
        const double seconds = part.seconds / p;
        const double weight =
            part.name == cause_names[cause::slowdown] ? 1 : std::sqrt(std::abs(seconds) / std::max(lost, 1e-300));
        const double low = seconds - weight * (time - run.seconds.low);
        add(part.name, seconds, weight == 1 ? low : std::max(low, std::min(seconds, 0.0)),
            seconds + weight * (run.seconds.high - time));
    }
}

}  // namespace

std::vector<Breakdown> breakdowns_at(const Scalability& subject, const std::vector<double>& sizes,
                                     const std::vector<double>& counts) {
    if (!subject.about().timing_model) return {};
    auto all = breakdowns(subject.about().timing_model->timings(), subject.about().baseline_p);
    const auto allows = [](const std::vector<double>& list, double value) {
        return list.empty() || std::ranges::count(list, value) > 0;
    };
    std::erase_if(
        all, [&](const Breakdown& one) { return !allows(sizes, one.timing->size) || !allows(counts, one.timing->p); });
    return all;
}

Table cause_table(const Scalability& subject, const std::vector<double>& sizes, const std::vector<double>& counts) {
    Table table{.columns = {"n", "p", "cause", "seconds", "low", "high", "share", "origin"}};
    std::set<double> all_sizes(sizes.begin(), sizes.end());
    std::set<double> all_counts(counts.begin(), counts.end());
    const auto runs = breakdowns_at(subject, {}, {});
    for (const Breakdown& run : runs) {
        if (sizes.empty()) all_sizes.insert(run.timing->size);
        if (counts.empty()) all_counts.insert(run.timing->p);
    }
    for (const double size : all_sizes) {
        for (const double p : all_counts) {
            const auto run = std::ranges::find(runs, std::pair(size, p), [](const Breakdown& one) {
                return std::pair(one.timing->size, one.timing->p);
            });
            if (run == runs.end() && !(sizes.empty() && counts.empty()) && subject.about().timing_model->has_causes())
                add_predicted(table, subject, size, p);
            for (std::size_t k = 0; k < cause::count && run != runs.end(); ++k) {
                const Estimate& time = run->seconds[k];
                if (k != cause::unseen || time.value != 0)
                    table.rows.push_back({number_cell(size), number_cell(p), cause_names[k], time.value,
                                          number_cell(time.low), number_cell(time.high), run->share(k),
                                          to_string(time.origin)});
            }
        }
    }
    return table;
}

Table place_table(std::span<const Breakdown> runs) {
    Table table{.columns = {"n", "p", "cause", "seconds", "low", "high", "share", "where", "place", "source"}};
    for (const Breakdown& run : runs) {
        for (const auto& [cause, place, seconds] : run.places) {
            const Estimate own = scaled(run.seconds.at(cause), seconds / run.seconds.at(cause).value);
            if (seconds >= least_listed_share * run.timing->time.median)
                table.rows.push_back({number_cell(run.timing->size), number_cell(run.timing->p), cause_names.at(cause),
                                      seconds, number_cell(own.low), number_cell(own.high),
                                      seconds / run.timing->time.median, split(place.phrase(), ' ').front(),
                                      place.text(), text_cell(place.source())});
        }
    }
    return table;
}

Table pop_table(std::span<const Breakdown> runs) {
    Table table{.columns = {"n", "p", "global_efficiency", "computation_scalability", "parallel_efficiency",
                            "load_balance", "communication_efficiency"}};
    for (const Breakdown& run : runs) {
        const Uses uses = run.timing->mean_uses();
        const double working =
            run.share(cause::unseen) != 0 || uses[records::working] == 0 ? NAN : uses[records::working];
        const double longest = working + uses[records::serial] + uses[records::imbalance];
        table.rows.push_back({number_cell(run.timing->size), number_cell(run.timing->p), run.share(cause::work),
                              number_cell(run.share(cause::work) / working), number_cell(working),
                              number_cell(working / longest), number_cell(longest)});
    }
    return table;
}

std::optional<CauseChange> largest_change(const Point& before, const Point& after) {
    if (!before.explanation || !after.explanation) return std::nullopt;
    const double sign = after.time.median < before.time.median ? -1 : 1;
    // An edit moves the lines, so places are matched by function.
    std::array<std::map<std::string, double>, records::use_count> changes;
    std::map<std::pair<std::size_t, std::string>, std::pair<double, std::string>> largest;
    Uses totals{};
    for (const Point* side : {&before, &after}) {
        for (const PlaceAccount& account : side->explanation->places) {
            for (std::size_t use = 0; use < totals.size(); ++use) {
                const double seconds = account.shares[use] * side->time.median;
                totals[use] += sign * (side == &after ? seconds : -seconds);
                changes[use][account.place.function] += sign * (side == &after ? seconds : -seconds);
                auto& known = largest[{use, account.place.function}];
                known = std::max(known, std::pair(seconds, account.place.text()));
            }
        }
    }
    const auto use = static_cast<std::size_t>(std::ranges::max_element(totals) - totals.begin());
    if (changes[use].empty()) return std::nullopt;
    const auto function = std::ranges::max_element(changes[use], {}, [](const auto& entry) { return entry.second; });
    return CauseChange{cause_names[use], largest[{use, function->first}].second, sign * totals[use]};
}

}  // namespace isoscope
