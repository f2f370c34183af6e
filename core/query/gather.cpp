#include "core/query/gather.hpp"

#include <fmt/format.h>

#include "core/analysis/gather/gather_cost.hpp"
#include "core/analysis/gather/replay.hpp"
#include "core/analysis/gather/shapes.hpp"
#include "core/analysis/hybrid/forecast.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

Network split_over(Network network, const GatherQuery& query) {
    const Snapshot snapshot = read_study(query.split_from, query.selection);
    require_one_kind(snapshot);
    const Series first = find_series(snapshot).front();
    const auto sizes = parse_counts(query.n, "n");
    const auto batches = parse_counts(query.batch, "batch");
    if (sizes.size() * batches.size() != 1) throw InputError("a split is of one problem: give one n and one batch");
    Problem problem = first.problem;
    problem.n = sizes.front();
    problem.batch = batches.front();
    Forecaster forecaster(snapshot, first.system, ModelKind::calibrated);
    const SoloModels& models = forecaster.models_for(problem, {});
    return with_split(std::move(network), models, models.series.size_of(problem));
}

Network network_of(const GatherQuery& query) {
    LinkSpeed usual;
    if (!query.link_from.empty()) {
        const LinkCosts link = read_link_costs(query.link_from, selected(query.selection, "system"), Precision::f32);
        usual = {link.bytes_a_second(), std::isnan(link.ts) ? 0 : link.ts};
    }
    Network network = open_network(query.network, usual);
    return query.split_from.empty() ? network : split_over(std::move(network), query);
}

void carry_out(const GatherQuery& query, const GatherPlan& plan, const std::string& schedule, Table& table,
               const Asker& asker) {
    const GatherScript script = plan.script(schedule);
    const double planned = replay(script.network, script.ports, script.messages);
    if (!query.script_out.empty()) replace_file(query.script_out, to_json(script));
    if (!query.runs && !query.simulates) return;
    const GatherRun run = run_gather(query.simulates ? std::nullopt : std::optional(query.launch), script,
                                     query.run_limit_seconds, asker.stop);
    if (run.is_oversubscribed) asker.warn("there were more ranks than cores, so the time says little");
    if (query.runs && query.launch.is_local())
        asker.warn("the ranks ran on this machine, whose links are not the network's");
    table.summary.insert(table.summary.end(),
                         {{"run_schedule", schedule == "period" ? "single" : schedule},
                          {"run_origin", to_string(query.simulates ? Origin::simulated : Origin::measured)},
                          {"run_seconds", run.seconds},
                          {"run_planned_seconds", planned},
                          {"run_error", planned > 0 ? number_cell(planned / run.seconds - 1) : Cell{}},
                          {"run_verified_bytes", run.verified_bytes.value_or(0)}});
}

}  // namespace

Answer answer(const GatherQuery& query, const Asker& asker) {
    GatherRequest request = query.request;
    request.ports = parse_ports(query.ports);
    request.is_exact = one_of(query.method, gather_methods, "method") == "exact";
    if (std::isnan(request.epsilon + request.limit_seconds + query.run_limit_seconds))
        throw InputError("ε and the time limits must be numbers");
    const std::string schedule = one_of(query.schedule, gather_schedules, "schedule");
    query.launch.check();
    const GatherPlan plan = plan_gather(network_of(query), request, asker.stop);
    asker.warn_of(plan.warnings);
    if (plan.has_latency() && request.epsilon != GatherRequest().epsilon)
        asker.warn("with latency the best pieces are searched for, and ε is not used");
    if (!query.network_out.empty()) replace_file(query.network_out, to_json(plan.network));
    Answer result{gather_table(plan, schedule)};
    if (asker.stop.stop_requested()) {
        result.ending = Answer::Ending::interrupted;
    } else if (query.runs || query.simulates || !query.script_out.empty()) {
        carry_out(query, plan, schedule, result.table, asker);
    } else if (schedule != "period" && !plan.one_gather(schedule).reason.empty()) {
        throw InputError("that gather has no schedule: " + plan.one_gather(schedule).reason);
    }
    return result;
}

}  // namespace isoscope
