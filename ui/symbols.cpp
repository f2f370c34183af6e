#include "ui/symbols.hpp"

#include <QFontMetricsF>
#include <QRegularExpression>

#include "ui/text.hpp"

namespace isoscope {
namespace {

const QRegularExpression& subscripted() {
    static const QRegularExpression pattern(R"(\b(t(?=_[csw])|T(?=_o))_(\w)\b)");
    return pattern;
}

}  // namespace

bool has_subscripts(const QString& text) {
    return text.contains('_') && text.contains(subscripted());
}

QString to_rich_text(const std::string& text) {
    // A number that broke across lines would read as two.
    return qt(text).toHtmlEscaped().replace(subscripted(), R"(\1<sub>\2</sub>)").replace(" × 10", "&nbsp;×&nbsp;10");
}

TextBlock::TextBlock(const QString& text, const QFont& font, double width) {
    QList<QTextLayout::FormatRange> subscripts;
    QTextCharFormat lowered;
    lowered.setVerticalAlignment(QTextCharFormat::AlignSubScript);
    // Each symbol loses its underscore, which moves those after it.
    for (const QRegularExpressionMatch& match : subscripted().globalMatch(text))
        subscripts.push_back({static_cast<int>(match.capturedStart() + 1 - subscripts.size()), 1, lowered});
    layout_.setText(QString(text).replace(subscripted(), R"(\1\2)").replace('\n', QChar::LineSeparator));
    layout_.setFont(font);
    layout_.setFormats(subscripts);
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setUseDesignMetrics(true);
    layout_.setTextOption(option);
    layout_.setCacheEnabled(true);
    if (text.isEmpty()) return;
    layout_.beginLayout();
    for (QTextLine line = layout_.createLine(); line.isValid(); line = layout_.createLine()) {
        line.setLineWidth(width);
        // Qt also breaks after a colon or a slash, which would split a name such as cuda:0.
        const QString plain = layout_.text();
        const int end = line.textStart() + line.textLength();
        if (const auto space = plain.lastIndexOf(' ', end - 1);
            end < plain.size() && !plain[end - 1].isSpace() && space > line.textStart())
            line.setNumColumns(static_cast<int>(space) - line.textStart());
        line.setPosition({0, height_});
        height_ += QFontMetricsF(font).lineSpacing();
    }
    layout_.endLayout();
}

}  // namespace isoscope
