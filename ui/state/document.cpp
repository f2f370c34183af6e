#include "ui/state/document.hpp"

#include <utility>

#include <fmt/format.h>

#include <QDateTime>
#include <QFileInfo>
#include <QSettings>
#include <QStandardPaths>
#include <QTemporaryDir>

#include "core/device/host.hpp"
#include "ui/text.hpp"

namespace isoscope {
namespace {

namespace fs = std::filesystem;

fs::path draft_path(const std::string& name) {
    const fs::path folder = to_path(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation));
    fs::create_directories(folder);
    const std::string stem = name + QDateTime::currentDateTime().toString("-yyyyMMdd-hhmmss").toStdString();
    fs::path path = folder / (stem + ".isoscope");
    for (int copy = 2; fs::exists(path); ++copy) path = folder / fmt::format("{}-{}.isoscope", stem, copy);
    return path;
}

class Exclusion : public QUndoCommand {
public:
    Exclusion(Document& document, std::vector<std::int64_t> ids, bool excluded)
        : QUndoCommand(qt(fmt::format("{} {} point{}", excluded ? "excluding" : "including", ids.size(),
                                      ids.size() == 1 ? "" : "s"))),
          document_(document),
          ids_(std::move(ids)),
          excluded_(excluded) {}

    void redo() override { apply(excluded_); }
    void undo() override { apply(!excluded_); }

private:
    void apply(bool excluded) const {
        document_.modify([ids = ids_, excluded](Study& study) { study.set_excluded(ids, excluded); });
    }

    Document& document_;
    std::vector<std::int64_t> ids_;
    bool excluded_;
};

/// The least time for a file that is gone.
fs::file_time_type written_at(const fs::path& path) {
    std::error_code ignored;
    return fs::last_write_time(path, ignored);
}

}  // namespace

bool is_example(const fs::path& path) {
    std::error_code missing;
    return fs::equivalent(path.parent_path(), example_path("").parent_path(), missing);
}

fs::path example_path(const std::string& name) {
    return install_prefix() / "share/isoscope/examples" / (name + ".isoscope");
}

QStringList recent_studies() {
    QStringList paths = QSettings().value("recent").toStringList();
    paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    return paths;
}

Document::Document(Messages& messages, Activity& activity) : messages_(messages), jobs_(messages, activity) {
    // A batch job writes from another host, of which a file system sends no word.
    connect(&watch_timer_, &QTimer::timeout, this, [this] {
        const auto written = written_at(path_);
        if (jobs_.is_idle() && written != fs::file_time_type::min() &&
            std::exchange(contents_.written, written) != written)
            reload_soon();
    });
    watch_timer_.start(2000);
    reload_timer_.setSingleShot(true);
    connect(&reload_timer_, &QTimer::timeout, this,
            [this] { jobs_.is_idle() ? reload(remaining_overlays(), {}, {}) : reload_soon(); });
}

Document::Contents Document::load(const fs::path& path, const std::vector<std::string>& overlays) {
    const Stopwatch watch;
    Contents contents{.overlays = overlays};
    Snapshot snapshot;
    if (!path.empty()) {
        contents.written = written_at(path);
        const Study study = Study::open(path);
        snapshot = study.snapshot();
        contents.views = study.views();
    }
    contents.own_points = snapshot.points.size();
    contents.own_systems = snapshot.systems.size();
    for (const std::string& other : overlays) overlay(snapshot, other);
    contents.catalogue = std::make_shared<Catalogue>(std::move(snapshot), path);
    contents.load_seconds = watch.seconds();
    return contents;
}

void Document::adopt(Contents contents) {
    const auto old = std::make_shared<Contents>(std::exchange(contents_, std::move(contents)));
    emit changed();
    // Freeing a large study takes long enough to be felt.
    jobs_.run([old] {
        *old = {};
        return nullptr;
    });
}

void Document::replace(const fs::path& path, Contents contents) {
    ++generation_;
    path_ = path;
    undo_.clear();
    remember_path();
    emit replaced();
    adopt(std::move(contents));
}

void Document::remember_path() const {
    if (path_.empty() || is_example(path_)) return;
    QStringList paths = recent_studies();
    paths.prepend(qt(path_));
    paths.removeDuplicates();
    QSettings().setValue("recent", QStringList(paths.mid(0, 8)));
}

