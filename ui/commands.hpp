// The menus, and what their items do.
#pragma once

#include "ui/pages/page.hpp"
#include "ui/places.hpp"
#include "ui/publish/publisher.hpp"

class QMainWindow;
class QMenu;

namespace isoscope {

class Navigation;

class Commands : public QObject {
    Q_OBJECT

public:
    Commands(Workbench& bench, QMainWindow& window, std::function<Page&()> page);

    void add_menus(Navigation& navigation);
    QAction* find(const char* name) const;
    /// One file is opened. Several are merged into a new study, which leaves them all as they are.
    /// `then` follows the opening of one study.
    void open(const std::vector<std::filesystem::path>& files, const std::function<void()>& then = {});
    /// Enables what the page in front can do.
    void follow_page() const;

signals:
    void view_restored();

private:
    /// What `action` throws is reported.
    QAction* add(QMenu& menu, const char* name, const QString& text, const QKeySequence& keys,
                 const std::function<void()>& action);
    void add_file_menu();
    void add_edit_menu();
    void add_view_menu();
    void add_go_menu(Navigation& navigation);
    void add_help_menu(const Navigation& navigation);
    void save_table();
    void list_views(QMenu& menu, bool to_delete);
    void save_view();
    void export_figures(bool all);
    std::vector<std::filesystem::path> ask_for_studies(const QString& title) const;
    std::filesystem::path ask_for_new_file(const QString& title, const QString& filter, const QString& suffix,
                                           const std::string& part = {}) const;
    /// Throws InputError while a sweep runs.
    void require_no_sweep() const;

    Workbench& bench_;
    QMainWindow& window_;
    std::function<Page&()> page_;
    Publisher publisher_;
};

}  // namespace isoscope
