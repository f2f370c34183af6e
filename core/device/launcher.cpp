#include "core/device/launcher.hpp"

#include <csignal>
#include <fstream>
#include <sstream>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/device/child_process.hpp"
#include "core/device/cpu/fftw_plan.hpp"
#include "core/device/host.hpp"
#include "core/device/host_memory.hpp"
#include "core/device/simgrid_platform.hpp"
#include "core/device/slurm.hpp"
#include "core/device/topology.hpp"
#include "core/import/formats/rank_results.hpp"
#include "core/workload/distributed.hpp"

namespace isoscope {
namespace {

using Words = std::vector<std::string>;

std::string program() {
    const auto path = install_prefix() / "bin" / "isoscope-mpi";
    if (!exists(path))
        throw Unrunnable("this build has no isoscope-mpi: install Open MPI and FFTW's MPI part, and build again");
    return path;
}

/// The end of what a program said, without the rules that Open MPI draws around its messages.
std::string last_words(const ChildResult& result) {
    constexpr std::size_t most_characters = 400;
    Words lines = split(result.errors, '\n');
    std::erase_if(lines, [](const std::string& line) { return line.find_first_not_of('-') == std::string::npos; });
    const auto ours = std::ranges::find_if(lines, [](const auto& line) { return line.starts_with("isoscope-mpi:"); });
    std::string text = ours != lines.end() ? *ours : join(lines, " ");
    if (text.size() > most_characters) text = "…" + text.substr(text.find(' ', text.size() - most_characters) + 1);
    return text.empty() ? fmt::format("exit status {}", result.status) : text;
}

ChildResult launch_real(const Launch& launch, int ranks, const Words& arguments, ChildCommand command,
                        const std::stop_token& stop) {
    if (const int most = std::max(32, 4 * core_count()); launch.is_local() && ranks > most)
        throw Unrunnable(fmt::format("this machine takes at most {} ranks: simulate more with --simulate", most));

    const std::string path = program();
    ChildCommand launcher = launch.command({ranks});
    std::tie(command.words, command.environment, command.dropped) =
        std::tie(launcher.words, launcher.environment, launcher.dropped);
    command.words.push_back(path);
    command.words.insert(command.words.end(), arguments.begin(), arguments.end());
    return run_child(command, stop);
}

/// SimGrid's smpirun is a script that splits paths at their spaces, so the program behind it is started instead.
ChildResult launch_simulated(const SimgridPlatform& platform, int ranks, const Words& arguments, ChildCommand command,
                             const std::stop_token& stop) {
    const auto module = helper_file("isoscope-smpi.so");
    if (!exists(module)) throw Unrunnable("this build cannot simulate: install SimGrid, and build again");
    const MemoryFile xml(platform.xml);
    const MemoryFile hosts(platform.hosts);
    command.words = {ISOSCOPE_SMPIMAIN, module, fmt::format("--cfg=smpi/np:{}", ranks),
                     "--cfg=smpi/hostfile:" + hosts.path()};
    for (const Words& more : {simgrid_options(), platform.options, {xml.path()}, arguments})
        command.words.insert(command.words.end(), more.begin(), more.end());
    return run_child(command, stop);
}

void check_survival(const ChildResult& result, double limit_seconds) {
    if (result.timed_out)
        throw RunError(fmt::format(
            "the ranks did not finish within {:g} s, and were stopped; --run-limit gives them longer", limit_seconds));
    check_planner_memory(result.errors);
    // Launchers pass on the signal that ended a rank, as shells do.
    if (constexpr int signalled = 128; result.status > signalled && result.status < signalled + NSIG)
        throw RunError(fmt::format("a rank died of signal {}: {}", result.status - signalled, last_words(result)));
}

std::optional<System> described_in(const ChildResult& result) {
    std::istringstream output(result.output);
    const auto preamble = read_preamble_line(output);
    return preamble ? std::optional(preamble->system) : std::nullopt;
}

std::string launcher_fact(const Launch& launch) {
    const std::string hosts = (std::ostringstream() << std::ifstream(launch.host_file).rdbuf()).str();
    if (launch.is_slurm()) return "srun, on the fewest nodes";
    return launch.launcher.empty() ? "mpirun on " + join(split(trim(hosts), '\n'), "; ")
                                   : without_home(launch.launcher);
}

std::string mpi_library() {
    const ChildResult result = run_child({{program(), "--describe"}});
    const auto system = described_in(result);
    if (!system) throw Unrunnable("isoscope-mpi does not start: " + last_words(result));
    run_child({{"mpirun", "--version"}});
    return system->facts.at("mpi");
}

Recording run_ranks(const VisitOrder& job, const Facts& plans, const std::stop_token& stop) {
    const Launch& launch = job.launch;
    auto [problem, setup] = job.task;
    const int ranks = setup.ranks();
    if (const std::string why = rank_objection(problem, ranks, setup.word(setting::grid)); !why.empty())
        throw Unrunnable(why);
    // Simulated ranks do not know their network.
    if (launch.is_simulated() && setting::grid.applies_to(job.task))
        setup.set(setting::grid, to_string(grid_of(problem, ranks, setup.word(setting::grid),
                                                   launch.network().costs(problem.precision))));
    Words arguments{"--budget",        fmt::format("{}", job.rule.budget_seconds),
                    "--tolerance",     fmt::format("{}", job.rule.tolerance),
                    "--least-samples", std::to_string(job.rule.least_samples),
                    "--busy-limit",    fmt::format("{}", job.rule.busy_limit),
                    "--one-visit"};
    for (const Parameter* parameter : rank_parameters()) {
        // The shape says it all, if there is one.
        const bool is_implied = parameter == &setting::dims || parameter == &setting::side ||
                                (parameter == &setting::n && !problem.proportions.empty());
        if (const Cell value = value_of(problem, setup, parameter->name); value != Cell{} && !is_implied)
            arguments.push_back("--" + parameter->option + "=" + display(value));
    }
    // A simulation's point has no planner, and the quickest will do.
    if (setup.word(setting::planner).empty()) arguments.emplace_back("--planner=estimate");
    if (job.is_checked) arguments.emplace_back("--checked");
    if (!launch.is_simulated()) arguments.emplace_back("--read-plans");
    const double limit_seconds = job.run_limit_seconds + job.rule.budget_seconds + job.plan_limit_seconds;
    const ChildCommand command{.input = to_preamble_line({}, plans), .limit_seconds = limit_seconds};
    const ChildResult result = launch.is_simulated() ? launch_simulated(simgrid_platform(launch.network(), ranks),
                                                                        ranks, arguments, command, stop)
                                                     : launch_real(launch, ranks, arguments, command, stop);
    check_survival(result, limit_seconds);
    std::istringstream output(result.output);
    const auto recordings = read_result_lines(output, "the ranks' output");
    if (recordings.empty() || (result.status != 0 && recordings.front().point.status == Status::ok))
        throw RunError("the ranks failed: " + last_words(result));
    // Another MPI's launcher starts several programs of one rank each.
    if (const int started = recordings.front().point.setup.ranks(); started != ranks || recordings.size() > 1)
        throw RunError(fmt::format("the launcher started {} ranks as one job, not {}", started, ranks));
    return recordings.front();
}

class MpiDevice : public Device {
public:
    explicit MpiDevice(Device& cpu) : cpu_(cpu) {}

