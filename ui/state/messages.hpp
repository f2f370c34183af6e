// What any part of the window has to tell the user.
#pragma once

#include <functional>

#include <QObject>

namespace isoscope {

class Messages : public QObject {
    Q_OBJECT

public:
    /// What the action throws is reported as a failure. Any thread may call it.
    bool attempt(const std::function<void()>& action) {
        try {
            action();
            return true;
        } catch (const std::exception& error) {
            emit failed(error.what());
            return false;
        }
    }

signals:
    void failed(const QString& cause);
    /// The last failure has been put right.
    void mended();
    void noticed(const QString& news);
    void status(const QString& text);
};

}  // namespace isoscope
