#include "ui/theme.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <QApplication>
#include <QFontDatabase>
#include <QPalette>
#include <QToolTip>

#include "core/base/error.hpp"

// The macro needs the global namespace.
static void load_resources() {
    Q_INIT_RESOURCE(resources);
}

namespace isoscope {
namespace {

QString& current_family() {
    static QString family = [] {
        load_resources();
        QFontDatabase::addApplicationFont(":/fonts/Inter-Bold.otf");
        return QFontDatabase::applicationFontFamilies(QFontDatabase::addApplicationFont(":/fonts/Inter-Regular.otf"))
            .value(0);
    }();
    return family;
}

}  // namespace

const Theme& Theme::of(bool dark) {
    static const Theme by_day{false, 0xFFFFFF, 0xF2F4F7, 0x1B2028, 0x57606C, 0xE1E4E9, 0x0068A8};
    static const Theme by_night{true, 0x181C22, 0x232830, 0xE8EBEF, 0xA3ACB9, 0x353C47, 0x56B4E9};
    return dark ? by_night : by_day;
}

QColor Theme::trace(int index) const {
    // The yellow is darkened for white paper, and the blue lightened for black.
    constexpr std::array<QRgb, 8> on_white{0x0072B2, 0xE69F00, 0x009E73, 0xD55E00,
                                           0x56B4E9, 0xCC79A7, 0x555555, 0xB5A60E};
    constexpr std::array<QRgb, 8> on_black{0x3D8FD6, 0xE69F00, 0x1DB88B, 0xE8702A,
                                           0x9AD6F7, 0xCC79A7, 0xBBBBBB, 0xF0E442};
    return index < 0 ? ink : QColor((dark ? on_black : on_white).at(index % on_white.size()));
}

QColor blend(const QColor& from, const QColor& to, double fraction) {
    const auto mix = [&](int a, int b) { return qRound(a + fraction * (b - a)); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QColor ramp(double fraction) {
    constexpr std::array<QRgb, 11> stops{0x440154, 0x482475, 0x414487, 0x355F8D, 0x2A788E, 0x21918C,
                                         0x22A884, 0x44BF70, 0x7AD151, 0xBDDF26, 0xFDE725};
    const double place = std::clamp(fraction, 0.0, 1.0) * (stops.size() - 1);
    const auto below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return blend(stops.at(below), stops.at(below + 1), place - static_cast<double>(below));
}

ScopedTypeface::ScopedTypeface(const QString& family) : before_(current_family()) {
    if (family.isEmpty()) return;
    if (!QFontDatabase::families().contains(family, Qt::CaseInsensitive))
        throw InputError("the typeface '" + family.toStdString() +
                         "' is not installed: `fc-list : family` lists those that are");
    current_family() = family;
}

ScopedTypeface::~ScopedTypeface() {
    current_family() = before_;
}

QFont product_font(int pixels, bool bold) {
    QFont font(current_family());
    font.setPixelSize(pixels);
    font.setBold(bold);
    // Unhinted text keeps its proportions at any scale.
    font.setHintingPreference(QFont::PreferNoHinting);
    // Shaping swaps signs beside digits for glyphs that a PDF has no text for, so a copied number would lose its minus.
    font.setStyleStrategy(QFont::StyleStrategy(QFont::NoSubpixelAntialias | QFont::PreferNoShaping));
    return font;
}

void apply_theme(const Theme& theme) {
    QPalette palette(theme.dark ? theme.grid : theme.window, theme.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, theme.ink);
        palette.setColor(QPalette::Disabled, role, blend(theme.ink, theme.window, 0.6));
    }
    palette.setColor(QPalette::Base, theme.paper);
    palette.setColor(QPalette::ToolTipBase, theme.paper);
    palette.setColor(QPalette::AlternateBase, blend(theme.paper, theme.window, 0.6));
    palette.setColor(QPalette::PlaceholderText, theme.muted);
    palette.setColor(QPalette::Highlight, theme.accent);
    palette.setColor(QPalette::HighlightedText, theme.paper);
    palette.setColor(QPalette::Link, theme.accent);
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
    // The style outlines a check box in a darker shade of the window, which would not show in the dark.
    palette.setColor(QPalette::Window, theme.dark ? theme.muted : theme.window);
    for (const char* widget : {"QCheckBox", "QListWidget"}) QApplication::setPalette(palette, widget);
}

}  // namespace isoscope
