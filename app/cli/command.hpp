// A command of isoscope-cli: it declares its options, which fill in a query of core/query/.
#pragma once

#include "app/number_checks.hpp"
#include "core/query/input_file.hpp"
#include "core/query/query.hpp"

namespace isoscope {

struct Command {
    std::function<Answer(const Asker&)> ask;
    /// Whether it will run something that Ctrl-C should stop cleanly.
    std::function<bool()> runs = [] { return false; };
    /// The points of a sweep that can be a batch job, which then takes --sbatch.
    std::function<std::vector<Task>()> job_tasks = {};
};

/// The command that asks a query, once its options have filled that in.
template <class Query>
Command asking(std::shared_ptr<Query> query) {
    return {[query](const Asker& asker) { return answer(*query, asker); }};
}

template <class Query, class Runs>
Command asking(std::shared_ptr<Query> query, Runs runs) {
    return {asking(query).ask, [query, runs] { return runs(*query); }};
}

Command devices_command(CLI::App& app);
Command measure_command(CLI::App& app);
Command run_command(CLI::App& app);
Command show_command(CLI::App& app);
Command import_command(CLI::App& app);
Command export_command(CLI::App& app);
Command ranks_command(CLI::App& app);
Command mpp_command(CLI::App& app);
Command fit_command(CLI::App& app);
Command scale_command(CLI::App& app);
Command explain_command(CLI::App& app);
Command compare_command(CLI::App& app);
Command hybrid_command(CLI::App& app);
Command design_command(CLI::App& app);
Command profile_command(CLI::App& app);
Command gather_command(CLI::App& app);

}  // namespace isoscope
