#pragma once

#include <QHeaderView>
#include <QTableView>

namespace isoscope {

/// A compact table whose rows are chosen whole.
inline void show_as_rows(QTableView& table, QAbstractItemModel& model) {
    table.setModel(&model);
    table.setSelectionBehavior(QAbstractItemView::SelectRows);
    table.setAlternatingRowColors(true);
    table.setShowGrid(false);
    table.setWordWrap(false);
    table.setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table.verticalHeader()->hide();
    table.verticalHeader()->setDefaultSectionSize(22);
}

}  // namespace isoscope
