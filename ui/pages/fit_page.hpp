// A model of the subject's points: what it predicts, how it was checked, and its statistics.
#pragma once

#include "ui/pages/page.hpp"

namespace isoscope {

class FitPage : public Page {
public:
    explicit FitPage(Workbench& bench);
    bool has_controls() const override { return true; }
    QWidget* own_controls() const override { return controls_; }
    std::string command_line() const override;
    std::vector<Section> tables() const override { return described_tables(); }
    std::string latex() const override { return to_latex(bench_.drawing().description); }

private:
    std::optional<Order> order() const override;

    QWidget* controls_;
};

}  // namespace isoscope
