// Settles a plan's doubts by trying other readings of the same table. If the file's own results single one out, it is
// taken. Otherwise the plan gets one question, which offers those that pass every test.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/import/plan_tests.hpp"

namespace isoscope {
namespace {

/// Other readings are tried on this many cells of a long table, and on this many in all.
constexpr std::size_t most_tried_cells = 20'000;
constexpr std::size_t most_cells_in_all = 2'000'000;
constexpr std::size_t most_tried_readings = 600;
constexpr std::size_t most_offered_readings = 6;

/// Stretches of rows from all over the table, so that neighbours in a series stay together.
DataTable rows_to_try(const DataTable& table) {
    constexpr std::size_t stretches = 10;
    const std::size_t most_rows = std::max(most_tried_cells / table.columns.size(), 20 * stretches);
    const std::size_t period = table.lines.size() > most_rows ? table.lines.size() / stretches : 1;
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < table.lines.size(); ++row) {
        if (row % period < most_rows / stretches) rows.push_back(row);
    }
    return table.some_rows(rows);
}

struct Candidate {
    TableOptions given;
    TableOptions stated;
    std::size_t reproduced = 0;
    bool has_curve = false;
    /// It passes all but the hints.
    bool is_odd = false;
    /// Each run's count over the baseline's, and its speedup. Readings that agree in these are one.
    std::string results;
};

class Search {
public:
    Search(DataTable table, const ImportPlan& plan, const TableOptions& given) : table_(std::move(table)) {
        const auto gathered = [&](Names Doubt::*choices, const std::string& stated) {
            Names all{stated};
            for (const Doubt& doubt : stated.empty() ? plan.doubts : std::vector<Doubt>{}) {
                std::ranges::copy_if(doubt.*choices, std::back_inserter(all),
                                     [&](const std::string& one) { return std::ranges::count(all, one) == 0; });
            }
            return all;
        };
        const std::string stated_time = given.time + given.rate;
        std::vector<std::array<std::string, 2>> times{{given.time, given.rate}};
        // A stated time may still be a total over some column.
        for (const std::string& time : gathered(&Doubt::times, "")) {
            if (!time.empty() && (stated_time.empty() || time.starts_with(stated_time + "/")))
                times.push_back({time, ""});
        }
        for (const std::string& rate : gathered(&Doubt::rates, stated_time)) {
            if (rate != stated_time) times.push_back({"", rate});
        }
        const bool may_be_weak = std::ranges::any_of(plan.doubts, &Doubt::may_be_weak);
        TableOptions options = given;
        const Names sizes = gathered(&Doubt::sizes, given.size);
        for (const std::string& size : sizes) {
            for (const std::string& procs : gathered(&Doubt::procs, given.procs)) {
                for (const auto& [time, rate] : times) {
                    std::tie(options.size, options.procs, options.time, options.rate, options.is_weak) =
                        std::tie(size, procs, time, rate, given.is_weak);
                    attempt(options);
                    options.is_weak = true;
                    if (may_be_weak && !given.is_weak && procs == given.procs && time + rate == stated_time &&
                        (!size.empty() || sizes.size() == 1))
                        attempt(options);
                }
            }
        }
    }

    /// Those of the best kind, each once: one that the file bears out beats an ordinary curve, and that an odd one.
    std::vector<Candidate> best() const {
        const auto merit = [](const Candidate& one) { return std::tuple(!one.is_odd, one.reproduced, one.has_curve); };
        std::vector<Candidate> kept;
        for (const Candidate& one : found_) {
            if (merit(one) == merit(std::ranges::max(found_, {}, merit)) &&
                std::ranges::count(kept, one.results, &Candidate::results) == 0)
                kept.push_back(one);
        }
        std::stable_partition(kept.begin(), kept.end(),
                              [](const Candidate& one) { return one.given.is_weak && !one.given.size.empty(); });
        return kept;
    }

private:
    void attempt(const TableOptions& options, int depth = 0) try {
        if (++tried_ >
            std::min(most_tried_readings,
                     most_cells_in_all / std::max<std::size_t>(table_.lines.size() * table_.columns.size(), 1)))
            return;
        ImportPlan plan = propose_plan(table_, options);
        if (plan.times.empty() || gives_two_roles(plan)) return;
        const PlanCurves curves(plan, options.is_weak);
        test_plan(plan, curves, options, true);
        if (std::ranges::all_of(plan.doubts, &Doubt::is_hint)) keep(plan, curves, options);
        for (const Doubt& doubt : depth < 3 ? plan.doubts : std::vector<Doubt>{}) {
            if (set_aside(plan, doubt, options, depth)) break;
        }
    } catch (const InputError&) {
        return;
    }

    static bool gives_two_roles(const ImportPlan& plan) {
        const std::string time = plan.stated.time + plan.stated.rate;
        if (!plan.wide.empty()) return false;
        const std::string divisor = plan.table.find(time) ? "" : time.substr(time.find('/') + 1);
        return divisor == plan.stated.size || std::ranges::count(split(plan.stated.procs, '*'), divisor) > 0 ||
               time == plan.stated.procs || time == plan.stated.size ||
               (plan.stated.size == plan.stated.procs && plan.stated.size != "none");
    }

