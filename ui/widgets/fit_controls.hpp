// What a fit models and how, and a slider for each of its inputs.
#pragma once

#include <QWidget>

#include "ui/state/workbench.hpp"

class QComboBox;
class QFormLayout;
class QLineEdit;
class QListWidget;
class QSlider;

namespace isoscope {

class FitControls : public QWidget {
public:
    FitControls(Workbench& bench, QWidget* parent);

private:
    struct Mover {
        QSlider* slider;
        QLineEdit* entry;
        std::vector<double> stops;
    };

    QComboBox* add_choice(QFormLayout& form, const ViewOption& option, const QString& label);
    void follow_drawing(const Drawing& drawing);
    void list_inputs();
    void make_movers();
    void move(std::size_t input, const std::string& value);

    Workbench& bench_;
    std::shared_ptr<const SubjectFit> fitted_;
    std::map<const ViewOption*, QComboBox*> choices_;
    QListWidget* inputs_;
    QFormLayout* what_if_;
    std::vector<Mover> movers_;
};

}  // namespace isoscope
