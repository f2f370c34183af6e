// A number of the view: a slider that redraws as it moves, and a box for an exact value, which may lie beyond it.
#pragma once

#include <QWidget>

#include "ui/state/workbench.hpp"

class QLineEdit;
class QSlider;

namespace isoscope {

class OptionSlider : public QWidget {
public:
    /// `label` is markup. `scale` gives the slider's ends, as `at_least`.
    OptionSlider(Workbench& bench, const Option<double>& option, const QString& label, const Axis& scale);

    void show_value(double value, int digits = 7);

private:
    Axis scale_;
    QSlider* slider_;
    QLineEdit* entry_;
    /// Stays while the view leaves the value to the figure.
    double shown_ = NAN;
};

}  // namespace isoscope
