// The manual that is installed with the program. It needs no network.
#pragma once

#include <QDialog>

class QTextBrowser;

namespace isoscope {

class ManualWindow : public QDialog {
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent);

    /// A page and perhaps a heading, such as "hybrids.md#design". Throws RunError if the page is not installed.
    void show_topic(const QString& topic);

private:
    /// Markdown's headings have no anchors, and its pictures no limit on their width.
    void finish_page(const QUrl& url);

    QTextBrowser* text_;
};

}  // namespace isoscope
