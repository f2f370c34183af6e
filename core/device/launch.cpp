#include "core/device/launch.hpp"

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/device/slurm.hpp"
#include "core/device/topology.hpp"

namespace isoscope {
namespace {

double number_within(const std::string& text, const char* what, double least, double most) {
    const auto value = to_number(trim(text));
    if (!value || *value < least || *value > most)
        throw InputError(fmt::format("the {} must be a number from {:g} to {:g}, not '{}'", what, least, most, text));
    return *value;
}

Facts open_mpi_variables() {
    // When it is told to end, mpirun would otherwise give its ranks two seconds.
    return {{"OMPI_ALLOW_RUN_AS_ROOT", "1"},
            {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
            {"OMPI_MCA_odls_base_sigkill_timeout", "0"}};
}

/// The ranks bind themselves, within the cores that we may use. Inside Slurm, a launcher would take its hosts from
/// there.
ChildCommand local_command(JobSize size, const Mpi& mpi) {
    const std::string count = std::to_string(size.ranks);
    if (mpi.is_mpich)
        return {.words = {mpi.starter, "-n", count},
                .environment = {{"I_MPI_PIN", "0"}, {"MV2_ENABLE_AFFINITY", "0"}},
                .dropped = {"SLURM_"}};
    // A host with fewer slots than ranks would make every rank yield its core while it waits. Naming the transport
    // spares a search for networks.
    ChildCommand command{.words = {mpi.starter, "--bind-to", "none", "--host", "localhost:" + count, "-n", count},
                         .environment = {{"OMPI_MCA_pml", "ob1"}, {"OMPI_MCA_btl", "self,vader"}},
                         .dropped = {"SLURM_"}};
    if (size.ranks * size.threads > cpu_layout().usable_cores())
        command.environment["OMPI_MCA_mpi_yield_when_idle"] = "1";
    return command;
}

/// Open MPI counts a slot as a rank, however many threads that has. We count it as a core, so each host gets its share.
Names host_file_words(const std::string& host_file, JobSize size) {
    Names words{"mpirun", "--oversubscribe", "--bind-to", "none", "--hostfile", std::filesystem::absolute(host_file)};
    if (size.threads > 1) {
        // With no count, mpirun starts a process in each slot.
        ChildCommand census{words, open_mpi_variables()};
        census.words.emplace_back("hostname");
        std::map<std::string, int> slots;
        for (const std::string& host : split(trim(run_child(census).output), '\n')) ++slots[host];
        const auto hosts = static_cast<int>(slots.size());
        const int fitting =
            std::ranges::min_element(slots, {}, [](const auto& host) { return host.second; })->second / size.threads;
        words.insert(words.end(),
                     {"--map-by", fmt::format("ppr:{}:node", std::max(fitting, (size.ranks + hosts - 1) / hosts))});
    }
    words.insert(words.end(), {"-n", std::to_string(size.ranks)});
    return words;
}

Names users_words(const std::string& launcher, JobSize size) {
    constexpr std::string_view place = "{ranks}";
    const std::string count = std::to_string(size.ranks);
    Names words;
    std::istringstream text(launcher);
    for (std::string word; text >> std::quoted(word);)
        words.push_back(boost::replace_all_copy(boost::replace_all_copy(word, place, count), "{threads}",
                                                std::to_string(size.threads)));
    if (launcher.find(place) == std::string::npos) words.insert(words.end(), {"-n", count});
    return words;
}

}  // namespace

const Mpi& Mpi::usual() {
    static const Mpi found{!find_on_path("mpirun").empty() &&
                           contains_any(run_child({{"mpirun", "--version"}}).output, {"HYDRA", "Intel"})};
    return found;
}

Mpi Mpi::of_library(const std::filesystem::path& library, bool is_mpich) {
    if (const auto beside = library.parent_path().parent_path() / "bin" / "mpiexec"; exists(beside))
        return {is_mpich, beside};
    // Distributions that offer both give each launcher a name of its own.
    const char* name = is_mpich ? "mpiexec.hydra" : "mpirun.openmpi";
    return find_on_path(name).empty() ? usual() : Mpi{is_mpich, name};
}

void Launch::check() const {
    if (static_cast<int>(!launcher.empty()) + static_cast<int>(!host_file.empty()) + static_cast<int>(is_simulated()) >
        1)
        throw InputError(
            "choose one of a launcher, a host file and a simulation; a launcher's own host file goes among its "
            "arguments");
    if (is_simulated()) network();
    if (is_slurm() && !is_in_slurm_allocation())
        throw InputError("the launcher slurm works only inside a Slurm allocation");
    if (!host_file.empty() && !std::filesystem::is_regular_file(host_file))
        throw InputError(fmt::format("the host file {} does not exist", host_file));
    if (!launcher.empty() && (trim(launcher).empty() || std::ranges::count(launcher, '"') % 2 != 0))
        throw InputError(fmt::format("the launcher '{}' is blank, or has an unclosed quote", launcher));
}

SimulatedNetwork Launch::network() const {
    return {one_of(simulate, {"hypercube", "mesh"}, "simulated topology"),
            number_within(latency, "latency, in seconds,", 0, 10),
            number_within(bandwidth, "bandwidth, in bytes a second,", 1e3, 1e13),
            number_within(node_speed, "node speed, in operations a second,", 1e3, 1e15)};
}

ChildCommand Launch::command(JobSize size, const Mpi* mpi) const {
    ChildCommand command =
        is_slurm()   ? srun_command(size, mpi != nullptr && mpi->is_mpich)
        : is_local() ? local_command(size, mpi != nullptr ? *mpi : Mpi::usual())
                     : ChildCommand{host_file.empty() ? users_words(launcher, size) : host_file_words(host_file, size)};
    command.environment.merge(open_mpi_variables());
    return command;
}

Launch Launch::or_slurm() const {
    Launch launch = *this;
    if (is_local() && launcher.empty() && is_in_slurm_allocation()) launch.launcher = "slurm";
    return launch;
}

std::string Launch::arguments() const {
    std::string line;
    if (!launcher.empty()) line += " --launcher=" + shell_quote(launcher);
    if (!host_file.empty()) line += " --hostfile=" + shell_quote(host_file);
    if (is_simulated()) {
        line += fmt::format(" --simulate {} --latency {} --bandwidth {} --node-speed {}", shell_quote(simulate),
                            shell_quote(latency), shell_quote(bandwidth), shell_quote(node_speed));
    }
    return line;
}

}  // namespace isoscope
