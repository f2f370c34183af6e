#include "core/analysis/scaling/finding_text.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/base/table.hpp"
#include "core/base/text.hpp"
#include "core/model/timing/timing_model.hpp"

namespace isoscope {
namespace {

using About = Scalability::About;

/// Fewer timings than three sizes on three counts leave the law mostly to its prior.
constexpr std::size_t few_timings = 9;
constexpr std::size_t most_named_timings = 3;

std::string size_words(const About& about, double size, int digits = 9) {
    return about.proportions.empty() ? about_size(size, digits) : about.size_text(size);
}

/// "n = 1,024"
std::string named_size(const About& about, double size, int digits = 9) {
    return fmt::format("{} = {}", about.size_name == "batch" ? "batch" : "n", size_words(about, size, digits));
}

std::string goal_words(const Finding& found, const About& about) {
    return fmt::format("{:g}% efficiency on {}", 100 * found.target, machine_words(about, found.machine));
}

/// A sentence must say what kind of value it gives.
std::string basis_of(const About& about, bool is_extrapolated) {
    if (about.origin == Origin::analytic) return "by the formula";
    const char* verb = is_extrapolated ? "extrapolated" : "predicted";
    if (about.origin == Origin::predicted) return fmt::format("as {} by the {}", verb, about.model_name);
    return fmt::format("as {} from {} times", verb, to_string(about.origin));
}

/// "38,000 (31,000 to 47,000)"
std::string required_words(const RequiredSize& size, const About& about) {
    // More digits than the interval supports would mislead.
    const int digits = size.high > 1.1 * size.low ? 2 : 3;
    const auto text = [&](double value) { return size_words(about, value, digits); };
    if (!(size.low < size.high)) return text(size.value);
    if (std::isinf(size.high)) return fmt::format("{} ({} or more)", text(size.value), text(size.low));
    return text(size.low) == text(size.high)
               ? text(size.value)
               : fmt::format("{} ({} to {})", text(size.value), text(size.low), text(size.high));
}

void add_size(Names& sentences, const Finding& found, const About& about) {
    const RequiredSize& size = found.required;
    const char* name = about.size_name == "batch" ? "the batch" : "n";
    if (size.is_bound && about.timing_model) {
        // Far below the timed sizes, the model knows little.
        const double least = about.sizes.front();
        sentences.push_back(
            size.high > least
                ? fmt::format("{} probably holds from {} on, the smallest size that ran, but may need {}, {}.",
                              goal_words(found, about), named_size(about, least),
                              std::isinf(size.high) ? "far more" : named_size(about, size.high, 2),
                              basis_of(about, false))
                : fmt::format("{} holds at every size from {} on, the smallest that ran, {}.", goal_words(found, about),
                              named_size(about, least), basis_of(about, found.runs_machine.p != found.machine.p)));
        return;
    }
    if (size.is_bound) {
        sentences.push_back(fmt::format("{} holds at every size from {} on, {}.", goal_words(found, about),
                                        named_size(about, size.value, 3), basis_of(about, false)));
        return;
    }
    if (about.timing_model && size.high < about.sizes.front() && found.runs_machine.p == found.machine.p) {
        sentences.push_back(fmt::format("{} already holds at {}, the smallest size that ran.", goal_words(found, about),
                                        named_size(about, found.runs.front().size)));
        sentences.push_back(
            fmt::format("It may hold from about {}, {}.", required_words(size, about), basis_of(about, true)));
        return;
    }
    sentences.push_back(fmt::format("To hold {}, {} must be {} {}, {}.", goal_words(found, about), name,
                                    size.is_best_case ? "at least" : "about", required_words(size, about),
                                    basis_of(about, size.extrapolated)));
    if (std::isinf(size.high))
        sentences.push_back(fmt::format("There is a {:.0f}% chance that it is missed even at the largest sizes.",
                                        100 * (1 - size.chance)));
}

void add_no_size(Names& sentences, const Finding& found, const About& about) {
    const RequiredSize& size = found.required;
    if (!size.ceiling.exists()) {
        sentences.push_back(fmt::format("No size holds {}: {}.", goal_words(found, about), size.note));
        return;
    }
    sentences.push_back(fmt::format("No size up to {} holds {}, {}.", named_size(about, size.reach, 2),
                                    goal_words(found, about), basis_of(about, size.ceiling.extrapolated)));
    sentences.push_back(fmt::format("Efficiency {} about {}.",
                                    found.levels_off ? "levels off at a ceiling of" : "at that size is",
                                    percent_words(size.ceiling)));
}

void add_doubt(Names& sentences, const Finding& found, const About& about) {
    const RequiredSize& size = found.required;
    const bool is_timed = about.origin != Origin::predicted && about.origin != Origin::analytic;
    sentences.push_back(fmt::format("The {} cannot tell yet what size holds {}.",
                                    is_timed ? "timings" : about.model_name, goal_words(found, about)));
    if (!found.runs.empty()) {
        const Estimate& last = found.runs.back().efficiency;
        const bool is_rising = found.runs.size() > 1 && last.value > found.runs.rbegin()[1].efficiency.value;
        sentences.push_back(fmt::format("On {}, the {} efficiency is {:.0f}% at {}{}.",
                                        machine_words(about, found.runs_machine), to_string(last.origin),
                                        100 * last.value, named_size(about, found.runs.back().size),
                                        is_rising ? ", and still rising" : ""));
    }
    if (!std::isnan(size.chance))
        sentences.push_back(fmt::format(
            "The chance that any size holds it is {:.0f}%{}.", 100 * size.chance,
            size.exists() && !size.is_bound ? ", and the likeliest is " + required_words(size, about) : ""));
    if (std::isnan(size.chance) && !found.next_run) sentences.push_back(fmt::format("The reason: {}.", size.note));
    if (const auto& run = found.next_run)
        sentences.push_back(fmt::format(
            "Time {} next, on {} and on the baseline{}.", named_size(about, run->size), machine_words(about, {run->p}),
            about.has_time_unit && run->seconds > 0
                ? fmt::format("; one run of each takes about {} in all", format_seconds(run->seconds))
                : ""));
}

void add_cost(Names& sentences, const Finding& found, const About& about) {
    Names beyond;
    if (found.beyond_sizes > 1.05)
        beyond.push_back(fmt::format("{} times the largest size", about_size(found.beyond_sizes, 2)));
    if (found.beyond_counts > 1.05)
        beyond.push_back(fmt::format("{} times the most processors", about_size(found.beyond_counts, 2)));
    if (!beyond.empty()) sentences.push_back(fmt::format("That is {} that ran.", join(beyond, " and ")));
    Names needs;
    if (found.seconds.exists() && about.has_time_unit) needs.push_back(format_seconds(found.seconds.value));
    if (found.bytes > 0) needs.push_back(format_bytes(found.bytes) + " of memory");
    if (!needs.empty()) sentences.push_back(fmt::format("A run of that size needs about {}.", join(needs, " and ")));
}

}  // namespace

std::string machine_words(const About& about, const Machine& machine) {
    if (!machine.tick.empty()) return fmt::format("{} at p = {}", machine.label, about_size(machine.p));
    if (machine.p == 1) return "p = 1";
    if (about.p_name.find(' ') != std::string::npos)
        return fmt::format("p = {} ({})", about_size(machine.p), about.p_name);
    return fmt::format("{} {}", about_size(std::round(machine.p), 9),
                       about.p_name.empty() ? "processors" : about.p_name);
}

std::string percent_words(const Estimate& efficiency) {
    const auto text = [](double value) { return fmt::format("{:.0f}%", 100 * value); };
    if (!(efficiency.low < efficiency.high) || text(efficiency.low) == text(efficiency.high))
        return text(efficiency.value);
    return fmt::format("{} ({} to {})", text(efficiency.value), text(efficiency.low), text(efficiency.high));
}

std::string cautions(const About& about) {
    std::string words;
    if (const std::size_t count = about.timing_model ? about.timing_model->timings().size() : few_timings;
        count < few_timings)
        words += fmt::format("This rests on only {} timing{}. ", count, count == 1 ? "" : "s");
    if (about.failures > 0)
        words += about.failures == 1 ? "One point failed, and is left out. "
                                     : fmt::format("{} points failed, and are left out. ", about.failures);
    return words;
}

std::string wild_sentence(const std::vector<Timing>& wild, const About& about) {
    if (wild.empty()) return {};
    Names names;
    for (const Timing& timing : std::span(wild).first(std::min(wild.size(), most_named_timings)))
        names.push_back(fmt::format("{}, p = {:g}", named_size(about, timing.size), timing.p));
    if (wild.size() > names.size()) names.push_back(fmt::format("and {} more", wild.size() - names.size()));
    return fmt::format("{} far from the rest, and {} less: {}.",
                       wild.size() == 1 ? "One timing lies" : fmt::format("{} timings lie", wild.size()),
                       wild.size() == 1 ? "counts" : "count", join(names, "; "));
}

FindingWords words_of(const Finding& found, const About& about) {
    using Verdict = Finding::Verdict;
    if (about.machines.size() < 2)
        return {cautions(about) + "Efficiency needs times on two or more counts of processors, and these have one."};
    if (about.timing_model && found.machine.p == about.baseline_p)
        return {fmt::format("p = {:g} is the baseline, whose efficiency is 1 at every size.", found.machine.p)};
    if (about.never_speeds_up) return {cautions(about) + size_of_each_rank + "."};

    Names sentences;
    (found.verdict == Verdict::size      ? add_size
     : found.verdict == Verdict::no_size ? add_no_size
                                         : add_doubt)(sentences, found, about);
    if (found.verdict == Verdict::size && !found.required.is_bound) add_cost(sentences, found, about);
    if (const auto& run = found.verified)
        sentences.push_back(fmt::format("As a check, {} was predicted to reach {:.0f}%, and then ran at {}.",
                                        named_size(about, run->first.size), 100 * run->second,
                                        percent_words(run->first.efficiency)));
    FindingWords words{cautions(about) + join(std::exchange(sentences, {}), " ")};

    if (found.causes) words.losses = to_text(*found.causes, about);
    if (const auto& cause = found.cause; cause && !found.causes)
        words.losses =
            fmt::format("At {}, the largest overhead is {}.",
                        found.verdict == Verdict::size ? "the required size" : named_size(about, found.cause_size, 3),
                        cause->meaning.empty() ? "from " + cause->name : cause->meaning);

    if (const Growth& growth = found.growth; !growth.order.empty() || growth.exponent.exists())
        sentences.push_back(fmt::format("Work must grow {}as {}.",
                                        growth.is_least && !growth.order.empty() ? "at least " : "",
                                        growth.order.empty() ? growth.exponent_text() : growth.order));
    if (about.remark && found.cause_size > 0)
        sentences.push_back(about.remark(found.cause_size, found.machine.p, found.target));
    if (!found.wild.empty()) sentences.push_back(wild_sentence(found.wild, about));
    words.remarks = join(sentences, " ");
    return words;
}

std::string to_text(const Finding& found, const About& about) {
    const auto [size, losses, remarks] = words_of(found, about);
    return size + (losses.empty() ? "" : " " + losses) + (remarks.empty() ? "" : " " + remarks);
}

}  // namespace isoscope
