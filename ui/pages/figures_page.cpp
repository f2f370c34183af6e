#include "ui/pages/figures_page.hpp"

#include <QCheckBox>
#include <QGridLayout>
#include <QTreeWidget>

#include "ui/text.hpp"
#include "ui/widgets/command_bar.hpp"

namespace isoscope {

FiguresPage::FiguresPage(Workbench& bench, const QList<QAction*>& commands) : Page(bench), list_(new QTreeWidget) {
    list_figures();
    QHBoxLayout* bar = command_bar(commands);
    for (std::size_t axis = 0; axis < log_boxes_.size(); ++axis) {
        QCheckBox* box = log_boxes_.at(axis) = new QCheckBox(std::array{"Log x", "Log y", "Log values"}.at(axis));
        const ViewOption* scale = std::array{&option::x_scale, &option::y_scale, &option::z_scale}.at(axis);
        box->setObjectName(qt(scale->name));
        connect(box, &QCheckBox::clicked, this, [this, scale](bool log) {
            bench_.set_options({{*scale, log ? "log" : "linear"}, {option::x_range, ""}, {option::y_range, ""}},
                               chosen_figure().name);
        });
        bar->insertWidget(static_cast<int>(axis), box);
    }
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(2, 6, 8, 0);
    layout->setSpacing(5);
    layout->addLayout(bar, 0, 0);
    layout->addWidget(add_figure_view({}), 1, 0);
    layout->addWidget(list_, 0, 1, 2, 1);
    connect(this, &Page::changed, this, &FiguresPage::follow_drawing);
}

void FiguresPage::list_figures() {
    list_->setObjectName("figures");
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setItemsExpandable(false);
    list_->setIndentation(10);
    list_->setFixedWidth(200);
    QTreeWidgetItem* group = nullptr;
    for (const FigureType& type : figure_types()) {
        if (group == nullptr || group->text(0) != qt(type.group)) {
            group = new QTreeWidgetItem(list_, {qt(type.group)});
            group->setFont(0, product_font(base_font_pixels, true));
            group->setFlags(Qt::ItemIsEnabled);
        }
        auto* item = new QTreeWidgetItem(group, {qt(type.label)});
        item->setData(0, Qt::UserRole, qt(type.name));
        item->setToolTip(0, tip(type.meaning));
    }
    list_->expandAll();
    connect(list_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item != nullptr && item->parent() != nullptr)
            bench_.set_options({{option::figure, item->data(0, Qt::UserRole).toString().toStdString()}});
    });
}

void FiguresPage::follow_drawing() {
    const Figure& figure = current_figure()->figure();
    const QSignalBlocker quiet(list_);
    for (QTreeWidgetItemIterator item(list_, QTreeWidgetItemIterator::NoChildren); *item != nullptr; ++item) {
        const std::string name = (*item)->data(0, Qt::UserRole).toString().toStdString();
        const FigureType& type = find_figure_type(name);
        (*item)->setHidden(!type.is_offered_for(bench_.subject(), *bench_.document.catalogue()) &&
                           type.name != figure.name);
        if (type.name == figure.name && !(*item)->isSelected()) list_->setCurrentItem(*item);
    }
    for (int index = 0; index < list_->topLevelItemCount(); ++index) {
        QTreeWidgetItem* group = list_->topLevelItem(index);
        bool is_empty = true;
        for (int child = 0; child < group->childCount(); ++child) is_empty &= group->child(child)->isHidden();
        group->setHidden(is_empty);
    }
    using Kind = Figure::Kind;
    const std::array is_free{figure.kind == Kind::curves, figure.kind == Kind::curves || figure.kind == Kind::bars,
                             figure.kind == Kind::map || figure.kind == Kind::surface};
    for (std::size_t axis = 0; axis < log_boxes_.size(); ++axis) {
        log_boxes_.at(axis)->setVisible(is_free.at(axis) && figure.why_empty.empty());
        log_boxes_.at(axis)->setChecked(std::array{figure.x.log, figure.y.log, figure.z.log}.at(axis));
    }
}

}  // namespace isoscope
