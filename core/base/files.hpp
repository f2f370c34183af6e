#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

namespace isoscope {

/// The file changes only once the new text is whole. Throws InputError for a study, which is never written over, and
/// RunError if writing fails.
void replace_file(const std::filesystem::path& path, std::string_view text);

/// Adds to a file that only its owner can read. Returns whether that worked.
bool append_privately(const std::filesystem::path& path, std::string_view text);

/// Hands over what is left of a stream, up to `most` bytes, in pieces of bounded size.
void read_in_pieces(std::istream& stream, const std::function<void(std::string_view)>& take,
                    std::uintmax_t most = UINTMAX_MAX);

/// A text that may be shared, with `{~}` in place of the user's home folder; and the reverse.
std::string without_home(std::string text);
std::string with_home(std::string text);

/// Whether the file is an SQLite database, as opposed to a text table. Ask before opening a file that may be a study.
bool looks_like_study(const std::filesystem::path& path);

}  // namespace isoscope
