#include "ui/widgets/import_dialog.hpp"

#include <fmt/format.h>

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/import/formats/formats.hpp"
#include "core/import/formats/rank_results.hpp"
#include "core/import/plan_curves.hpp"
#include "core/import/time_column.hpp"
#include "core/import/wide_table.hpp"
#include "core/study/point_table.hpp"
#include "ui/plot/figure_view.hpp"
#include "ui/text.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/row_table.hpp"

namespace isoscope {
namespace {

constexpr std::size_t shown_rows = 100;

/// As text, since how its numbers are read is still to be chosen.
Table first_rows(const DataTable& table) {
    Table rows{.rows = std::vector<std::vector<Cell>>(std::min(table.lines.size(), shown_rows))};
    for (const DataTable::Column& column : table.columns) {
        rows.columns.push_back(column.heading);
        for (std::size_t row = 0; row < rows.rows.size(); ++row) rows.rows[row].push_back(text_cell(column.cells[row]));
    }
    return rows;
}

/// A wrong role shows at once in the curve that it gives.
Figure speedup_of(const ImportPlan& plan) {
    Figure figure{.title = "The speedup that these roles give",
                  .x = {"p", "p", Axis::Unit::count, true},
                  .y = {"Speedup", "speedup", Axis::Unit::number, true}};
    Span counts;
    for (const auto& [name, runs] : PlanCurves(plan, false).curves) {
        if (runs.size() < 2 || figure.traces.size() == palette_size) continue;
        Trace& trace = figure.traces.emplace_back(
            Trace{name.empty() ? "all rows" : name, Trace::Style::joined, static_cast<int>(figure.traces.size())});
        for (const auto& run : runs) {
            trace.data.push_back({run.p, {.value = runs.front().time / run.time, .origin = Origin::imported}});
            counts.include(run.p);
        }
    }
    if (figure.traces.empty()) figure.why_empty = "With these roles, no series has times on two counts of processors.";
    figure.traces.push_back({"ideal",
                             Trace::Style::guide,
                             0,
                             {{counts.low, {.value = 1, .origin = Origin::analytic}},
                              {counts.high, {.value = counts.high / counts.low, .origin = Origin::analytic}}}});
    return figure;
}

ImportPreview look_at(const std::vector<std::filesystem::path>& files, const TableOptions& options) {
    ImportPreview preview;
    try {
        const std::filesystem::path& file = files.front();
        const std::string text = read_text(file);
        TablePoints read;
        if (has_result_lines(text)) {
            read = text_points(text, file.filename(), options);
        } else {
            std::vector tables{parse_table(text, file.filename(), options.sheet)};
            for (const auto& other : std::span(files).subspan(1)) {
                if (looks_like_study(other)) continue;
                if (const std::string more = read_text(other); !has_result_lines(more))
                    join_table(tables, parse_table(more, other.filename(), options.sheet));
            }
            preview.rows = first_rows(tables.front());
            ImportPlan plan = plan_import(std::move(tables.front()), options);
            preview.headings = plan.table.headings();
            preview.roles = plan.roles;
            preview.doubtful = plan.doubtful;
            preview.stated = plan.stated;
            preview.readings = plan.readings;
            preview.speedup = speedup_of(plan);
            if (!plan.readings.empty())
                plan.question = plan.question.substr(0, plan.question.find('\n')) + " choose under Readings";
            read = table_points(std::move(plan));
        }
        std::vector<Point> points;
        std::size_t count = 0;
        read.points([&](Recording one) {
            one.point.system = one.system.name;
            if (++count <= shown_rows) points.push_back(std::move(one.point));
        });
        const Table all = point_table(points);
        auto names = brief_point_columns(points);
        std::erase_if(names, [&](const std::string& name) {
            return std::ranges::all_of(select_columns(all, {name}).rows,
                                       [](const auto& row) { return row.front() == Cell{}; });
        });
        preview.points = select_columns(all, names);
        preview.verdict = fmt::format("{} points.", count);
        if (!read.reproduced.empty())
            preview.verdict += " They reproduce the file's own " + join(read.reproduced, " and ") + ".";
        if (!std::ranges::all_of(points, &Point::has_unit))
            preview.verdict +=
                " The file states no unit of time: choose one above, or figures will show plain numbers.";
        for (const std::string& warning : read.warnings) preview.verdict += " " + warning + ".";
        preview.can_import = count > 0;
    } catch (const InputError& error) {
        preview.verdict = fmt::format("It cannot be imported like this: {}.", error.what());
    }
    return preview;
}

}  // namespace

ImportDialog::ImportDialog(Workbench& bench, std::vector<std::filesystem::path> files, QWidget* parent)
    : QDialog(parent),
      bench_(bench),
      files_(std::move(files)),
      verdict_(plain_label("Reading…")),
      command_line_(new QLineEdit),
      roles_(new RoleRow),
      readings_(new QComboBox),
      speedup_(new FigureView),
      jobs_(bench.messages, bench.activity) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Import " + qt(files_.front().filename()) +
                   (files_.size() > 1 ? QString(" and %1 more").arg(files_.size() - 1) : ""));
    resize(1080, 700);
    auto* form = new QFormLayout;
    column_boxes_ = {
        add_field(*form, "size", "&Size", options_.size, {"none"}, "A column, a formula such as nx*ny, or none"),
        add_field(*form, "procs", "&Processors", options_.procs, {"none"},
                  "A column, or a formula such as ranks*threads"),
        add_field(*form, "time", "&Time", options_.time, {},
                  "A column, a formula such as total/iters, or a wide table's columns joined by commas"),
        add_field(*form, "rate", "or &Rate", options_.rate, {}, "A column in which more is faster")};
    add_field(*form, "time-unit", "&Unit", options_.time_unit, time_units,
              "Of the time; none for a value that is no time");
    add_field(*form, "across", "Column &headings are", options_.across, wide_kinds,
              "What the headings of several columns of times are");
    column_boxes_.push_back(add_field(*form, "parameters", "P&arameters", options_.parameters, {},
                                      "The other columns that tell points apart, joined by commas, or none"));
    column_boxes_.push_back(add_field(*form, "ignore", "I&gnore", options_.ignore, {},
                                      "Rows that differ only in these columns are repeats"));
    add_field(*form, "where", "&Only rows with", conditions_, {}, "Such as plan=measure; ranks>=4")
        ->lineEdit()
        ->setPlaceholderText("all rows");
    add_field(*form, "decimal", "&Decimal mark", options_.decimal, {"point", "comma"},
              "Where a number such as 1,234 could be read both ways");
    add_field(*form, "sheet", "Sh&eet", options_.sheet, {}, "A spreadsheet's sheet, by name or number");
    add_field(*form, "system", "S&ystem", options_.system, {},
              "A name for the machine. Files with the same one can share a chart.");
    verdict_->setObjectName("verdict");
    verdict_->setAlignment(Qt::AlignTop);
    verdict_->setFixedWidth(320);
    form->addRow(verdict_);

    auto* tables = new QVBoxLayout;
    tables->addWidget(heading_label("The role of each column"));
    tables->addWidget(roles_);
    readings_->setObjectName("readings");
    readings_->setPlaceholderText("Readings that fit the numbers…");
    readings_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    readings_->hide();
    tables->addWidget(readings_);
    connect(readings_, &QComboBox::activated, this,
            [this](int index) { show_options(TableOptions(shown_.readings.at(index))); });
    auto* previews = new QGridLayout;
    previews->addWidget(speedup_, 2, 1, 2, 1);
    tables->addLayout(previews, 1);
    connect(roles_, &RoleRow::chosen, this, &ImportDialog::assign);
    for (const auto& [heading, model] : {std::pair{"The file's first rows", &rows_}, {"Its first points", &points_}}) {
        auto* view = new QTableView;
        show_as_rows(*view, *model);
        connect(model, &QAbstractItemModel::modelReset, view, &QTableView::resizeColumnsToContents);
        const bool is_file = model == &rows_;
        previews->addWidget(heading_label(heading), is_file ? 0 : 2, 0);
        previews->addWidget(view, is_file ? 1 : 3, 0, 1, is_file ? 2 : 1);
    }
    command_line_->setReadOnly(true);
    command_line_->setToolTip("This command does the same with no window");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    import_ = buttons->addButton("Import", QDialogButtonBox::AcceptRole);
    import_->setObjectName("do import");
    auto* layout = new QGridLayout(this);
    layout->addLayout(form, 0, 0);
    layout->addLayout(tables, 0, 1, 1, 2);
    layout->addWidget(command_line_, 1, 0, 1, 2);
    layout->addWidget(buttons, 1, 2);
    layout->setColumnStretch(1, 1);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        bench_.document.leave_example();
        bench_.document.import(files_, options_);
        accept();
    });
    preview();
}

