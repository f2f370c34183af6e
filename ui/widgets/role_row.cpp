#include "ui/widgets/role_row.hpp"

#include <QComboBox>
#include <QGridLayout>

#include "ui/text.hpp"
#include "ui/widgets/labels.hpp"

namespace isoscope {

RoleRow::RoleRow() {
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFixedHeight(72);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void RoleRow::show_roles(const Names& headings, const std::vector<Role>& roles,
                         const std::vector<std::size_t>& doubtful) {
    constexpr std::size_t most_columns = 100;
    auto* row = new QWidget;
    auto* grid = new QGridLayout(row);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(2);
    for (std::size_t c = 0; c < std::min(headings.size(), most_columns); ++c) {
        const bool is_doubtful = std::ranges::count(doubtful, c) > 0;
        QLabel* label = plain_label(qt(headings[c]));
        label->setWordWrap(false);
        auto* box = new QComboBox;
        box->setObjectName(qt("role of " + headings[c]));
        box->setPlaceholderText("Choose…");
        // The other roles follow from a column's heading, so they are only shown.
        for (const Role role :
             {Role::size, Role::processors, Role::time, Role::rate, Role::parameter, Role::ignored, roles[c]}) {
            if (box->findData(static_cast<int>(role)) < 0) box->addItem(qt(to_string(role)), static_cast<int>(role));
        }
        box->setCurrentIndex(is_doubtful ? -1 : box->findData(static_cast<int>(roles[c])));
        if (is_doubtful) label->setStyleSheet("color: #D55E00; font-weight: bold");
        connect(box, &QComboBox::activated, this,
                [this, box, c] { emit chosen(c, static_cast<Role>(box->currentData().toInt())); });
        grid->addWidget(label, 0, static_cast<int>(c));
        grid->addWidget(box, 1, static_cast<int>(c));
    }
    grid->setColumnStretch(grid->columnCount(), 1);
    // A box of the old row may still be sending its signal.
    if (QWidget* old = takeWidget()) old->deleteLater();
    setWidget(row);
}

}  // namespace isoscope
