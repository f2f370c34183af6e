#include <clocale>
#include <csignal>

#include <CLI/CLI.hpp>

#include <QApplication>

#include "app/desktop/headless.hpp"
#include "app/run_main.hpp"
#include "core/base/error.hpp"
#include "ui/main_window.hpp"

namespace {

using namespace isoscope;

bool has_display() {
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char* name) { return !qEnvironmentVariableIsEmpty(name); });
}

int open_window(const std::string& file) {
    MainWindow window;
    window.show();
    if (!file.empty()) window.open(file);
    return QApplication::exec();
}

int run(int argc, char** argv) {
    CLI::App app(
        "Explores and publishes scalability studies. With no command it opens the window, or runs the quick "
        "study if there is no display.",
        "isoscope");
    std::string study;
    app.add_option("study", study, "The study to open, or a file to import");
    app.require_subcommand(0, 1);
    std::map<const CLI::App*, std::function<int()>> commands;
    const auto add = [&](const char* name, const char* purpose, std::function<int()> (*declare)(CLI::App&)) {
        CLI::App* command = app.add_subcommand(name, purpose);
        commands[command] = declare(*command);
        return command;
    };
    add("export", "Write figures, with no display", export_command);
    add("report", "Write a report as a web page or a PDF, with no display", report_command);
    add("finding", "Print the size that holds an efficiency, in a sentence", finding_command);
    const CLI::App* quick =
        add("quick", "Run the quick study, print its finding, and write a report and figures", quick_command);

    return run_main(app, argc, argv, [&] {
        const CLI::App* command = app.get_subcommands().empty() ? nullptr : app.get_subcommands().front();
        if (command != nullptr && !study.empty()) throw InputError("the command comes first, then the study");
        if (command == nullptr && !has_display()) {
            if (!study.empty())
                throw InputError("there is no display to open the window on; `isoscope export` needs none");
            std::fputs("There is no display, so the quick study is run and its results are written to a folder.\n",
                       stderr);
            command = quick;
        }
        if (command != nullptr) {
            qputenv("QT_QPA_PLATFORM", "offscreen");
            // Every finished point and file is already safe.
            std::signal(SIGINT, [](int) { std::_Exit(exit_interrupted); });
        }
        int no_arguments = 1;
        const QApplication application(no_arguments, argv);
        // Qt adopts the user's locale, in which C libraries would read and write decimal commas.
        std::setlocale(LC_NUMERIC, "C");
        set_up_application();
        return command != nullptr ? commands.at(command)() : open_window(study);
    });
}

}  // namespace

int main(int argc, char** argv) try { return run(argc, argv); } catch (...) {
    return exit_failed;
}