QComboBox* ImportDialog::add_field(QFormLayout& form, const char* name, const QString& label, std::string& value,
                                   const std::vector<std::string>& choices, const QString& help) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setEditable(true);
    box->setCompleter(nullptr);
    box->setInsertPolicy(QComboBox::NoInsert);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setToolTip(help);
    box->addItem("");
    for (const std::string& choice : choices) box->addItem(qt(choice));
    box->lineEdit()->setPlaceholderText("as the file says");
    connect(box, &QComboBox::currentTextChanged, this, [this, &value](const QString& text) {
        value = text.trimmed().toStdString();
        preview();
    });
    form.addRow(label, box);
    return box;
}

void ImportDialog::assign(std::size_t column, Role role) {
    const std::string heading = shown_.headings.at(column);
    TableOptions next = options_;
    const auto listed = [&](const std::string& list, bool has_it) {
        Names names = split(list, ',');
        std::erase_if(names,
                      [&](const std::string& name) { return name.empty() || name == "none" || name == heading; });
        if (has_it) names.push_back(heading);
        return join(names, ",");
    };
    next.ignore = listed(next.ignore, role == Role::ignored);
    // A list of parameters leaves out all others, so it starts from those of the plan.
    if (role == Role::parameter || !next.parameters.empty())
        next.parameters = listed(shown_.stated.parameters, role == Role::parameter);
    for (const auto& [own, text] : {std::pair{Role::size, &next.size},
                                    {Role::processors, &next.procs},
                                    {Role::time, &next.time},
                                    {Role::rate, &next.rate}}) {
        const bool is_replaced = (own == Role::time && role == Role::rate) || (own == Role::rate && role == Role::time);
        if (own == role) *text = heading;
        if (own != role && (is_replaced || *text == heading)) text->clear();
    }
    show_options(next);
}

