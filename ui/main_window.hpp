// The frame around the pages: tabs, banner, controls, command line, and the layout that is restored.
#pragma once

#include <QMainWindow>

#include "ui/commands.hpp"

class QLineEdit;
class QStackedWidget;
class QTabBar;

namespace isoscope {

class ControlPanel;

/// Names the program, and gives it its font, style and icon. Call it once there is a QApplication.
void set_up_application();

class MainWindow : public QMainWindow {
public:
    enum class Tab {
        start,
        measure,
        explore,
        figures,
        hybrid,
        design,
        devices,
        ranks,
        gather,
        fit,
        model,
        points,
        compare,
        program
    };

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
    QWidget* command_strip();
    void follow_page();
    void follow_study();
    /// The page that can draw the subject.
    void show_subject();

    Workbench bench_;
    Commands commands_;
    QTabBar* tabs_;
    QStackedWidget* pages_;
    ControlPanel* controls_;
    QLineEdit* command_line_;
};

}  // namespace isoscope
