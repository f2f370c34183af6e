#include "ui/models/table_model.hpp"

#include "core/base/text.hpp"
#include "core/space/parameter.hpp"
#include "ui/text.hpp"

namespace isoscope {

QVariant cell_data(const std::string& column, const Cell& cell, int role, bool has_time_unit) {
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignVCenter | (number_in(cell) ? Qt::AlignRight : Qt::AlignLeft));
    if (role != Qt::DisplayRole) return {};
    const auto number = number_in(cell);
    if (const auto* truth = std::get_if<bool>(&cell)) return *truth ? "yes" : "";
    const bool is_seconds = has_time_unit && column.find("seconds") != std::string::npos;
    return qt(number && is_seconds ? format_seconds(*number) : display(cell));
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(table_.rows.size());
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(table_.columns.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const auto& row = table_.rows[index.row()];
    const auto unit = std::ranges::find(table_.columns, setting::time_unit.name);
    const bool has_time_unit = unit == table_.columns.end() || row[unit - table_.columns.begin()] == Cell{};
    return cell_data(table_.columns[index.column()], row[index.column()], role, has_time_unit);
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Vertical) return QAbstractTableModel::headerData(section, orientation, role);
    const bool is_name = role == Qt::DisplayRole && section >= 0 && section < columnCount();
    return is_name ? qt(table_.columns[section]).replace('_', ' ') : QVariant();
}

void TableModel::set_table(Table table) {
    beginResetModel();
    table_ = std::move(table);
    endResetModel();
}

}  // namespace isoscope
