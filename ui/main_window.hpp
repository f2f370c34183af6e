// The frame around the pages: navigation, banner, controls, command line, and the layout that is restored.
#pragma once

#include <QMainWindow>

#include "ui/commands.hpp"

class QLineEdit;
class QStackedWidget;
class QToolButton;

namespace isoscope {

class ControlPanel;
class Navigation;

/// Names the program, and gives it its font, style and icon. Call it once there is a QApplication.
void set_up_application();

class MainWindow : public QMainWindow {
public:
    MainWindow();
    ~MainWindow() override;

    Workbench& workbench() { return bench_; }
    /// A study, or any file that can be imported.
    void open(const std::filesystem::path& file) { commands_.open({file}); }
    void show_tab(Tab tab);
    Page& page() const;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void add_pages();
    Page* make_page(Tab tab);
    Page* make_start_page();
    QList<QAction*> commands(std::initializer_list<const char*> names) const;
    void fill_navigation();
    /// Applies a view that answers a question, and shows that page.
    void present(const View& view, Tab tab);
    QWidget* command_strip();
    void follow_page();
    void follow_study();
    /// The page that can draw the subject.
    void show_subject();

    Workbench bench_;
    Commands commands_;
    Navigation* navigation_;
    QStackedWidget* pages_;
    ControlPanel* controls_;
    QLineEdit* command_line_;
    QToolButton* import_;
};

}  // namespace isoscope
