#include "tests/support/window.hpp"

#include <QAbstractButton>
#include <QAction>
#include <QSettings>

#include "ui/widgets/fold.hpp"

namespace isoscope::test {

Window::Window() {
    qputenv("XDG_DATA_HOME", folder.path().toUtf8());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder.path());
    set_up_application();
    main = std::make_unique<MainWindow>();
    for (const Fold* fold : main->findChildren<Fold*>()) fold->open();
    main->show();
    settle();
}

void Window::wait_until(const std::function<bool()>& done, double seconds) {
    QTimer tick;
    tick.start(20);
    for (const Stopwatch watch; !done(); QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents)) {
        if (watch.seconds() > seconds) throw RunError("the window was waited for in vain");
    }
    QCoreApplication::processEvents();
}

void Window::settle() const {
    QCoreApplication::processEvents();
    wait_until([this] { return bench().is_idle(); });
}

void Window::go(Tab tab) const {
    main->show_tab(tab);
    settle();
}

void Window::open(const Snapshot& snapshot) const {
    write_study(folder / "lab.isoscope", snapshot);
    bench().document.open(folder / "lab.isoscope");
    settle();
}

void Window::click(const char* button) {
    QTest::mouseClick(&find<QAbstractButton>(button), Qt::LeftButton, {}, {8, 8});
    settle();
}

void Window::trigger(const char* action) {
    find<QAction>(action).trigger();
    settle();
}

void Window::type(QLineEdit& entry, const QString& text) const {
    entry.selectAll();
    QTest::keyClicks(&entry, text);
    emit entry.editingFinished();
    settle();
}

void Window::choose(const char* box, const QString& text) {
    auto& choices = find<QComboBox>(box);
    const int index = choices.findText(text, Qt::MatchContains);
    if (index < 0) throw RunError("there is no choice " + text.toStdString());
    choices.setCurrentIndex(index);
    emit choices.activated(index);
    settle();
}

FigureView& Window::view(const std::string& figure) const {
    for (FigureView* shown : main->page().findChildren<FigureView*>()) {
        if (shown->figure().name == figure) return *shown;
    }
    throw RunError("the page has no " + figure);
}

QString Window::banner() const {
    const auto* label = main->findChild<QLabel*>("banner");
    return label->isVisible() ? label->text() : QString();
}

}  // namespace isoscope::test
