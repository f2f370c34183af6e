// A figure's caption, under figures that are too small for their own. It is as high as its text.
#pragma once

#include <QWidget>

#include "ui/symbols.hpp"

namespace isoscope {

class CaptionStrip : public QWidget {
public:
    CaptionStrip();
    /// The tooltip has the whole of it.
    void set_text(const std::string& text, const std::string& whole);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void wrap();

    QString text_;
    std::optional<TextBlock> block_;
};

}  // namespace isoscope
