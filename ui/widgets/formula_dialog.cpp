#include "ui/widgets/formula_dialog.hpp"

#include <fmt/format.h>

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

#include "core/analysis/scaling/scalability_tables.hpp"
#include "core/model/fit/formula_fit.hpp"
#include "core/model/formula/typed_model.hpp"
#include "core/study/study.hpp"
#include "ui/widgets/choices.hpp"
#include "ui/widgets/labels.hpp"

namespace isoscope {
namespace {

/// An analytic subject, as a formula to edit.
TypedFormula copy_of(const Subject& subject, const Workbench& bench) {
    if (!subject.built_in) return with_constants(*subject.typed, bench.view());
    const MppCosts costs =
        hypercube_costs(*bench.document.catalogue(), *subject.built_in, nullptr, bench.view()).constants;
    return {.time = std::ranges::find(mpp_algorithms(), *subject.built_in, &MppAlgorithm::kind)->typed,
            .constants = {{"tc", costs.tc}, {"ts", costs.ts}, {"tw", costs.tw}}};
}

std::string intervals_text(const FittedConstants& fitted) {
    std::string text = fmt::format("The formula is typically off by {:.2g}%.", 100 * fitted.error);
    for (const auto& row : fitted.table.rows) {
        text += fmt::format(
            "\n{} = {}{} {}", display(row[0]), display(row[1]),
            row[2] == Cell{} ? "" : fmt::format(" (95% interval {} to {})", display(row[2]), display(row[3])),
            exact_text(row[4]));
    }
    return text;
}

}  // namespace

FormulaDialog::FormulaDialog(Workbench& bench, bool is_new, QWidget* parent)
    : QDialog(parent),
      bench_(bench),
      saved_name_(is_new ? "" : bench.subject().title),
      copied_(new QComboBox),
      timings_(new QComboBox),
      message_(plain_label()),
      jobs_(bench.messages, bench.activity) {
    setWindowTitle(is_new ? "New formula" : "Edit formula");
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(640);
    auto* form = new QFormLayout(this);
    name_ = add_entry(*form, "name", "&Name", {});
    form->addRow("C&opy from", copied_);
    time_ = add_entry(*form, "time", "&T(n, p), in seconds", "tc*n^3/p + ts*sqrt(p) + tw*n^2/sqrt(p)");
    serial_ = add_entry(*form, "serial", "Se&rial time", "T at p = 1");
    constants_ = add_entry(*form, "constants", "&Constants", "tc=1e-9, ts=2e-6; any other is 1 until its slider moves");
    form->addRow("&Fit them to", timings_);
    message_->setObjectName("message");
    message_->setMinimumHeight(90);
    message_->setAlignment(Qt::AlignTop);
    form->addRow(message_);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &FormulaDialog::save);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    offer_sources();

    int number = 1;
    while (bench.document.catalogue()->snapshot().formulas.contains(fmt::format("Formula {}", number))) ++number;
    name_->setText(qt(is_new ? fmt::format("Formula {}", number) : saved_name_));
    if (bench.subject().is_analytic()) bench.messages.attempt([&] { show_formula(copy_of(bench.subject(), bench)); });
    time_->setFocus();
    if (is_new) return;
    connect(buttons->addButton("&Delete", QDialogButtonBox::DestructiveRole), &QPushButton::clicked, this, [this] {
        bench_.document.modify([name = saved_name_](Study& study) { study.remove_formula(name); });
        accept();
    });
}

QLineEdit* FormulaDialog::add_entry(QFormLayout& form, const char* name, const QString& label, const QString& example) {
    auto* entry = new QLineEdit;
    entry->setObjectName(name);
    entry->setPlaceholderText(example);
    form.addRow(label, entry);
    return entry;
}

void FormulaDialog::offer_sources() {
    Choices formulas{{"Choose a model", ""}};
    Choices timings{{"Choose timings", ""}};
    for (const Subject& subject : bench_.document.catalogue()->subjects()) {
        if (subject.is_analytic()) formulas.emplace_back(subject.title, subject.id);
        if (subject.is_only_points() && subject.has_curves_in_seconds() && timings.size() < 300)
            timings.emplace_back(subject.title, subject.id);
    }
    offer(*copied_, formulas, "");
    offer(*timings_, timings, "");
    timings_->setObjectName("timings");
    timings_->setEnabled(timings.size() > 1);
    timings_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(copied_, &QComboBox::activated, this, [this](int index) {
        if (index == 0) return;
        bench_.messages.attempt([&] {
            show_formula(
                copy_of(bench_.document.catalogue()->find(copied_->currentData().toString().toStdString()), bench_));
        });
    });
    connect(timings_, &QComboBox::activated, this, &FormulaDialog::fit);
}

void FormulaDialog::show_formula(const TypedFormula& formula) {
    time_->setText(qt(formula.time));
    serial_->setText(qt(formula.serial));
    constants_->setText(qt(constants_text(formula.constants)));
}

std::optional<TypedFormula> FormulaDialog::typed() {
    QLineEdit* checked = nullptr;
    const auto text_of = [&](QLineEdit* entry) { return (checked = entry)->text().toStdString(); };
    try {
        TypedFormula formula{Expression(text_of(time_)).text()};
        if (!trim(text_of(serial_)).empty()) formula.serial = Expression(text_of(serial_)).text();
        const Constants given =
            trim(text_of(constants_)).empty() ? Constants{} : parse_constants(split(text_of(constants_), ','));
        for (const std::string& name : TypedModel::constants_in(formula))
            formula.constants[name] = given.contains(name) ? given.at(name) : 1;
        return formula;
    } catch (const InputError& error) {
        message_->setText(qt(fmt::format("This cannot be used: {}.", error.what())));
        checked->setFocus();
        if (const auto* mistake = dynamic_cast<const FormulaError*>(&error))
            checked->setSelection(static_cast<int>(mistake->place), 1);
        return std::nullopt;
    }
}

void FormulaDialog::fit() {
    const auto formula = typed();
    if (!formula || timings_->currentIndex() == 0) return;
    message_->setText("Fitting…");
    jobs_.run([this, typed = *formula, catalogue = bench_.document.catalogue(),
               id = timings_->currentData().toString().toStdString()]() mutable -> std::function<void()> {
        try {
            const auto timings = catalogue->find(id).open({}, {}, {});
            const FittedConstants fitted = fit_constants(Expression(typed.time), timed_points(*timings), {});
            for (const auto& [name, value] : fitted.values) typed.constants[name] = value;
            return [this, typed, text = intervals_text(fitted)] {
                show_formula(typed);
                message_->setText(qt(text));
            };
        } catch (const InputError& error) {
            return
                [this, why = fmt::format("This cannot be fitted: {}.", error.what())] { message_->setText(qt(why)); };
        }
    });
}

void FormulaDialog::save() {
    const std::string name = name_->text().trimmed().toStdString();
    if (name.empty() || (name != saved_name_ && bench_.document.catalogue()->snapshot().formulas.contains(name)))
        return message_->setText("Give it a name that no other formula has.");
    const auto formula = typed();
    if (!formula) return;
    bench_.document.modify(
        [name, saved = *formula, replaced = saved_name_](Study& study) { study.save_formula(name, saved, replaced); },
        [&bench = bench_, name] {
            // The sliders start from what was saved.
            bench.set_options({{option::set, ""}});
            for (const Subject& subject : bench.document.catalogue()->subjects()) {
                if (subject.typed != nullptr && subject.title == name) bench.choose_subject(subject.id);
            }
        });
    accept();
}

}  // namespace isoscope
