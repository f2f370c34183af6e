#include "core/query/design.hpp"

#include <deque>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

/// A series for each system, along the axis that the workload divides.
std::vector<Series> series_for(const DesignQuery& query, const Snapshot& snapshot) {
    auto all_series = find_series(snapshot);
    std::erase_if(all_series, [](const Series& series) { return series.is_space || series.definition == nullptr; });
    if (all_series.empty()) throw InputError("a design needs a sweep of our devices over sizes");
    // A study with no batches has single transforms, which a hybrid shares. So has any, for --batch 1.
    const bool by_batch =
        all_series.front().workload().divides_by_batch && query.batch != "1" &&
        (!query.batch.empty() || std::ranges::count(all_series, Series::Axis::batch, &Series::axis) > 0);
    const char* name = by_batch ? "n" : "batch";
    const auto fixed = by_batch              ? query.sizes.points(all_series.front().problem.proportions)
                       : query.batch.empty() ? std::vector<std::int64_t>{}
                                             : parse_counts(query.batch, name);
    const auto fixed_in = [&](const Series& series) { return by_batch ? series.problem.n : series.problem.batch; };
    const std::string largest = all_series.front().title();
    std::erase_if(all_series, [&](const Series& series) {
        return (series.axis == Series::Axis::batch) != by_batch ||
               (!fixed.empty() && fixed_in(series) != only(fixed, name));
    });
    if (all_series.empty())
        throw InputError(fmt::format("the study has no runs at several {} for that {}; it has {}",
                                     by_batch ? "batches" : "sizes", name, largest));
    // Each kind of size has a series of its own.
    const auto asked =
        by_batch ? std::vector<std::int64_t>{} : query.sizes.points(all_series.front().problem.proportions);
    const auto kind = asked.empty() || !all_series.front().size_kind ? all_series.front().size_kind
                                                                     : size_kind(static_cast<double>(asked.front()));
    std::erase_if(all_series, [&](const Series& series) { return series.size_kind != kind; });
    if (all_series.empty()) throw InputError(unmeasured(kind.value_or(SizeKind::other)));
    for (const Series& series : all_series) {
        if (!solve_the_same(series, all_series.front()))
            throw InputError(fmt::format("the study has both {0} = {1} and {0} = {2}: give --{0}", name,
                                         fixed_in(all_series.front()), fixed_in(series)));
    }
    return all_series;
}

/// After verify_rows: the new runs overrule what the rows said.
void overrule(Table& table, const DesignRequest& request) {
    for (auto& row : table.rows) {
        const auto cell = [&](const char* name) -> Cell& { return row[table.column(name)]; };
        const auto seconds = number_in(cell("measured_seconds"));
        const auto efficiency = number_in(cell("measured_efficiency"));
        if (!seconds || !efficiency) continue;
        const bool is_late = *seconds > request.deadline_seconds.value_or(INFINITY);
        const bool holds = *efficiency >= request.efficiency && !is_late;
        cell("seconds") = *seconds;
        cell("efficiency") = *efficiency;
        cell("origin") = to_string(Origin::measured);
        cell("lower_bound") = false;
        cell("holds") = holds;
        if (!holds) cell("pareto") = false;
        cell("reason") = holds ? Cell{} : is_late ? "it missed the deadline" : "its measured efficiency falls short";
    }
    const auto holds = table.column("holds");
    std::ranges::find(table.summary, "configurations_that_hold", [](const auto& entry) {
        return entry.first;
    })->second = std::ranges::count(table.rows, Cell{true}, [&](const auto& row) { return row[holds]; });
}

