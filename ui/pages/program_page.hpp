// Tries and sweeps a user's program, and draws its points as they arrive.
#pragma once

#include "core/query/run.hpp"
#include "ui/pages/page.hpp"

class QComboBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace isoscope {

class ProgramForm;

class ProgramPage : public Page {
public:
    explicit ProgramPage(Workbench& bench);

    std::string command_line() const override;
    std::vector<Section> tables() const override;

private:
    std::optional<Order> order() const override;
    bool eventFilter(QObject* output, QEvent* event) override;
    void clear_results();
    void follow_state();
    void follow_study();
    /// A command that came out of a study is shown whole, and runs only if the user agrees.
    void start(bool is_trial);
    void run(const RunQuery& query);
    void show_answer(const Answer& answer, bool is_trial);

    ProgramForm* form_;
    QComboBox* stored_;
    QPushButton* trial_;
    QPushButton* start_;
    QPushButton* cancel_;
    QLabel* doing_;
    QLabel* finding_;
    QPlainTextEdit* failures_;
    QPlainTextEdit* output_;
    /// The first lines of that are a trial's output, whose numbers can be clicked.
    int trial_lines_ = 0;
    Table answer_;
    /// The form was filled from a study, and the user has not yet agreed to run that.
    bool is_from_study_ = false;
    /// The programs that were typed or agreed to here.
    std::vector<Program> trusted_;
    std::int64_t newest_id_ = 0;
};

}  // namespace isoscope
