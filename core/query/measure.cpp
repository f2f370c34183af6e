#include "core/query/measure.hpp"

#include <fmt/format.h>

#include "core/base/value_list.hpp"
#include "core/measure/quick_study.hpp"
#include "core/measure/rank_calibration.hpp"
#include "core/measure/sweep_estimate.hpp"
#include "core/model/fit/suggestion.hpp"
#include "core/query/running.hpp"

namespace isoscope {
namespace {

std::vector<Task> sampled(const std::vector<Task>& tasks, const std::string& count) {
    const auto counts = parse_counts(count, "sample");
    if (counts.size() != 1) throw InputError("the sample is one number");
    Candidates places;
    std::ranges::transform(tasks, std::back_inserter(places), coordinates_of);
    std::vector<Task> kept;
    for (const std::size_t index : fill_space(places, counts.front())) kept.push_back(tasks[index]);
    return kept;
}

Answer estimate(const MeasureQuery& query, Host& host, const std::vector<Task>& tasks) {
    const Snapshot known = std::filesystem::exists(query.study) ? Study::open(query.study).snapshot() : Snapshot{};
    const std::string system = query.sweep.system.empty() ? host.system({}).name : query.sweep.system;
    const SweepEstimate guess = estimate_sweep(tasks, query.sweep, known, system);
    const auto count = [](std::size_t value) { return Cell{static_cast<std::int64_t>(value)}; };
    return {{{"points", "already_measured", "beyond_memory", "estimated_seconds", "peak_bytes"},
             {{count(tasks.size()), count(guess.already_measured), count(guess.beyond_memory),
               number_cell(std::ceil(guess.seconds)), number_cell(guess.peak_bytes)}}}};
}

}  // namespace

std::vector<Task> MeasureQuery::tasks(Host& host) const {
    sweep.measure.launch.check();
    if (quick) return plan_quick_study(host);
    auto all = plan_sweep(request, core_count());
    if (!trim(sample).empty()) all = sampled(all, sample);
    return calibrates ? with_calibration(all) : all;
}

std::string MeasureQuery::command_line() const {
    std::string line = "isoscope-cli measure" + sweep_arguments(request);
    if (!sample.empty()) line += " --sample " + shell_quote(sample);
    if (calibrates) line += " --calibrate";
    line += sweep.measure.launch.arguments();
    if (const double budget = sweep.measure.sampling.budget_seconds; budget != SamplingRule().budget_seconds)
        line += fmt::format(" --budget {}", budget);
    if (!sweep.system.empty()) line += " --system=" + shell_quote(sweep.system);
    if (sweep.visits) line += fmt::format(" --visits {}", *sweep.visits);
    if (sweep.follow > 0) line += fmt::format(" --follow {}", sweep.follow);
    if (sweep.again) line += " --again";
    return line + " --study " + shell_quote(study);
}

Answer answer(const MeasureQuery& query, const Asker& asker) {
    Host host;
    const auto tasks = query.tasks(host);
    if (query.dry_run) return estimate(query, host, tasks);
    return answer_of(run_points(query.study, host, tasks, query.sweep, asker));
}

}  // namespace isoscope
