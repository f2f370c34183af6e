// A form of rarely used controls, which stays closed until the user opens it. The choice is remembered.
#pragma once

#include <QWidget>

class QFormLayout;
class QToolButton;

namespace isoscope {

class Fold : public QWidget {
    Q_OBJECT

public:
    explicit Fold(const QString& title);

    QFormLayout& form() const { return *form_; }
    void open() const;

private:
    QToolButton* button_;
    QFormLayout* form_;
};

/// Shows or hides a field of a form, with its label.
void show_field(QWidget& field, bool is_shown);

}  // namespace isoscope
