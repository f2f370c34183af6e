// The report as one HTML file that makes no outside request: figures are inline SVG, and data are links that hold it.
#pragma once

#include "core/figure/report.hpp"
#include "ui/publish/figure_file.hpp"

namespace isoscope {

Steps web_page_steps(std::vector<Chapter> chapters, const std::shared_ptr<const Catalogue>& study,
                     const std::filesystem::path& path);

}  // namespace isoscope
