#include "ui/pages/compare_page.hpp"

#include <set>

#include <fmt/format.h>

#include <QBoxLayout>
#include <QFileDialog>
#include <QHeaderView>
#include <QPushButton>
#include <QSplitter>

#include "core/figure/comparison_figure.hpp"
#include "ui/widgets/choices.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/row_table.hpp"

namespace isoscope {
namespace {

/// A side's value is one of these letters, and then a system's name, a file's path or NAME=VALUE.
constexpr char system_side = 's';
constexpr char file_side = 'f';
constexpr char variant_side = 'v';

std::string side_value(const QComboBox& box) {
    return box.currentData().toString().toStdString();
}

/// The programs, and the values of their parameters, wherever a study has several.
Choices variant_choices(std::span<const Point> points) {
    std::map<std::string, Names> variants;
    for (const Point& point : points) {
        if (!point.setup.device.empty() || point.origin != Origin::measured) continue;
        Settings own = extra_settings(point.setup.with(setting::threads, {}).with(setting::ranks, {}));
        own.set(setting::workload.name, point.problem.workload);
        for (const auto& [name, value] : own) {
            if (std::ranges::count(variants[name], exact_text(value)) == 0) variants[name].push_back(exact_text(value));
        }
    }
    Choices choices;
    for (const auto& [name, values] : variants) {
        for (const std::string& value : values.size() > 1 ? values : Names{})
            choices.emplace_back(name + " = " + value, variant_side + name + "=" + value);
    }
    return choices;
}

}  // namespace

ComparePage::ComparePage(Workbench& bench)
    : Page(bench),
      before_(new QComboBox),
      after_(new QComboBox),
      overall_(plain_label()),
      plot_(new FigureView),
      jobs_(bench.messages, bench.activity) {
    auto* sides = new QHBoxLayout;
    for (const auto& [name, box] : {std::pair{"Before", before_}, {"After", after_}}) {
        box->setObjectName(name);
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        auto* browse = new QPushButton("File…");
        sides->addWidget(new QLabel(name));
        sides->addWidget(box, 1);
        sides->addWidget(browse);
        connect(box, &QComboBox::activated, this, &ComparePage::compare);
        connect(browse, &QPushButton::clicked, this, [this, side = box] { choose_file(*side); });
    }
    overall_->setObjectName("overall");
    auto* table = new QTableView;
    table->setObjectName("comparison");
    show_as_rows(*table, model_);
    // With neither n nor p, the figure refers to rows by number.
    table->verticalHeader()->show();
    connect(&model_, &TableModel::modelReset, table, &QTableView::resizeColumnsToContents);
    auto* splitter = new QSplitter;
    splitter->addWidget(plot_);
    splitter->addWidget(table);
    splitter->setSizes({600, 600});
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(sides);
    layout->addWidget(overall_);
    layout->addWidget(splitter, 1);
    connect(&bench.document, &Document::changed, this, [this] {
        if (!isVisible()) return;
        offer_sides();
        compare();
    });
}

void ComparePage::showEvent(QShowEvent* /*event*/) {
    offer_sides();
    compare();
}

void ComparePage::offer_sides() {
    Choices choices = variant_choices(bench_.document.own_points());
    // In the order in which they were measured, so that the earlier one is offered as before.
    std::set<std::string> seen;
    for (const Point& point : bench_.document.own_points()) {
        if (seen.insert(point.system).second) choices.emplace_back(point.system, system_side + point.system);
    }
    for (const Names& paths : {bench_.document.overlays(), files_}) {
        for (const std::string& path : paths)
            choices.emplace_back(std::filesystem::path(path).filename().string(), file_side + path);
    }
    for (int usual = 0; QComboBox * box : {before_, after_}) {
        offer(*box, choices, side_value(*box));
        if (box->currentIndex() < 0) box->setCurrentIndex(usual);
        ++usual;
    }
}

void ComparePage::choose_file(QComboBox& side) {
    const std::string path = QFileDialog::getOpenFileName(this, "A study or a table of times").toStdString();
    if (path.empty()) return;
    if (std::ranges::count(files_, path) == 0) files_.push_back(path);
    offer_sides();
    side.setCurrentIndex(side.findData(qt(file_side + path)));
    compare();
}

std::optional<CompareQuery> ComparePage::query() const {
    const std::string before = side_value(*before_);
    const std::string after = side_value(*after_);
    if (before.empty() || after.empty() || before == after) return std::nullopt;
    const std::string study = bench_.document.path().string();
    if (before[0] == variant_side || after[0] == variant_side) {
        const std::size_t start = before.find('=') + 1;
        if (before.compare(0, start, after, 0, start) != 0 || before[0] != after[0]) return std::nullopt;
        return CompareQuery{.before = study, .vary = before.substr(1) + "," + after.substr(start)};
    }
    if (before[0] == system_side && after[0] == system_side)
        return CompareQuery{before.substr(1), after.substr(1), {study}};
    CompareQuery query;
    for (const auto& [value, path, system] :
         {std::tie(before, query.before, query.before_system), std::tie(after, query.after, query.after_system)}) {
        path = value[0] == system_side ? study : value.substr(1);
        if (value[0] == system_side) system = value.substr(1);
    }
    return query;
}

void ComparePage::compare() {
    jobs_.run_latest([this, asked = query()] {
        Table table;
        std::string words = "Choose two systems of this study, two values of one parameter, or a file for either side.";
        try {
            std::string warnings;
            if (asked) {
                table = answer(*asked, {.warn = [&](const std::string& warning) {
                            warnings += " Note: " + warning + ".";
                        }}).table;
                words = display(table.summary.front().second) + "." + warnings;
            }
        } catch (const std::runtime_error& error) {
            words = fmt::format("These cannot be compared: {}.", error.what());
        }
        return [this, table, words] {
            overall_->setText(qt(words));
            plot_->set_figure(comparison_figure(table));
            model_.set_table(table);
            emit changed();
        };
    });
}

std::string ComparePage::command_line() const {
    const auto asked = query();
    if (!asked) return {};
    std::string line = "isoscope-cli compare " + shell_quote(asked->before) +
                       (asked->after.empty() ? "" : " " + shell_quote(asked->after));
    for (const auto& [flag, value] : {std::pair{"study", asked->file.path},
                                      {"vary", asked->vary},
                                      {"before-system", asked->before_system},
                                      {"after-system", asked->after_system}}) {
        if (!value.empty()) line += fmt::format(" --{}={}", flag, shell_quote(value));
    }
    return line;
}

}  // namespace isoscope
