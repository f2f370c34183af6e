// A view made concrete: its subject and overlays opened, and its chosen point snapped to them. Figures are built from
// this.
#pragma once

#include "core/figure/catalogue.hpp"
#include "core/figure/figure.hpp"
#include "core/figure/overlays.hpp"

namespace isoscope {

/// Isoefficiency is the size that an efficiency requires; the others depend on a size.
enum class Quantity { time, overhead, speedup, efficiency, isoefficiency };

struct Scene {
    /// Throws InputError for an unknown subject, or an overlay whose sizes are other problems.
    Scene(const Catalogue& of, const View& seen, std::stop_token hurry = {});

    const Scalability::About& about() const { return subject->about(); }
    /// The same, with timings carried on to further processors.
    Scene beyond_timings() const;
    /// The subject, then its overlays.
    std::vector<const Scalability*> compared() const;
    /// The chosen size; or, for an overlay that is another program and never ran it, that program's usual one.
    double size_of(std::size_t compared) const;
    /// The subject's sizes, carried on so that the required one is among them.
    std::vector<double> sizes_to_answer() const;
    /// The constants of the first analytic model among them, or those that one would get.
    MppCosts costs() const;

    const Catalogue& catalogue;
    View view;
    /// It makes a search give its best so far.
    std::stop_token stop;
    const Subject& entry;
    /// The entries of the subject and its overlays.
    std::vector<const Subject*> entries;
    std::shared_ptr<const Scalability> subject;
    std::vector<std::shared_ptr<const Scalability>> overlays;

    /// The sizes that can be chosen: those that were timed, or else the subject's own.
    std::vector<double> sizes;
    double size = 0;
    std::size_t machine = 0;
    double target = 0;
    /// The sizes and the machines that get a curve each, where a figure has one for each.
    std::vector<double> curve_sizes;
    std::vector<std::size_t> curve_machines;

private:
    void open(const View& how);
};

/// The subject's answer at the view's target efficiency and p, in plain text; `typeset` prepares it for the screen.
std::string finding(const Scene& scene);

std::string name_of(Quantity quantity);
Estimate pick(const Performance& run, Quantity quantity, double p);
/// A quantity on one machine at each of `arguments`, which are sizes or, for isoefficiency, efficiencies.
std::vector<Estimate> evaluate(const Scalability& subject, Quantity quantity, std::span<const double> arguments,
                               std::size_t machine);
/// The sizes or efficiencies at which a curve is evaluated.
std::vector<double> arguments_of(const Scalability& subject, Quantity quantity);

Axis quantity_axis(const Scalability::About& about, Quantity quantity);
Axis argument_axis(const Scalability::About& about, Quantity quantity);
Axis p_axis(const Scalability::About& about);

/// Where the values come from and, for a ratio, its baseline.
std::string provenance(const Scalability::About& about, Quantity quantity);

}  // namespace isoscope
