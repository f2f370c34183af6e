// Two rows of tabs: the places, and those pages of the chosen place that apply to the study.
#pragma once

#include <QWidget>

#include "ui/places.hpp"

class QHBoxLayout;
class QTabBar;

namespace isoscope {

class Navigation : public QWidget {
    Q_OBJECT

public:
    explicit Navigation(const Workbench& bench);

    Tab current() const { return current_; }
    /// A page that does not apply is listed while it is shown.
    void go_to(Tab tab);
    /// Returns to the page that was last shown there.
    void go_to(Place place);
    /// The ends of the rows, for other widgets.
    QHBoxLayout& upper_row() const { return *upper_row_; }
    QHBoxLayout& lower_row() const { return *lower_row_; }

signals:
    void moved();

private:
    void colour_tabs();
    bool applies(const TabEntry& entry) const;
    void list_pages();

    const Workbench& bench_;
    Tab current_ = Tab::start;
    std::map<Place, Tab> last_shown_;
    std::vector<Tab> listed_;
    QTabBar* places_;
    QTabBar* pages_;
    QHBoxLayout* upper_row_;
    QHBoxLayout* lower_row_;
};

}  // namespace isoscope
