#include "ui/publish/web_page.hpp"

#include <QBuffer>
#include <QFile>
#include <QRegularExpression>
#include <QSvgGenerator>

#include "core/base/typeset.hpp"
#include "core/study/point_table.hpp"
#include "ui/plot/figure_painter.hpp"
#include "ui/publish/report_file.hpp"
#include "ui/symbols.hpp"
#include "ui/text.hpp"

namespace isoscope {
namespace {

/// Narrow enough that its text can be read across a phone. A wider screen has two side by side.
constexpr QSize web_figure_size(470, 400);
/// The values under a grid of this step are given on hover.
constexpr int hover_step = 9;
constexpr std::size_t most_downloaded_points = 20'000;

QString tagged(const char* tag, const std::string& text) {
    return QString("<%1>%2</%1>\n").arg(tag, to_rich_text(text));
}

QString download_link(const Table& table, const std::string& name, const QString& words) {
    return QString("<a download=\"%1.csv\" href=\"data:text/csv;charset=utf-8;base64,%2\">%3</a>")
        .arg(qt(slug(name)), QByteArray::fromStdString(to_csv(table)).toBase64(), words);
}

/// A clear circle at each value that the window's pointer would read.
QString hover_circles(const FigurePainter& painter, const Figure& figure) {
    const int step = figure.grid.cells.empty() ? hover_step : 2 * hover_step;
    std::map<std::string, QPointF> values;
    for (int x = 0; x < web_figure_size.width(); x += step) {
        for (int y = 0; y < web_figure_size.height(); y += step) {
            if (const auto probe = painter.probe(figure, QPointF(x, y))) values.try_emplace(probe->text, probe->at);
        }
    }
    QString circles;
    for (const auto& [text, at] : values)
        circles += QString("<circle class=\"value\" cx=\"%1\" cy=\"%2\" r=\"%3\"><title>")
                       .arg(at.x(), 0, 'f', 1)
                       .arg(at.y(), 0, 'f', 1)
                       .arg(hover_step) +
                   qt(text).toHtmlEscaped() + "</title></circle>";
    return circles;
}

QString figure_html(const Figure& figure, int number) {
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setViewBox(QRect({}, web_figure_size));
    FigurePainter painter;
    {
        Canvas canvas(generator, Canvas::Medium::vectors);
        painter.draw(canvas, web_figure_size, figure, Theme::of(false),
                     {.caption = false, .short_title = true, .hidden_entries = false});
    }
    QString svg = buffer.data();
    svg = svg.mid(svg.indexOf("<defs>")).remove("</svg>");
    // The figures share one document, so their gradients need names of their own.
    svg.replace(QRegularExpression(R"((id="|"url\(#)(?=gradient))"), QString("\\1f%1").arg(number));
    return QString("<figure><svg role=\"img\" viewBox=\"0 0 %1 %2\" aria-label=\"")
               .arg(web_figure_size.width())
               .arg(web_figure_size.height()) +
           qt(figure.title).toHtmlEscaped() + "\">" + svg + hover_circles(painter, figure) +
           "</svg><output></output><figcaption>" + to_rich_text(figure.caption) + " " +
           download_link(figure_table(figure), figure.name, "CSV") + "</figcaption></figure>\n";
}

QString section_html(const Section& section) {
    QString html = section.heading.empty() ? "" : tagged("h3", section.heading);
    if (!section.statements.empty()) html += "<div class=\"answer\">" + to_html(section.statements) + "</div>\n";
    for (const std::string& paragraph : section.paragraphs) html += tagged("p", paragraph);
    for (const Formula& formula : section.formulas) html += tagged("blockquote", typeset(formula.text));
    if (!section.table.rows.empty())
        html += "<div class=\"wide\">" + to_html(section.table, Theme::of(false)) + "</div>\n";
    return html;
}

QString resource(const char* name) {
    QFile file(name);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : "";
}

}  // namespace

Steps web_page_steps(std::vector<Chapter> chapters, const std::shared_ptr<const Catalogue>& study,
                     const std::filesystem::path& path) {
    const auto body = std::make_shared<QString>();
    const auto add = [body](const QString& html) { return [=] { *body += html; }; };
    const std::string title = chapters.front().title;
    Steps steps;
    for (int number = 0; Chapter & chapter : chapters) {
        steps.emplace_back(
            add(tagged(&chapter == chapters.data() ? "h1" : "h2", chapter.title) + "<div class=\"figures\">"));
        for (Figure& figure : chapter.figures)
            steps.emplace_back([body, drawn = std::move(figure), own = ++number] { *body += figure_html(drawn, own); });
        steps.emplace_back(add("</div>\n"));
        for (const Section& section : chapter.sections) steps.emplace_back(add(section_html(section)));
    }
    steps.emplace_back([=] {
        const auto& points = study->snapshot().points;
        if (points.size() > most_downloaded_points)
            *body += tagged("p", "The study has too many points for this page. isoscope-cli show writes them as CSV.");
        if (!points.empty() && points.size() <= most_downloaded_points)
            *body += "<p>" + download_link(point_table(points), "points", "Download all the points as CSV") + "</p>";
        write_file(path, resource(":/report.html").arg(qt(title).toHtmlEscaped(), *body).toUtf8());
    });
    return steps;
}

}  // namespace isoscope
