#include "ui/publish/report_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QTextBlock>
#include <QTextDocument>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/typeset.hpp"
#include "core/base/version.hpp"
#include "ui/plot/figure_painter.hpp"
#include "ui/publish/web_page.hpp"
#include "ui/symbols.hpp"
#include "ui/text.hpp"

namespace isoscope {
namespace {

QString element(const char* tag, const std::string& text, const char* attributes = "") {
    return QString("<%1 %2>%3</%1>").arg(tag, attributes, to_rich_text(text));
}

/// A heading with spaces can wrap.
std::string heading_words(std::string column) {
    if (!has_subscripts(qt(column))) std::ranges::replace(column, '_', ' ');
    return column;
}

/// A term of a fit is a formula, and any other text is the user's or a note.
std::string cell_words(const std::string& column, const Cell& cell) {
    if (const auto* real = std::get_if<double>(&cell)) {
        const std::string digits = display(cell);
        return digits.find('e') == std::string::npos ? digits : typeset(fmt::format("{:e}", *real));
    }
    return column == "term" ? typeset(display(cell)) : display(cell);
}

}  // namespace

QString to_html(const std::vector<Statement>& statements) {
    if (statements.size() == 1 && statements.front().topic.empty()) return to_rich_text(statements.front().words);
    QString html = "<table class=summary cellspacing=0 cellpadding=1>";
    for (const auto& [topic, words] : statements)
        html += "<tr>" + element("th", topic, "align=left style='padding-right:10px; white-space:nowrap'") +
                element("td", words) + "</tr>";
    return html + "</table>";
}

QString to_html(const Table& table, const Theme& theme) {
    const auto is_used = [&](std::size_t column) {
        return std::ranges::any_of(table.rows, [&](const auto& row) { return row[column].index() != 0; });
    };
    QString html = QString(
                       "<table cellspacing=0 cellpadding=4 border=1 style='border-collapse:collapse; "
                       "border-color:%1'><thead><tr bgcolor=%2>")
                       .arg(theme.grid.name(), theme.window.name());
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
        if (is_used(c)) html += element("th", heading_words(table.columns[c]), "align=left style='padding-right:8px'");
    }
    html += "</tr></thead>";
    for (const auto& row : table.rows) {
        html += "<tr>";
        for (std::size_t c = 0; c < row.size(); ++c) {
            // A number that broke across lines would read as two.
            const char* style =
                number_in(row[c]) ? "style='padding-right:8px; white-space:nowrap'" : "style='padding-right:8px'";
            if (is_used(c)) html += element("td", cell_words(table.columns[c], row[c]), style);
        }
        html += "</tr>";
    }
    return html + "</table>";
}

namespace {

/// Fills pages from top to bottom.
class Pages {
public:
    explicit Pages(const std::string& title) {
        buffer_.open(QIODevice::WriteOnly);
        pdf_.setTitle(qt(title));
        pdf_.setCreator(qt("Isoscope " + version()));
        pdf_.setPageSize(QPageSize(QPageSize::A4));
        pdf_.setPageMargins({16, 14, 16, 10}, QPageLayout::Millimeter);
        canvas_.emplace(pdf_, Canvas::Medium::vectors);
        const double scale = pdf_.width() / width;
        canvas_->painter().scale(scale, scale);
        height_ = pdf_.height() / scale - 30;
    }

    void add_text(const QString& html) {
        QTextDocument text;
        text.setDefaultFont(product_font());
        text.setUseDesignMetrics(true);
        text.setHtml(html);
        text.setPageSize({width, height_});
        QAbstractTextDocumentLayout::PaintContext context;
        context.palette.setColor(QPalette::Text, Theme::of(false).ink);
        for (int page = 0; page < text.pageCount(); ++page) {
            start_page();
            QPainter& painter = canvas_->painter();
            painter.save();
            context.clip = {0, page * height_, width, height_};
            painter.translate(0, -context.clip.top());
            painter.setClipRect(context.clip);
            text.documentLayout()->draw(&painter, context);
            painter.restore();
        }
        used_ = std::fmod(text.documentLayout()->blockBoundingRect(text.lastBlock()).bottom(), height_) + 20;
    }

    void add_figure(const Figure& figure) {
        const QSizeF size(width, height_ / 2 - 10);
        if (used_ + size.height() > height_) start_page();
        canvas_->painter().save();
        canvas_->painter().translate(0, used_);
        figures_.draw(*canvas_, size, figure, Theme::of(false), {.whole_caption = true});
        canvas_->painter().restore();
        used_ += size.height() + 10;
    }

    QByteArray finish() {
        canvas_.reset();
        return buffer_.data();
    }

private:
    /// It makes plain text 8.5 points high.
    static constexpr double width = 772;

    void start_page() {
        if (page_++ > 0) pdf_.newPage();
        used_ = 0;
        QPainter& painter = canvas_->painter();
        painter.setFont(product_font(11));
        painter.setPen(Theme::of(false).muted);
        painter.drawText(QRectF(0, height_, width, 28), Qt::AlignHCenter | Qt::AlignBottom, QString::number(page_));
    }

    QBuffer buffer_;
    QPdfWriter pdf_{&buffer_};
    std::optional<Canvas> canvas_;
    FigurePainter figures_;
    double height_ = 0;
    double used_ = 0;
    int page_ = 0;
};

}  // namespace

QString to_html(const std::string& title, const std::vector<Section>& sections, const Theme& theme) {
    QString html = title.empty() ? "" : element("p", title, "style='font-size:20px; font-weight:bold'");
    for (const Section& section : sections) {
        if (!section.heading.empty())
            html += element("p", section.heading,
                            "style='font-size:15px; font-weight:bold; margin-top:18px; margin-bottom:4px'");
        if (!section.statements.empty()) html += "<div>" + to_html(section.statements) + "</div>";
        for (const std::string& paragraph : section.paragraphs)
            html += element("p", paragraph, "style='margin-top:4px; margin-bottom:8px'");
        for (const Formula& formula : section.formulas)
            html += element("p", typeset(formula.text), "style='margin-left:24px; margin-top:3px; margin-bottom:3px'");
        if (!section.table.rows.empty()) html += to_html(section.table, theme);
    }
    return html;
}

Steps report_steps(std::vector<Chapter> chapters, const std::shared_ptr<const Catalogue>& study,
                   const std::filesystem::path& path) {
    const std::string kind = lower(path.extension().string());
    if (kind == ".html") return web_page_steps(std::move(chapters), study, path);
    if (kind != ".pdf") throw InputError("a report's name must end in .html or .pdf: " + path.string());
    const auto pages = std::make_shared<Pages>(chapters.front().title);
    Steps steps;
    for (Chapter& chapter : chapters) {
        steps.emplace_back(
            [pages, html = to_html(chapter.title, chapter.sections, Theme::of(false))] { pages->add_text(html); });
        for (Figure& figure : chapter.figures)
            steps.emplace_back([pages, drawn = std::move(figure)] { pages->add_figure(drawn); });
    }
    steps.emplace_back([pages, path] { write_file(path, pages->finish()); });
    return steps;
}

}  // namespace isoscope
