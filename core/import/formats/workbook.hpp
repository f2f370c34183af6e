// The cells of an xlsx or ods file, as text. A formula counts with the value that the file stores for it.
#pragma once

#include "core/base/text.hpp"

namespace isoscope {

struct Sheet {
    std::string name;
    std::vector<Names> rows = {};
};

/// Throws for an archive that is damaged, is no workbook, or passes the limits on a table once it is unpacked.
std::vector<Sheet> read_workbook(std::string_view bytes);

}  // namespace isoscope
