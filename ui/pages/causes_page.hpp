// Why and where a subject loses its time: the causes as figures, above the places and the metrics as tables.
#pragma once

#include "ui/pages/page.hpp"

namespace isoscope {

class CausesPage : public Page {
public:
    explicit CausesPage(Workbench& bench);

    bool has_controls() const override { return true; }
    std::vector<Section> tables() const override { return described_tables(); }

private:
    std::optional<Order> order() const override;
};

}  // namespace isoscope