/// With --verify, a first round calibrates the systems that this machine can run, and a second lists and runs them.
Answer design_systems(const DesignQuery& query, const Asker& asker, bool has_calibrated = false) {
    Snapshot snapshot = Study::open(query.study).snapshot();
    const std::vector<System> own_systems = snapshot.systems;
    for (const std::string& other : query.others) overlay(snapshot, other);
    narrow(snapshot, with_shape(query.selection, query.sizes));
    require_one_kind(snapshot, Systems::any);
    const ModelKind model = parse_model_kind(query.model);
    std::deque<SoloModels> models;
    std::vector<const SoloModels*> catalogue;
    for (Series& series : series_for(query, snapshot))
        catalogue.push_back(&models.emplace_back(snapshot, std::move(series), model));
    for (const SoloModels& each : models)
        if (!each.series.warning.empty()) asker.warn(each.series.warning);
    const Series& series = models.front().series;

    DesignRequest request = query.request;
    request.efficiency = only(parse_efficiencies(query.efficiency), "efficiency");
    request.kind = parse_efficiency_kind(query.kind);
    request.prices = parse_device_costs(query.prices, "price");
    request.watts = parse_device_costs(query.watts, "power");
    if (series.axis == Series::Axis::n && !query.sizes.empty())
        request.size = only(query.sizes.points(series.problem.proportions), "n");
    if (series.axis == Series::Axis::batch && !query.batch.empty())
        request.size = only(parse_counts(query.batch, "batch", 1LL << 50), "batch");
    if (query.with_peaks) request.bounds = bound_models(snapshot, catalogue);
    auto candidates = design(catalogue, request);

    const std::string reference = growth_reference(candidates);
    const auto holding = std::ranges::count_if(candidates, &Candidate::holds);
    if (holding == 0 && !query.all && std::ranges::none_of(candidates, &Candidate::may_hold))
        asker.tell("no configuration holds that; --all lists each with its reason");
    std::erase_if(candidates, [&](const Candidate& one) {
        return query.to.empty() ? !query.all && !one.objection.empty() : one.id != query.to && one.id != request.from;
    });
    if (!query.to.empty() && std::ranges::count(candidates, query.to, &Candidate::id) == 0)
        throw InputError(fmt::format("there is no configuration '{}': --all lists their ids", query.to));
    Answer result{design_table(series, candidates)};
    result.table.summary = {{"origin", to_string(Origin::predicted)},
                            {"unit_of_p", models.front().unit_name},
                            {"problem", series.title()},
                            {"model", to_string(model)},
                            {"efficiency_kind", definition(request.kind)},
                            {"growth_counted_from", reference},
                            {"configurations_that_hold", holding}};
    if (query.sweep.verify) {
        Host host;
        SweepOptions sweep = query.sweep;
        std::vector<std::optional<Task>> tasks;
        for (const Candidate& one : candidates) {
            const auto system = std::ranges::find(own_systems, one.system, &System::name);
            const bool runs = system != own_systems.end() && one.size >= 1 &&
                              (sweep.system.empty() || sweep.system == one.system) &&
                              is_this_machine(host, *system, one.setup);
            if (runs) sweep.system = one.system;
            tasks.push_back(runs ? std::optional(Task{series.problem_at(one.size), one.setup}) : std::nullopt);
        }
        if (sweep.system.empty())
            throw InputError("this machine can run none of these configurations, so there is nothing to verify");
        if (!has_calibrated) {
            std::vector<Task> uncertain;
            for (std::size_t row = 0; row < tasks.size(); ++row) {
                if (const auto& task = tasks[row]; task && candidates[row].may_hold()) uncertain.push_back(*task);
            }
            calibrate_first(query.study, uncertain, sweep, asker);
            return design_systems(query, asker, true);
        }
        verify_rows(result, tasks, model,
                    [&](auto runnable) { return run_points(query.study, host, runnable, sweep, asker); });
        overrule(result.table, request);
    }
    std::ranges::copy_if(result.table.columns, std::back_inserter(result.brief), [](const std::string& name) {
        return name != "configuration" && name != "threads" && name != "sms" && name != "gpus" &&
               name != "polynomial_error" && name != "predicted_efficiency" && name != "lower_bound";
    });
    return result;
}

}  // namespace

Answer answer(const DesignQuery& query, const Asker& asker) {
    return design_systems(query, asker);
}

}  // namespace isoscope
