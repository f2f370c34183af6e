#include "ui/models/table_model.hpp"

#include "core/base/text.hpp"
#include "ui/text.hpp"

namespace isoscope {

QVariant cell_data(const std::string& column, const Cell& cell, int role) {
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignVCenter | (number_in(cell) ? Qt::AlignRight : Qt::AlignLeft));
    if (role != Qt::DisplayRole) return {};
    const auto number = number_in(cell);
    if (const auto* truth = std::get_if<bool>(&cell)) return *truth ? "yes" : "";
    return qt(number && column.find("seconds") != std::string::npos ? format_seconds(*number) : display(cell));
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(table_.rows.size());
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(table_.columns.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    return index.isValid() ? cell_data(table_.columns[index.column()], table_.rows[index.row()][index.column()], role)
                           : QVariant();
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    const bool is_name =
        orientation == Qt::Horizontal && role == Qt::DisplayRole && section >= 0 && section < columnCount();
    return is_name ? qt(table_.columns[section]).replace('_', ' ') : QVariant();
}

void TableModel::set_table(Table table) {
    beginResetModel();
    table_ = std::move(table);
    endResetModel();
}

}  // namespace isoscope