void Document::open(const fs::path& path, const std::function<void()>& then) {
    jobs_.run([=, this] {
        return [=, this, contents = load(path, {})] {
            replace(fs::absolute(path), contents);
            if (then) then();
        };
    });
}

void Document::close() {
    replace({}, {});
}

void Document::reload(const std::vector<std::string>& overlays, const std::function<void()>& before,
                      const std::function<void()>& then) {
    jobs_.run([=, this, path = path_, generation = generation_] {
        if (before) before();
        return [=, this, contents = load(path, overlays)]() mutable {
            if (generation != generation_) return;
            adopt(std::move(contents));
            if (then) then();
        };
    });
}

std::vector<std::string> Document::remaining_overlays() const {
    auto paths = overlays();
    std::erase_if(paths, [this](const std::string& path) {
        const bool is_gone = !QFileInfo::exists(qt(path));
        if (is_gone) emit messages_.noticed(qt(path + " is gone, and is no longer overlaid."));
        return is_gone;
    });
    return paths;
}

void Document::reload_soon() {
    if (!reload_timer_.isActive()) reload_timer_.start(std::max(250, qRound(10'000 * contents_.load_seconds)));
}

void Document::set_overlays(const std::vector<std::string>& paths, const std::function<void()>& then) {
    reload(paths, {}, then);
}

void Document::save_as(const fs::path& path) {
    jobs_.run([this, from = path_, to = fs::absolute(path), generation = generation_] {
        std::error_code missing;
        if (from.empty()) {
            const QTemporaryDir folder;
            Study::open_or_create(to_path(folder.filePath("blank"))).copy_to(to);
        } else if (!fs::equivalent(from, to, missing)) {
            Study::open(from).copy_to(to);
        }
        return [=, this] {
            if (generation != generation_) return;
            path_ = to;
            remember_path();
            reload(remaining_overlays(), {},
                   [this] { emit messages_.noticed(qt("Saved as " + path_.string() + ". Changes now go there.")); });
        };
    });
    ++unfinished_saves_;
    jobs_.run([this] { return [this] { --unfinished_saves_; }; });
}

void Document::make_writable() {
    if (!path_.empty() && !is_example(path_)) return;
    const fs::path draft = draft_path(path_.empty() ? "study" : name());
    jobs_.run([this, draft, from = std::exchange(path_, draft)] {
        from.empty() ? static_cast<void>(Study::open_or_create(draft)) : Study::open(from).copy_to(draft);
        return [this, draft] {
            remember_path();
            emit messages_.noticed(
                qt("This work is kept in " + draft.string() + ". Save As gives it a name of your own."));
        };
    });
}

void Document::modify(const std::function<void(Study&)>& change, const std::function<void()>& then) {
    // The change belongs in the new file, whose name is ours only once the copy is whole.
    if (unfinished_saves_ > 0) return jobs_.run([=, this] { return [=, this] { modify(change, then); }; });
    if (!messages_.attempt([this] { make_writable(); })) return;
    const auto write = [change, path = path_] {
        Study study = Study::open(path);
        change(study);
    };
    reload(remaining_overlays(), write, then);
}

void Document::import(const std::vector<fs::path>& files, const TableOptions& options) {
    const auto reports = std::make_shared<std::vector<ImportedFile>>();
    modify([=](Study& study) { *reports = import_files(files, options, [&]() -> Study& { return study; }); },
           [=, this] {
               int points = 0;
               std::string warnings;
               for (const ImportedFile& report : *reports) {
                   points += report.points;
                   for (const std::string& warning : report.warnings) warnings += " " + warning + ".";
               }
               emit messages_.noticed(qt(fmt::format("Imported new times for {} points.{}", points, warnings)));
               emit imported();
           });
}

void Document::set_excluded(const std::vector<std::int64_t>& point_ids, bool excluded) {
    if (!point_ids.empty()) undo_.push(new Exclusion(*this, point_ids, excluded));
}

void Document::fetch_samples(std::int64_t point_id, const std::function<void(const std::vector<Sample>&)>& then) {
    jobs_.run_latest(
        [=, path = path_] { return [then, samples = Study::open(path).samples(point_id)] { then(samples); }; });
}

}  // namespace isoscope
