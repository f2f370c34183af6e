#include "core/query/first_views.hpp"

namespace isoscope {

View quick_view(const Catalogue& catalogue, const std::string& system) {
    View view;
    view.set(option::efficiency, 0.8);
    for (const Subject& subject : catalogue.subjects()) {
        if (subject.is_analytic() || subject.series->system != system || subject.series->problem.workload != "dft")
            continue;
        // Cores alone have a fitted law, which gives the answer an interval and an order of growth.
        const bool is_best = subject.has_gpu || subject.device == DeviceSet("cpu");
        if (is_best || !view.has(option::subject)) view.set(option::subject, subject.id);
        if (is_best) break;
    }
    return view;
}

View paper_view() {
    View view;
    view.set(option::subject, "h100-dft-f32");
    view.set(option::with, "direct-hypercube");
    view.set(option::model, "polynomial");
    view.set(option::efficiency, 0.8);
    view.set(option::most_p, 512);
    return view;
}

}  // namespace isoscope
