#include "ui/pages/gather_page.hpp"

#include <QGridLayout>

#include "core/base/text.hpp"
#include "ui/widgets/gather_controls.hpp"

namespace isoscope {

GatherPage::GatherPage(Workbench& bench) : Page(bench) {
    auto* editor = new NetworkEditor(bench);
    editor->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    controls_ = new GatherControls(bench, *editor, this);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(2, 6, 8, 0);
    layout->setSpacing(5);
    layout->addWidget(editor, 0, 1);
    for (const auto& [row, column] : {std::pair{0, 0}, {1, 0}, {1, 1}})
        layout->addWidget(add_figure_view({.caption = false, .short_title = true}), row, column);
    layout->addWidget(add_caption(), 2, 0, 1, 2);
    for (const int line : {0, 1}) {
        layout->setColumnStretch(line, line == 0 ? 3 : 2);
        layout->setRowStretch(line, 1);
    }
}

std::string GatherPage::command_line() const {
    const View& view = bench_.view();
    return "isoscope-cli gather " + shell_quote(view[option::network]) + gather_arguments(view) + " --schedule " +
           shell_quote(view[option::schedule]);
}

}  // namespace isoscope
