#include "ui/publish/export_dialog.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

#include "core/base/error.hpp"
#include "ui/text.hpp"
#include "ui/widgets/option_fields.hpp"

namespace isoscope {
namespace {

struct Preset {
    const char* name;
    /// Width and height in mm, and the font's size in points.
    std::array<double, 3> values;
    /// A journal sets its own captions.
    const char* caption = "beside";
};

constexpr std::array page_options{&option::width, &option::height, &option::font_size};
constexpr std::array<Preset, 9> presets{{{"Full page width", {180, 125, 9}, "on"},
                                         {"IEEE, one column", {88.9, 90, 7}},
                                         {"IEEE, two columns", {181.6, 110, 8}},
                                         {"ACM, one column", {84.7, 90, 7}},
                                         {"ACM, two columns", {177.9, 110, 8}},
                                         {"Elsevier, one column", {90, 90, 7}},
                                         {"Elsevier, two columns", {190, 115, 8}},
                                         {"Springer LNCS", {122, 100, 8}},
                                         {"Slide, 16:9", {254, 143, 12}, "on"}}};

}  // namespace

ExportDialog::ExportDialog(Workbench& bench, Publisher& publisher, const Figure& figure, bool all, QWidget* parent)
    : QDialog(parent), bench_(bench), publisher_(publisher), figure_(figure), all_(all), preview_(new QLabel) {
    setWindowTitle(all ? "Export all figures of this subject" : "Edit and export " + qt(figure.name));
    setAttribute(Qt::WA_DeleteOnClose);
    preview_->setFixedSize(640, 480);
    preview_->setAlignment(Qt::AlignCenter);
    preview_->setWordWrap(true);
    preview_->setTextFormat(Qt::PlainText);

    auto* form = new QFormLayout;
    form->setVerticalSpacing(4);
    if (!all) add_words(*form);
    if (!all) add_legend(*form);
    add_page(*form);
    add_style(*form);
    add_destination(*form);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton("&Export", QDialogButtonBox::AcceptRole)->setObjectName("export");
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::write);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* layout = new QGridLayout(this);
    layout->addLayout(form, 0, 0);
    layout->addWidget(preview_, 0, 1);
    layout->addWidget(buttons, 1, 0, 1, 2);
    layout->setColumnMinimumWidth(0, 380);

    connect(&bench, &Workbench::drawn, this, [this](const Drawing& drawing) {
        if (const auto same = std::ranges::find(drawing.figures, figure_.name, &Figure::name);
            same != drawing.figures.end())
            figure_ = *same;
        show_preview();
    });
    show_preview();
}

void ExportDialog::add_words(QFormLayout& form) {
    const bool is_bars = figure_.kind == Figure::Kind::bars || figure_.kind == Figure::Kind::stacked_bars;
    for (const auto& [option, label, words] : {std::tuple{&option::title, "&Title", figure_.title},
                                               {&option::x_label, "&x axis", is_bars ? "" : figure_.x.label},
                                               {&option::y_label, is_bars ? "Axis" : "&y axis", figure_.y.label},
                                               {&option::z_label, "Values", figure_.z.label}}) {
        if (words.empty()) continue;
        auto* edit = new QLineEdit(qt(words));
        edit->setObjectName(qt(option->name));
        edit->setCursorPosition(0);
        edit->setToolTip("An empty field restores the usual words. A single space leaves the label blank.");
        connect(edit, &QLineEdit::textEdited, this, [this, name = option](const QString& text) {
            bench_.set_options({{*name, text.toStdString()}}, figure_.name);
        });
        form.addRow(label, edit);
    }
}

void ExportDialog::add_legend(QFormLayout& form) {
    const auto entries = legend(figure_);
    if (entries.empty()) return;
    auto* list = new QListWidget;
    list->setObjectName("legend");
    list->setToolTip("Click an entry to change its words");
    list->setEditTriggers(QAbstractItemView::AllEditTriggers);
    list->setFixedHeight(92);
    for (const LegendEntry& entry : entries) {
        auto* item = new QListWidgetItem(qt(figure_.shown_name(entry.name)), list);
        item->setFlags(item->flags() | Qt::ItemIsEditable);
    }
    connect(list, &QListWidget::itemChanged, this, [this, list, entries] {
        Names renamings;
        for (int row = 0; const LegendEntry& entry : entries) {
            const std::string words = list->item(row++)->text().trimmed().toStdString();
            if (!words.empty() && words != entry.name) renamings.push_back(entry.name + "=" + words);
        }
        bench_.set_options({{option::legend, join(renamings, "\n")}}, figure_.name);
    });
    form.addRow("&Legend", list);
}

