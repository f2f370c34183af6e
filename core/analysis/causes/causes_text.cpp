#include "core/analysis/causes/causes_text.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/analysis/scaling/finding_text.hpp"
#include "core/model/timing/timing_model.hpp"

namespace isoscope {
namespace {

/// A finding names this many losses at most, each with at least that share of the time.
constexpr std::size_t most_named_losses = 3;
constexpr double least_named_share = 0.03;

RequiredSize required_without(const Scalability& subject, std::size_t cause, double target, std::size_t machine) {
    const double p = subject.about().machines[machine].p;
    const auto efficiency = [&](double size) {
        const Performance run = subject.predict(size, machine);
        const auto parts = subject.overhead_terms(size, machine);
        const auto part = std::ranges::find(parts, cause_names.at(cause), &TimePart::name);
        const double share = part != parts.end() ? part->seconds / (p * run.seconds.value) : 0;
        return scaled(run.efficiency, 1 / std::max(1 - share, run.efficiency.value));
    };
    return solve_isoefficiency(efficiency, subject.about().judged_sizes, std::span(&target, 1)).front();
}

std::string percent(double share) {
    return fmt::format("{:.0f}%", 100 * share);
}

}  // namespace

std::optional<CauseFinding> find_causes(const Scalability& subject, double size, double p,
                                        std::optional<double> target) {
    const auto& about = subject.about();
    if (!about.timing_model) return std::nullopt;
    const auto all = breakdowns(about.timing_model->timings(), about.baseline_p);
    const Breakdown* nearest = nearest_breakdown(all, about.baseline_p, size, p);
    if (nearest == nullptr) return std::nullopt;
    const Timing& run = *nearest->timing;
    CauseFinding found{
        run.size,       run.p, nearest->share(cause::work), {}, nearest->uneven_cores_seconds / run.time.median,
        run.explanation};
    for (std::size_t k = cause::serial; k < cause::count; ++k) {
        if (nearest->share(k) >= least_named_share) found.losses.push_back({k, nearest->share(k)});
    }
    std::ranges::sort(found.losses, std::greater{}, &CauseFinding::Loss::share);
    found.losses.resize(std::min(found.losses.size(), most_named_losses));
    for (auto& loss : found.losses) {
        if (const auto place = std::ranges::find(nearest->places, loss.cause, &PlaceLoss::cause);
            place != nearest->places.end())
            std::tie(loss.place, loss.share_of_place) =
                std::pair(*place, place->seconds / nearest->seconds.at(loss.cause).value);
        if (target && !about.judged_sizes.empty() && loss.cause != cause::unseen)
            loss.required = required_without(subject, loss.cause, *target, subject.nearest_machine(p));
    }
    return found;
}

std::string to_text(const CauseFinding& found, const Scalability::About& about) {
    const std::string where =
        fmt::format("On {}{}", machine_words(about, {found.p}),
                    about.sizes.size() == 1 && found.size == 1 ? "" : " at " + about.size_label(found.size));
    if (found.losses.empty())
        return fmt::format("{}, no cause takes as much as {} of the time.", where, percent(least_named_share));
    Names sentences;
    for (const auto& loss : found.losses) {
        std::string words = sentences.empty()
                                ? fmt::format("{}, {} of the time is lost to ", where, percent(loss.share))
                                : fmt::format("Another {} goes to ", percent(loss.share));
        words += cause_meanings.at(loss.cause);
        if (loss.place)
            words += fmt::format(", {} of it {}",
                                 loss.share_of_place > 0.95  ? "all"
                                 : loss.share_of_place > 0.5 ? "most"
                                                             : percent(loss.share_of_place),
                                 loss.place->place.phrase());
        sentences.push_back(words + ".");
        if (loss.cause == cause::unseen) continue;
        words = fmt::format("Without it, efficiency would be about {}, not {}",
                            percent(found.efficiency / (1 - loss.share)), percent(found.efficiency));
        if (const auto& size = loss.required)
            words += size->chance < 0.5 ? ", and the target would still be out of reach"
                     : size->is_bound   ? ", and every size would hold the target"
                                        : fmt::format(", and the target would need about n = {}",
                                                      about_size(std::ceil(size->value), 2));
        sentences.push_back(words + ".");
        if (loss.cause == cause::imbalance && found.uneven_cores >= least_named_share)
            sentences.push_back(fmt::format(
                "About {} of that imbalance is not the program's own, but comes from cores of unequal speed.",
                percent(found.uneven_cores / loss.share)));
    }
    if (found.explanation && !found.explanation->unseen.empty())
        sentences.push_back("The probe could not see " + join(found.explanation->unseen, "; or ") + ".");
    return join(sentences, " ");
}

std::string brief_text(const CauseFinding& found) {
    Names losses;
    for (const auto& loss : found.losses)
        losses.push_back(fmt::format("{} {} {}{}", percent(loss.share), losses.empty() ? "of the time goes to" : "to",
                                     cause_meanings.at(loss.cause),
                                     loss.cause == cause::imbalance && found.uneven_cores > loss.share / 2
                                         ? ", mostly from cores of unequal speed"
                                     : loss.place && loss.share_of_place > 0.5
                                         ? ", mostly " + loss.place->place.phrase()
                                         : ""));
    return losses.empty() ? fmt::format("No cause takes as much as {} of the time.", percent(least_named_share))
                          : join(losses, "; ") + ".";
}

std::string causes_text(const Scalability& subject) {
    const auto found = find_causes(subject, subject.about().sizes.back(), subject.about().machines.back().p);
    return found ? to_text(*found, subject.about()) : "";
}

std::string probe_remarks(const Explanation& explanation) {
    std::string words =
        fmt::format("The {} probed runs took {:.1f}% {} than plain ones, which includes the machine's noise.",
                    explanation.runs.size(), 100 * std::abs(explanation.probe_cost),
                    explanation.probe_cost < 0 ? "less" : "longer");
    if (explanation.left_out_seconds > 0)
        words += fmt::format(
            " {} outside the printed time is left out. {}", format_seconds(explanation.left_out_seconds),
            explanation.is_bounded_by_clock
                ? "The program's own readings of the clock bound the rest."
                : "No two readings of a clock match that time, so it is taken to lie around the parallel code.");
    return words;
}

}  // namespace isoscope
