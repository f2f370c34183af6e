// The isoefficiency of the subject and of its first overlay, each with its finding and its formulas.
#pragma once

#include "ui/pages/page.hpp"

namespace isoscope {

class SideBySidePage : public Page {
public:
    explicit SideBySidePage(Workbench& bench);

    bool has_controls() const override { return true; }
    std::string latex() const override { return to_latex(bench_.drawing().description); }

private:
    std::optional<Order> order() const override;
};

}  // namespace isoscope
