#include "core/figure/scene.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/analysis/scaling/finding_text.hpp"
#include "core/base/error.hpp"
#include "core/model/timing/timing_model.hpp"

namespace isoscope {
namespace {

bool is_binary(double size) {
    return std::exp2(std::round(std::log2(size))) == size;
}

std::vector<double> choosable_sizes(const Scalability& subject) {
    std::set<double> sizes;
    for (std::size_t m = 0; m < subject.about().machines.size(); ++m) {
        for (const Performance& run : subject.runs(m)) sizes.insert(run.size);
    }
    if (sizes.empty()) {
        std::ranges::copy_if(subject.about().sizes, std::inserter(sizes, sizes.end()), is_binary);
    }
    return sizes.size() < 2 ? subject.about().sizes : thinned(std::vector(sizes.begin(), sizes.end()), 128);
}

/// Of timings, the largest size that ran on the most machines. Of a model, the largest that both ends of the ladder
/// know without extrapolating.
double usual_size(const Scalability& subject, const std::vector<double>& sizes) {
    if (subject.about().origin == Origin::analytic) return sizes[sizes.size() * 5 / 8];
    if (subject.about().timing_model) {
        std::map<double, int> machines;
        for (const Timing& timing : subject.about().timing_model->timings()) ++machines[timing.size];
        return std::ranges::max_element(machines, {},
                                        [](const auto& entry) { return std::pair(entry.second, entry.first); })
            ->first;
    }
    const auto ladder = subject.ladder();
    const auto known = [&](double size, std::size_t machine) {
        const Estimate seconds = subject.at(size, machine).seconds;
        return seconds.exists() && !seconds.extrapolated;
    };
    const auto found = std::find_if(sizes.rbegin(), sizes.rend(), [&](double size) {
        return known(size, ladder.front()) && known(size, ladder.back());
    });
    return found != sizes.rend() ? *found : sizes.back();
}

/// All of the sizes if they are few, and otherwise a spread that leaves room for one that the user chooses.
std::vector<double> sizes_for_curves(const std::vector<double>& sizes, Origin origin) {
    if (sizes.size() <= palette_size) return sizes;
    const auto spread = thinned(sizes, palette_size - 1);
    // A formula's smallest size allows hardly any p.
    return {spread.begin() + (origin == Origin::analytic ? 1 : 0), spread.end()};
}

/// Machines that really ran are of more interest than those that are only predicted.
std::vector<std::size_t> machines_for_curves(const Scalability& subject) {
    const auto ladder = subject.ladder();
    std::vector<std::size_t> chosen;
    for (std::size_t m = 0; m < subject.about().machines.size(); ++m) {
        if (m == ladder.back() || !subject.runs(m).empty()) chosen.push_back(m);
    }
    return chosen.size() > 1 ? thinned(chosen, palette_size) : thinned(ladder, 6);
}

Axis size_axis(const Scalability::About& about, const char* words = "Problem size n") {
    // A user's sizes may well be decimal.
    const bool is_decimal = about.counts.empty() && !(is_binary(about.sizes.front()) && is_binary(about.sizes.back()));
    const std::string label = about.counts.empty() ? words : fmt::format("{} ({})", words, about.counts);
    return {about.size_name == "batch" ? "Batch (transforms)" : label,
            about.size_name,
            is_decimal ? Axis::Unit::number : Axis::Unit::count,
            true,
            {},
            {},
            {},
            about.proportions};
}

}  // namespace

Scene::Scene(const Catalogue& of, const View& seen, std::stop_token hurry)
    : catalogue(of),
      view(seen),
      stop(std::move(hurry)),
      entry(of.find(seen[option::subject])),
      entries{&entry},
      target(seen[option::efficiency]) {
    for (const std::string& id : view[option::with]) {
        const Subject& other = catalogue.find(id);
        if (!other.can_share_chart_with(entry)) {
            throw InputError(fmt::format(
                "{} cannot share a chart with {}: the same size is not the same problem in both", other.id, entry.id));
        }
        if (&other != &entry) entries.push_back(&other);
    }
    View timed_only = view;
    timed_only.set(option::beyond, 1);
    timed_only.set(option::p, "");
    open(timed_only);
    sizes = choosable_sizes(*subject);
    size = view.has(option::size) ? view[option::size] : usual_size(*subject, sizes);
    if (!entry.is_analytic() && !entry.series->takes(size)) {
        size = std::ranges::min(sizes, {}, [&](double timed) { return std::abs(std::log(timed / size)); });
    }
    machine = view.has(option::p) ? subject->nearest_machine(view[option::p]) : subject->ladder().back();
    // A lone run on more processors, as verifying makes, is no place to start from.
    for (std::size_t m = 0; !view.has(option::p) && about().timing_model && m < about().machines.size(); ++m) {
        if (about().machines[m].p != about().baseline_p &&
            std::ranges::count(subject->runs(m), usual_size(*subject, sizes), &Performance::size) > 0)
            machine = m;
    }
    curve_sizes = sizes_for_curves(sizes, about().origin);
    curve_machines = machines_for_curves(*subject);
}

void Scene::open(const View& how) {
    overlays = open_together(catalogue, entries, how, stop);
    subject = overlays.front();
    overlays.erase(overlays.begin());
}

Scene Scene::beyond_timings() const {
    Scene wider = *this;
    if (std::ranges::any_of(entries,
                            [](const Subject* one) {
                                return one->is_only_points() || one->typed != nullptr || one->counted != nullptr;
                            }) ||
        (entries.size() > 1 && view.has(option::p)))
        wider.open(view);
    for (std::size_t& m : wider.curve_machines) m = wider.subject->nearest_machine(about().machines[m].p);
    wider.machine = wider.subject->nearest_machine(view.has(option::p) ? view[option::p] : about().machines[machine].p);
    if (!view.has(option::p) && wider.subject == subject) wider.machine = machine;
    return wider;
}

double Scene::size_of(std::size_t compared) const {
    const Subject& other = *entries.at(compared);
    if (compared == 0 || !other.is_program || !other.is_only_points()) return size;
    const auto own = choosable_sizes(*overlays[compared - 1]);
    const bool is_same_program =
        !entry.is_analytic() && other.series->problem.workload == entry.series->problem.workload;
    return is_same_program || std::ranges::count(own, size) > 0 ? size : usual_size(*overlays[compared - 1], own);
}

std::vector<double> Scene::sizes_to_answer() const {
    std::vector<double> all = about().sizes;
    if (!entry.on_counts || about().judged_sizes.empty() || !about().draws_beyond ||
        about().machines[machine].p == about().baseline_p)
        return all;
    const RequiredSize required = subject->required_size_on(target, machine);
    if (!required.exists() || required.is_bound) return all;
    // A little room on either side, in steps that are even on a logarithmic axis.
    constexpr double room = 1.3;
    constexpr int steps = 6;
    for (const auto& [from, to] : {std::pair{all.front(), std::min(all.front(), required.value / room)},
                                   {all.back(), std::max(all.back(), required.value * room)}}) {
        for (int k = 1;
             k <= steps && from != to && (required.value < all.front() || required.value > about().sizes.back()); ++k)
            all.push_back(from * std::pow(to / from, 1.0 * k / steps));
    }
    std::ranges::sort(all);
    return all;
}

MppCosts Scene::costs() const {
    const auto model = std::ranges::find_if(entries, [](const Subject* one) { return one->built_in.has_value(); });
    return hypercube_costs(catalogue, model != entries.end() ? (*model)->built_in.value() : MppKind::cube,
                           first_measured(entries), view)
        .constants;
}

std::vector<const Scalability*> Scene::compared() const {
    std::vector<const Scalability*> all{subject.get()};
    for (const auto& overlay : overlays) all.push_back(overlay.get());
    return all;
}

std::string finding(const Scene& scene) {
    if (!scene.entry.has_curves)
        return "More than a size and a count of processors changes among these points, so they have no isoefficiency.";
    const Scene wider = scene.beyond_timings();
    const double asked = scene.view[option::p];
    const bool is_other = std::abs(wider.about().machines[wider.machine].p / asked - 1) > 0.005;
    return (is_other ? fmt::format("There is no machine with p = {:g} here, so this is for the nearest. ", asked)
                     : "") +
           to_text(find(*wider.subject, wider.target, wider.machine), wider.about());
}

std::string name_of(Quantity quantity) {
    return std::array{"Time", "Overhead", "Speedup", "Efficiency", "Isoefficiency"}.at(
        static_cast<std::size_t>(quantity));
}

Estimate pick(const Performance& run, Quantity quantity, double p) {
    if (quantity != Quantity::overhead)
        return quantity == Quantity::time ? run.seconds : quantity == Quantity::speedup ? run.speedup : run.efficiency;
    return {.value = p * run.seconds.value * (1 - run.efficiency.value),
            .origin = run.efficiency.origin,
            .extrapolated = run.efficiency.extrapolated,
            .note = run.efficiency.note,
            .is_best_case = run.efficiency.is_best_case};
}

std::vector<Estimate> evaluate(const Scalability& subject, Quantity quantity, std::span<const double> arguments,
                               std::size_t machine) {
    std::vector<Estimate> values;
    if (quantity == Quantity::isoefficiency) {
        for (Estimate& size : subject.required_sizes(arguments, machine)) {
            // A figure cannot draw a band that has no middle.
            if (!size.exists()) size.low = size.high = NAN;
            if (std::isinf(size.high) && size.note.empty()) size.note = "cannot tell yet: perhaps no size holds it";
            values.push_back(std::move(size));
        }
    } else {
        for (const double size : arguments)
            values.push_back(pick(subject.at(size, machine), quantity, subject.about().machines[machine].p));
    }
    for (Estimate& value : values) value.draws = {};
    return values;
}

std::vector<double> arguments_of(const Scalability& subject, Quantity quantity) {
    if (quantity != Quantity::isoefficiency) return subject.about().sizes;
    std::vector<double> efficiencies;
    for (int step = 2; step <= 38; ++step) efficiencies.push_back(step / 40.0);
    return efficiencies;
}

Axis quantity_axis(const Scalability::About& about, Quantity quantity) {
    switch (quantity) {
        case Quantity::time:
            return time_axis("Time", about.has_time_unit, true);
        case Quantity::overhead:
            if (about.has_time_unit) return {"Total overhead p·T − W", "overhead_seconds", Axis::Unit::seconds, true};
            return {"Total overhead p·T − W (unit not stated)", "overhead", Axis::Unit::number, true};
        case Quantity::speedup:
            return {"Speedup S",
                    "speedup",
                    Axis::Unit::number,
                    about.machines.back().p > 20 * about.machines.front().p,
                    {0, 1}};
        case Quantity::efficiency:
            return {"Efficiency E", "efficiency", Axis::Unit::number, false, {0, 1}};
        case Quantity::isoefficiency:
            break;
    }
    Axis axis = size_axis(about, "Required n");
    if (about.size_name == "batch") axis.label = "Required batch";
    return axis;
}

Axis argument_axis(const Scalability::About& about, Quantity quantity) {
    return quantity == Quantity::isoefficiency ? Axis{"Target efficiency E", "efficiency"} : size_axis(about);
}

Axis p_axis(const Scalability::About& about) {
    Axis axis{fmt::format("p ({})", about.p_name), "p", Axis::Unit::count, true};
    for (const Machine& machine : about.is_observed() ? about.machines : std::vector<Machine>{})
        axis.marks.push_back({machine.p, fmt::format("{:g}", machine.p)});
    return axis;
}

std::string provenance(const Scalability::About& about, Quantity quantity) {
    return quantity == Quantity::time ? about.source : about.source + about.threshold + " " + about.baseline;
}

}  // namespace isoscope
