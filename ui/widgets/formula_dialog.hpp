// Types, copies, fits, saves and deletes a cost formula of the study.
#pragma once

#include <QDialog>

#include "ui/state/workbench.hpp"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace isoscope {

class FormulaDialog : public QDialog {
public:
    /// Unless it starts a new formula, it edits the subject, which must be a typed one.
    FormulaDialog(Workbench& bench, bool is_new, QWidget* parent);

private:
    QLineEdit* add_entry(QFormLayout& form, const char* name, const QString& label, const QString& example);
    void offer_sources();
    void show_formula(const TypedFormula& formula);
    /// Constants with no value get 1. A mistake is shown, with the cursor on it, and gives nothing.
    std::optional<TypedFormula> typed();
    void fit();
    void save();

    Workbench& bench_;
    /// The name that the formula is saved under; empty for a new one.
    std::string saved_name_;
    QLineEdit* name_ = nullptr;
    QLineEdit* time_ = nullptr;
    QLineEdit* serial_ = nullptr;
    QLineEdit* constants_ = nullptr;
    QComboBox* copied_;
    QComboBox* timings_;
    QLabel* message_;
    Jobs jobs_;
};

}  // namespace isoscope
