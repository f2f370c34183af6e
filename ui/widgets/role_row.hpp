// A box for each column of a table, which shows its role in the import plan and lets the user change it.
#pragma once

#include <QScrollArea>

#include "core/import/heading_words.hpp"

namespace isoscope {

class RoleRow : public QScrollArea {
    Q_OBJECT

public:
    RoleRow();
    /// The `doubtful` columns are marked, for the plan has a question about them.
    void show_roles(const Names& headings, const std::vector<Role>& roles, const std::vector<std::size_t>& doubtful);

signals:
    void chosen(std::size_t column, isoscope::Role role);
};

}  // namespace isoscope