void ImportDialog::show_options(const TableOptions& next) {
    for (const auto& [name, text] : {std::pair{"size", next.size},
                                     {"where", join(next.where, "; ")},
                                     {"procs", next.procs},
                                     {"time", next.time},
                                     {"rate", next.rate},
                                     {"parameters", next.parameters},
                                     {"ignore", next.ignore}})
        findChild<QComboBox*>(name)->setCurrentText(qt(text));
}

void ImportDialog::preview() {
    options_.where = split(conditions_, ';');
    std::erase(options_.where, "");
    std::string line = "isoscope-cli import";
    for (const auto& file : files_) line += " " + shell_quote(file.string());
    const auto& study = bench_.document.path();
    command_line_->setText(
        qt(line + options_.arguments() + " --study " + shell_quote(study.empty() ? "my.isoscope" : study.string())));
    command_line_->setCursorPosition(0);
    import_->setEnabled(false);
    jobs_.run_latest([this, files = files_, options = options_] {
        return [this, options, seen = look_at(files, options)] {
            for (QComboBox* box : column_boxes_) {
                for (const std::string& heading : seen.rows.columns) {
                    if (box->findText(qt(heading)) < 0) box->addItem(qt(heading));
                }
            }
            if (!seen.headings.empty()) {
                shown_ = seen;
                roles_->show_roles(seen.headings, seen.roles, seen.doubtful);
            }
            readings_->clear();
            for (const TableOptions& reading : seen.readings) readings_->addItem(qt(reading.arguments()).trimmed());
            readings_->setVisible(!seen.readings.empty());
            speedup_->set_figure(seen.speedup);
            rows_.set_table(seen.rows);
            points_.set_table(seen.points);
            verdict_->setText(qt(seen.verdict).left(700));
            import_->setEnabled(seen.can_import && options.arguments() == options_.arguments());
        };
    });
}

}  // namespace isoscope
