#pragma once

#include "core/figure/report.hpp"
#include "ui/publish/figure_file.hpp"
#include "ui/theme.hpp"

namespace isoscope {

/// For a QTextDocument. All text is escaped.
QString to_html(const std::string& title, const std::vector<Section>& sections, const Theme& theme);

QString to_html(const std::vector<Statement>& statements);
QString to_html(const Table& table, const Theme& theme);

/// A web page, or an A4 PDF in which each chapter starts a page. Throws InputError unless the name ends in .html or
/// .pdf, so that a slip cannot overwrite a study.
Steps report_steps(std::vector<Chapter> chapters, const std::shared_ptr<const Catalogue>& study,
                   const std::filesystem::path& path);

}  // namespace isoscope
