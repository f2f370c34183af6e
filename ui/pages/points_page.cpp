#include "ui/pages/points_page.hpp"

#include <utility>

#include <fmt/format.h>

#include <QAction>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QTableView>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/figure/samples_figure.hpp"
#include "core/study/point_table.hpp"
#include "ui/text.hpp"
#include "ui/widgets/command_bar.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/row_table.hpp"

namespace isoscope {

PointsPage::PointsPage(Workbench& bench, const QList<QAction*>& commands)
    : Page(bench),
      model_(bench),
      table_(new QTableView),
      count_(hint_label()),
      plot_(new FigureView),
      samples_(new QPlainTextEdit) {
    auto* filter = new QLineEdit;
    filter->setObjectName("filter");
    filter->setPlaceholderText("Filter, such as: dft n>=2^10 device=cpu");
    filter->setClearButtonEnabled(true);
    filter->setMinimumWidth(320);
    count_->setObjectName("count");
    count_->setWordWrap(false);
    count_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    add_command("Exclude", "Leaves the chosen points out of fits and figures. Nothing is deleted.",
                QKeySequence::Delete, [this] { set_excluded(true); });
    add_command("Include", "Takes excluded points back in", Qt::Key_Insert, [this] { set_excluded(false); });
    add_command("Measure again", "Adds samples to the chosen points", Qt::CTRL | Qt::Key_R,
                [this] { bench_.sweep.measure_again(chosen()); });
    QHBoxLayout* bar = command_bar(actions() + commands);
    bar->insertWidget(0, filter);
    bar->insertWidget(1, count_, 1);

    show_as_rows(*table_, model_);
    // A header that follows the selection looks at every row.
    table_->horizontalHeader()->setSelectionModel(new QItemSelectionModel(&model_, this));
    table_->horizontalHeader()->setResizeContentsPrecision(0);
    table_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    table_->setSortingEnabled(true);
    samples_->setObjectName("samples");
    samples_->setReadOnly(true);
    samples_->setFixedWidth(300);

    auto* detail = new QWidget;
    auto* side_by_side = new QHBoxLayout(detail);
    side_by_side->setContentsMargins({});
    side_by_side->addWidget(plot_);
    side_by_side->addWidget(samples_);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setObjectName("points");
    splitter->addWidget(table_);
    splitter->addWidget(detail);
    splitter->setSizes({380, 220});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 6, 8, 0);
    layout->addLayout(bar);
    layout->addWidget(splitter);

    connect(filter, &QLineEdit::textChanged, &model_, &PointModel::set_filter);
    connect(&model_, &QAbstractItemModel::modelAboutToBeReset, this, [this] {
        chosen_ids_.clear();
        for (const Point* point : chosen()) chosen_ids_.insert(chosen_ids_.end(), point->id);
    });
    connect(&model_, &PointModel::refreshed, this, &PointsPage::follow_rows);
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &PointsPage::follow_choice);
    connect(&bench.sweep, &SweepControl::state_changed, this, &PointsPage::follow_choice);
    connect(&bench.document, &Document::replaced, this, [this] {
        table_->clearSelection();
        sized_columns_ = 0;
    });
    connect(&bench.document, &Document::changed, this, [this] {
        if (isVisible()) model_.refresh();
    });
    connect(plot_, &FigureView::edited, this, [this](const ViewEdits& options) {
        if (options == home_viewpoint()) follow_choice();
    });
}

QAction* PointsPage::add_command(const QString& text, const QString& help, const QKeySequence& keys,
                                 const std::function<void()>& action) {
    auto* command = new QAction(text, this);
    command->setObjectName(text);
    command->setShortcut(keys);
    command->setToolTip(help + " (" + keys.toString() + ")");
    connect(command, &QAction::triggered, this, [this, action] { bench_.messages.attempt(action); });
    addAction(command);
    return command;
}