    std::string name() const override { return mpi_library(); }
    /// The ranks may run on another machine, which `system_of_ranks` describes.
    Facts facts() const override { return {}; }

    std::optional<Visit> visit_elsewhere(const VisitOrder& order, const std::stop_token& stop) override {
        Recording result = run_ranks(order, cpu_.plans(), stop);
        result.plans.merge(cpu_.plans());
        cpu_.use_plans(result.plans);
        return Visit{result.point, result.samples};
    }

private:
    Device& cpu_;
};

}  // namespace

std::unique_ptr<Device> make_mpi_device(Device& cpu) {
    return std::make_unique<MpiDevice>(cpu);
}

std::vector<const Parameter*> rank_parameters() {
    std::vector<const Parameter*> chosen;
    for (const Parameter& parameter : parameters()) {
        if (parameter.is_swept() && parameter.role != Parameter::Role::resource && parameter.is_for("mpi"))
            chosen.push_back(&parameter);
    }
    return chosen;
}

System system_of_ranks(const Launch& launch, System here, double limit_seconds, const std::stop_token& stop) {
    launch.check();
    if (launch.is_simulated()) return launch.network().system();
    try {
        if (launch.is_local()) {
            here.facts.insert({{"mpi", mpi_library()}, {"mpi launcher", "local"}});
            return here;
        }
        const ChildResult result = launch_real(launch, 1, {"--introduce"}, {.limit_seconds = limit_seconds}, stop);
        auto system = described_in(result);
        if (!system)
            throw RunError("the launcher did not start a rank: " +
                           (result.timed_out ? "it gave no answer in time" : last_words(result)));
        system->facts["mpi launcher"] = launcher_fact(launch);
        // A queue may start the first rank on any of its nodes.
        system->name = cluster_name(here.name);
        return *system;
    } catch (const Unrunnable& reason) {
        if (!launch.is_local()) throw InputError(reason.what());
        return here;  // each point gives the reason
    }
}

System system_of_program(const Launch& launch, System here) {
    if (launch.is_local()) return here;
    // The size of an allocation is no fact of the cluster. The processor is known only if we run on one of the nodes.
    System cluster{.name = cluster_name(here.name)};
    if (std::getenv("SLURMD_NODENAME") != nullptr) cluster.facts["cpu"] = here.facts.at("cpu");
    cluster.facts["mpi launcher"] = launcher_fact(launch);
    return cluster;
}

GatherRun run_gather(const std::optional<Launch>& launch, const GatherScript& script, double limit_seconds,
                     const std::stop_token& stop) {
    const auto ranks = static_cast<int>(script.network.nodes.size());
    double bytes = script.network.bytes_to_gather();
    for (const Message& message : script.messages) bytes += message.bytes;
    if (!launch || launch->or_slurm().is_local()) check_memory(bytes);
    const ChildCommand command{.input = to_json(script), .limit_seconds = limit_seconds};
    const MemoryFile file(launch ? "" : command.input);
    const ChildResult result =
        launch ? launch_real(launch->or_slurm(), ranks, {"--gather", "-"}, command, stop)
               : launch_simulated(simgrid_platform(script.network), ranks, {"--gather", file.path()}, command, stop);
    check_survival(result, limit_seconds);
    const auto run = read_gather_run(result.output);
    if (!run || result.status != 0) throw RunError("the ranks failed: " + last_words(result));
    return *run;
}

}  // namespace isoscope
