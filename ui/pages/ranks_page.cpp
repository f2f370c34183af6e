#include "ui/pages/ranks_page.hpp"

#include <QGridLayout>
#include <QPushButton>

#include "core/figure/ranks/rank_figures.hpp"
#include "core/measure/rank_calibration.hpp"
#include "ui/widgets/labels.hpp"

namespace isoscope {

RanksPage::RanksPage(Workbench& bench)
    : Page(bench),
      summary_(hint_label()),
      previous_(new QPushButton("Previous stage")),
      next_(new QPushButton("Next stage")),
      calibrate_(new QPushButton("Calibrate")) {
    previous_->setObjectName("previous stage");
    previous_->setShortcut(Qt::ALT | Qt::Key_Left);
    previous_->setToolTip("Alt+Left");
    next_->setObjectName("next stage");
    next_->setShortcut(Qt::ALT | Qt::Key_Right);
    next_->setToolTip("Alt+Right");
    calibrate_->setObjectName("calibrate");
    calibrate_->setToolTip(
        "Times the local stages and pairwise exchanges at the subject's sizes and ranks, with the launcher of the last "
        "sweep");
    auto* bar = new QHBoxLayout;
    bar->addWidget(previous_);
    bar->addWidget(next_);
    bar->addWidget(summary_, 1);
    bar->addWidget(calibrate_);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(2, 6, 8, 0);
    layout->setSpacing(5);
    layout->addLayout(bar, 0, 0, 1, 2);
    for (int i = 0; i < 4; ++i)
        layout->addWidget(add_figure_view({.caption = false, .short_title = true}), 1 + i / 2, i % 2);
    layout->addWidget(add_caption(), 3, 0, 1, 2);

    connect(previous_, &QPushButton::clicked, this, [this] { step(-1); });
    connect(next_, &QPushButton::clicked, this, [this] { step(1); });
    connect(calibrate_, &QPushButton::clicked, this, [this] { bench_.messages.attempt([this] { calibrate(); }); });
    connect(this, &Page::changed, this, &RanksPage::follow_drawing);
    connect(&bench.sweep, &SweepControl::state_changed, this, &RanksPage::follow_drawing);
}

std::optional<Order> RanksPage::order() const {
    return Order{{"exchanges", "time", "lost-efficiency", "model-error"}};
}

void RanksPage::follow_drawing() {
    if (!isVisible()) return;
    const auto& scene = bench_.drawing().scene;
    for (QPushButton* button : {previous_, next_}) button->setEnabled(scene && drawn_stages(*scene) > 1);
    const bool has_runs = scene && scene->entry.has_rank_model;
    const bool is_real = has_runs && scene->entry.series->points.front()->origin == Origin::measured;
    calibrate_->setEnabled(is_real && bench_.sweep.state() == SweepControl::State::idle);
    summary_->setText(
        has_runs ? "" : "To see runs beside the model, measure on the device mpi, or open the example of MPI ranks.");
}

void RanksPage::step(int stages) {
    const int count = drawn_stages(*bench_.drawing().scene);
    bench_.edit_view([&](View& view) {
        const int shown = std::min(static_cast<int>(view[option::stage]), count) - 1;
        view.set(option::stage, (shown + stages + count) % count + 1);
        view.set(option::figure, "exchanges");
    });
}

void RanksPage::calibrate() {
    const Scene& scene = *bench_.drawing().scene;
    const Series& series = *scene.entry.series;
    SweepOptions options = rank_calibration_options();
    options.system = series.system;
    options.same_system = true;
    options.measure.launch = bench_.sweep.last_launch();

    bench_.sweep.start([tasks = plan_rank_calibration(series)] { return tasks; }, options);
}

}  // namespace isoscope
