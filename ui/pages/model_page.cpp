#include "ui/pages/model_page.hpp"

#include <QVBoxLayout>

#include "core/base/text.hpp"
#include "ui/widgets/command_bar.hpp"
#include "ui/widgets/sections_view.hpp"

namespace isoscope {

ModelPage::ModelPage(Workbench& bench, const QList<QAction*>& commands) : Page(bench) {
    auto* text = new SectionsView("description");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 6, 8, 0);
    layout->setSpacing(5);
    layout->addLayout(command_bar(commands));
    layout->addWidget(text);
    connect(this, &Page::changed, this,
            [this, text] { text->show_sections(bench_.subject().title, bench_.drawing().description); });
}

std::string ModelPage::command_line() const {
    View view = bench_.view().of_figure("");
    view.set(option::figure, "");
    view.set(option::subject, bench_.subject().id);
    const auto& study = bench_.document.path();
    return "isoscope report " + (study.empty() ? "" : shell_quote(study.string()) + " ") + "--out report.pdf" +
           view.arguments();
}

}  // namespace isoscope
