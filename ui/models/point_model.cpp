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
    return parent.isValid() ? 0 : static_cast<int>(point_columns().size());
}

QVariant PointModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const Point& shown = point(index.row());
    const PointColumn& column = point_columns()[index.column()];
    if (role == Qt::ForegroundRole && !shown.usable())
        return QColor(shown.status == Status::failed ? 0xD55E00 : 0x858C96);
    if (role == Qt::FontRole && shown.excluded) {
        QFont font = product_font();
        font.setStrikeOut(true);
        return font;
    }
    if (role == Qt::ToolTipRole && !(shown.reason + shown.note).empty()) return tip(shown.reason + shown.note);
    return cell_data(column.name, column.value(shown), role);
}

QVariant PointModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
    const PointColumn& column = point_columns()[section];
    return role == Qt::DisplayRole ? qt(column.name) : role == Qt::ToolTipRole ? tip(column.meaning) : QVariant();
}

void PointModel::sort(int column, Qt::SortOrder order) {
    query_.sort_column = column;
    query_.descending = order == Qt::DescendingOrder;
    refresh();
}

void PointModel::set_filter(const QString& filter) {
    query_.filter = filter.toStdString();
    refresh();
}

void PointModel::refresh() {
    jobs_.run_latest(
        [this, query = query_, catalogue = bench_.document.catalogue(), points = bench_.document.own_points()] {
            std::vector<std::size_t> rows;
            QString complaint;
            try {
                rows = select_points(points, query);
            } catch (const InputError& error) {
                complaint = error.what();
            }
            return [=, this] {
                // Rows of an earlier load could be another study's; the refresh for this one follows.
                if (catalogue != bench_.document.catalogue()) return;
                beginResetModel();
                catalogue_ = catalogue;
                points_ = points;
                rows_ = rows;
                endResetModel();
                emit refreshed(complaint);
            };
        });
}

}  // namespace isoscope
