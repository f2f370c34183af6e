#include "ui/widgets/network_editor.hpp"

#include <QGridLayout>
#include <QPushButton>
#include <QSettings>

#include "core/analysis/gather/shapes.hpp"
#include "core/base/error.hpp"
#include "ui/text.hpp"
#include "ui/widgets/row_table.hpp"

namespace isoscope {
namespace {

class Replacement : public QUndoCommand {
public:
    Replacement(Workbench& bench, std::string source)
        : QUndoCommand("the change to the network"),
          bench_(bench),
          before_(bench.view()[option::network]),
          after_(std::move(source)) {}

    void redo() override { apply(after_); }
    void undo() override { apply(before_); }

private:
    void apply(const std::string& source) const {
        bench_.set_options({{option::network, source}});
        QSettings().setValue("network", qt(source));
        emit bench_.messages.mended();
    }

    Workbench& bench_;
    std::string before_, after_;
};

}  // namespace

NetworkEditor::NetworkEditor(Workbench& bench)
    : bench_(bench),
      nodes_(NetworkModel::Part::nodes, std::bind_front(&NetworkEditor::edit, this)),
      links_(NetworkModel::Part::links, std::bind_front(&NetworkEditor::edit, this)) {
    add_table(nodes_, "node", "Nodes");
    add_table(links_, "link", "Links");
    connect(&bench, &Workbench::view_changed, this, &NetworkEditor::follow_view);
}

void NetworkEditor::add_table(NetworkModel& model, const char* name, const QString& title) {
    auto* table = new QTableView;
    table->setObjectName(title.toLower());
    show_as_rows(*table, model);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table->horizontalHeader()->setHighlightSections(false);
    table->setToolTip("Double-click a cell to change it");
    auto* tab = new QWidget;
    auto* layout = new QGridLayout(tab);
    layout->setContentsMargins(3, 3, 3, 3);
    layout->addWidget(table, 0, 0, 1, 2);
    for (const bool adds : {true, false}) {
        auto* button = new QPushButton(QString(adds ? "Add a %1" : "Remove the %1").arg(name));
        button->setObjectName(QString(adds ? "add %1" : "remove %1").arg(name));
        layout->addWidget(button, 1, adds ? 0 : 1);
        connect(button, &QPushButton::clicked, this, [&model, table, adds] {
            if (!adds) return model.remove(table->currentIndex().row());
            model.add_beside(table->currentIndex().row());
            table->selectRow(model.rowCount() - 1);
        });
    }
    addTab(tab, title);
}

void NetworkEditor::showEvent(QShowEvent* /*event*/) {
    follow_view();
}

void NetworkEditor::follow_view() {
    if (!isVisible()) return;
    if (!bench_.view().has(option::network))
        return bench_.set_options(
            {{option::network, QSettings().value("network", "hypercube:8,spread=10").toString().toStdString()}});
    if (std::exchange(source_, bench_.view()[option::network]) == bench_.view()[option::network]) return;
    try {
        network_ = open_network(source_);
    } catch (const InputError&) {
        network_ = {};  // the figures say why
    }
    nodes_.set_network(network_);
    links_.set_network(network_);
}

void NetworkEditor::replace(const std::string& source) {
    open_network(source);
    source_.clear();
    bench_.document.undo_stack().push(new Replacement(bench_, source));
    follow_view();
}

void NetworkEditor::edit(const NetworkEdit& change) {
    bench_.messages.attempt([&] {
        Network changed = network_;
        check_network(changed);
        change(changed);
        check_network(changed);
        replace(to_json(changed, false));
    });
}

}  // namespace isoscope
