// A figure's words, page and formats, beside a preview of the file.
#pragma once

#include <QDialog>

#include "ui/publish/publisher.hpp"

class QCheckBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace isoscope {

class ExportDialog : public QDialog {
public:
    /// `figure` must be one that the page draws. With `all`, every figure of the subject is written.
    ExportDialog(Workbench& bench, Publisher& publisher, const Figure& figure, bool all, QWidget* parent);

private:
    void add_words(QFormLayout& form);
    void add_legend(QFormLayout& form);
    void add_page(QFormLayout& form);
    void add_style(QFormLayout& form);
    void add_destination(QFormLayout& form);
    void show_preview();
    void write();

    Workbench& bench_;
    Publisher& publisher_;
    Figure figure_;
    bool all_;
    QLabel* preview_;
    QLineEdit* folder_ = nullptr;
    std::vector<QCheckBox*> formats_;
};

}  // namespace isoscope
