#include "ui/pages/side_by_side_page.hpp"

#include <QGridLayout>

#include "ui/widgets/sections_view.hpp"

namespace isoscope {

SideBySidePage::SideBySidePage(Workbench& bench) : Page(bench) {
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(2, 6, 8, 0);
    layout->setSpacing(5);
    for (const int column : {0, 1}) {
        auto* text = new SectionsView(column == 0 ? "left" : "right");
        layout->addWidget(add_figure_view({.caption = false}), 0, column);
        layout->addWidget(text, 1, column);
        layout->setColumnStretch(column, 1);
        connect(this, &Page::changed, this, [this, text, column] {
            const auto& sections = bench_.drawing().description;
            text->show_sections("", column < std::ssize(sections) ? std::vector{sections[column]} : std::vector<Section>{});
        });
    }
    layout->addWidget(add_caption(), 2, 0, 1, 2);
    layout->setRowStretch(0, 3);
    layout->setRowStretch(1, 2);
}

std::optional<Order> SideBySidePage::order() const {
    return Order{.figures = {"isoefficiency-surface", "isoefficiency-surface"}, .side_by_side = true};
}

}  // namespace isoscope
