#include "core/study/schema.hpp"

#include <array>

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/SQLiteCpp.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/study/stored_values.hpp"

namespace isoscope {
namespace {

constexpr int application_id = 0x49534F53;  // "ISOS"

constexpr const char* version_1 = R"(
CREATE TABLE systems (
    name TEXT PRIMARY KEY, cores INTEGER NOT NULL, facts TEXT NOT NULL, details TEXT NOT NULL);
CREATE TABLE points (
    id INTEGER PRIMARY KEY,
    system TEXT NOT NULL REFERENCES systems (name),
    workload TEXT NOT NULL, n INTEGER NOT NULL, batch INTEGER NOT NULL, precision TEXT NOT NULL,
    placement TEXT NOT NULL, device TEXT NOT NULL, threads INTEGER NOT NULL, sms INTEGER NOT NULL,
    memory TEXT NOT NULL, planner TEXT NOT NULL, split TEXT NOT NULL, ranks INTEGER NOT NULL,
    parameters TEXT NOT NULL,
    origin TEXT NOT NULL, status TEXT NOT NULL, reason TEXT NOT NULL, note TEXT NOT NULL,
    samples INTEGER NOT NULL, seconds REAL, seconds_low REAL, seconds_high REAL,
    plan_seconds REAL, upload_seconds REAL, kernel_seconds REAL, download_seconds REAL,
    communication_seconds REAL, error REAL,
    shares TEXT, metrics TEXT, stopped_by TEXT NOT NULL, measured_at TEXT NOT NULL,
    oversubscribed INTEGER NOT NULL, excluded INTEGER NOT NULL,
    UNIQUE (n, ranks, batch, threads, sms, parameters, workload, system, precision, placement, device, memory, planner,
            split));
CREATE TABLE samples (
    point INTEGER NOT NULL REFERENCES points (id), position INTEGER NOT NULL,
    seconds REAL NOT NULL, repeats INTEGER NOT NULL,
    PRIMARY KEY (point, position)) WITHOUT ROWID;
CREATE TABLE predictions (
    id INTEGER PRIMARY KEY,
    system TEXT NOT NULL REFERENCES systems (name),
    workload TEXT NOT NULL, n INTEGER NOT NULL, batch INTEGER NOT NULL, precision TEXT NOT NULL,
    placement TEXT NOT NULL, device TEXT NOT NULL, threads INTEGER NOT NULL, sms INTEGER NOT NULL,
    memory TEXT NOT NULL, planner TEXT NOT NULL, split TEXT NOT NULL, ranks INTEGER NOT NULL,
    parameters TEXT NOT NULL,
    model TEXT NOT NULL, seconds REAL NOT NULL, extrapolated INTEGER NOT NULL, predicted_at TEXT NOT NULL,
    measured_seconds REAL);
CREATE TABLE peaks (
    system TEXT NOT NULL REFERENCES systems (name), device TEXT NOT NULL, test TEXT NOT NULL,
    bytes INTEGER NOT NULL, width INTEGER NOT NULL,
    value REAL, unit TEXT NOT NULL, status TEXT NOT NULL, reason TEXT NOT NULL, measured_at TEXT NOT NULL,
    UNIQUE (system, device, test, bytes, width));
CREATE TABLE plans (
    system TEXT NOT NULL REFERENCES systems (name), name TEXT NOT NULL, plan TEXT NOT NULL,
    PRIMARY KEY (system, name));
CREATE TABLE views (name TEXT PRIMARY KEY, options TEXT NOT NULL);
)";

// Version 2 keeps settings and readings by name, and an imported point's p apart from ranks. Version 1 did not record
// visits, so each timed point has one, and no interval. Its note is the only record of a planner that was cut short.
// FFTW then fell back to the rigour before; after `patient` that may be either. Its CPU had no library but FFTW.
constexpr const char* version_2 = R"(
ALTER TABLE samples ADD visit INTEGER NOT NULL DEFAULT 0;
ALTER TABLE samples ADD source INTEGER NOT NULL DEFAULT 0;
UPDATE samples SET visit = 1 WHERE point IN (SELECT id FROM points WHERE origin = 'measured');
UPDATE points SET seconds_low = NULL, seconds_high = NULL WHERE origin = 'measured' OR samples < 6;
CREATE TABLE new_points (
    id INTEGER PRIMARY KEY,
    system TEXT NOT NULL REFERENCES systems (name),
    workload TEXT NOT NULL, n INTEGER NOT NULL, batch INTEGER NOT NULL, precision TEXT NOT NULL,
    placement TEXT NOT NULL, transform TEXT NOT NULL, proportions TEXT NOT NULL,
    device TEXT NOT NULL, settings TEXT NOT NULL,
    origin TEXT NOT NULL, status TEXT NOT NULL, reason TEXT NOT NULL, note TEXT NOT NULL,
    samples INTEGER NOT NULL, visits INTEGER NOT NULL, seconds REAL, value REAL, low REAL, high REAL,
    readings TEXT NOT NULL, shares TEXT, stopped_by TEXT NOT NULL, lesser_rigour TEXT NOT NULL,
    library_used TEXT NOT NULL, measured_at TEXT NOT NULL, oversubscribed INTEGER NOT NULL, excluded INTEGER NOT NULL,
    UNIQUE (n, settings, batch, workload, system, precision, placement, transform, proportions, device));
INSERT INTO new_points SELECT
    id, system, workload, n, batch, precision, placement, 'c2c', '', device,
    with_values(parameters, 'library', iif(workload = 'fft' AND planner <> '', 'fftw', NULL),
        'gpu_memory', iif(workload = 'fft' AND memory <> '', 'all', NULL),
        'threads', nullif(threads, 0), 'sms', nullif(sms, 0), 'memory', nullif(memory, ''),
        'planner', nullif(planner, ''), 'split', nullif(split, ''), iif(device = '', 'p', 'ranks'), nullif(ranks, 0)),
    origin, status, reason, note, samples, origin = 'measured' AND samples > 0,
    iif(instr(parameters, '"quantity":'), NULL, seconds), iif(instr(parameters, '"quantity":'), seconds, NULL),
    seconds_low, seconds_high,
    with_values(metrics, 'plan_seconds', plan_seconds, 'upload_seconds', upload_seconds,
        'kernel_seconds', kernel_seconds, 'download_seconds', download_seconds,
        'communication_seconds', communication_seconds, 'error', error),
    shares, stopped_by,
    CASE WHEN NOT instr(note, 'the planner reached its time limit') THEN ''
        WHEN planner = 'measure' THEN 'estimate' WHEN planner = 'patient' THEN 'measure or estimate' ELSE '' END,
    iif(workload = 'fft' AND planner <> '', 'fftw', ''), measured_at, oversubscribed, excluded FROM points;
DROP TABLE points;
ALTER TABLE new_points RENAME TO points;
CREATE TABLE new_predictions (
    id INTEGER PRIMARY KEY,
    system TEXT NOT NULL REFERENCES systems (name),
    workload TEXT NOT NULL, n INTEGER NOT NULL, batch INTEGER NOT NULL, precision TEXT NOT NULL,
    placement TEXT NOT NULL, transform TEXT NOT NULL, proportions TEXT NOT NULL,
    device TEXT NOT NULL, settings TEXT NOT NULL,
    model TEXT NOT NULL, seconds REAL NOT NULL, extrapolated INTEGER NOT NULL, predicted_at TEXT NOT NULL,
    measured_seconds REAL);
INSERT INTO new_predictions SELECT
    id, system, workload, n, batch, precision, placement, 'c2c', '', device,
    with_values(parameters, 'library', iif(workload = 'fft' AND planner <> '', 'fftw', NULL),
        'gpu_memory', iif(workload = 'fft' AND memory <> '', 'all', NULL),
        'threads', nullif(threads, 0), 'sms', nullif(sms, 0), 'memory', nullif(memory, ''),
        'planner', nullif(planner, ''), 'split', nullif(split, ''), 'ranks', nullif(ranks, 0)),
    model, seconds, extrapolated, predicted_at, measured_seconds FROM predictions;
DROP TABLE predictions;
ALTER TABLE new_predictions RENAME TO predictions;
CREATE TABLE formulas (name TEXT PRIMARY KEY, time TEXT NOT NULL, serial TEXT NOT NULL, constants TEXT NOT NULL);
CREATE TABLE programs (name TEXT PRIMARY KEY, definition TEXT NOT NULL);
)";

