#include "ui/state/workbench.hpp"

#include <utility>

#include <QAbstractEventDispatcher>

#include "core/base/error.hpp"
#include "ui/text.hpp"

namespace isoscope {
Workbench::Workbench() {
    connect(&document, &Document::replaced, this, [this] {
        ++generation_;
        view_.forget_subject();
        // These are folded away, where they would silently change another study's answers.
        view_.set(option::model, "");
        view_.set(option::most_p, "");
        if (!link_preset(view_[option::link])) view_.set(option::link, "");
        is_newly_opened_ = true;
    });
    connect(&document, &Document::changed, this, &Workbench::fit_view_to_study);
    connect(&document, &Document::imported, this, [this] {
        if (!new_subject_.empty()) choose_subject(new_subject_);
    });

    // Whatever the window's thread does, the sampler hears of it.
    auto* events = QAbstractEventDispatcher::instance();
    connect(events, &QAbstractEventDispatcher::awake, this, [this] {
        if (!window_is_busy_) window_is_busy_.emplace(activity);
    });
    connect(events, &QAbstractEventDispatcher::aboutToBlock, this, [this] { window_is_busy_.reset(); });
}

void Workbench::fit_view_to_study() {
    const Catalogue& catalogue = *document.catalogue();
    const auto before = std::exchange(subject_ids_, {});
    new_subject_.clear();
    for (const Subject& subject : catalogue.subjects()) {
        subject_ids_.insert(subject.id);
        if (new_subject_.empty() && !before.contains(subject.id) && !subject.is_analytic()) new_subject_ = subject.id;
    }
    const auto is_gone = [&](const std::string& id) {
        return std::ranges::count(catalogue.subjects(), id, &Subject::id) == 0;
    };
    if (view_.has(option::subject) && is_gone(view_[option::subject])) view_.forget_subject();
    auto rivals = view_[option::with];
    std::erase_if(rivals, is_gone);
    view_.set_list(option::with, rivals);
    view_.set_list(option::overlay, document.overlays());
    for (const auto* source : {&option::tc_from, &option::link_from}) {
        if (std::ranges::count(catalogue.snapshot().systems, view_[*source], &System::name) == 0)
            view_.set(*source, "");
    }
    emit view_changed();
    if (std::exchange(is_newly_opened_, false) && document.views().contains("start"))
        restore_view(View(document.views().at("start")));
}

void Workbench::edit_view(const std::function<void(View&)>& edit) {
    View edited = view_;
    const bool is_valid = messages.attempt([&] { edit(edited); });
    if (is_valid && edited == view_) return;
    if (std::exchange(last_edit_failed_, !is_valid) && is_valid) emit messages.mended();
    if (is_valid &&
        (edited[option::network] != view_[option::network] || gather_arguments(edited) != gather_arguments(view_)))
        stop_search();
    if (is_valid) view_ = edited;
    // After a bad edit too, so that the controls go back to what holds.
    emit view_changed();
}

void Workbench::set_options(const ViewEdits& edits, const std::string& figure) {
    edit_view([&](View& view) {
        for (const ViewEdit& edit : edits) view.set(*edit.option, edit.value, figure);
    });
}

void Workbench::choose_subject(const std::string& id) {
    edit_view([&](View& view) {
        if (id != subject().id) view.forget_subject();
        view.set(option::subject, id);
    });
}

void Workbench::restore_view(const View& view) {
    document.set_overlays(view[option::overlay], [this, view] {
        edit_view([&](View& current) {
            document.catalogue()->find(view[option::subject]);
            view.check();
            current = view;
        });
    });
}

void Workbench::stop_search() {
    std::exchange(search_, {}).request_stop();
}

void Workbench::build(const Order& order) {
    emit building();
    builder_.run_latest([this, order, catalogue = document.catalogue(), view = view_, generation = generation_,
                         stop = search_.get_token()] {
        return [this, generation, drawing = build_drawing(catalogue, view, order, stop)]() mutable {
            if (generation != generation_) return;
            drawing_ = std::move(drawing);
            emit drawn(drawing_);
        };
    });
}

}  // namespace isoscope
