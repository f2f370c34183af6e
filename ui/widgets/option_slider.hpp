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
    OptionSlider(Workbench& bench, const std::string& option, const QString& label, const Axis& scale);

    void show_value(double value);

private:
    Axis scale_;
    QSlider* slider_;
    QLineEdit* entry_;
};

}  // namespace isoscope
