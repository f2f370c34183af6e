#include "ui/pages/start_page.hpp"

#include <QDir>
#include <QGridLayout>
#include <QPushButton>
#include <QSvgWidget>

#include "ui/text.hpp"
#include "ui/widgets/labels.hpp"

namespace isoscope {
namespace {

QVBoxLayout* add_card(QGridLayout& grid, int row, int column, const QString& title, const QString& text) {
    auto* card = new QFrame;
    card->setFrameShape(QFrame::StyledPanel);
    card->setBackgroundRole(QPalette::Base);
    card->setAutoFillBackground(true);
    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins(18, 14, 18, 16);
    layout->addWidget(heading_label(title, 16));
    layout->addWidget(plain_label(text));
    layout->addStretch();
    grid.addWidget(card, row, column);
    return layout;
}

QPushButton* add_button(QVBoxLayout& layout, QString text, const char* name) {
    auto* button = new QPushButton(text.replace('&', "&&"));
    button->setObjectName(name);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    button->setMinimumHeight(30);
    layout.addWidget(button);
    return button;
}

}  // namespace

StartPage::StartPage(Workbench& bench) : Page(bench), recent_(new QVBoxLayout) {
    auto* cards = new QGridLayout;
    cards->setSpacing(14);
    QVBoxLayout* card = add_card(*cards, 0, 0, "Measure this machine",
                                 "Times direct and fast Fourier transforms on your cores, and on your GPU if you have "
                                 "one. It takes under a minute on a CPU, and the figures grow as the points arrive.");
    connect(add_button(*card, "Run the quick study", "quick study"), &QPushButton::clicked, &bench.sweep,
            &SweepControl::start_quick_study);

    card = add_card(
        *cards, 0, 1, "Explore real results",
        "Workloads timed on an NVIDIA H100, on 16 Xeon cores, on both at once, and on MPI ranks. You need no GPU to "
        "explore them.");
    for (const QFileInfo& file : QDir(qt(examples_folder())).entryInfoList({"*.isoscope"}, QDir::Files, QDir::Size)) {
        connect(add_button(*card, "Open the example " + file.completeBaseName(), "example"), &QPushButton::clicked,
                this, [this, file] { emit open_wanted(file.filePath()); });
    }

    card = add_card(*cards, 1, 0, "Model a hypercube",
                    "Binary exchange, transpose and the direct transform, with the mesh for contrast. Move the "
                    "machine's constants, and see how large a problem must be to stay efficient.");
    connect(add_button(*card, "Explore the model", "model"), &QPushButton::clicked, this, &StartPage::model_wanted);

    card = add_card(*cards, 1, 1, "Open a study, or bring your own times",
                    "Tables, Extra-P, gearshifft, Google Benchmark, hyperfine and OSU results can be imported. You can "
                    "also drop files on this window.");
    card->addLayout(recent_);
    connect(add_button(*card, "Open…", "open"), &QPushButton::clicked, this, &StartPage::browse_wanted);
    connect(add_button(*card, "Import measurements…", "import"), &QPushButton::clicked, this,
            &StartPage::import_wanted);

    auto* logo = new QSvgWidget(":/icons/isoscope.svg");
    logo->setFixedSize(64, 64);
    auto* column = new QWidget;
    column->setMaximumWidth(900);
    auto* layout = new QGridLayout(column);
    layout->setHorizontalSpacing(16);
    layout->addWidget(logo, 0, 0, 2, 1);
    layout->addWidget(heading_label("Isoscope", 28), 0, 1);
    layout->addWidget(plain_label("How large must your problem be to keep this machine efficient?"), 1, 1);
    layout->setRowMinimumHeight(2, 14);
    layout->addLayout(cards, 3, 0, 1, 2);
    auto* centring = new QGridLayout(this);
    centring->addWidget(column, 1, 1);
    centring->setColumnStretch(1, 100);
    for (const int margin : {0, 2}) {
        centring->setColumnStretch(margin, 1);
        centring->setRowStretch(margin, 1 + margin);
    }
}

void StartPage::showEvent(QShowEvent* /*event*/) {
    qDeleteAll(findChildren<QPushButton*>("recent"));
    for (const QString& path : recent_studies().mid(0, 3)) {
        QPushButton* button = add_button(*recent_, QFileInfo(path).fileName(), "recent");
        button->setToolTip(tip(path.toStdString()));
        connect(button, &QPushButton::clicked, this, [this, path] { emit open_wanted(path); });
    }
}

}  // namespace isoscope
