// The systems that hold the target efficiency, best first, and what each would cost.
#pragma once

#include "ui/models/table_model.hpp"
#include "ui/pages/page.hpp"
#include "ui/state/verify_gate.hpp"

class QGridLayout;
class QLabel;
class QPushButton;
class QTableView;

namespace isoscope {

class DesignPage : public Page {
public:
    explicit DesignPage(Workbench& bench);

    bool has_controls() const override { return true; }
    std::vector<Section> tables() const override { return {{.heading = "designs", .table = model_.table()}}; }

private:
    std::optional<Order> order() const override {
        return Order{.figures = {"design-front", "equal-speed"}, .designs = true};
    }
    void add_entry(QGridLayout& grid, int column, const ViewOption& option, const QString& label,
                   const QString& example);
    const Candidate* chosen() const;
    void follow_drawing();
    void follow_choice();

    VerifyGate gate_;
    TableModel model_;
    std::vector<Candidate> designs_;
    Series series_;
    QTableView* table_;
    QLabel* growth_;
    QPushButton* grow_;
    QPushButton* verify_;
};

}  // namespace isoscope