void PointsPage::showEvent(QShowEvent* /*event*/) {
    model_.refresh();
}

std::vector<const Point*> PointsPage::chosen() const {
    std::vector<const Point*> points;
    for (const QItemSelectionRange& range : table_->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) points.push_back(&model_.point(row));
    }
    return points;
}

void PointsPage::set_excluded(bool excluded) {
    std::vector<std::int64_t> ids;
    for (const Point* point : chosen()) {
        if (point->excluded != excluded) ids.push_back(point->id);
    }
    bench_.document.set_excluded(ids, excluded);
}

void PointsPage::follow_rows(const QString& complaint) {
    const std::size_t all = bench_.document.own_points().size();
    count_->setText(!complaint.isEmpty() ? complaint
                    : all == 0           ? "There are no points yet. Measure some, or open a study."
                                         : QString("%1 of %2 points").arg(model_.rowCount()).arg(all));
    if (model_.rowCount() > 0 && std::exchange(sized_columns_, model_.columnCount()) != model_.columnCount())
        table_->resizeColumnsToContents();

    // The same points stay chosen, unless they are so scattered now that the table would crawl.
    constexpr qsizetype most_ranges = 200;
    QItemSelection selection;
    for (int first = 0, end = 0; !chosen_ids_.empty() && first < model_.rowCount() && selection.size() <= most_ranges;
         first = ++end) {
        while (end < model_.rowCount() && chosen_ids_.contains(model_.point(end).id)) ++end;
        if (end > first) selection.select(model_.index(first, 0), model_.index(end - 1, model_.columnCount() - 1));
    }
    if (selection.size() <= most_ranges)
        table_->selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    follow_choice();
    emit changed();
}

void PointsPage::follow_choice() {
    const auto points = chosen();
    actions()[0]->setEnabled(!std::ranges::all_of(points, &Point::excluded));
    actions()[1]->setEnabled(std::ranges::any_of(points, &Point::excluded));
    actions()[2]->setEnabled(!points.empty() && bench_.sweep.state() == SweepControl::State::idle);
    shown_id_ = points.empty() ? 0 : points.front()->id;
    if (points.empty()) {
        plot_->set_figure({.why_empty = "Choose a point to see its raw samples."});
        return samples_->clear();
    }
    bench_.document.fetch_samples(shown_id_, [this, point = *points.front()](const std::vector<Sample>& samples) {
        if (point.id != shown_id_) return;
        plot_->set_figure(samples_figure(point, samples));
        std::string text =
            point.is_time() && point.has_unit() ? "seconds per run\truns averaged" : "value\truns averaged";
        for (const Sample& sample : samples) text += fmt::format("\n{:.6e}\t{}", sample.value, sample.repeats);
        samples_->setPlainText(qt(text));
    });
}

std::string PointsPage::command_line() const {
    const auto& study = bench_.document.path();
    return study.empty()
               ? ""
               : "isoscope-cli show " + shell_quote(study.string()) +
                     (model_.filter().empty() ? "" : " --filter=" + shell_quote(model_.filter())) + " --format csv";
}

std::vector<Point> PointsPage::listed(std::size_t most) const {
    auto rows = chosen();
    if (rows.empty()) {
        for (int row = 0; row < model_.rowCount(); ++row) rows.push_back(&model_.point(row));
    }
    if (rows.size() > most)
        throw InputError(fmt::format(
            "this table takes at most {} points: filter them, choose some, or use the command line below", most));
    std::vector<Point> points(rows.size());
    std::ranges::transform(rows, points.begin(), [](const Point* point) { return *point; });
    return points;
}

std::vector<Section> PointsPage::tables() const {
    return {{.heading = "points", .table = point_table(listed(100'000))}};
}

std::string PointsPage::latex() const {
    const auto points = listed(2000);
    return points.empty() ? "" : to_latex(select_columns(point_table(points), brief_point_columns(points)));
}

}  // namespace isoscope
