// Tells what one run wrote to files from what earlier runs left, whether it makes a file, replaces it or adds to it.
#pragma once

#include <filesystem>
#include <map>

#include "core/device/program/output_scan.hpp"

namespace isoscope {

class TimeFiles {
public:
    /// Before the run. `name` may have a shell's wildcards.
    TimeFiles(std::filesystem::path folder, std::string name);
    /// After the run. Throws WrongResult if it wrote no such file.
    void read_into(OutputScan& scan) const;

private:
    struct State {
        std::filesystem::file_time_type written;
        std::uintmax_t size = 0;
        /// The last bytes, which stay where they are if a run only adds to the file.
        std::string end = {};
    };
    std::vector<std::filesystem::path> matching() const;

    std::filesystem::path folder_;
    std::string name_;
    std::map<std::filesystem::path, State> before_;
};

}  // namespace isoscope
