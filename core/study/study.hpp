// One SQLite file of systems, points, raw samples, predictions, profiles and views. Every change is one transaction, so
// a kill loses at most the change in hand. An object belongs to one thread; several may have the same file open.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <stop_token>

#include "core/study/point.hpp"

namespace SQLite {
class Database;
}

namespace isoscope {

/// How a study waits for another program that holds its file.
struct LockPatience {
    /// Ends the wait with Cancelled.
    std::stop_token stop;
    /// Is told once of each wait that lasts over a second, in words for the user.
    std::function<void(const std::string&)> waiting;
};

class Study {
public:
    /// Without patience, a wait of 10 s is an error. A study of an earlier format stays as it is until it is changed.
    static Study open(const std::filesystem::path& path, std::optional<LockPatience> patience = {});
    static Study open_or_create(const std::filesystem::path& path, std::optional<LockPatience> patience = {});

    Study(Study&&) noexcept;
    ~Study();

    /// Returns the name that the system is stored under: its own, or "name (2)" if a different machine has that name.
    std::string add_system(const System& system);

    /// Likewise: its own name, or "name-2" if another command or build has that one.
    std::string add_program(const std::string& name, const Program& program);

    std::optional<Point> find(const std::string& system, const Problem& problem, const Setup& setup) const;

    /// Adds a point, or adds samples to the one that it repeats, and returns what is now stored. Their visits are
    /// numbered after those that it has. pooling.hpp says what a failure does to it. One that was excluded
    /// is moved aside.
    Point record(Point point, const std::vector<Sample>& samples);

    /// Gives the stored point of that task its explanation and leaves its times alone. Adds the point if there is none
    /// that ran.
    Point explain(Point point);
    /// Adds those that have no id yet, and gives them one. The others replace what is stored.
    void record(std::span<Prediction> predictions);

    /// Also adds the system, and gives the peaks the name that it is stored under.
    void record(const System& system, std::span<Peak> peaks);
    Snapshot snapshot() const;
    /// All but the points, and then each point in turn, for a study that is too large to hold.
    Snapshot without_points() const;
    void each_point(const std::function<void(Point&&)>& take) const;
    std::vector<Sample> samples(std::int64_t point_id) const;
    void set_excluded(const std::vector<std::int64_t>& point_ids, bool excluded);

    /// What a system's planners chose, by name, so that later sweeps run the same code. The first of a name stays.
    Facts plans(const std::string& system) const;
    void add_plans(const std::string& system, const Facts& plans);

    /// Views by name, each a set of options.
    std::map<std::string, Facts> views() const;
    void save_view(const std::string& name, const Facts& options);
    void remove_view(const std::string& name);

    /// The formula takes the place of the one named `replaced`, if there is one.
    void save_formula(const std::string& name, const TypedFormula& formula, const std::string& replaced = {});
    void remove_formula(const std::string& name);

    /// Takes in another study's systems, points, predictions, profiles, formulas and views. Samples that are here
    /// already are not added twice. Returns how many points were added or changed.
    int merge(const Study& other);
    /// Called for each point that is joined with samples that its source lacks. If it throws, nothing is merged.
    using Pooling = std::function<void(const Point&)>;
    int merge(const RecordingSource& source, const Pooling& pooling = {});

    /// `path` is replaced only once the copy is whole.
    void copy_to(const std::filesystem::path& path) const;

private:
    Study(std::filesystem::path path, bool create, std::optional<LockPatience> patience);

    /// Repeats an action for as long as another program holds the file and there is patience.
    template <class Action>
    auto persist(Action action) const;
    template <class Action>
    auto read(Action action) const;
    template <class Action>
    auto write(Action action);

    std::vector<System> systems() const;
    std::vector<Prediction> predictions() const;
    std::string store_system(const System& system);
    void store_plans(const std::string& system, const Facts& plans);
    void store_view(const std::string& name, const Facts& options);

    std::filesystem::path path_;
    std::optional<LockPatience> patience_;
    std::unique_ptr<SQLite::Database> db_;
    /// The file of an earlier format, while `db_` is a migrated copy of it.
    std::unique_ptr<SQLite::Database> outdated_;
};

/// Adds another study's contents to a snapshot, for comparison. Its systems are renamed "system in FILE".
void overlay(Snapshot& snapshot, const std::filesystem::path& other);

}  // namespace isoscope
