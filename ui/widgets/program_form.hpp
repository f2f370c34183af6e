// The fields of `isoscope-cli run`.
#pragma once

#include <QWidget>

#include "core/query/run.hpp"

class QCheckBox;
class QComboBox;
class QPlainTextEdit;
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

    void set_pattern(const std::string& pattern);
    /// A message of the command line's, with the form's fields in place of its flags.
    static std::string with_fields(const std::string& message);

signals:
    void changed();

private:
    void add_command(QFormLayout& form);
    void add_fields(QFormLayout& form, std::initializer_list<const char*> names);
    std::string text(const char* name) const;

    std::map<std::string, QLineEdit*> entries_;
    std::map<std::string, QComboBox*> choices_;
    QPlainTextEdit* command_;
    QCheckBox* verify_;
    QCheckBox* explain_;
    QCheckBox* folds_;
    Fold* fold_;
};

}  // namespace isoscope
