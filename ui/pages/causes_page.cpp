#include "ui/pages/causes_page.hpp"

#include <QGridLayout>

#include "ui/widgets/sections_view.hpp"

namespace isoscope {

CausesPage::CausesPage(Workbench& bench) : Page(bench) {
    auto* text = new SectionsView("causes");
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(2, 6, 8, 0);
    layout->setSpacing(5);
    layout->addWidget(text, 0, 0, 1, 2);
    for (const int column : {0, 1})
        layout->addWidget(add_figure_view({.caption = false, .short_title = true}), 1, column);
    layout->addWidget(add_caption(), 2, 0, 1, 2);
    for (const int row : {0, 1}) layout->setRowStretch(row, 1);
    connect(this, &Page::changed, this, [this, text] { text->show_sections("", bench_.drawing().description); });
}

std::optional<Order> CausesPage::order() const {
    return Order{.figures = bench_.subject().counted != nullptr ? Names{"overhead", "traffic"}
                                                                : Names{"lost-efficiency", "lost-efficiency-by-size"},
                 .causes = true};
}

}  // namespace isoscope
