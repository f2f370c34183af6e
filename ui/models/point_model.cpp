#include "ui/models/point_model.hpp"

#include "core/base/error.hpp"
#include "core/study/point_table.hpp"
#include "ui/models/table_model.hpp"
#include "ui/text.hpp"
#include "ui/theme.hpp"

namespace isoscope {

PointModel::PointModel(Workbench& bench) : bench_(bench), jobs_(bench.messages, bench.activity) {}

int PointModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int PointModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant PointModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const Point& shown = point(index.row());
    const PointColumn& column = columns_[index.column()];
    if (role == Qt::ForegroundRole && !shown.usable())
        return QColor(shown.status == Status::failed ? 0xD55E00 : 0x858C96);
    if (role == Qt::FontRole && shown.excluded) {
        QFont font = product_font();
        font.setStrikeOut(true);
        return font;
    }
    if (role == Qt::ToolTipRole && !(shown.reason + shown.note).empty()) return tip(shown.reason + shown.note);
    return cell_data(column.name, column.value(shown), role, shown.has_unit());
}

QVariant PointModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
    const PointColumn& column = columns_[section];
    return role == Qt::DisplayRole ? qt(column.name) : role == Qt::ToolTipRole ? tip(column.meaning) : QVariant();
}

void PointModel::sort(int column, Qt::SortOrder order) {
    sort_column_ = column < 0 ? "" : columns_.at(column).name;
    is_descending_ = order == Qt::DescendingOrder;
    refresh();
}

void PointModel::set_filter(const QString& filter) {
    filter_ = filter.toStdString();
    refresh();
}

void PointModel::refresh() {
    jobs_.run_latest([this, filter = filter_, sorted = sort_column_, is_descending = is_descending_,
                      catalogue = bench_.document.catalogue(), points = bench_.document.own_points()] {
        auto columns = point_columns(pointers_to(points));
        std::erase_if(columns, [&](const PointColumn& column) {
            return std::ranges::all_of(points, [&](const Point& point) {
                const Cell value = column.value(point);
                return value == Cell{} || value == Cell{std::string()};
            });
        });
        PointList rows;
        QString complaint;
        try {
            rows = select_points(pointers_to(points), parse_filter(filter));
            if (const auto key = std::ranges::find(columns, sorted, &PointColumn::name); key != columns.end())
                sort_points(rows, *key, is_descending);
        } catch (const InputError& error) {
            complaint = error.what();
        }
        return [=, this] {
            // Rows of an earlier load could be another study's; the refresh for this one follows.
            if (catalogue != bench_.document.catalogue()) return;
            beginResetModel();
            catalogue_ = catalogue;
            columns_ = columns;
            rows_ = rows;
            endResetModel();
            emit refreshed(complaint);
        };
    });
}

}  // namespace isoscope
