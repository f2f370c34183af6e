#include "app/cli/batch_job.hpp"

#include <filesystem>
#include <fstream>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/device/slurm.hpp"
#include "core/space/parameter.hpp"

namespace isoscope {

void write_batch_job(const std::string& path, const Names& arguments, std::span<const Task> tasks) {
    namespace fs = std::filesystem;
    Names command{fs::read_symlink("/proc/self/exe")};
    bool is_ours = true;
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        is_ours &= arguments[k] != "--";
        if (is_ours && arguments[k] == "--sbatch") {
            ++k;
        } else if (!is_ours || !arguments[k].starts_with("--sbatch=")) {
            command.push_back(arguments[k]);
        }
    }
    JobSize size;
    for (const Task& task : tasks) {
        size.ranks = std::max(size.ranks, task.setup.number(setting::ranks));
        size.threads = std::max(size.threads, task.setup.number(setting::threads));
    }
    const std::string script = job_script(command, fs::current_path(), size);
    const std::string heading = script.substr(0, script.find("#SBATCH --ntasks"));
    std::string found(heading.size(), ' ');
    if (fs::is_regular_file(path) && std::ifstream(path).read(found.data(), std::ssize(found)).gcount() > 0 &&
        found != heading)
        throw InputError(path + " exists, and is no job script of ours: choose another name");
    replace_file(path, script);
    fmt::print(stderr, "Wrote {0}. Submit it with your own partition and limit, as in: sbatch --time=1:00:00 {0}\n",
               shell_quote(path));
}

}  // namespace isoscope
