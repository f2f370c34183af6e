// Every point of the study, and the raw samples of the one in hand.
#pragma once

#include "ui/models/point_model.hpp"
#include "ui/pages/page.hpp"

class QLabel;
class QPlainTextEdit;
class QTableView;

namespace isoscope {

class PointsPage : public Page {
public:
    /// `commands` get buttons beside the page's own.
    PointsPage(Workbench& bench, const QList<QAction*>& commands);

    std::string command_line() const override;
    /// The chosen rows, or else all that are shown.
    std::vector<Section> tables() const override;
    std::string latex() const override;

protected:
    void showEvent(QShowEvent* event) override;

private:
    QAction* add_command(const QString& text, const QString& help, const QKeySequence& keys,
                         const std::function<void()>& action);
    std::vector<const Point*> chosen() const;
    /// The chosen points, or else all that pass the filter. Throws InputError if there are more than `most`.
    std::vector<Point> listed(std::size_t most) const;
    void set_excluded(bool excluded);
    void follow_rows(const QString& complaint);
    void follow_choice();

    PointModel model_;
    QTableView* table_;
    QLabel* count_;
    FigureView* plot_;
    QPlainTextEdit* samples_;
    std::set<std::int64_t> chosen_ids_;
    std::int64_t shown_id_ = 0;
    int sized_columns_ = 0;
};

}  // namespace isoscope
