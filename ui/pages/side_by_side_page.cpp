#include "ui/pages/side_by_side_page.hpp"

#include <QGridLayout>
#include <QPushButton>

#include "ui/widgets/labels.hpp"
#include "ui/widgets/sections_view.hpp"

namespace isoscope {

SideBySidePage::SideBySidePage(Workbench& bench) : Page(bench) {
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(2, 6, 8, 0);
    layout->setSpacing(5);
    QLabel* conclusion = answer_label();
    conclusion->setFont(product_font());
    layout->addWidget(conclusion, 0, 0, 1, 2);
    connect(this, &Page::changed, conclusion, [this, conclusion] {
        conclusion->setVisible(!bench_.drawing().conclusion.empty());
        conclusion->setText(to_html(bench_.drawing().conclusion));
    });
    for (const int column : {0, 1}) {
        auto* text = new SectionsView(column == 0 ? "left" : "right");
        layout->addWidget(add_figure_view({.caption = false}), 1, column);
        layout->addWidget(text, 2, column);
        layout->setColumnStretch(column, 1);
        connect(this, &Page::changed, this, [this, text, column] {
            const auto& sections = bench_.drawing().description;
            std::vector<Section> own;
            for (int index = 2 * column; index < 2 * column + 2 && index < std::ssize(sections); ++index)
                own.push_back(sections[index]);
            text->show_sections("", own);
        });
    }
    // Commands apply to the subject, which is on the left.
    figure_views().back()->setContextMenuPolicy(Qt::NoContextMenu);
    auto* swap = new QPushButton("Swap sides");
    swap->setObjectName("swap");
    swap->setToolTip("The figure on the left is the one that is exported");
    layout->addWidget(swap, 3, 1, Qt::AlignRight);
    connect(this, &Page::changed, swap, [this, swap] { swap->setEnabled(bench_.view().has(option::with)); });
    connect(swap, &QPushButton::clicked, this, [this] {
        bench_.edit_view([&](View& view) {
            Names overlays = view[option::with];
            if (overlays.empty()) return;
            view.set(option::subject, std::exchange(overlays.front(), bench_.subject().id));
            view.set_list(option::with, overlays);
        });
    });
    layout->setRowStretch(1, 5);
    layout->setRowStretch(2, 2);
}

std::optional<Order> SideBySidePage::order() const {
    return Order{.figures = {"isoefficiency-surface", "isoefficiency-surface"}, .side_by_side = true};
}

}  // namespace isoscope
