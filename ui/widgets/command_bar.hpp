#pragma once

#include <QHBoxLayout>
#include <QToolButton>

namespace isoscope {

/// A row with a button for each command at its right end.
inline QHBoxLayout* command_bar(const QList<QAction*>& commands) {
    auto* bar = new QHBoxLayout;
    bar->addStretch();
    for (QAction* command : commands) {
        auto* button = new QToolButton;
        button->setDefaultAction(command);
        bar->addWidget(button);
    }
    return bar;
}

}  // namespace isoscope