    /// Tries the reading without the doubt's columns or rows. Returns whether there was a way to.
    bool set_aside(const ImportPlan& plan, const Doubt& doubt, const TableOptions& options, int depth) {
        const auto listed = [&](std::string list, const Columns& columns) {
            for (const std::size_t c : columns) {
                if (std::ranges::count(plan.axis_columns, c) == 0)
                    list = (list.empty() || list == "none" ? "" : list + ",") + plan.heading(c);
            }
            return list;
        };
        std::vector<TableOptions> ways;
        if (!doubt.where.empty()) std::ranges::copy(doubt.where, std::back_inserter(ways.emplace_back(options).where));
        if (doubt.may_separate && options.ignore.empty())
            ways.emplace_back(options).parameters = listed(plan.stated.parameters, doubt.columns);
        if (doubt.may_ignore && !listed("", doubt.columns).empty() && options.parameters.empty())
            ways.emplace_back(options).ignore = listed(options.ignore, doubt.columns);
        for (const TableOptions& way : ways) attempt(way, depth + 1);

        return !ways.empty();
    }

    void keep(const ImportPlan& plan, const PlanCurves& curves, const TableOptions& options) {
        Candidate& one =
            found_.emplace_back(Candidate{options, plan.stated, plan.reproduced.size(), !std::isnan(curves.slope()),
                                          !plan.doubts.empty(), options.is_weak ? plan.stated.size : ""});
        for (const auto& [name, runs] : curves.curves) {
            for (const auto& run : runs)
                one.results += fmt::format(" {:.3g}:{:.2g}", run.p / runs.front().p, runs.front().time / run.time);
        }
        if (!one.has_curve) one.results = plan.stated.arguments();
    }

    DataTable table_;
    std::vector<Candidate> found_;
    std::size_t tried_ = 0;
};

ImportPlan tested_plan(DataTable table, const TableOptions& options) {
    ImportPlan plan = propose_plan(std::move(table), options);
    if (!plan.is_ours && !plan.times.empty()) test_plan(plan, PlanCurves(plan, options.is_weak), options, false);
    // A plan that gives the file's own speedup is right, though it may still count too few processors.
    const auto is_of_counts = [&](std::size_t c) { return plan.meanings[c].role == Role::processors; };
    for (Doubt& doubt : std::exchange(plan.doubts, {})) {
        if (plan.reproduced.empty() || doubt.is_hint || !doubt.where.empty() ||
            std::ranges::any_of(doubt.columns, is_of_counts)) {
            plan.doubts.push_back(std::move(doubt));
        } else if (doubt.may_ignore) {
            plan.ignore(doubt.columns);
        }
    }
    return plan;
}

void ask(ImportPlan& plan, const std::vector<Candidate>& readings, const TableOptions& given) {
    // Odd numbers mostly follow from a plain doubt, where there is one.
    if (!std::ranges::all_of(plan.doubts, &Doubt::is_hint)) std::erase_if(plan.doubts, std::mem_fn(&Doubt::is_hint));
    Names reasons;
    for (const Doubt& doubt : plan.doubts) {
        reasons.push_back(doubt.why);
        std::ranges::copy(doubt.columns, std::back_inserter(plan.doubtful));
    }
    std::ranges::sort(plan.doubtful);
    plan.doubtful.erase(std::unique(plan.doubtful.begin(), plan.doubtful.end()), plan.doubtful.end());
    plan.question =
        fmt::format("{}: {}. {}", plan.table.source, join(reasons, "; and "),
                    readings.empty()       ? "Name the columns with --size, --procs, --time or --rate, and --ignore"
                    : readings.size() == 1 ? "This reading fits the numbers:"
                                           : "These readings fit the numbers:");
    for (const Candidate& one : std::span(readings).first(std::min(readings.size(), most_offered_readings))) {
        plan.readings.push_back(one.stated);
        plan.question +=
            "\n " + one.stated.arguments() +
            (one.stated.is_weak && !given.is_weak ? "  # weak scaling, for which scale also needs --weak" : "");
    }
    if (!readings.empty())
        plan.question += "\nAdd one of those lines to the command, or state other roles, which are then not questioned";
}

}  // namespace

ImportPlan plan_import(DataTable table, const TableOptions& options) {
    DataTable tried = rows_to_try(table);
    const bool is_whole = tried.lines.size() == table.lines.size();
    ImportPlan plan = tested_plan(std::move(table), options);
    if (plan.doubts.empty()) return plan;
    const auto readings = Search(tried, plan, options).best();
    if (std::ranges::all_of(plan.doubts, &Doubt::is_hint) &&
        (readings.empty() || readings.front().is_odd || !readings.front().has_curve ||
         (plan.processors.empty() && readings.front().reproduced == 0)))
        return plan;
    if (is_whole && readings.size() == 1 && readings.front().reproduced > 0 &&
        readings.front().given.is_weak == options.is_weak && readings.front().given.where == options.where)
        return tested_plan(std::move(tried), readings.front().given);
    ask(plan, readings, options);
    return plan;
}

}  // namespace isoscope
