// Figures as files, at the view's page size, font size and theme.
#pragma once

#include <QImage>

#include "core/figure/export_plan.hpp"

namespace isoscope {

/// Long work in short pieces, to be run in order on the window's thread. Between them the window stays alive.
using Steps = std::vector<std::function<void()>>;

inline const std::vector<std::string> figure_formats{"png", "svg", "pdf", "csv"};
/// What follows a figure's name in the file of a caption that is written beside it.
inline constexpr const char* caption_suffix = "-caption.txt";

/// Throws InputError if the page is too small for the font, or has too many pixels.
QImage render_image(const Figure& figure, const View& view, double dpi);

/// Each item in each format, under `folder`.
Steps export_steps(std::vector<ExportItem> items, const View& view, const std::filesystem::path& folder,
                   const std::vector<std::string>& formats);

/// Makes the folder if need be. The file is replaced only once it is whole. Throws RunError with the cause.
void write_file(const std::filesystem::path& path, const QByteArray& contents);

}  // namespace isoscope
