// Buttons that open the formula dialog, and a slider for each constant of the typed formulas on the chart.
#pragma once

#include "ui/widgets/option_slider.hpp"

class QPushButton;
class QVBoxLayout;

namespace isoscope {

class FormulaControls : public QWidget {
public:
    explicit FormulaControls(Workbench& bench);

private:
    void follow_view();
    void set_constant(const std::string& name, const std::string& value);

    Workbench& bench_;
    QVBoxLayout* layout_;
    QPushButton* edit_;
    /// The values that the formulas were saved with, which the sliders are centred on.
    Constants saved_;
    std::map<std::string, ValueSlider*> sliders_;
};

}  // namespace isoscope
