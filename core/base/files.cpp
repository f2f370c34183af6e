#include "core/base/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>

#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include "core/base/error.hpp"

namespace isoscope {

void replace_file(const std::filesystem::path& path, std::string_view text) {
    if (looks_like_study(path)) throw InputError(path.string() + " is a study, and is not written over");
    if (exists(path) && !is_regular_file(path)) throw InputError(path.string() + " is no ordinary file");
    const std::string target = weakly_canonical(path).string();
    const std::string partial = fmt::format("{}.{}.part", target, getpid());
    std::ofstream file(partial, std::ios::binary);
    file << text;
    file.close();
    if (file && std::rename(partial.c_str(), target.c_str()) == 0) return;
    const std::string cause = std::strerror(errno);
    std::remove(partial.c_str());
    throw RunError(fmt::format("cannot write {}: {}", path.string(), cause));
}

void read_in_pieces(std::istream& stream, const std::function<void(std::string_view)>& take, std::uintmax_t most) {
    for (std::string piece(1 << 16, '\0'); most > 0; most -= stream.gcount()) {
        stream.read(piece.data(), static_cast<std::streamsize>(std::min<std::uintmax_t>(most, piece.size())));
        if (stream.gcount() == 0) return;
        take(std::string_view(piece).substr(0, stream.gcount()));
    }
}

bool looks_like_study(const std::filesystem::path& path) {
    // Reading from a pipe would swallow the start of a table.
    if (!std::filesystem::is_regular_file(path)) return false;
    // Closing a descriptor of our own would drop the locks of every connection that this process has to the file.
    // SQLite's file layer holds a close back until those locks are gone.
    sqlite3* opened = nullptr;
    const int status = sqlite3_open_v2(absolute(path).c_str(), &opened, SQLITE_OPEN_READONLY, nullptr);
    const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> connection(opened, sqlite3_close);
    sqlite3_file* file = nullptr;
    if (status != SQLITE_OK || sqlite3_file_control(opened, "main", SQLITE_FCNTL_FILE_POINTER, &file) != SQLITE_OK)
        return false;
    constexpr std::string_view magic = "SQLite format 3";
    std::string start(magic.size(), '\0');
    return file->pMethods->xRead(file, start.data(), static_cast<int>(start.size()), 0) == SQLITE_OK && start == magic;
}

}  // namespace isoscope
