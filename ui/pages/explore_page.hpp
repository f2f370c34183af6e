// The summary, over plain curves or one quantity drawn four ways: a surface, a heat map and two slices.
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
    /// The index of the button that is down, and that of the current figure among its own.
    int quantity() const;
    std::size_t current() const;
    void choose(const std::string& figure) override;
    void follow_drawing();

    QButtonGroup* quantities_;
    QLabel* finding_;
};

}  // namespace isoscope
