#include "core/study/study.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sqlite3.h>
#include <unistd.h>

#include "core/base/error.hpp"
#include "core/base/stopwatch.hpp"
#include "core/study/formula_rows.hpp"
#include "core/study/merged_view.hpp"
#include "core/study/point_row.hpp"
#include "core/study/pooling.hpp"
#include "core/study/program_rows.hpp"
#include "core/study/schema.hpp"
#include "core/study/statement.hpp"

namespace isoscope {
namespace {

constexpr int usual_wait_seconds = 10;

std::string encode(const Facts& facts) {
    return nlohmann::json(facts).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Facts decode(const SQLite::Column& column) {
    return nlohmann::json::parse(column.getString()).get<Facts>();
}

}  // namespace

template <class Action>
auto Study::persist(Action action) const {
    bool has_said = false;
    for (const Stopwatch watch;;) {
        try {
            return action();
        } catch (const SQLite::Exception& error) {
            if (error.getErrorCode() == SQLITE_BUSY || error.getErrorCode() == SQLITE_IOERR) require_locks(path_);
            if (error.getErrorCode() != SQLITE_BUSY || (!patience_ && watch.seconds() > usual_wait_seconds)) throw;
        }
        if (patience_ && patience_->stop.stop_requested()) throw Cancelled();
        if (patience_ && watch.seconds() > 1 && !std::exchange(has_said, true))
            patience_->waiting(fmt::format("waiting for another program to let go of {}", path_.string()));
        // A writer that never let go between its tries would shut new readers out.
        std::this_thread::sleep_for(std::chrono::milliseconds(150));
    }
}

template <class Action>
auto Study::read(Action action) const {
    try {
        return persist(action);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        throw InputError(fmt::format("cannot read the study {}: {}", path_.string(), error.what()));
    }
}

template <class Action>
auto Study::write(Action action) {
    try {
        if (outdated_) {
            persist([&] { migrate(*outdated_); });
            db_ = std::move(outdated_);
        }
        // All the waiting is for this lock, so the action runs only once.
        std::optional<SQLite::Transaction> transaction;
        persist([&] { transaction.emplace(*db_, SQLite::TransactionBehavior::EXCLUSIVE); });
        auto result = action();
        transaction.value().commit();
        return result;
    } catch (const SQLite::Exception& error) {
        throw RunError(fmt::format("cannot write the study {}: {}", path_.string(), error.what()));
    }
}

Study::Study(std::filesystem::path path, bool create, std::optional<LockPatience> patience)
    : path_(std::move(path)), patience_(std::move(patience)) {
    try {
        persist([&] {
            db_ = open_study_file(path_, create, 250);
            if (!patience_) db_->setBusyTimeout(1000 * usual_wait_seconds);
            if (is_outdated(*db_)) outdated_ = std::exchange(db_, migrated_copy(*db_));
        });
    } catch (const SQLite::Exception& error) {
        throw InputError(fmt::format("cannot open the study {}: {}", path_.string(), error.what()));
    }
}

Study::Study(Study&&) noexcept = default;
Study::~Study() = default;

Study Study::open(const std::filesystem::path& path, std::optional<LockPatience> patience) {
    return {path, false, std::move(patience)};
}

Study Study::open_or_create(const std::filesystem::path& path, std::optional<LockPatience> patience) {
    return {path, true, std::move(patience)};
}

std::vector<System> Study::systems() const {
    std::vector<System> all;
    for (SQLite::Statement query(*db_, "SELECT name, cores, facts, details FROM systems ORDER BY name");
         query.executeStep();) {
        all.push_back({query.getColumn(0).getString(), query.getColumn(1).getInt(), decode(query.getColumn(2)),
                       decode(query.getColumn(3))});
    }
    return all;
}

std::vector<Prediction> Study::predictions() const {
    std::vector<Prediction> all;
    for (SQLite::Statement query(*db_, "SELECT * FROM predictions ORDER BY id"); query.executeStep();)
        all.push_back(read_prediction(query));
    return all;
}

std::string Study::store_system(const System& system) {
    const auto stored = systems();
    System entry = system;
    for (int copy = 2;; ++copy) {
        const auto namesake = std::ranges::find(stored, entry.name, &System::name);
        if (namesake == stored.end()) break;
        if (same_machine(*namesake, entry)) {
            entry.facts.insert(namesake->facts.begin(), namesake->facts.end());
            break;
        }
        entry.name = fmt::format("{} ({})", system.name, copy);
    }
    execute(*db_, "INSERT INTO systems VALUES (?,?,?,?) ON CONFLICT (name) DO UPDATE SET facts = excluded.facts",
            entry.name, entry.cores, encode(entry.facts), encode(entry.details));
    return entry.name;
}

std::string Study::add_system(const System& system) {
    return write([&] { return store_system(system); });
}

std::optional<Point> Study::find(const std::string& system, const Problem& problem, const Setup& setup) const {
    return read([&] { return PointRows(*db_).find(system, problem, setup); });
}

Point Study::record(Point point, const std::vector<Sample>& samples) {
    return write([&] {
        // The pages of earlier points would otherwise pile up through a long sweep.
        db_->exec("PRAGMA shrink_memory");
        PointRows rows(*db_);
        return record_point(rows, std::move(point), samples);
    });
}

Point Study::explain(Point point) {
    return write([&] {
        PointRows rows(*db_);
        if (auto stored = rows.find(point.system, point.problem, point.setup)) {
            point.id = stored->id;
            stored->explanation = point.explanation;
            if (stored->status == Status::ok && stored->time.count > 0) point = std::move(*stored);
        }
        point.id = rows.write(point);
        return point;
    });
}

void Study::record(std::span<Prediction> predictions) {
    write([&] {
        for (Prediction& prediction : predictions) prediction.id = write_prediction(*db_, prediction);
        return true;
    });
}

void Study::record(const System& system, std::span<Peak> peaks) {
    write([&] {
        const std::string name = store_system(system);
        for (Peak& peak : peaks) {
            peak.system = name;
            write_peak(*db_, peak);
        }
        return true;
    });
}

Snapshot Study::snapshot() const {
    std::vector<Point> points;
    each_point([&](Point&& point) { points.push_back(std::move(point)); });
    // Read last, so that a writer at work cannot leave a point without its system.
    Snapshot result = without_points();
    result.points = std::move(points);
    return result;
}

Snapshot Study::without_points() const {
    return read([&] {
        return Snapshot{.systems = systems(),
                        .predictions = predictions(),
                        .peaks = read_peaks(*db_),
                        .formulas = read_formulas(*db_),
                        .programs = read_programs(*db_)};
    });
}

void Study::each_point(const std::function<void(Point&&)>& take) const {
    // Only the first step can meet a lock, so no point is handed over twice.
    read([&] {
        for (SQLite::Statement query(*db_, "SELECT * FROM points ORDER BY id"); query.executeStep();)
            take(read_point(query));
    });
}

std::vector<Sample> Study::samples(std::int64_t point_id) const {
    return read([&] { return PointRows(*db_).samples(point_id); });
}

void Study::set_excluded(const std::vector<std::int64_t>& point_ids, bool excluded) {
    write([&] {
        execute(*db_, "UPDATE points SET excluded = ? WHERE id IN (SELECT value FROM json_each(?))",
                static_cast<int>(excluded), nlohmann::json(point_ids).dump());
        return true;
    });
}

Facts Study::plans(const std::string& system) const {
    return read([&] {
        Facts found;
        SQLite::Statement query(*db_, "SELECT name, plan FROM plans WHERE system = ?");
        for (query.bind(1, system); query.executeStep();)
            found[query.getColumn(0).getString()] = query.getColumn(1).getString();
        return found;
    });
}

void Study::store_plans(const std::string& system, const Facts& plans) {
    for (const auto& [name, plan] : plans)
        execute(*db_, "INSERT OR IGNORE INTO plans VALUES (?,?,?)", system, name, plan);
}

void Study::add_plans(const std::string& system, const Facts& plans) {
    write([&] {
        store_plans(system, plans);
        return true;
    });
}

std::map<std::string, Facts> Study::views() const {
    return read([&] {
        std::map<std::string, Facts> all;
        for (SQLite::Statement query(*db_, "SELECT name, options FROM views"); query.executeStep();) {
            all[query.getColumn(0).getString()] = decode(query.getColumn(1));
        }
        return all;
    });
}

void Study::store_view(const std::string& name, const Facts& options) {
    execute(*db_, "REPLACE INTO views VALUES (?,?)", name, encode(options));
}

void Study::save_view(const std::string& name, const Facts& options) {
    write([&] {
        store_view(name, options);
        return true;
    });
}

void Study::remove_view(const std::string& name) {
    write([&] {
        execute(*db_, "DELETE FROM views WHERE name = ?", name);
        return true;
    });
}

std::string Study::add_program(const std::string& name, const Program& program) {
    return write([&] { return store_program(*db_, name, program); });
}

void Study::save_formula(const std::string& name, const TypedFormula& formula, const std::string& replaced) {
    write([&] {
        erase_formula(*db_, replaced);
        write_formula(*db_, name, formula);
        return true;
    });
}

void Study::remove_formula(const std::string& name) {
    write([&] {
        erase_formula(*db_, name);
        return true;
    });
}

int Study::merge(const RecordingSource& source, const Pooling& pooling) {
    return write([&] {
        PointRows rows(*db_);
        Replaced replaced = read_replaced(*db_, rows);
        const auto before = systems();
        std::map<std::tuple<std::string, int, Facts>, std::string, std::less<>> names;
        int changed = 0;
        source([&](Recording&& one) {
            const auto key = std::tie(one.system.name, one.system.cores, one.system.facts);
            auto name = names.find(key);
            if (name == names.end()) name = names.emplace(key, store_system(one.system)).first;
            one.point.system = name->second;
            store_plans(one.point.system, one.plans);
            // A table's points are distinct, unless two spellings name one device. In a new system none need be looked
            // for.
            const bool is_first =
                one.point.setup.device.empty() && std::ranges::count(before, name->second, &System::name) == 0;
            if (is_first) rows.add_samples(rows.write(one.point), 0, one.samples);
            changed += is_first || merge_point(rows, replaced, one.point, one.samples, pooling) ? 1 : 0;
        });
        return changed;
    });
}

int Study::merge(const Study& other) {
    if (std::filesystem::equivalent(path_, other.path_)) return 0;
    Snapshot theirs = other.snapshot();
    return write([&] {
        std::map<std::string, std::string> names;
        for (const System& system : theirs.systems)
            store_plans(names[system.name] = store_system(system), other.plans(system.name));
        PointRows rows(*db_);
        PointRows their_rows(*other.db_);
        Replaced replaced = read_replaced(*db_, rows);
        int changed = 0;
        Facts workloads;
        for (const auto& [name, program] : theirs.programs) workloads[name] = store_program(*db_, name, program);
        for (Point& point : theirs.points) {
            point.system = names.at(point.system);
            if (point.setup.device.empty() && workloads.contains(point.problem.workload))
                point.problem.workload = workloads.at(point.problem.workload);
            changed += merge_point(rows, replaced, point, their_rows.samples(point.id)) ? 1 : 0;
        }
        const auto our_predictions = predictions();
        for (Prediction& prediction : theirs.predictions) {
            prediction.system = names.at(prediction.system);
            const bool is_here = std::ranges::any_of(our_predictions, [&](const Prediction& ours) {
                prediction.id = ours.id;
                return prediction == ours;
            });
            prediction.id = 0;
            if (!is_here) write_prediction(*db_, prediction);
        }
        for (Peak& peak : theirs.peaks) {
            peak.system = names.at(peak.system);
            write_peak(*db_, peak);
        }
        auto formulas = read_formulas(*db_);
        add_formulas(formulas, theirs.formulas, other.path_.stem().string());
        for (const auto& [name, formula] : formulas) write_formula(*db_, name, formula);
        auto our_views = views();
        for (const auto& [name, their_options] : other.views()) {
            const Facts options = with_systems_renamed(their_options, names);
            std::string free = name;
            for (int copy = 1; our_views.try_emplace(free, options).first->second != options; ++copy)
                free = fmt::format("{} ({}{})", name, other.path_.stem().string(),
                                   copy > 1 ? fmt::format(" {}", copy) : "");
            store_view(free, options);
        }
        return changed;
    });
}

void Study::copy_to(const std::filesystem::path& path) const {
    const std::filesystem::path partial = fmt::format("{}.{}.part", std::filesystem::absolute(path).string(), getpid());
    try {
        execute(*db_, "VACUUM INTO ?", partial.string());
        std::filesystem::rename(partial, path);
    } catch (const std::exception& error) {
        std::error_code ignored;
        std::filesystem::remove(partial, ignored);
        throw RunError(fmt::format("cannot write {}: {}", path.string(), error.what()));
    }
}

void overlay(Snapshot& snapshot, const std::filesystem::path& other) {
    Snapshot theirs = Study::open(other).snapshot();
    std::map<std::string, std::string> names;
    for (System& system : theirs.systems) {
        std::string name = fmt::format("{} in {}", system.name, other.stem().string());
        while (std::ranges::count(snapshot.systems, name, &System::name) > 0) name += "′";
        system.name = names[system.name] = name;
        snapshot.systems.push_back(system);
    }
    for (Point& point : theirs.points) {
        point.system = names.at(point.system);
        point.id = 0;  // it is no row of this study
        snapshot.points.push_back(std::move(point));
    }
    for (Prediction& prediction : theirs.predictions) {
        prediction.system = names.at(prediction.system);
        snapshot.predictions.push_back(std::move(prediction));
    }
    for (const Peak& peak : theirs.peaks) snapshot.peaks.emplace_back(peak).system = names.at(peak.system);
    add_formulas(snapshot.formulas, theirs.formulas, other.stem().string());
}

}  // namespace isoscope
