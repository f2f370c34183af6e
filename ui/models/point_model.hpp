// The open study's points as a table. Filtering and sorting happen off the window's thread.
#pragma once

#include <QAbstractTableModel>

#include "core/study/selection.hpp"
#include "ui/state/workbench.hpp"

namespace isoscope {

class PointModel : public QAbstractTableModel {
    Q_OBJECT

public:
    explicit PointModel(Workbench& bench);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

    void set_filter(const QString& filter);
    const std::string& filter() const { return filter_; }
    /// Takes up the study's latest contents.
    void refresh();
    const Point& point(int row) const { return *rows_[row]; }

signals:
    /// With why the filter makes no sense, if it does not; no row is shown then.
    void refreshed(const QString& complaint);

private:
    Workbench& bench_;
    std::string filter_;
    /// Empty keeps the study's order.
    std::string sort_column_;
    bool is_descending_ = false;
    std::shared_ptr<const Catalogue> catalogue_;
    std::vector<PointColumn> columns_ = point_columns();
    PointList rows_;
    Jobs jobs_;
};

}  // namespace isoscope
