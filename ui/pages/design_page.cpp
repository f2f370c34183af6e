#include "ui/pages/design_page.hpp"

#include <QGridLayout>
#include <QPushButton>
#include <QTableView>

#include "core/base/text.hpp"
#include "ui/text.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/option_fields.hpp"
#include "ui/widgets/row_table.hpp"

namespace isoscope {

DesignPage::DesignPage(Workbench& bench)
    : Page(bench),
      gate_(bench),
      table_(new QTableView),
      growth_(hint_label()),
      grow_(new QPushButton("Use as reference")),
      verify_(new QPushButton("Verify")) {
    auto* bar = new QGridLayout;
    bar->setVerticalSpacing(0);
    add_entry(*bar, 0, option::design_size, "Problem size", "any");
    add_entry(*bar, 1, option::deadline, "Deadline (s)", "none");
    add_entry(*bar, 2, option::most_gpus, "Most GPUs", "");
    connect(this, &Page::changed, this, [this, bar] {
        const auto& subjects = bench_.document.catalogue()->subjects();
        for (const int row : {0, 1})
            bar->itemAtPosition(row, 2)->widget()->setVisible(std::ranges::any_of(subjects, &Subject::has_gpu));
    });
    add_entry(*bar, 3, option::price, "Prices", "cpu=2000; cuda:0=30000");
    add_entry(*bar, 4, option::power, "Power (W)", "cpu=350; cuda:0=700");
    auto* actions = new QHBoxLayout;
    actions->addWidget(growth_, 1);
    for (QComboBox* box :
         {option_box(bench, option::with_peaks, {{"Measured devices", "off"}, {"Profiled devices too", "on"}}),
          option_box(bench, option::whole_devices, {{"Parts of devices too", "off"}, {"Whole devices only", "on"}})}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        actions->addWidget(box);
    }
    grow_->setObjectName("grow");
    grow_->setToolTip(
        "The growth columns then say how much larger each other system's problem must be to hold the same efficiency");
    verify_->setObjectName("verify");
    verify_->setToolTip("Runs the chosen system at its size, if this machine has its devices");
    actions->addWidget(grow_);
    actions->addWidget(verify_);

    table_->setObjectName("designs");
    show_as_rows(*table_, model_);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->horizontalHeader()->setHighlightSections(false);
    table_->horizontalHeader()->setResizeContentsPrecision(30);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(2, 4, 8, 0);
    layout->setSpacing(5);
    layout->addLayout(bar, 0, 0, 1, 2);
    auto* listing = new QVBoxLayout;
    listing->setSpacing(2);
    listing->addWidget(table_);
    listing->addLayout(actions);
    layout->addLayout(listing, 1, 0, 1, 2);
    for (const int column : {0, 1})
        layout->addWidget(add_figure_view({.caption = false, .short_title = true}), 2, column);
    layout->addWidget(add_caption(), 3, 0, 1, 2);
    layout->setRowStretch(1, 4);
    layout->setRowStretch(2, 5);

    connect(grow_, &QPushButton::clicked, this, [this] { bench_.set_options({{option::from, chosen()->id}}); });
    connect(verify_, &QPushButton::clicked, this, [this] {
        gate_.start(
            chosen()->system,
            [task = Task{series_.problem_at(chosen()->size), chosen()->setup}] { return std::vector{task}; }, true);
    });
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &DesignPage::follow_choice);
    connect(this, &Page::changed, this, &DesignPage::follow_drawing);
    connect(&gate_, &VerifyGate::learned, this, &DesignPage::follow_drawing);
    connect(&bench.sweep, &SweepControl::state_changed, this, &DesignPage::follow_choice);
}

void DesignPage::add_entry(QGridLayout& grid, int column, const ViewOption& option, const QString& label,
                           const QString& example) {
    const bool is_list = option.type == ViewOption::Type::list;
    QLineEdit* entry = option_entry(bench_, option, example);
    entry->setMinimumWidth(is_list ? 120 : 70);
    grid.addWidget(hint_label(label), 0, column);
    grid.addWidget(entry, 1, column);
    grid.setColumnStretch(column, is_list ? 5 : 2);
}

const Candidate* DesignPage::chosen() const {
    const QItemSelection selection = table_->selectionModel()->selection();
    return selection.empty() ? nullptr : &designs_.at(selection.front().top());
}

void DesignPage::follow_drawing() {
    const Drawing& drawing = bench_.drawing();
    const std::string chosen_id = chosen() != nullptr ? chosen()->id : "";
    model_.set_table({});
    growth_->clear();
    designs_ = drawing.designs;
    if (designs_.empty()) return follow_choice();

    series_ = *drawing.scene->entry.series;
    series_.points.clear();
    Table table = design_table(series_, designs_);
    table.columns.insert(table.columns.begin() + 1, "status");
    for (std::size_t row = 0; row < designs_.size(); ++row) {
        const Candidate& one = designs_[row];
        std::string state = gate_.can_run(one.system, one.setup) ? "runs on this machine" : "predicted only";
        if (const auto& run = one.run) {
            state = to_string(run->origin) + " " + format_seconds(run->time.median);
            if (!run->left_out().empty()) state += ", " + run->left_out();
        }
        table.rows[row].insert(table.rows[row].begin() + 1, state);
    }
    std::vector<std::string> shown = table.columns;
    for (const char* name : {"threads", "sms", "gpus", "runs_on", "id", "predicted_seconds", "predicted_efficiency"})
        std::erase(shown, name);
    for (const auto& [option, name] : {std::pair{&option::price, "price"}, {&option::power, "watts"}}) {
        if (!drawing.scene->view.has(*option)) std::erase(shown, name);
    }
    growth_->setText(
        qt("The reference for the growth columns is " + growth_reference(designs_) + "." +
           (drawing.scene->view[option::gather] == GatherMode::off ? "" : " These designs leave the gather out.")));
    model_.set_table(select_columns(table, shown));
    table_->resizeColumnsToContents();
    const auto again = std::ranges::find(designs_, chosen_id, &Candidate::id);
    table_->selectRow(again == designs_.end() ? 0 : static_cast<int>(again - designs_.begin()));
    follow_choice();
}

void DesignPage::follow_choice() {
    const Candidate* one = chosen();
    grow_->setEnabled(one != nullptr);
    verify_->setEnabled(one != nullptr && one->size >= 1 && bench_.sweep.state() == SweepControl::State::idle &&
                        gate_.can_run(one->system, one->setup));
}

}  // namespace isoscope
