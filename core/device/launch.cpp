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

}  // namespace

void Launch::check() const {
    if (static_cast<int>(!launcher.empty()) + static_cast<int>(!host_file.empty()) + static_cast<int>(is_simulated()) >
        1)
        throw InputError(
            "choose one of a launcher, a host file and a simulation; a launcher's own host file goes among its "
            "arguments");
    if (is_simulated()) network();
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

std::vector<std::string> Launch::launcher_words(int ranks, int threads) const {
    const std::string count = std::to_string(ranks);
    if (!host_file.empty())
        return {"mpirun", "--oversubscribe", "--hostfile", std::filesystem::absolute(host_file), "-n", count};
    // The ranks bind themselves, within the cores that we may use. A host with fewer slots than ranks would make every
    // rank yield its core while it waits. Naming the transport spares a search for networks.
    if (is_local()) {
        return {"mpirun", "--bind-to",  "none", "--host", "localhost:" + count, "--mca", "pml", "ob1", "--mca",
                "btl",    "self,vader", "-n",   count};
    }
    constexpr std::string_view place = "{ranks}";
    std::vector<std::string> words;
    std::istringstream text(launcher);
    for (std::string word; text >> std::quoted(word);)
        words.push_back(
            boost::replace_all_copy(boost::replace_all_copy(word, place, count), "{threads}", std::to_string(threads)));
    if (launcher.find(place) == std::string::npos) words.insert(words.end(), {"-n", count});
    return words;
}

Facts Launch::environment(int cores) const {
    // When it is told to end, mpirun would otherwise give its ranks two seconds.
    Facts variables{{"OMPI_ALLOW_RUN_AS_ROOT", "1"},
                    {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
                    {"OMPI_MCA_odls_base_sigkill_timeout", "0"}};
    if (is_local() && cores > cpu_layout().usable_cores()) variables["OMPI_MCA_mpi_yield_when_idle"] = "1";
    return variables;
}

Launch Launch::or_slurm() const {
    Launch launch = *this;
    if (is_local() && launcher.empty() && is_in_slurm_allocation()) launch.launcher = slurm_launcher();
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
