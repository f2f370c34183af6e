#include "ui/pages/start_page.hpp"

#include <QFileInfo>
#include <QGridLayout>
#include <QPushButton>
#include <QSvgWidget>

#include "ui/text.hpp"
#include "ui/widgets/labels.hpp"

namespace isoscope {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 6> examples{
    {{"h100", "CPU and GPU together, in 1-D and 3-D"},
     {"ranks", "MPI ranks: slabs, pencils and 1-D transforms"},
     {"program", "An OpenMP program: why it loses time"},
     {"formula", "An MPI program: its cost formula"},
     {"devices", "Device profiles and OpenCL workloads"},
     {"shapes", "GPU kernels in many launch shapes"}}};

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
    button->setMinimumHeight(28);
    layout.addWidget(button);
    return button;
}

}  // namespace

StartPage::StartPage(Workbench& bench) : Page(bench), recent_(new QVBoxLayout) {
    auto* cards = new QGridLayout;
    cards->setSpacing(14);
    QVBoxLayout* card = add_card(*cards, 0, 0, "See the source paper's study",
                                 "The paper's method, on our own timings: a Fourier transform's isoefficiency on a "
                                 "hypercube, and on 16 cores with an H100 GPU. You need no GPU.");
    connect(add_button(*card, "Open the paper's study", "paper"), &QPushButton::clicked, this,
            &StartPage::paper_wanted);
    connect(add_button(*card, "Explore the hypercube model alone", "model"), &QPushButton::clicked, this,
            &StartPage::model_wanted);

    card =
        add_card(*cards, 0, 1, "Measure this machine",
                 "The quick study times Fourier transforms on your cores, and on your GPU if you have one. In about a "
                 "minute it says how large a problem keeps them 80% efficient.");
    connect(add_button(*card, "Run the quick study", "quick study"), &QPushButton::clicked, &bench.sweep,
            &SweepControl::start_quick_study);
    connect(add_button(*card, "Profile a device's peak speeds", "profiles"), &QPushButton::clicked, this,
            &StartPage::profile_wanted);

    card = add_card(*cards, 1, 0, "Bring your own program or times",
                    "Time any command, see why and where it loses efficiency, and put it on a larger machine. Or drop "
                    "a table, a spreadsheet or a benchmark's results on this window.");
    card->addLayout(recent_);
    connect(add_button(*card, "Time my program", "my program"), &QPushButton::clicked, this,
            &StartPage::program_wanted);
    connect(add_button(*card, "Import measurements…", "import"), &QPushButton::clicked, this,
            &StartPage::import_wanted);
    connect(add_button(*card, "Open a study…", "open"), &QPushButton::clicked, this, &StartPage::browse_wanted);

    card = add_card(*cards, 1, 1, "Open an example", "All were measured, most on 16 cores and a GPU.");
    for (const auto& [name, words] : examples) {
        connect(add_button(*card, words, "example"), &QPushButton::clicked, this,
                [this, file = qt(example_path(name))] { emit open_wanted(file); });
    }

    auto* logo = new QSvgWidget(":/icons/isoscope.svg");
    logo->setFixedSize(64, 64);
    auto* column = new QWidget;
    column->setMaximumWidth(900);
    auto* layout = new QGridLayout(column);
    layout->setHorizontalSpacing(16);
    layout->addWidget(logo, 0, 0, 2, 1);
    layout->addWidget(heading_label("Isoscope", 28), 0, 1);
    layout->addWidget(
        plain_label("How large must a problem be to keep a machine efficient, and where is the rest lost?"), 1, 1);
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
    for (const QString& path : recent_studies().mid(0, 2)) {
        QPushButton* button = add_button(*recent_, "Open " + QFileInfo(path).fileName(), "recent");
        button->setToolTip(tip(path.toStdString()));
        connect(button, &QPushButton::clicked, this, [this, path] { emit open_wanted(path); });
    }
}

}  // namespace isoscope
