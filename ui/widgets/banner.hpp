// News and errors, in a strip above the page. Nothing waits for it to be dismissed.
#pragma once

#include <QFrame>

#include "ui/state/messages.hpp"

class QLabel;

namespace isoscope {

class Banner : public QFrame {
public:
    explicit Banner(const Messages& messages);

private:
    void show_message(const QString& text, bool is_error);

    QLabel* label_;
};

}  // namespace isoscope
