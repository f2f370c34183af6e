#include "ui/pages/explore_page.hpp"

#include <QButtonGroup>
#include <QGridLayout>
#include <QPushButton>

#include "ui/publish/report_file.hpp"
#include "ui/symbols.hpp"
#include "ui/text.hpp"
#include "ui/widgets/labels.hpp"

namespace isoscope {
namespace {

const Names quantities{"Curves", "Speedup", "Efficiency", "Isoefficiency"};

Names figures_of(const std::string& quantity) {
    if (quantity == quantities.front()) return {"strong-scaling", "required-size"};
    Names names;
    for (const FigureType& type : figure_types()) {
        if (type.group == quantity && type.label != "Curves" && type.need == nullptr) names.push_back(type.name);
    }
    return names;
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
        bench_.set_options({{option::figure, figures_of(quantities[id])[id == 0 ? 1 : current()]}});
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

int ExplorePage::quantity() const {
    const FigureType& type = chosen_figure();
    const Subject& subject = bench_.subject();
    const bool has_sizes = find_figure_type("efficiency-surface").is_offered_for(subject, *bench_.document.catalogue());
    if (subject.on_counts && (!has_sizes || std::ranges::count(figures_of(quantities.front()), type.name) > 0))
        return 0;
    const auto found = std::ranges::find(quantities, type.group);
    return found != quantities.end() ? static_cast<int>(found - quantities.begin()) : subject.on_counts ? 0 : 2;
}

std::optional<Order> ExplorePage::order() const {
    Names figures = figures_of(quantities[quantity()]);
    if (quantity() == 0 &&
        !find_figure_type(figures.back()).is_offered_for(bench_.subject(), *bench_.document.catalogue()))
        figures.back() = "efficiency-by-p";
    if (quantity() == 0 && bench_.view().has(option::with)) figures = {"time-by-p", "efficiency-by-p"};
    return Order{.figures = figures, .finding = true};
}

std::size_t ExplorePage::current() const {
    const auto names = figures_of(quantities[quantity()]);
    return quantity() == 0 ? 0
                           : static_cast<std::size_t>(std::ranges::find(names, chosen_figure().name) - names.begin()) %
                                 names.size();
}

void ExplorePage::choose(const std::string& figure) {
    // A slice that stands in for a curve belongs to another button.
    if (quantity() != 0 || std::ranges::count(figures_of(quantities.front()), figure) > 0) Page::choose(figure);
}

void ExplorePage::follow_drawing() {
    const Subject& subject = bench_.subject();
    const bool has_sizes = find_figure_type("efficiency-surface").is_offered_for(subject, *bench_.document.catalogue());
    for (int id = 0; id < std::ssize(quantities); ++id)
        quantities_->button(id)->setVisible(id == 0 ? subject.on_counts != nullptr : has_sizes || !subject.on_counts);
    quantities_->button(quantity())->setChecked(true);
    for (FigureView* lower : std::span(figure_views()).subspan(2)) lower->setVisible(quantity() != 0);
    static_cast<QGridLayout*>(layout())->setRowStretch(3, quantity() != 0 ? 7 : 0);
    const auto& conclusion = bench_.drawing().conclusion;
    finding_->setFont(product_font(conclusion.size() > 1 ? base_font_pixels : 15));
    finding_->setText(to_html(conclusion));
}

}  // namespace isoscope