void ExportDialog::add_page(QFormLayout& form) {
    auto* preset = new QComboBox;
    preset->setObjectName("preset");
    preset->setPlaceholderText("Custom");
    for (const Preset& entry : presets) preset->addItem(entry.name);
    form.addRow("&Preset", preset);
    const auto show_preset = [this, preset] {
        std::array<double, 3> values{};
        std::ranges::transform(page_options, values.begin(),
                               [&](const Option<double>* length) { return bench_.view()[*length]; });
        const auto* same = std::ranges::find(presets, values, &Preset::values);
        preset->setCurrentIndex(same == presets.end() ? -1 : static_cast<int>(same - presets.begin()));
    };
    show_preset();
    connect(&bench_, &Workbench::view_changed, this, show_preset);
    connect(preset, &QComboBox::activated, this, [this](int index) {
        for (std::size_t k = 0; k < page_options.size(); ++k)
            findChild<QDoubleSpinBox*>(qt(page_options.at(k)->name))->setValue(presets.at(index).values.at(k));
        bench_.set_options({{option::caption, presets.at(index).caption}});
    });

    for (const auto& [option, label, unit] : {std::tuple{&option::width, "&Width", " mm"},
                                              {&option::height, "&Height", " mm"},
                                              {&option::font_size, "&Font size", " pt"},
                                              {&option::dpi, "PNG &resolution", " dpi"}}) {
        auto* box = new QDoubleSpinBox;
        box->setObjectName(qt(option->name));
        box->setDecimals(box->objectName() == "dpi" ? 0 : 1);
        box->setSuffix(unit);
        box->setRange(option->limits.low, option->limits.high);
        box->setValue(bench_.view()[*option]);
        connect(box, &QDoubleSpinBox::valueChanged, this,
                [this, name = option](double value) { bench_.edit_view([&](View& view) { view.set(*name, value); }); });
        form.addRow(label, box);
    }
}

void ExportDialog::add_style(QFormLayout& form) {
    Choices families{{"Inter, built in", ""}};
    for (const QString& family : QFontDatabase::families())
        families.emplace_back(family.toStdString(), family.toStdString());
    form.addRow("T&ypeface", option_box(bench_, option::font, families));
    form.addRow("&Caption",
                option_box(bench_, option::caption,
                           {{"In the picture", "on"}, {"In a text file beside it", "beside"}, {"Left out", "off"}}));
    form.addRow("C&olours", option_box(bench_, option::theme, {{"Light", "light"}, {"Dark", "dark"}}));
}

void ExportDialog::add_destination(QFormLayout& form) {
    auto* formats = new QHBoxLayout;
    for (const std::string& format : figure_formats) {
        auto* box = formats_.emplace_back(new QCheckBox(qt(format).toUpper()));
        box->setChecked(QSettings().value("export/" + box->text(), true).toBool());
        formats->addWidget(box);
    }
    formats_.back()->setToolTip("Exactly the values that are plotted, each with its origin");
    form.addRow("Formats", formats);

    folder_ = new QLineEdit(QSettings().value("export/folder", QDir::current().filePath("figures")).toString());
    folder_->setObjectName("folder");
    auto* browse = new QPushButton("&Browse…");
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString chosen = QFileDialog::getExistingDirectory(this, "Export to", folder_->text());
            !chosen.isEmpty())
            folder_->setText(chosen);
    });
    auto* row = new QHBoxLayout;
    row->addWidget(folder_);
    row->addWidget(browse);
    form.addRow("Folder", row);
}

void ExportDialog::show_preview() {
    const View& view = bench_.view();
    const double ratio = devicePixelRatioF();
    const double dpi =
        25.4 * ratio * std::min(preview_->width() / view[option::width], preview_->height() / view[option::height]);
    try {
        QPixmap picture = QPixmap::fromImage(render_image(figure_, view, dpi));
        picture.setDevicePixelRatio(ratio);
        preview_->setPixmap(picture);
    } catch (const InputError& error) {
        preview_->setText(error.what());
    }
}

void ExportDialog::write() {
    std::vector<std::string> formats;
    QSettings settings;
    for (const QCheckBox* box : formats_) {
        settings.setValue("export/" + box->text(), box->isChecked());
        if (box->isChecked()) formats.push_back(box->text().toLower().toStdString());
    }
    if (formats.empty() || folder_->text().trimmed().isEmpty())
        return preview_->setText("Tick a format, and name a folder.");
    settings.setValue("export/folder", folder_->text());

    View view = bench_.view();
    view.set(option::subject, bench_.subject().id);
    view.set(option::figure, all_ ? "" : figure_.name);
    const auto folder = to_path(folder_->text()) / (all_ ? bench_.subject().id : "");
    Names endings;
    for (const std::string& format : formats) endings.push_back("." + format);
    if (view[option::caption] == CaptionPlace::beside) endings.emplace_back(caption_suffix);
    const bool replaces = std::ranges::any_of(endings, [&](const std::string& ending) {
        return QFileInfo::exists(qt(all_ ? folder : folder / (figure_.name + ending)));
    });
    if (replaces && QMessageBox::question(this, "Replace files?",
                                          "That folder has files of the same names. Replace them?") != QMessageBox::Yes)
        return;
    publisher_.export_figures(view, folder, formats);
    accept();
}

}  // namespace isoscope
