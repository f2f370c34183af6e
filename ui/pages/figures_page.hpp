// Any one figure, large and with its caption, beside the list of all.
#pragma once

#include "ui/pages/page.hpp"

class QCheckBox;
class QTreeWidget;

namespace isoscope {

class FiguresPage : public Page {
public:
    /// `commands` get buttons above the figure.
    FiguresPage(Workbench& bench, const QList<QAction*>& commands);

    bool has_controls() const override { return true; }

private:
    std::optional<Order> order() const override { return Order{{chosen_figure().name}}; }
    void list_figures();
    void follow_drawing();

    QTreeWidget* list_;
    std::array<QCheckBox*, 3> log_boxes_{};
};

}  // namespace isoscope
