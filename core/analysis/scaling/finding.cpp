#include "core/analysis/scaling/finding.hpp"

#include <fmt/format.h>

#include "core/base/text.hpp"

namespace isoscope {
namespace {

std::string machine_words(const Scalability::About& about, const Machine& machine) {
    if (!machine.tick.empty()) return fmt::format("{} at p = {}", machine.label, about_size(machine.p));
    if (machine.p == 1) return "p = 1";
    if (about.p_name.find(' ') != std::string::npos)
        return fmt::format("p = {} ({})", about_size(machine.p), about.p_name);
    return fmt::format("{} {}", about_size(machine.p, 9), about.p_name.empty() ? "processors" : about.p_name);
}

/// A sentence must say what kind of value it gives.
std::string basis_of(const Scalability::About& about, const Estimate& size) {
    if (about.origin == Origin::analytic) return "by the formula";
    const char* verb = size.extrapolated ? "extrapolated" : "predicted";
    if (about.origin == Origin::predicted) return fmt::format("as {} by the {}", verb, about.model_name);
    return fmt::format("as {} from {} times", verb, to_string(about.origin));
}

std::string one_size_sentence(const Scalability& subject, double efficiency, std::size_t machine) {
    const auto& about = subject.about();
    const Estimate reached = subject.at(about.sizes.front(), machine).efficiency;
    std::string advice = fmt::format("Time more sizes to find the one that holds {:g}%.", 100 * efficiency);
    if (!reached.exists()) return advice;
    return fmt::format("On {}, the {} efficiency is {:.0f}%. {}", machine_words(about, about.machines[machine]),
                       to_string(reached.origin), 100 * reached.value, advice);
}

std::string with_growth(const std::string& first, const std::string& growth) {
    return growth.empty() ? first : first + " " + growth;
}

}  // namespace

std::string size_sentence(const Scalability::About& about, double efficiency, const Machine& machine,
                          const Estimate& size) {
    const std::string goal = fmt::format("{:g}% efficiency on {}", 100 * efficiency, machine_words(about, machine));
    if (!size.exists()) return fmt::format("No size is known to hold {} ({}).", goal, size.note);
    // More digits than the interval supports would mislead.
    const int digits = size.high > 1.1 * size.low ? 2 : 3;
    const auto text = [&](double value) {
        return about.proportions.empty() ? about_size(value, digits) : about.size_text(value);
    };
    const std::string name = about.size_name == "batch" ? "the batch" : "n";
    if (size.is_bound)
        return fmt::format("To hold {}, {} need be no more than {}, {} ({}).", goal, name, text(size.value),
                           basis_of(about, size), size.note);
    const std::string interval = !(size.low < size.high) ? ""
                                 : std::isinf(size.high) ? fmt::format(" ({} or more)", text(size.low))
                                                         : fmt::format(" ({} to {})", text(size.low), text(size.high));
    return fmt::format("To hold {}, {} must be {} {}{}, {}.", goal, name, size.is_best_case ? "at least" : "about",
                       text(size.value), interval, basis_of(about, size));
}

std::string finding(const Scalability& subject, double efficiency, std::size_t machine) {
    const auto& about = subject.about();
    if (about.machines.size() < 2)
        return "Efficiency needs times on two or more counts of processors, and these have one.";
    if (about.sizes.size() < 2) return one_size_sentence(subject, efficiency, machine);
    return with_growth(
        size_sentence(about, efficiency, about.machines[machine], subject.required_size_on(efficiency, machine)),
        subject.growth_sentence(efficiency, machine));
}

std::string finding_at(const MeasuredScaling& timings, double efficiency, double p) {
    const std::size_t machine = timings.nearest_machine(p);
    if (timings.about().machines[machine].p == p || timings.about().machines.size() < 2)
        return finding(timings, efficiency, machine);
    return with_growth(size_sentence(timings.about(), efficiency, {p}, timings.required_size(efficiency, p)),
                       timings.model().misfit().empty() ? timings.model().growth_sentence() : "");
}

}  // namespace isoscope
