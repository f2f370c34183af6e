// A small core Table as an item model.
#pragma once

#include <QAbstractTableModel>

#include "core/base/table.hpp"

namespace isoscope {

class TableModel : public QAbstractTableModel {
public:
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    void set_table(Table table);
    const Table& table() const { return table_; }

private:
    Table table_;
};

/// A cell as the window shows it: a column of seconds gets a unit, unless its file stated none.
QVariant cell_data(const std::string& column, const Cell& cell, int role, bool has_time_unit);

}  // namespace isoscope
