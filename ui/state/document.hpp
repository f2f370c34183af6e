// The study that the window has open. Every change goes to its file at once, so there is never unsaved work. A new
// study, or an example that is changed, becomes a draft in the user's data folder.
#pragma once

#include <QTimer>
#include <QUndoStack>

#include "core/figure/catalogue.hpp"
#include "core/import/import.hpp"
#include "ui/state/jobs.hpp"

namespace isoscope {

std::filesystem::path example_path(const std::string& name);
bool is_example(const std::filesystem::path& path);
QStringList recent_studies();

class Document : public QObject {
    Q_OBJECT

public:
    Document(Messages& messages, Activity& activity);

    /// Empty for a new study with nothing in it.
    const std::filesystem::path& path() const { return path_; }
    std::string name() const { return path_.empty() ? "Untitled" : path_.stem().string(); }
    const std::shared_ptr<const Catalogue>& catalogue() const { return contents_.catalogue; }
    /// Without those of overlaid studies.
    std::span<const Point> own_points() const {
        return std::span(catalogue()->snapshot().points).first(contents_.own_points);
    }
    std::span<const System> own_systems() const {
        return std::span(catalogue()->snapshot().systems).first(contents_.own_systems);
    }
    const std::map<std::string, Facts>& views() const { return contents_.views; }
    const std::vector<std::string>& overlays() const { return contents_.overlays; }
    QUndoStack& undo_stack() { return undo_; }
    bool is_idle() const { return jobs_.is_idle() && !reload_timer_.isActive(); }

    /// Calls `then` once it is loaded.
    void open(const std::filesystem::path& path, const std::function<void()>& then = {});
    void close();
    /// The user's own times must not land in a copy of an example that was only being looked at.
    void leave_example() {
        if (is_example(path_)) close();
    }
    void save_as(const std::filesystem::path& path);
    /// Studies too, which are merged.
    void import(const std::vector<std::filesystem::path>& files, const TableOptions& options = {});
    /// Calls `then` once they are loaded.
    void set_overlays(const std::vector<std::string>& paths, const std::function<void()>& then = {});
    /// It can be undone.
    void set_excluded(const std::vector<std::int64_t>& point_ids, bool excluded);
    /// `change` runs off the window's thread, and `then` on it once the result is loaded.
    void modify(const std::function<void(Study&)>& change, const std::function<void()>& then = {});
    void fetch_samples(std::int64_t point_id, const std::function<void(const std::vector<Sample>&)>& then);
    /// For a study that something else is writing to. Loading never takes more than a tenth of the time.
    void reload_soon();

signals:
    /// Another study took this one's place. `changed` follows.
    void replaced();
    void changed();
    /// It follows `changed`.
    void imported();

private:
    struct Contents {
        std::shared_ptr<const Catalogue> catalogue = std::make_shared<Catalogue>();
        std::size_t own_points = 0;
        std::size_t own_systems = 0;
        std::map<std::string, Facts> views;
        std::vector<std::string> overlays;
        double load_seconds = 0;
        /// When the file was last written, as of just before it was read.
        std::filesystem::file_time_type written = {};
    };

    static Contents load(const std::filesystem::path& path, const std::vector<std::string>& overlays);
    void replace(const std::filesystem::path& path, Contents contents);
    void adopt(Contents contents);
    /// `before` runs first, off the window's thread.
    void reload(const std::vector<std::string>& overlays, const std::function<void()>& before,
                const std::function<void()>& then);
    void make_writable();
    void remember_path() const;
    /// Those whose files are still there, so that a moved one cannot hide a change to this study.
    std::vector<std::string> remaining_overlays() const;

    Messages& messages_;
    std::filesystem::path path_;
    Contents contents_;
    /// Counts the studies that were opened, so that a load of an earlier one is dropped.
    int generation_ = 0;
    int unfinished_saves_ = 0;
    QUndoStack undo_;
    QTimer reload_timer_;
    QTimer watch_timer_;
    Jobs jobs_;
};

}  // namespace isoscope
