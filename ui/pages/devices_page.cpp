#include "ui/pages/devices_page.hpp"

#include <array>

#include <fmt/format.h>

#include <QFormLayout>
#include <QPushButton>

#include "core/base/text.hpp"
#include "core/figure/devices/compared_devices.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/option_fields.hpp"

namespace isoscope {

DevicesPage::DevicesPage(Workbench& bench)
    : Page(bench),
      controls_(new QWidget(this)),
      here_(new QComboBox),
      profile_(new QPushButton),
      grid_(new QGridLayout),
      missing_(plain_label()),
      jobs_(bench.messages, bench.activity) {
    add_controls();
    for (int i = 0; i < 6; ++i)
        grid_->addWidget(add_figure_view({.caption = false, .short_title = true}), i / 3, i % 3);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 6, 8, 0);
    layout->setSpacing(5);
    layout->addWidget(missing_);
    layout->addLayout(grid_, 1);
    layout->addWidget(add_caption());
    connect(this, &Page::changed, this, &DevicesPage::follow_drawing);
    connect(&bench.sweep, &SweepControl::state_changed, this, &DevicesPage::follow_sweep);
    follow_sweep();
}

std::optional<Order> DevicesPage::order() const {
    return Order{{"peak-rates", "roofline", "per-dollar", "peak-bandwidths", "overtaking", "per-watt"}};
}

void DevicesPage::add_controls() {
    auto* form = new QFormLayout(controls_);
    form->setContentsMargins(0, 8, 0, 0);
    form->setVerticalSpacing(4);
    form->addRow(heading_label("Compare"));
    form->addRow(first_ = option_box(bench_, option::first_device, [this] { return devices_; }));
    form->addRow(second_ = option_box(bench_, option::second_device, [this] { return devices_; }));
    form->addRow("At size", size_ = option_box(bench_, option::size, [this] { return sizes_; }));
    form->addRow("Prices", option_entry(bench_, option::price, "cpu=2000; cuda:0=30000"));
    form->addRow("Power (W)", option_entry(bench_, option::power, "cpu=350; cuda:0=700"));
    form->addRow(heading_label("Profile this machine"));
    here_->setObjectName("profiled device");
    here_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    profile_->setObjectName("profile");
    profile_->setToolTip("Measures that device's peaks into the study, in under a minute");
    form->addRow(here_);
    form->addRow(profile_);
    controls_->hide();
    connect(profile_, &QPushButton::clicked, this, [this] {
        SweepControl& sweep = bench_.sweep;
        sweep.state() == SweepControl::State::idle ? sweep.profile(here_->currentData().toString().toStdString())
                                                   : sweep.cancel();
    });
}

void DevicesPage::showEvent(QShowEvent* event) {
    Page::showEvent(event);
    // Only now, because starting a GPU's driver takes a while.
    if (here_->count() > 0) return;
    offer(*here_, {{"cpu", "cpu"}}, "cpu");
    jobs_.run([this] {
        Choices choices;
        for (const auto& [id, name, reason] : bench_.sweep.host().list()) {
            if (reason.empty() && id != "mpi") choices.emplace_back(id + ", " + name, id);
        }
        return [this, choices] { offer(*here_, choices, "cpu"); };
    });
}

void DevicesPage::follow_sweep() {
    profile_->setText(bench_.sweep.state() == SweepControl::State::idle ? "Profile" : "Cancel Measuring");
}

void DevicesPage::arrange_figures() {
    std::vector<FigureView*> drawn;
    QStringList reasons;
    for (FigureView* view : figure_views()) {
        grid_->removeWidget(view);
        const std::string& why = view->figure().why_empty;
        why.empty() ? drawn.push_back(view) : reasons.push_back(qt(why));
        view->setVisible(why.empty());
    }
    reasons.removeDuplicates();
    missing_->setText(reasons.join(' '));
    missing_->setVisible(!reasons.empty());
    const int columns = drawn.size() > 4 ? 3 : 2;
    for (int index = 0; FigureView * view : drawn) {
        grid_->addWidget(view, index / columns, index % columns);
        ++index;
    }
}

void DevicesPage::follow_drawing() {
    arrange_figures();
    const auto& scene = bench_.drawing().scene;
    if (!scene) return;
    devices_.clear();
    for (const ComparedDevice& device : comparable_devices(*scene)) devices_.emplace_back(device.label, device.id());
    const auto two = compared_devices(*scene);
    offer(*first_, devices_, two.empty() ? "" : two.front().id());
    offer(*second_, devices_, two.size() < 2 ? "" : two.back().id());
    sizes_.clear();
    for (const double size : scene->sizes)
        sizes_.emplace_back(scene->about().size_label(size), fmt::format("{}", size));
    offer(*size_, sizes_, fmt::format("{}", scene->size));
}

}  // namespace isoscope