// Version 3 records which visits were neighbours in time, and what probed runs found.
constexpr const char* version_3 = R"(
ALTER TABLE samples ADD moment INTEGER NOT NULL DEFAULT 0;
ALTER TABLE points ADD visit_medians TEXT NOT NULL DEFAULT '';
ALTER TABLE points ADD explanation TEXT NOT NULL DEFAULT '';
)";

/// The SQL function `with_values(object, name, value, ...)`: a stored object with its numbers typed, and with the
/// values that are not null. SQLite's own JSON functions would round the numbers.
void with_values(sqlite3_context* context, int count, sqlite3_value** arguments) try {
    const auto text = [&](int index) {
        const auto* characters = reinterpret_cast<const char*>(sqlite3_value_text(arguments[index]));
        return std::string(characters != nullptr ? characters : "");
    };
    Settings values;
    for (const auto& [name, value] : stored_settings(text(0))) values.set(name, typed_cell(exact_text(value)));
    for (int name = 1; name + 1 < count; name += 2) {
        if (const int type = sqlite3_value_type(arguments[name + 1]); type != SQLITE_NULL)
            values.set(text(name), type == SQLITE_TEXT ? Cell{text(name + 1)}
                                                       : number_cell(sqlite3_value_double(arguments[name + 1])));
    }
    sqlite3_result_text(context, to_stored(values).c_str(), -1, SQLITE_TRANSIENT);
} catch (const std::exception& error) {
    sqlite3_result_error(context, error.what(), -1);
}

