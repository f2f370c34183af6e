#include "ui/pages/hybrid_page.hpp"

#include <fmt/format.h>

#include <QGridLayout>
#include <QLineEdit>
#include <QPushButton>

#include "core/base/error.hpp"
#include "core/base/value_list.hpp"
#include "core/measure/verification.hpp"
#include "ui/text.hpp"
#include "ui/widgets/labels.hpp"

namespace isoscope {

HybridPage::HybridPage(Workbench& bench)
    : Page(bench),
      gate_(bench),
      summary_(hint_label()),
      sizes_(new QLineEdit),
      calibrate_(new QPushButton("Calibrate")),
      verify_(new QPushButton("Verify")) {
    summary_->setObjectName("summary");
    sizes_->setObjectName("sizes");
    sizes_->setFixedWidth(190);
    sizes_->setToolTip(
        "The sizes to verify, such as 3000,50000 or 2^10:2^16:x3 or 320x320x320. Empty means the chosen size.");
    calibrate_->setObjectName("calibrate");
    calibrate_->setToolTip("Makes a few short runs of the hybrid, from which the model learns its contention");
    verify_->setObjectName("verify");
    verify_->setToolTip("Stores the predictions, then runs them, and stores how they came out");
    auto* bar = new QHBoxLayout;
    bar->addWidget(summary_, 1);
    for (QWidget* widget : std::array<QWidget*, 3>{calibrate_, sizes_, verify_}) bar->addWidget(widget);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(2, 6, 8, 0);
    layout->setSpacing(5);
    layout->addLayout(bar, 0, 0, 1, 2);
    for (int i = 0; i < 4; ++i)
        layout->addWidget(add_figure_view({.caption = false, .short_title = true}), 1 + i / 2, i % 2);
    layout->addWidget(add_caption(), 3, 0, 1, 2);

    connect(calibrate_, &QPushButton::clicked, this, [this] { bench_.messages.attempt([this] { calibrate(); }); });
    connect(verify_, &QPushButton::clicked, this, [this] { bench_.messages.attempt([this] { verify(); }); });
    connect(this, &Page::changed, this, &HybridPage::follow_drawing);
    connect(&gate_, &VerifyGate::learned, this, &HybridPage::follow_drawing);
    connect(&bench.sweep, &SweepControl::state_changed, this, &HybridPage::follow_drawing);
}

std::optional<Order> HybridPage::order() const {
    return Order{.figures = {"predicted-against-measured", "prediction-error", "time-by-share", "timeline"},
                 .devices = true};
}

void HybridPage::follow_drawing() {
    if (!isVisible()) return;
    const auto& scene = bench_.drawing().scene;
    catalogue_ = bench_.drawing().catalogue;
    subject_ = bench_.drawing().devices;
    const auto machine = subject_ ? subject_->hybrid_machine(scene->machine) : std::nullopt;
    bool can_run = false;
    if (machine) {
        machine_ = *machine;
        const HybridModel& system = subject_->system(machine_);
        const Series& series = subject_->models().series;
        can_run = gate_.can_run(series.system, system.setup());
        summary_->setText(
            qt(system.label() + (can_run ? "" : ". It was measured on another machine, so it cannot be run here.")));
        shown_size_ = std::llround(scene->size);
        sizes_->setPlaceholderText(qt(series.problem.proportions.empty()
                                          ? fmt::format("{} = {}", series.size_name(), shown_size_)
                                          : series.size_label(scene->size)));
    } else {
        summary_->setText("Measure two devices alone, such as cpu and cuda:0, or cpu@0 and cpu@1.");
    }
    for (QWidget* widget : std::array<QWidget*, 3>{calibrate_, sizes_, verify_})
        widget->setEnabled(can_run && bench_.sweep.state() == SweepControl::State::idle);
}

void HybridPage::calibrate() {
    auto tasks = require_calibration(plan_calibration(subject_->models(), subject_->system(machine_)));
    gate_.start(
        subject_->models().series.system, [=] { return tasks; }, false);
}

void HybridPage::verify() {
    const Series& series = subject_->models().series;
    const QString sizes = sizes_->text().trimmed().isEmpty() ? QString::number(shown_size_) : sizes_->text();
    std::vector<Task> tasks;
    SizeLists lists;
    (contains_any(sizes.toStdString(), {":"}) || !contains_any(sizes.toStdString(), {"x", "×", "²", "³"})
         ? lists.n
         : lists.shape) = sizes.toStdString();
    for (const std::int64_t size : lists.points(series.size_proportions()))
        tasks.push_back({series.problem_at(static_cast<double>(size)), subject_->system(machine_).setup()});
    gate_.start(
        series.system, [=] { return tasks; }, true);
}

}  // namespace isoscope
