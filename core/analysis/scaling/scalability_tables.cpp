#include "core/analysis/scaling/scalability_tables.hpp"

#include <map>

#include <fmt/format.h>

#include "core/analysis/scaling/finding_text.hpp"
#include "core/analysis/scaling/scaling_laws.hpp"
#include "core/base/error.hpp"
#include "core/base/value_list.hpp"
#include "core/model/timing/timing_model.hpp"

namespace isoscope {
namespace {

constexpr double seconds_in_an_hour = 3600;

std::vector<double> or_all(std::vector<double> counts, const Scalability& subject) {
    if (counts.empty()) std::ranges::transform(subject.about().machines, std::back_inserter(counts), &Machine::p);
    return counts;
}

/// Processors are sought up to 64 times the most that there are, at eight counts for each doubling.
std::vector<double> judged_counts(const Scalability::About& about) {
    constexpr int further_doublings = 6;
    constexpr double counts_in_a_doubling = 8;
    const double doublings = std::log2(about.machines.back().p / about.machines.front().p) + further_doublings;
    std::vector<double> counts;
    for (int k = 1; k <= doublings * counts_in_a_doubling; ++k)
        counts.push_back(std::round(about.machines.front().p * std::exp2(k / counts_in_a_doubling)));
    return counts;
}

void add_with_interval(std::vector<Cell>& row, const Estimate& value) {
    row.insert(row.end(), {number_cell(value.value), number_cell(value.low), number_cell(value.high)});
}

std::vector<Cell> required_row(const Finding& found, const Scalability::About& about) {
    const RequiredSize& size = found.required;
    const auto if_sized = [&](Cell cell) { return size.exists() ? std::move(cell) : Cell{}; };
    const NextRun next = found.next_run.value_or(NextRun{NAN, NAN});
    std::vector<Cell> row{found.target, number_cell(found.machine.p)};
    add_with_interval(row, size);
    row.insert(row.end(),
               {if_sized(size.extrapolated), number_cell(about.baseline_p), if_sized(to_string(size.origin)),
                size.ceiling.value < 0.999 ? Cell{size.ceiling.value} : Cell{}, number_cell(size.chance),
                found.machine.p == about.baseline_p ? Cell{} : Cell{to_string(found.verdict)}, if_sized(size.is_bound),
                number_cell(found.beyond_sizes), number_cell(found.seconds.value), number_cell(std::round(found.bytes)),
                number_cell(next.size), number_cell(next.p), text_cell(size.note)});
    return row;
}

std::string processors_sentence(const Scalability::About& about, double size, double target, const Estimate& most,
                                const Estimate& fastest, const Performance& run, double last) {
    const std::string name = about.p_name.empty() ? "processors" : about.p_name;
    const auto words = [&](const Estimate& count) {
        const auto text = [](double p) { return about_size(p, 9); };
        if (std::isinf(count.value)) return fmt::format("{} {} or more", text(last), name);
        return fmt::format("{} {}{}", text(count.value), name,
                           !(count.low < count.high) ? ""
                           : std::isinf(count.high)  ? fmt::format(" ({} or more)", text(count.low))
                                                     : fmt::format(" ({} to {})", text(count.low), text(count.high)));
    };
    std::string text =
        cautions(about) + (about.sizes.size() == 1 && size == 1 ? "Here" : "At " + about.size_label(size));
    text += most.value == 0
                ? fmt::format(", none of those counts holds {:g}% efficiency.", 100 * target)
                : fmt::format(", {:g}% efficiency holds on up to {}, as {} {}.", 100 * target, words(most),
                              run.efficiency.extrapolated || !run.efficiency.exists() ? "extrapolated" : "predicted",
                              about.is_observed() ? "from " + to_string(about.origin) + " times"
                                                  : "by the " + about.model_name);
    if (run.seconds.exists() && about.has_time_unit)
        text += fmt::format(" A run then takes about {}, or {:.2g} core-hours.", format_seconds(run.seconds.value),
                            most.value * run.seconds.value / seconds_in_an_hour);
    if (std::isinf(fastest.value))
        return text +
               fmt::format(" The time still falls at {} {}, the most that were judged.", about_size(last, 9), name);
    return text + fmt::format(" The time is least on {}.", words(fastest));
}

}  // namespace

Observations timed_points(const Scalability& subject) {
    Observations points{.names = {"n", "p"}};
    for (std::size_t m = 0; m < subject.about().machines.size(); ++m) {
        for (const Performance& run : subject.runs(m)) {
            points.inputs.push_back({run.size, subject.about().machines[m].p});
            points.targets.push_back(run.seconds.value);
        }
    }
    return points;
}

Table speedup_table(const Scalability& subject) {
    Table table{.columns = {"n", "p", "seconds", "speedup", "efficiency", "karp_flatt", "efficiency_low",
                            "efficiency_high", "baseline_p", "origin", "reason"}};
    const auto& about = subject.about();
    std::map<std::pair<double, double>, std::vector<Cell>> rows;
    for (std::size_t m = 0; m < about.machines.size(); ++m) {
        const double p = about.machines[m].p;
        for (const Performance& run : subject.runs(m)) {
            const Estimate fraction =
                run.speedup.exists() ? karp_flatt(run.speedup, p / about.baseline_p) : run.speedup;
            rows[{run.size, p}] = {number_cell(run.size),
                                   number_cell(p),
                                   run.seconds.value,
                                   number_cell(run.speedup.value),
                                   number_cell(run.efficiency.value),
                                   number_cell(fraction.value),
                                   number_cell(run.efficiency.low),
                                   number_cell(run.efficiency.high),
                                   number_cell(about.baseline_p),
                                   to_string(run.seconds.origin),
                                   text_cell(fraction.note)};
        }
    }
    for (auto& [key, row] : rows) table.rows.push_back(std::move(row));
    return table;
}

Table isoefficiency_table(const Scalability& subject, const std::vector<double>& targets, std::vector<double> counts) {
    const auto& about = subject.about();
    counts = or_all(std::move(counts), subject);
    check_row_count(targets.size(), counts.size());
    Table table{.columns = {"efficiency", "p", "n", "n_low", "n_high", "extrapolated", "baseline_p", "origin",
                            "ceiling", "chance", "verdict", "upper_bound", "n_over_timed", "seconds", "bytes", "next_n",
                            "next_p", "reason"}};
    for (const double target : targets) {
        for (const double p : counts)
            table.rows.push_back(required_row(judge(subject, target, subject.nearest_machine(p)), about));
    }
    const Finding found = find(subject, targets.front(), subject.nearest_machine(std::ranges::max(counts)));
    if (about.timing_model && !std::isnan(found.required.chance))
        table.summary = {{"model", about.timing_model->formula().text +
                                       ", where W is p·T on the fewest processors, and r is the discrepancy"},
                         {"reach", number_cell(std::round(found.required.reach))}};
    const Growth& growth = found.growth;
    table.summary.emplace_back(
        "growth", !growth.order.empty() ? Cell{fmt::format("W = {}({})", growth.is_least ? "Ω" : "Θ", growth.order)}
                  : growth.exponent.exists()
                      ? Cell{fmt::format("at E = {:g}, W grows as {}", found.target, growth.exponent_text())}
                      : Cell{});
    if (const auto& cause = found.cause) table.summary.emplace_back("cause", cause->name);
    if (about.timing_model && growth.order.empty())
        table.summary.emplace_back("doubt", "the timings do not settle the order of growth for large p");
    table.summary.emplace_back("finding", to_text(found, about));
    return table;
}

Table prediction_table(const Scalability& subject, const std::vector<double>& sizes, std::vector<double> counts) {
    const auto& about = subject.about();
    counts = or_all(std::move(counts), subject);
    check_row_count(sizes.size(), counts.size());
    Table table{.columns = {"n", "p", "seconds", "seconds_low", "seconds_high", "speedup", "speedup_low",
                            "speedup_high", "efficiency", "efficiency_low", "efficiency_high", "core_hours",
                            "extrapolated", "baseline_p", "origin", "reason"}};
    for (const double size : sizes) {
        for (const double p : counts) {
            const Performance run = subject.predict(size, subject.nearest_machine(p));
            auto& row = table.rows.emplace_back(std::vector{number_cell(size), number_cell(p)});
            for (const Estimate* value : {&run.seconds, &run.speedup, &run.efficiency}) add_with_interval(row, *value);
            row.insert(
                row.end(),
                {number_cell(about.has_time_unit ? p * run.seconds.value / seconds_in_an_hour : NAN),
                 run.seconds.exists() ? Cell{run.efficiency.extrapolated} : Cell{}, number_cell(about.baseline_p),
                 text_cell(run.seconds.exists() ? to_string(run.seconds.origin) : ""), text_cell(run.efficiency.note)});
        }
    }
    if (about.timing_model) {
        if (const std::string doubts = cautions(about) + wild_sentence(about.timing_model->wild_timings(), about);
            !doubts.empty())
            table.summary = {{"doubt", std::string(trim(doubts))}};
    }
    return table;
}

Table processors_table(const OnCounts& open, const std::vector<double>& sizes, const std::vector<double>& targets,
                       const std::vector<double>& counts) {
    const auto opened = open(counts.empty() ? judged_counts(open({})->about()) : counts);
    const Scalability& subject = *opened;
    const auto& about = subject.about();
    const auto on = [&](double size, double p) {
        const auto one = open({p});
        return one->predict(size, one->nearest_machine(p));
    };
    auto tried = or_all(counts, subject);
    std::ranges::sort(tried);
    check_row_count(sizes.size(), targets.size());
    Table table{.columns = {"n", "efficiency", "p", "p_low", "p_high", "seconds", "core_hours", "fastest_p",
                            "fastest_p_low", "fastest_p_high", "fastest_seconds", "fastest_core_hours", "extrapolated",
                            "baseline_p", "origin", "reason"}};
    for (const double size : sizes) {
        std::vector<Estimate> times;
        std::vector<Estimate> efficiencies;
        for (const double p : tried) {
            Performance run = subject.predict(size, subject.nearest_machine(p));
            times.push_back(std::move(run.seconds));
            efficiencies.push_back(std::move(run.efficiency));
        }
        if (!efficiencies.back().exists())
            throw InputError(
                fmt::format("there is no prediction at {}: {}", about.size_label(size), efficiencies.back().note));
        // Among the user's own counts, the last is an answer like any other.
        const auto within = [&](const Estimate& count) {
            return counts.empty() ? count
                                  : transformed(count, [&](double p) { return std::isinf(p) ? tried.back() : p; });
        };
        const Estimate fastest = within(fastest_count(times, tried));
        for (const double target : targets) {
            const Estimate most = within(most_processors(efficiencies, tried, target, counts.empty()));
            auto& row = table.rows.emplace_back(std::vector<Cell>{number_cell(size), target});
            std::vector<Performance> runs;
            for (const Estimate* count : {&most, &fastest}) {
                const bool is_known = count->value > 0 && std::isfinite(count->value);
                const double seconds =
                    runs.emplace_back(is_known ? on(size, count->value) : Performance{}).seconds.value;
                add_with_interval(row, transformed(*count, [](double p) { return p > 0 ? p : NAN; }));
                row.insert(row.end(),
                           {number_cell(seconds),
                            number_cell(about.has_time_unit ? count->value * seconds / seconds_in_an_hour : NAN)});
            }
            row.insert(
                row.end(),
                {runs.front().efficiency.extrapolated || std::isinf(most.value), number_cell(about.baseline_p),
                 to_string(Origin::predicted),
                 text_cell(
                     std::isinf(most.value)
                         ? fmt::format("it still holds on {:g} processors, the most that were judged", tried.back())
                     : most.value == 0           ? "none of the counts holds it"
                     : std::isinf(fastest.value) ? fmt::format("the time still falls at {:g} processors", tried.back())
                                                 : "")});
            if (table.rows.size() == 1)
                table.summary = {
                    {"finding", processors_sentence(about, size, target, most, fastest, runs.front(), tried.back())}};
        }
    }
    return table;
}

}  // namespace isoscope
