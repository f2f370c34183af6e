#include "ui/widgets/option_fields.hpp"

#include "core/base/text.hpp"

namespace isoscope {

QLineEdit* option_entry(Workbench& bench, const ViewOption& option, const QString& example) {
    const bool is_list = option.type == ViewOption::Type::list;
    auto* entry = new QLineEdit;
    entry->setObjectName(qt(option.name));
    entry->setPlaceholderText(example);
    entry->setToolTip(tip(option.help + (is_list ? ". Put semicolons between several." : "")));
    QObject::connect(entry, &QLineEdit::editingFinished, entry, [&bench, entry, &option] {
        entry->setModified(false);
        auto values = split(entry->text().toStdString(), ';');
        std::erase(values, "");
        bench.edit_view([&](View& view) {
            // The system that growth is counted from may be gone with fewer GPUs.
            if (&option == &option::most_gpus && view.lines(option) != values) view.set(option::from, "");
            view.set_list(option, values);
        });
    });
    QObject::connect(&bench, &Workbench::view_changed, entry, [&bench, entry, &option] {
        if (!entry->isModified()) entry->setText(qt(join(bench.view().lines(option), "; ")));
    });
    return entry;
}

QComboBox* option_box(Workbench& bench, const ViewOption& option, const std::function<Choices()>& choices) {
    auto* box = new QComboBox;
    box->setObjectName(qt(option.name));
    box->setToolTip(tip(option.help));
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(8);
    QObject::connect(box, &QComboBox::activated, box, [&bench, box, &option] {
        bench.set_options({{option, box->currentData().toString().toStdString()}});
    });
    QObject::connect(&bench, &Workbench::view_changed, box,
                     [&bench, box, &option, choices] { offer(*box, choices(), bench.view().text(option)); });
    return box;
}

QComboBox* option_box(Workbench& bench, const ViewOption& option, const Choices& choices) {
    QComboBox* box = option_box(bench, option, [choices] { return choices; });
    offer(*box, choices, bench.view().text(option));
    return box;
}

}  // namespace isoscope
