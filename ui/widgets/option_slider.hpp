// A number: a slider that redraws as it moves, and a box for an exact value, which may lie beyond it.
#pragma once

#include <QWidget>

#include "ui/state/workbench.hpp"

class QLineEdit;
class QSlider;

namespace isoscope {

class ValueSlider : public QWidget {
public:
    /// `label` is markup. `scale` gives the slider's ends, as `at_least`. `changed` gets the value as text.
    ValueSlider(const std::string& name, const QString& label, const std::string& help, const Axis& scale,
                const std::function<void(const std::string&)>& changed);

    void show_value(double value, int digits = 7);

private:
    Axis scale_;
    QSlider* slider_;
    QLineEdit* entry_;
    /// Stays while the view leaves the value to the figure.
    double shown_ = NAN;
};

/// One that shows and sets an option of the view.
class OptionSlider : public ValueSlider {
public:
    OptionSlider(Workbench& bench, const Option<double>& option, const QString& label, const Axis& scale);
};

}  // namespace isoscope
