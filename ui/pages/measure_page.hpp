// A sweep's editor and buttons, beside figures that follow the points as they arrive.
#pragma once

#include "ui/pages/page.hpp"

class QPlainTextEdit;
class QProgressBar;
class QPushButton;
class QLabel;

namespace isoscope {

class SweepEditor;

class MeasurePage : public Page {
public:
    explicit MeasurePage(Workbench& bench);

    std::string command_line() const override;

private:
    std::optional<Order> order() const override;
    void follow_state();
    void log(const Point& point);
    void follow_study();

    SweepEditor* editor_;
    /// It takes the editor's place while a job runs that the editor did not start.
    QLabel* job_;
    QPushButton* start_;
    QPushButton* pause_;
    QPushButton* cancel_;
    QProgressBar* progress_;
    QLabel* doing_;
    QPlainTextEdit* log_;
    /// The newest point, until its series is the one that is drawn.
    std::int64_t newest_id_ = 0;
    bool runs_own_form_ = false;
};

}  // namespace isoscope
