// What all pages share: the open study, the view of it, the running sweep, and the building of figures.
#pragma once

#include "core/query/drawing.hpp"
#include "ui/state/sweep_control.hpp"

namespace isoscope {

class Workbench : public QObject {
    Q_OBJECT

public:
    Workbench();
    ~Workbench() override { stop_search(); }

    const View& view() const { return view_; }
    const Subject& subject() const { return document.catalogue()->find(view_[option::subject]); }
    /// The latest.
    const Drawing& drawing() const { return drawing_; }
    bool is_idle() const { return document.is_idle() && builder_.is_idle(); }

    /// An edit that throws is reported, and changes nothing.
    void edit_view(const std::function<void(View&)>& edit);
    void set_options(const ViewEdits& edits, const std::string& figure = {});
    /// Also forgets what only made sense for the last subject.
    void choose_subject(const std::string& id);
    /// Loads the studies that it overlays first.
    void restore_view(const View& view);

    /// `drawn` follows.
    void build(const Order& order);
    /// What is being built settles for the best that it has found.
    void stop_search();

    Activity activity;
    Messages messages;
    Document document{messages, activity};
    SweepControl sweep{document, messages, activity};

signals:
    /// The view, or the study behind it.
    void view_changed();
    void building();
    void drawn(const isoscope::Drawing& drawing);

private:
    void fit_view_to_study();

    View view_;
    Drawing drawing_;
    int generation_ = 0;
    std::set<std::string> subject_ids_;
    /// The largest of those that the last change brought; empty if none.
    std::string new_subject_;
    bool is_newly_opened_ = false;
    bool last_edit_failed_ = false;
    std::optional<Activity::Scope> window_is_busy_;
    std::stop_source search_;
    Jobs builder_{messages, activity};
};

}  // namespace isoscope
