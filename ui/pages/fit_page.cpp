#include "ui/pages/fit_page.hpp"

#include <fmt/format.h>

#include <QGridLayout>
#include <QProgressBar>
#include <QTabWidget>

#include "core/base/text.hpp"
#include "ui/symbols.hpp"
#include "ui/widgets/fit_controls.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/sections_view.hpp"

namespace isoscope {

FitPage::FitPage(Workbench& bench) : Page(bench), controls_(new FitControls(bench, this)) {
    auto* figures = new QWidget;
    auto* grid = new QGridLayout(figures);
    grid->setContentsMargins({});
    grid->setSpacing(5);
    for (int i = 0; i < 4; ++i) grid->addWidget(add_figure_view({.caption = false, .short_title = true}), i / 2, i % 2);
    grid->addWidget(add_caption(), 2, 0, 1, 2);
    auto* text = new SectionsView("statistics");
    auto* views = new QTabWidget;
    views->setObjectName("fit views");
    views->setDocumentMode(true);
    views->addTab(figures, "Figures");
    views->addTab(text, "Formula and statistics");
    QLabel* answer = answer_label();
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(2, 6, 8, 0);
    layout->addWidget(answer);
    layout->addWidget(views);
    layout->setRowStretch(1, 1);
    auto* progress = new QProgressBar;
    progress->setRange(0, 0);
    progress->setFixedHeight(8);
    progress->hide();
    layout->addWidget(progress);
    // Only a fit that takes a while shows it, or every move of a slider would flicker.
    auto* delay = new QTimer(this);
    delay->setSingleShot(true);
    connect(delay, &QTimer::timeout, progress, &QWidget::show);
    connect(&bench, &Workbench::building, this, [this, delay] {
        if (isVisible()) delay->start(300);
    });
    connect(&bench, &Workbench::drawn, this, [delay, progress] {
        delay->stop();
        progress->hide();
    });
    connect(this, &Page::changed, this, [this, text, answer] {
        const auto& sections = bench_.drawing().description;
        text->show_sections("", sections);
        answer->setText(sections.empty() ? "" : to_rich_text(join(sections.front().paragraphs, " ")));
        answer->setVisible(!sections.empty());
    });
}

std::optional<Order> FitPage::order() const {
    return Order{.figures = {"what-if", "predicted-against-actual", "residuals", "q-q"}, .fit = true};
}

std::string FitPage::command_line() const {
    const auto& fitted = bench_.drawing().fit;
    if (!fitted || fitted->selection.empty()) return {};
    const FitRequest& request = fitted->request;
    return fmt::format(
        "isoscope-cli fit {}{} --target={} --inputs={} {} --statistic {}{}",
        shell_quote(bench_.document.path().string()), fitted->selection, shell_quote(request.target),
        shell_quote(join(request.inputs, ",")),
        request.formula.empty() ? "--method " + request.method : "--formula=" + shell_quote(request.formula),
        request.statistic, request.hold_out.empty() ? "" : " --hold-out=" + shell_quote(request.hold_out));
}

}  // namespace isoscope
