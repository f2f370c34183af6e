// The finding, over one quantity drawn four ways: a surface, a heat map and two slices, all through one chosen point.
#pragma once

#include "ui/pages/page.hpp"

class QButtonGroup;
class QLabel;

namespace isoscope {

class ExplorePage : public Page {
public:
    explicit ExplorePage(Workbench& bench);

    bool has_controls() const override { return true; }

private:
    std::optional<Order> order() const override;
    std::size_t current() const;
    void follow_drawing();

    QButtonGroup* quantities_;
    QLabel* finding_;
};

}  // namespace isoscope
