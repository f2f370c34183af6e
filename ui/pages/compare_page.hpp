// Whether a change helped: two systems of the study, or two files, point by point.
#pragma once

#include "core/query/compare.hpp"
#include "ui/models/table_model.hpp"
#include "ui/pages/page.hpp"

class QComboBox;
class QLabel;

namespace isoscope {

class ComparePage : public Page {
public:
    explicit ComparePage(Workbench& bench);

    std::string command_line() const override;
    std::vector<Section> tables() const override { return {{.heading = "comparison", .table = model_.table()}}; }

private:
    void showEvent(QShowEvent* event) override;
    void offer_sides();
    void choose_file(QComboBox& side);
    /// Empty until both sides are chosen.
    std::optional<CompareQuery> query() const;
    void compare();

    QComboBox* before_;
    QComboBox* after_;
    QLabel* overall_;
    FigureView* plot_;
    Names files_;
    TableModel model_;
    Jobs jobs_;
};

}  // namespace isoscope
