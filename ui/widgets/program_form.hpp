// The fields of `isoscope-cli run`.
#pragma once

#include <QWidget>

#include "core/query/run.hpp"

class QCheckBox;
class QFormLayout;
class QLineEdit;

namespace isoscope {

class Fold;

class ProgramForm : public QWidget {
    Q_OBJECT

public:
    ProgramForm();

    /// Without a study. Throws InputError for a field that cannot be read.
    RunQuery query() const;
    void show_program(const std::string& name, const Program& program);

signals:
    void changed();

private:
    void add_rare_entries(QFormLayout& form);
    void add_entry(QFormLayout& form, const char* name, const QString& label, const QString& example,
                   const QString& help);
    std::string text(const char* name) const;

    std::map<std::string, QLineEdit*> entries_;
    QCheckBox* verify_;
    QCheckBox* explain_;
    QCheckBox* folds_;
    Fold* fold_;
};

}  // namespace isoscope
