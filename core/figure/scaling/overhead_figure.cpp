// The overhead p·T − W on the chosen machine, and the terms that it is made of.
#include <algorithm>

#include <fmt/format.h>

#include "core/base/typeset.hpp"
#include "core/figure/builders.hpp"

namespace isoscope {

Figure overhead_figure(const Scene& scene) {
    const Scalability& subject = *scene.subject;
    const double p = scene.about().machines[scene.machine].p;
    const bool is_fitted = subject.about().is_observed();
    Figure figure = slice_over_argument(scene, Quantity::overhead);

    std::vector<Trace> terms;
    for (const double size : scene.about().sizes) {
        const Performance run = subject.at(size, scene.machine);
        const Estimate total = pick(run, Quantity::overhead, p);
        auto parts = total.exists() ? subject.overhead_terms(size, scene.machine) : std::vector<TimePart>{};
        double rest = total.value;
        for (const TimePart& part : parts) rest -= part.seconds;
        // What is left over of measured times is noise.
        if (!is_fitted && !parts.empty()) parts.push_back({"the rest", rest});
        for (const auto& [formula, seconds, meaning] : parts) {
            const std::string name = typeset(formula);
            if (!(std::abs(seconds) > 1e-12 * p * run.seconds.value)) continue;
            const auto known = std::ranges::find(terms, name, &Trace::name);
            Trace& term = known != terms.end()
                              ? *known
                              : terms.emplace_back(Trace{name, Trace::Style::line,
                                                         static_cast<int>(scene.entries.size() + terms.size())});
            term.data.push_back({size,
                                 {.value = seconds,
                                  .origin = is_fitted ? Origin::predicted : total.origin,
                                  .extrapolated = total.extrapolated}});
        }
    }
    if (is_fitted)
        figure.caption +=
            terms.empty() ? " The times show no separate terms." : " The terms are fitted to all the times.";
    figure.traces.insert(figure.traces.end(), terms.begin(), terms.end());
    return figure;
}

}  // namespace isoscope
