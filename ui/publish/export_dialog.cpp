#include "ui/publish/export_dialog.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

#include "core/base/error.hpp"
#include "ui/text.hpp"

namespace isoscope {
namespace {

struct Preset {
    const char* name;
    /// Width and height in mm, and the font's size in points.
    std::array<double, 3> values;
};

constexpr std::array page_options{&option::width, &option::height, &option::font_size};
constexpr std::array<Preset, 9> presets{{{"Full page width", {180, 125, 9}},
                                         {"IEEE, one column", {88.9, 90, 7}},
                                         {"IEEE, two columns", {181.6, 110, 8}},
                                         {"ACM, one column", {84.7, 90, 7}},
                                         {"ACM, two columns", {177.9, 110, 8}},
                                         {"Elsevier, one column", {90, 90, 7}},
                                         {"Elsevier, two columns", {190, 115, 8}},
                                         {"Springer LNCS", {122, 100, 8}},
                                         {"Slide, 16:9", {254, 143, 12}}}};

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
    if (!all) add_words(*form);
    add_page(*form);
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
        edit->setToolTip("Clear it to get the usual words back; a space leaves it blank");
        connect(edit, &QLineEdit::textEdited, this, [this, name = option](const QString& text) {
            bench_.set_options({{*name, text.toStdString()}}, figure_.name);
        });
        form.addRow(label, edit);
    }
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
    for (const auto& [option, label, on, off] :
         {std::tuple<const ViewOption*, const char*, const char*, const char*>{
              &option::caption, "&Caption, with the baseline and the source", "on", "off"},
          {&option::theme, "&Dark colours", "dark", "light"}}) {
        auto* box = new QCheckBox(label);
        box->setChecked(bench_.view().text(*option) == on);
        connect(box, &QCheckBox::toggled, this, [this, name = option, yes = on, no = off](bool checked) {
            bench_.set_options({{*name, checked ? yes : no}});
        });
        form.addRow("", box);
    }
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
    const bool replaces = std::ranges::any_of(formats, [&](const std::string& format) {
        return QFileInfo::exists(qt(all_ ? folder : folder / (figure_.name + "." + format)));
    });
    if (replaces && QMessageBox::question(this, "Replace files?",
                                          "That folder has files of the same names. Replace them?") != QMessageBox::Yes)
        return;
    publisher_.export_figures(view, folder, formats);
    accept();
}

}  // namespace isoscope
