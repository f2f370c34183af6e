#pragma once

#include "core/figure/report.hpp"
#include "ui/publish/figure_file.hpp"
#include "ui/theme.hpp"

namespace isoscope {

/// For a QTextDocument. All text is escaped.
QString to_html(const std::string& title, const std::vector<Section>& sections, const Theme& theme);

/// An A4 PDF. Each chapter starts a page, and its figures follow its text. Throws InputError unless the name ends in
/// .pdf, so that a slip cannot overwrite a study.
Steps report_steps(std::vector<Chapter> chapters, const std::filesystem::path& path);

}  // namespace isoscope
