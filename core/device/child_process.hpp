// Runs another program, through isoscope-spawn and never through a shell, and leaves none of its processes behind.
#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>

#include "core/base/text.hpp"

namespace isoscope {

struct ChildCommand {
    /// The first is looked up on the PATH.
    Names words;
    /// These variables take the place of ours.
    Facts environment = {};
    /// The standard input: this text, or else that file.
    std::string input = {};
    double limit_seconds = 60;
    std::string input_file = {};
    std::string folder = {};
    /// Our variables whose names start with one of these are not passed on.
    Names dropped = {};
    /// Gets the output piece by piece, in place of the result. Stream 0 is the standard output, and 1 the errors.
    std::function<void(std::size_t stream, std::string_view bytes)> sink = {};
};

struct ChildResult {
    /// A signal gives 128 and its number.
    int status = 0;
    bool timed_out = false;
    std::string output;
    std::string errors;
    double seconds = 0;
};

/// Throws Unrunnable if there is no such program, and Cancelled when asked to stop.
ChildResult run_child(const ChildCommand& command, const std::stop_token& stop = {});

/// One of the files in lib/isoscope.
std::filesystem::path helper_file(const char* name);
/// Empty if the PATH has no such program. Relative entries start at `folder`.
std::filesystem::path find_on_path(const std::string& name, const std::filesystem::path& folder = {});
/// Our own environment.
Facts own_variables();

/// A file in memory that this process's children can open too.
class MemoryFile {
public:
    explicit MemoryFile(const std::string& contents);
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;
    ~MemoryFile();

    std::string path() const;

private:
    int descriptor_;
};

}  // namespace isoscope
