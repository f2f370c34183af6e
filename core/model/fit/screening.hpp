// Shrinks a design space before a formula is looked for. An input goes if it never varies; if the others all but
// determine it; or if it neither correlates with the target nor matters to a few shallow trees.
#pragma once

#include "core/model/fit/observations.hpp"

namespace isoscope {

struct Screening {
    struct Input {
        /// Spearman's with the target, or for a category the correlation ratio of the target's ranks.
        double correlation = NAN;
        /// The variance inflation factor, among the numeric inputs as InputSpace places them.
        double inflation = NAN;
        /// Its share of the trees' gain.
        double importance = NAN;
        /// Empty if it is kept.
        std::string dropped_because;
    };

    std::vector<Input> inputs;

    Table table(const std::vector<std::string>& names) const;
};

Screening screen_inputs(const Observations& points);

}  // namespace isoscope