/// Step k takes a study from version k to version k + 1. A new study goes through them all, from an empty file. The
/// steps of a released version never change.
constexpr std::array<const char*, study_format_version> migrations{version_1, version_2, version_3};

int version_of(SQLite::Database& db) {
    return db.execAndGet("PRAGMA user_version").getInt();
}

bool is_blank(SQLite::Database& db) {
    return db.execAndGet("SELECT count(*) FROM sqlite_master").getInt() == 0 &&
           db.execAndGet("PRAGMA application_id").getInt() == 0 && version_of(db) == 0;
}

}  // namespace

void require_locks(const std::filesystem::path& study) {
    // On another file, because closing any descriptor of the study would drop SQLite's locks on it.
    std::string trial = study.string() + ".XXXXXX";
    const int file = mkstemp(trial.data());
    if (file < 0) return;
    struct flock whole {
        .l_type = F_WRLCK
    };
    const bool is_locked = fcntl(file, F_SETLK, &whole) == 0;
    close(file);
    unlink(trial.c_str());
    if (!is_locked)
        throw InputError(
            fmt::format("{} is on a file system with no locks, where a study cannot be kept safely. Use a study in "
                        "another folder, such as your home or one on a local disk, and copy it here afterwards",
                        study.string()));
}

bool is_outdated(SQLite::Database& db) {
    return version_of(db) < study_format_version;
}

void migrate(SQLite::Database& db) {
    db.createFunction("with_values", -1, true, nullptr, with_values);
    SQLite::Transaction transaction(db, SQLite::TransactionBehavior::EXCLUSIVE);
    // The version is read under the lock, since another program may have got here first.
    for (int version = version_of(db); version < study_format_version; ++version) {
        db.exec(migrations.at(version));
        db.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, version + 1));
    }
    transaction.commit();
}

std::unique_ptr<SQLite::Database> migrated_copy(SQLite::Database& db) {
    // With no name, SQLite keeps a small database in memory and a large one in a file that it deletes.
    auto copy = std::make_unique<SQLite::Database>("", SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX);
    if (const int status = SQLite::Backup(*copy, db).executeStep(); status != SQLITE_DONE)
        throw SQLite::Exception(sqlite3_errstr(status), status);
    migrate(*copy);
    return copy;
}

std::unique_ptr<SQLite::Database> open_study_file(const std::filesystem::path& path, bool create, int busy_timeout_ms) {
    namespace fs = std::filesystem;
    const std::string name = path.string();
    const auto foreign = [&] {
        return InputError(fmt::format("{} is not an Isoscope study; isoscope-cli import makes one of a table", name));
    };
    if (name.empty()) throw InputError("the study's file name is empty");
    // An absolute path keeps SQLite from reading `:memory:` or `file:` as anything but a name.
    const fs::path absolute = fs::absolute(path);
    if (fs::exists(path)) {
        // SQLite would take a one-byte file for an empty database and overwrite it.
        if (!fs::is_regular_file(path) || (fs::file_size(path) > 0 && !looks_like_study(path))) throw foreign();
    } else if (!create) {
        throw InputError(fmt::format("{}: no such file", name));
    } else if (!fs::is_directory(absolute.parent_path())) {
        throw InputError(fmt::format("cannot create {}: its folder does not exist", name));
    }
    // Readers ask for write access too, to roll back what a killed writer left half done. SQLite falls back to
    // reading when the file is protected.
    auto db = std::make_unique<SQLite::Database>(
        absolute.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX | (create ? SQLite::OPEN_CREATE : 0),
        busy_timeout_ms);
    if (create && is_blank(*db)) {
        db->exec("PRAGMA page_size = 16384");  // a large import is a tenth quicker
        migrate(*db);
    }
    const int version = version_of(*db);
    if (db->execAndGet("PRAGMA application_id").getInt() != application_id || version < 1) throw foreign();
    if (version > study_format_version) {
        throw InputError(
            fmt::format("{} has format version {}, and this Isoscope reads up to version {}: use a newer one", name,
                        version, study_format_version));
    }
    return db;
}

}  // namespace isoscope
