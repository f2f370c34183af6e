// The colours and the font of the window and of every figure.
#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>

namespace isoscope {

struct Theme {
    bool dark = false;
    QColor paper, window, ink, muted, grid, accent;

    static const Theme& of(bool dark);
    static const Theme& of(const QPalette& palette) { return of(palette.base().color().lightness() < 128); }
    /// Okabe and Ito's colours, which colour-blind readers can tell apart. Below zero is the plain ink.
    QColor trace(int index) const;
};

/// Viridis, from 0 to 1. It rises evenly in lightness, so it also prints in grey.
QColor ramp(double fraction);
QColor blend(const QColor& from, const QColor& to, double fraction);

/// Figures are laid out for text this many units high, and scaled as a whole to any other size.
inline constexpr int base_font_pixels = 13;
/// The font that ships inside the program, so that a host needs none.
QFont product_font(int pixels = base_font_pixels, bool bold = false);

/// While it lives, `product_font` is of this family. An empty one changes nothing. Throws InputError for a family that
/// is not installed.
class ScopedTypeface {
public:
    explicit ScopedTypeface(const QString& family);
    ScopedTypeface(const ScopedTypeface&) = delete;
    ~ScopedTypeface();

private:
    QString before_;
};

void apply_theme(const Theme& theme);

}  // namespace isoscope
