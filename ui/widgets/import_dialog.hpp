// Shows a file as it is read and as the points that it would give, while the user assigns its columns.
#pragma once

#include <QDialog>

#include "core/figure/figure.hpp"
#include "ui/models/table_model.hpp"
#include "ui/state/workbench.hpp"
#include "ui/widgets/role_row.hpp"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPushButton;

namespace isoscope {

class FigureView;

/// What the dialog shows of a file under some options.
struct ImportPreview {
    Table rows;
    Table points;
    Names headings;
    std::vector<Role> roles;
    std::vector<std::size_t> doubtful;
    TableOptions stated;
    std::vector<TableOptions> readings;
    Figure speedup{.why_empty = " "};
    std::string verdict;
    bool can_import = false;
};

class ImportDialog : public QDialog {
public:
    /// The files of the first one's layout are shown, and the choices apply to all. It deletes itself when it is
    /// closed.
    ImportDialog(Workbench& bench, std::vector<std::filesystem::path> files, QWidget* parent);

private:
    QComboBox* add_field(QFormLayout& form, const char* name, const QString& label, std::string& value,
                         const std::vector<std::string>& choices, const QString& help);
    /// Changes the options so that a column has that role.
    void assign(std::size_t column, Role role);
    void show_options(const TableOptions& next);
    void preview();

    Workbench& bench_;
    std::vector<std::filesystem::path> files_;
    TableOptions options_;
    std::string conditions_;
    std::vector<QComboBox*> column_boxes_;
    TableModel rows_;
    TableModel points_;
    QLabel* verdict_;
    QLineEdit* command_line_;
    RoleRow* roles_;
    QComboBox* readings_;
    FigureView* speedup_;
    ImportPreview shown_;
    QPushButton* import_;
    Jobs jobs_;
};

}  // namespace isoscope
