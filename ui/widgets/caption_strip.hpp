// Three lines of a caption, with all of it in the tooltip. A label would lay its text out many times over, and change
// height, at every move of a slider.
#pragma once

#include <QWidget>

namespace isoscope {

class CaptionStrip : public QWidget {
public:
    CaptionStrip();
    void set_text(const std::string& text);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString text_;
};

}  // namespace isoscope
