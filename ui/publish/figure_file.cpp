#include "ui/publish/figure_file.hpp"

#include <future>

#include <fmt/format.h>

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/version.hpp"
#include "ui/plot/figure_painter.hpp"
#include "ui/text.hpp"

namespace isoscope {
namespace {

constexpr double mm_an_inch = 25.4;

QSizeF inches(const View& view) {
    return QSizeF(view[option::width], view[option::height]) / mm_an_inch;
}

/// The page in the painter's units.
QSizeF layout_size(const View& view) {
    return inches(view) * 72 / view[option::font_size] * base_font_pixels;
}

void draw(QPaintDevice& device, Canvas::Medium medium, double device_width, const Figure& figure, const View& view) {
    const auto is_seen = [&](const Trace& one) { return one.style != Trace::Style::guide && figure.shows(one); };
    if (!figure.hidden.empty() && !figure.traces.empty() && figure.grid.cells.empty() &&
        std::ranges::none_of(figure.traces, is_seen))
        throw InputError(figure.name + " would be empty: hiding an entry of the legend hides its data too");
    const ScopedTypeface typeface(qt(view[option::font]));
    Canvas canvas(device, medium);
    const QSizeF size = layout_size(view);
    canvas.painter().scale(device_width / size.width(), device_width / size.width());
    FigurePainter painter;
    painter.draw(canvas, size, figure, Theme::of(view[option::theme] == "dark"),
                 {.caption = view[option::caption] == CaptionPlace::inside, .hidden_entries = false});
    if (figure.why_empty.empty() && !painter.drew_body()) {
        throw InputError(
            fmt::format("{} does not fit {:g} × {:g} mm at {:g} pt: use a larger page, a smaller font, or no caption",
                        figure.name, view[option::width], view[option::height], view[option::font_size]));
    }
}

QByteArray svg_of(const Figure& figure, const View& view) {
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    // A pixel of a tenth of a millimetre gives the page its size to that.
    svg.setResolution(254);
    svg.setSize((inches(view) * 254).toSize());
    svg.setViewBox(QRectF({}, layout_size(view)));
    svg.setTitle(qt(figure.name));
    svg.setDescription(qt("Drawn by Isoscope " + version()));
    draw(svg, Canvas::Medium::vectors, layout_size(view).width(), figure, view);
    const ScopedTypeface typeface(qt(view[option::font]));
    const QByteArray family = "font-family=\"" + product_font().family().toUtf8();
    return QByteArray(buffer.data()).replace(family, family + ", Helvetica, Arial, sans-serif");
}

QByteArray pdf_of(const Figure& figure, const View& view) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setTitle(qt(figure.title));
    pdf.setCreator(qt("Isoscope " + version()));
    pdf.setPageSize(QPageSize(inches(view), QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    draw(pdf, Canvas::Medium::vectors, inches(view).width() * pdf.resolution(), figure, view);
    return buffer.data();
}

QByteArray png_of(const QImage& image) {
    QBuffer buffer;
    if (!image.save(&buffer, "PNG", 80)) throw RunError("cannot encode the picture as PNG");
    return buffer.data();
}

}  // namespace

QImage render_image(const Figure& figure, const View& view, double dpi) {
    constexpr double most_pixels = 1e8;
    const QSize pixels = (inches(view) * dpi).toSize();
    if (1.0 * pixels.width() * pixels.height() > most_pixels)
        throw InputError(fmt::format("{} × {} pixels is past the limit of 100 million: lower the dpi", pixels.width(),
                                     pixels.height()));
    QImage image(pixels, QImage::Format_RGB32);
    image.fill(Theme::of(view[option::theme] == "dark").paper);
    draw(image, Canvas::Medium::image, pixels.width(), figure, view);
    image.setDotsPerMeterX(qRound(dpi / mm_an_inch * 1000));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    return image;
}

Steps export_steps(std::vector<ExportItem> items, const View& view, const std::filesystem::path& folder,
                   const std::vector<std::string>& formats) {
    // Compressing a picture takes longer than drawing it, so one is compressed while the next is drawn.
    const auto compressing = std::make_shared<std::future<void>>();
    const auto finish_compressing = [compressing] {
        if (compressing->valid()) compressing->get();
    };
    Steps steps;
    for (ExportItem& item : items) {
        const auto figure = std::make_shared<const Figure>(std::move(item.figure));
        if (view[option::caption] == CaptionPlace::beside) {
            steps.emplace_back([figure, path = folder / (item.stem.string() + caption_suffix)] {
                write_file(path, QByteArray::fromStdString(figure->caption + "\n"));
            });
        }
        for (const std::string& format : formats) {
            const auto path = folder / (item.stem.string() + "." + format);
            steps.emplace_back([=] {
                if (format == "csv") return write_file(path, QByteArray::fromStdString(to_csv(figure_table(*figure))));
                if (format != "png") return write_file(path, (format == "svg" ? svg_of : pdf_of)(*figure, view));
                const QImage image = render_image(*figure, view, view[option::dpi]);
                finish_compressing();
                *compressing = std::async(std::launch::async, [=] { write_file(path, png_of(image)); });
            });
        }
    }
    steps.emplace_back(finish_compressing);
    return steps;
}

void write_file(const std::filesystem::path& path, const QByteArray& contents) {
    const auto folder = std::filesystem::absolute(path).parent_path();
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) throw RunError(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
    replace_file(path, {contents.constData(), static_cast<std::size_t>(contents.size())});
}

}  // namespace isoscope
