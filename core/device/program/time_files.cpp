#include "core/device/program/time_files.hpp"

#include <algorithm>
#include <fstream>
#include <thread>

#include <glob.h>
#include <re2/re2.h>

#include "core/base/error.hpp"
#include "core/base/files.hpp"

namespace isoscope {
namespace {

constexpr std::uintmax_t compared_bytes = 4096;

std::string bytes_before(const std::filesystem::path& path, std::uintmax_t end) {
    std::string bytes(std::min(end, compared_bytes), '\0');
    std::ifstream(path, std::ios::binary)
        .seekg(static_cast<std::streamoff>(end - bytes.size()))
        .read(bytes.data(), std::ssize(bytes));
    return bytes;
}

}  // namespace

std::vector<std::filesystem::path> TimeFiles::matching() const {
    std::error_code ignored;
    if (is_regular_file(folder_ / name_, ignored)) return {folder_ / name_};
    std::string literal = folder_;
    RE2::GlobalReplace(&literal, RE2(R"([*?\[\\])", RE2::Latin1), R"(\\\0)");
    glob_t found{};
    glob((std::filesystem::path(literal) / name_).c_str(), 0, nullptr, &found);
    std::vector<std::filesystem::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    std::erase_if(paths, [&](const auto& path) { return !is_regular_file(path, ignored); });
    return paths;
}

TimeFiles::TimeFiles(std::filesystem::path folder, std::string name)
    : folder_(std::move(folder)), name_(std::move(name)) {
    using namespace std::chrono_literals;
    std::chrono::nanoseconds wait{};
    for (const auto& path : matching()) {
        State& state = before_[path] = {last_write_time(path), file_size(path)};
        state.end = bytes_before(path, state.size);
        // Files are stamped by a coarse clock, which must move on first. Some file systems keep only whole seconds.
        const std::chrono::nanoseconds tick = state.written.time_since_epoch() % 1s == 0s ? 1011ms : 11ms;
        const auto age = std::filesystem::file_time_type::clock::now() - state.written;
        wait = std::max(wait, std::min(tick - age, tick));
    }
    std::this_thread::sleep_for(wait);
}

void TimeFiles::read_into(OutputScan& scan) const {
    bool is_written = false;
    for (const auto& path : matching()) {
        const State old = before_.contains(path) ? before_.at(path) : State{};
        if (before_.contains(path) && last_write_time(path) == old.written && file_size(path) == old.size &&
            bytes_before(path, old.size) == old.end)
            continue;
        is_written = true;
        const bool is_appended =
            old.end.ends_with('\n') && file_size(path) > old.size && bytes_before(path, old.size) == old.end;
        std::ifstream file(path, std::ios::binary);
        file.seekg(static_cast<std::streamoff>(is_appended ? old.size : 0));
        read_in_pieces(file, [&](std::string_view bytes) { scan.take(0, bytes); });
        scan.finish();
    }
    if (!is_written) throw WrongResult("it did not write " + name_);
}

}  // namespace isoscope
