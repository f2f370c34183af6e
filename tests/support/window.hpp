// The real window, with settings and drafts in a folder of its own, and ways to work it as a user does.
#pragma once

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "tests/support/support.hpp"
#include "ui/main_window.hpp"

namespace isoscope::test {

class Window {
public:
    Window();

    /// Throws if there is none on the page or in a dialog.
    template <class Widget>
    Widget& find(const char* name = nullptr) {
        for (Widget* widget : main->findChildren<Widget*>(name)) {
            if constexpr (std::is_base_of_v<QWidget, Widget>) {
                if (!widget->isVisible()) continue;
            }
            return *widget;
        }
        throw RunError(std::string("the window shows no ") + Widget::staticMetaObject.className() + " " +
                       (name != nullptr ? name : ""));
    }

    Workbench& bench() const { return main->workbench(); }
    /// Sleeps between events as the real loop does, which Qt Test's own waits do not: the sampler would take the window
    /// for busy. Throws after that many seconds.
    static void wait_until(const std::function<bool()>& done, double seconds = 60);
    /// Until nothing is being loaded or built, and what was built is painted.
    void settle() const;
    void go(Tab tab) const;
    void open(const Snapshot& snapshot) const;
    void click(const char* button);
    void trigger(const char* action);
    void type(QLineEdit& entry, const QString& text) const;
    void choose(const char* box, const QString& text);
    FigureView& view(const std::string& figure) const;
    /// Empty if there is none.
    QString banner() const;

    Folder folder;
    std::unique_ptr<MainWindow> main;
};

}  // namespace isoscope::test
