#include "ui/pages/explore_page.hpp"

#include <QButtonGroup>
#include <QGridLayout>
#include <QPushButton>

#include "ui/symbols.hpp"
#include "ui/text.hpp"
#include "ui/widgets/labels.hpp"

namespace isoscope {
namespace {

const std::vector<std::string> quantities{"Speedup", "Efficiency", "Isoefficiency"};

std::vector<std::string> figures_of(const std::string& quantity) {
    std::vector<std::string> names;
    for (const FigureType& type : figure_types()) {
        if (type.group == quantity && type.label != "Curves") names.push_back(type.name);
    }
    return names;
}

int quantity_of(const FigureType& type) {
    const auto found = std::ranges::find(quantities, type.group);
    return found == quantities.end() ? 1 : static_cast<int>(found - quantities.begin());
}

}  // namespace

ExplorePage::ExplorePage(Workbench& bench)
    : Page(bench), quantities_(new QButtonGroup(this)), finding_(answer_label()) {
    auto* bar = new QHBoxLayout;
    for (int id = 0; const std::string& quantity : quantities) {
        auto* button = new QPushButton(qt(quantity));
        button->setObjectName(qt(quantity));
        button->setCheckable(true);
        button->setToolTip(tip(find_figure_type(figures_of(quantity).front()).meaning));
        button->setMinimumWidth(110);
        connect(button, &QPushButton::toggled, button,
                [button](bool checked) { button->setFont(product_font(base_font_pixels, checked)); });
        quantities_->addButton(button, id++);
        bar->addWidget(button);
    }
    QLabel* hint = hint_label("Click to pick a point. Drag to turn or pan, scroll to zoom, double-click to reset.");
    hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    bar->addWidget(hint, 1);
    connect(quantities_, &QButtonGroup::idClicked, this, [this](int id) {
        bench_.set_options({{option::figure, figures_of(quantities[id])[current()]}});
    });

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(2, 6, 8, 0);
    layout->setSpacing(5);
    layout->addWidget(finding_, 0, 0, 1, 2);
    layout->addLayout(bar, 1, 0, 1, 2);
    for (int i = 0; i < 4; ++i) {
        layout->addWidget(add_figure_view({.caption = false, .short_title = true}), 2 + i / 2, i % 2);
    }
    layout->addWidget(add_caption(), 4, 0, 1, 2);
    layout->setRowStretch(2, 8);
    layout->setRowStretch(3, 7);
    // Room for two lines, so that the figures keep still while a slider changes the words.
    finding_->setMinimumHeight(2 * finding_->fontMetrics().lineSpacing() + 18);
    connect(this, &Page::changed, this, &ExplorePage::follow_drawing);
}

std::optional<Order> ExplorePage::order() const {
    return Order{.figures = figures_of(quantities[quantity_of(chosen_figure())]), .finding = true};
}

std::size_t ExplorePage::current() const {
    const auto names = figures_of(quantities[quantity_of(chosen_figure())]);
    return static_cast<std::size_t>(std::ranges::find(names, chosen_figure().name) - names.begin()) % names.size();
}

void ExplorePage::follow_drawing() {
    quantities_->button(quantity_of(chosen_figure()))->setChecked(true);
    finding_->setText(to_rich_text(bench_.drawing().finding));
}

}  // namespace isoscope
