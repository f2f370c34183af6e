#include "core/base/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>

#include <boost/algorithm/string.hpp>
#include <fcntl.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include "core/base/error.hpp"

namespace isoscope {
namespace {

constexpr std::string_view home_mark = "{~}";

std::string home_folder() {
    const char* home = std::getenv("HOME");
    return boost::trim_right_copy_if(std::string(home != nullptr ? home : ""), boost::is_any_of("/"));
}

}  // namespace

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

bool append_privately(const std::filesystem::path& path, std::string_view text) {
    const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (file < 0) return false;
    const bool is_written = write(file, text.data(), text.size()) == std::ssize(text);
    return close(file) == 0 && is_written;
}

std::string without_home(std::string text) {
    const auto is_of_name = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '-' || c == '.';
    };
    std::error_code ignored;
    // The current folder is known by its real path, and the home folder often by a link.
    for (const std::string& home : {std::filesystem::canonical(home_folder(), ignored).string(), home_folder()}) {
        for (std::size_t at = 0; home.size() > 1 && (at = text.find(home, at)) != std::string::npos; ++at) {
            const bool starts = at == 0 || !is_of_name(text[at - 1]) || (at > 1 && text[at - 2] == '-');
            if (starts && !is_of_name(text[at + home.size()])) text.replace(at, home.size(), home_mark);
        }
    }
    return text;
}

std::string with_home(std::string text) {
    boost::replace_all(text, home_mark, home_folder());
    return text;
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
