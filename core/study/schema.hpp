// The study file's layout and version.
#pragma once

#include <filesystem>
#include <memory>

namespace SQLite {
class Database;
}

namespace isoscope {

inline constexpr int study_format_version = 3;

/// Opens a study of this or an earlier format version, after checking that it is one. With `create`, a missing or empty
/// file becomes a new study. Any other file gets an InputError and is left untouched. SQLite's own errors pass through.
std::unique_ptr<SQLite::Database> open_study_file(const std::filesystem::path& path, bool create, int busy_timeout_ms);

/// Throws InputError if the file system has no locks, which SQLite reports as a busy file or as an I/O error.
void require_locks(const std::filesystem::path& study);

bool is_outdated(SQLite::Database& db);

/// Brings a study to today's format in one transaction, so that an interruption leaves it as it was.
void migrate(SQLite::Database& db);

/// A temporary copy in today's format, for reading a study without changing its file.
std::unique_ptr<SQLite::Database> migrated_copy(SQLite::Database& db);

}  // namespace isoscope
