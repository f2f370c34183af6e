#include "ui/commands.hpp"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QInputDialog>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/base/version.hpp"
#include "ui/publish/export_dialog.hpp"
#include "ui/text.hpp"
#include "ui/widgets/import_dialog.hpp"
#include "ui/widgets/manual_window.hpp"
#include "ui/widgets/navigation.hpp"

namespace isoscope {
namespace {

constexpr const char* study_filter = "Studies (*.isoscope);;All files (*)";

QString menu_text(QString text) {
    return text.replace('&', "&&").replace('\t', ' ');
}

}  // namespace

Commands::Commands(Workbench& bench, QMainWindow& window, std::function<Page&()> page)
    : bench_(bench), window_(window), page_(std::move(page)), publisher_(bench) {}

void Commands::add_menus(Navigation& navigation) {
    add_file_menu();
    add_edit_menu();
    add_view_menu();
    add_go_menu(navigation);
    add_help_menu(navigation);
}

QAction* Commands::add(QMenu& menu, const char* name, const QString& text, const QKeySequence& keys,
                       const std::function<void()>& action) {
    QAction* command = menu.addAction(text);
    command->setObjectName(name);
    command->setShortcut(keys);
    connect(command, &QAction::triggered, this, [this, action] { bench_.messages.attempt(action); });
    return command;
}

QAction* Commands::find(const char* name) const {
    return window_.menuBar()->findChild<QAction*>(name);
}

void Commands::follow_page() const {
    const FigureView* view = page_().current_figure();
    for (const char* name : {"export", "export all", "copy", "reset", "save view"})
        find(name)->setEnabled(view != nullptr && view->figure().why_empty.empty());
}

void Commands::require_no_sweep() const {
    if (bench_.sweep.state() != SweepControl::State::idle)
        throw InputError("a sweep is writing to this study: let it finish, or cancel it on the Measure page");
}

void Commands::open(const std::vector<std::filesystem::path>& files, const std::function<void()>& then) {
    if (files.empty() || !bench_.messages.attempt([this] { require_no_sweep(); })) return;
    const auto is_table = [](const std::filesystem::path& file) {
        return file.extension() != ".isoscope" && is_regular_file(file) && !looks_like_study(file);
    };
    if (std::ranges::any_of(files, is_table)) return (new ImportDialog(bench_, files, &window_))->open();
    if (files.size() == 1) return bench_.document.open(files.front(), then);
    bench_.document.close();
    bench_.document.import(files);
}

std::vector<std::filesystem::path> Commands::ask_for_studies(const QString& title) const {
    std::vector<std::filesystem::path> files;
    for (const QString& file : QFileDialog::getOpenFileNames(&window_, title, {}, study_filter))
        files.push_back(to_path(file));
    return files;
}

std::filesystem::path Commands::ask_for_new_file(const QString& title, const QString& filter, const QString& suffix,
                                                 const std::string& part) const {
    QFileDialog dialog(&window_, title, {}, filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    connect(&dialog, &QFileDialog::filterSelected, &dialog, [&](const QString& chosen) {
        if (chosen.contains("*.")) dialog.setDefaultSuffix(chosen.section("*.", 1).chopped(1));
    });
    dialog.selectFile(qt(bench_.document.name() + part) + "." + suffix);
    return dialog.exec() == QDialog::Accepted ? to_path(dialog.selectedFiles().front()) : "";
}

void Commands::add_file_menu() {
    QMenu& menu = *window_.menuBar()->addMenu("&File");
    Document& document = bench_.document;
    add(menu, "new", "&New Study", QKeySequence::New, [&] {
        require_no_sweep();
        document.close();
    });
    add(menu, "open", "&Open…", QKeySequence::Open, [this] { open(ask_for_studies("Open a study")); });
    QMenu* recent = menu.addMenu("Open &Recent");
    connect(&menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : recent_studies())
            add(*recent, "", menu_text(path), {}, [this, path] { open({to_path(path)}); });
        recent->setEnabled(!recent->isEmpty());
    });
    add(menu, "save as", "Save &As…", Qt::CTRL | Qt::Key_S, [&] {
        require_no_sweep();
        if (const auto path = ask_for_new_file("Save the study as", study_filter, "isoscope"); !path.empty())
            document.save_as(path);
    });
    menu.addSeparator();
    add(menu, "import", "&Import Measurements…", Qt::CTRL | Qt::Key_I, [this] {
        require_no_sweep();
        std::vector<std::filesystem::path> files;
        for (const QString& file : QFileDialog::getOpenFileNames(&window_, "Import into this study"))
            files.push_back(to_path(file));
        if (!files.empty()) (new ImportDialog(bench_, files, &window_))->open();
    });
    add(menu, "merge", "&Merge Studies into This One…", Qt::CTRL | Qt::Key_M, [&] {
        require_no_sweep();
        if (const auto files = ask_for_studies("Merge into this study"); !files.empty()) document.import(files);
    });
    add(menu, "overlay", "O&verlay a Study…", {}, [&] {
        auto paths = document.overlays();
        for (const auto& file : ask_for_studies("Compare with")) {
            if (std::ranges::count(paths, file.string()) == 0) paths.push_back(file);
        }
        if (paths == document.overlays()) return;
        document.set_overlays(paths, [this] {
            emit bench_.messages.noticed(
                "That study's systems are now listed under Subject, and under Overlay where they solve the same "
                "problem.");
        });
    });
    add(menu, "no overlays", "Remove Overlai&d Studies", {}, [&] { document.set_overlays({}); });
    menu.addSeparator();
    add(menu, "export", "Edit and &Export…", Qt::CTRL | Qt::Key_E, [this] { export_figures(false); });
    add(menu, "export all", "Export A&ll Figures…", Qt::CTRL | Qt::SHIFT | Qt::Key_E, [this] { export_figures(true); });
    add(menu, "report", "Write a Re&port…", Qt::CTRL | Qt::Key_P, [this] {
        if (const auto path = ask_for_new_file("Write a report", "Web page (*.html);;PDF (*.pdf)", "html");
            !path.empty())
            publisher_.write_report(path);
    });
    add(menu, "csv", "Save &Table as CSV…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { save_table(); });
    menu.addSeparator();
    add(menu, "quit", "&Quit", Qt::CTRL | Qt::Key_Q, [this] { window_.close(); });
}

void Commands::save_table() {
    auto tables = page_().tables();
    std::erase_if(tables, [](const Section& section) { return section.table.rows.empty(); });
    if (tables.empty()) throw InputError("this page has no table or figure to save");
    QStringList headings;
    for (const Section& section : tables) headings << qt(section.heading);
    bool is_chosen = true;
    const QString heading =
        tables.size() == 1 ? headings.front()
                           : QInputDialog::getItem(&window_, "Save a table", "Table", headings, 0, false, &is_chosen);
    if (!is_chosen) return;
    const auto path = ask_for_new_file("Save the table", "CSV (*.csv)", "csv", "-" + slug(heading.toStdString()));
    if (path.empty()) return;
    if (is_regular_file(path) && looks_like_study(path))
        throw InputError(path.string() + " is a study, which a table must not replace");
    write_file(path, QByteArray::fromStdString(to_csv(tables.at(headings.indexOf(heading)).table)));
    emit bench_.messages.noticed(qt("Wrote " + path.string() + "."));
}

void Commands::export_figures(bool all) {
    (new ExportDialog(bench_, publisher_, page_().current_figure()->figure(), all, &window_))->open();
}

void Commands::add_edit_menu() {
    QMenu& menu = *window_.menuBar()->addMenu("&Edit");
    QAction* undo = bench_.document.undo_stack().createUndoAction(&menu, "&Undo");
    QAction* redo = bench_.document.undo_stack().createRedoAction(&menu, "&Redo");
    undo->setObjectName("undo");
    undo->setIconText("Undo");
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts(QKeySequence::Redo);
    menu.addActions({undo, redo});
    menu.addSeparator();
    add(menu, "copy", "&Copy Figure", Qt::CTRL | Qt::SHIFT | Qt::Key_C, [this] {
        const View& view = bench_.view();
        QApplication::clipboard()->setImage(render_image(page_().current_figure()->figure(), view, view[option::dpi]));
        emit bench_.messages.status("Copied the figure");
    });
    add(menu, "latex", "Copy as &LaTeX", Qt::CTRL | Qt::Key_L, [this] {
        const std::string latex = page_().latex();
        if (latex.empty()) throw InputError("this page has no table, figure or formula to copy");
        QApplication::clipboard()->setText(qt(latex));
        emit bench_.messages.status("Copied as LaTeX; tables need the booktabs package");
    });
}

void Commands::add_view_menu() {
    QMenu& menu = *window_.menuBar()->addMenu("&View");
    add(menu, "reset", "&Reset Zoom", Qt::CTRL | Qt::Key_0,
        [this] { bench_.set_options(home_viewpoint(), page_().current_figure()->figure().name); });
    add(menu, "defaults", "Reset &All Settings", {}, [this] {
        bench_.edit_view([](View& view) {
            View plain;
            for (const ViewOption* kept :
                 std::array<const ViewOption*, 3>{&option::subject, &option::figure, &option::overlay})
                plain.set(*kept, view.text(*kept));
            view = plain;
        });
    });
    menu.addSeparator();
    add(menu, "save view", "&Save This View in the Study…", Qt::CTRL | Qt::Key_D, [this] { save_view(); });
    for (const bool to_delete : {false, true}) {
        QMenu* views = menu.addMenu(to_delete ? "De&lete a Saved View" : "Saved &Views");
        views->setObjectName(to_delete ? "delete view" : "saved views");
        connect(&menu, &QMenu::aboutToShow, this, [=, this] { list_views(*views, to_delete); });
    }
    menu.addSeparator();
    QAction* dark = add(menu, "dark", "&Dark Theme", Qt::CTRL | Qt::Key_T, [this] {
        QSettings().setValue("dark", find("dark")->isChecked());
        apply_theme(Theme::of(find("dark")->isChecked()));
        emit bench_.view_changed();
    });
    dark->setCheckable(true);
    dark->setChecked(QSettings().value("dark").toBool());
    apply_theme(Theme::of(dark->isChecked()));
}

void Commands::list_views(QMenu& menu, bool to_delete) {
    menu.clear();
    for (const auto& saved : bench_.document.views()) {
        add(menu, "", menu_text(qt(saved.first)), {}, [=, this] {
            if (to_delete) return bench_.document.modify([saved](Study& study) { study.remove_view(saved.first); });
            bench_.restore_view(View(saved.second));
            emit view_restored();
        });
    }
    menu.setEnabled(!menu.isEmpty());
}

void Commands::save_view() {
    View view = bench_.view();
    view.set(option::subject, bench_.subject().id);
    view.set(option::figure, page_().current_figure()->figure().name);
    std::string suggestion = view[option::figure];
    for (int copy = 2; bench_.document.views().contains(suggestion); ++copy)
        suggestion = view[option::figure] + "-" + std::to_string(copy);
    const std::string name =
        QInputDialog::getText(&window_, "Save this view", "Name", QLineEdit::Normal, qt(suggestion))
            .trimmed()
            .toStdString();
    if (name.empty()) return;
    if (bench_.document.views().contains(name) &&
        QMessageBox::question(&window_, "Replace the view?", "A view has that name. Replace it?") != QMessageBox::Yes)
        return;
    bench_.document.modify([=](Study& study) { study.save_view(name, view.options()); },
                           [this] { emit bench_.messages.status("Saved: it is under View ▸ Saved Views"); });
}

void Commands::add_go_menu(Navigation& navigation) {
    QMenu& menu = *window_.menuBar()->addMenu("&Go");
    for (int index = 0; const char* name : place_names) {
        const auto place = static_cast<Place>(index++);
        menu.addSeparator();
        add(menu, "", name, QString("Ctrl+%1").arg(index), [&navigation, place] { navigation.go_to(place); });
        for (const TabEntry& entry : tab_entries()) {
            if (entry.place == place)
                add(menu, "", QString("    ") + entry.label, {}, [&] { navigation.go_to(entry.tab); });
        }
    }
}

void Commands::add_help_menu(const Navigation& navigation) {
    QMenu& menu = *window_.menuBar()->addMenu("&Help");
    const auto show_topic = [this](const char* topic) {
        auto* manual = window_.findChild<ManualWindow*>();
        (manual != nullptr ? manual : new ManualWindow(&window_))->show_topic(topic);
    };
    add(menu, "help", "&Help on This Page", Qt::Key_F1,
        [=, &navigation] { show_topic(entry_of(navigation.current()).topic); });
    add(menu, "tutorial", "&Tutorial", {}, [=] { show_topic("tutorial.md"); });
    add(menu, "about", "&About Isoscope", {}, [this] {
        QMessageBox::about(&window_, "About Isoscope",
                           qt("Isoscope " + version() +
                              "\n\nMeasures, models and plots parallel scalability.\nIt is free software, under the "
                              "GNU General Public License, version 3."));
    });
}

}  // namespace isoscope
