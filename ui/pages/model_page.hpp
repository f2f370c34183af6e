// The subject in words and numbers: definitions, formulas, fits and their errors.
#pragma once

#include "ui/pages/page.hpp"

namespace isoscope {

class ModelPage : public Page {
public:
    /// `commands` get buttons above the text.
    ModelPage(Workbench& bench, const QList<QAction*>& commands);

    bool has_controls() const override { return true; }
    std::string command_line() const override;
    std::vector<Section> tables() const override { return described_tables(); }
    std::string latex() const override { return to_latex(bench_.drawing().description); }

private:
    std::optional<Order> order() const override { return Order{.description = true}; }
};

}  // namespace isoscope
