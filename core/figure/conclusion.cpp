#include "core/figure/conclusion.hpp"

#include <fmt/format.h>

#include "core/analysis/scaling/finding_text.hpp"
#include "core/base/error.hpp"
#include "core/base/typeset.hpp"

namespace isoscope {
namespace {

std::string speedup_words(const Scene& scene) {
    const auto& about = scene.about();
    const Performance run = scene.subject->at(scene.size, scene.machine);
    if (!run.speedup.exists())
        return fmt::format("There is none at {}: {}.", about.size_label(scene.size), run.speedup.note);
    return fmt::format("{:.{}f} times as fast on {} as on {:g}, at {}: an efficiency of {}, {}.", run.speedup.value,
                       run.speedup.value < 10 ? 2 : 1, machine_words(about, about.machines[scene.machine]),
                       about.baseline_p, about.size_label(scene.size), percent_words(run.efficiency),
                       run.efficiency.extrapolated ? "extrapolated" : to_string(run.efficiency.origin));
}

std::string processors_words(const Scene& scene) try {
    const Table table = processors_table(scene.entry.on_counts(scene.view), {scene.size}, {scene.target}, {});
    const std::string sentence = display(table.summary.front().second);
    return sentence.substr(cautions(scene.about()).size());
} catch (const InputError&) {
    return {};
}

}  // namespace

std::vector<Statement> summary_of(const Scene& scene) {
    if (!scene.entry.on_counts || scene.about().machines.size() < 2 || scene.about().never_speeds_up)
        return {{"", typeset(finding(scene))}};
    const Scene wider = scene.beyond_timings();
    const Finding found = find(*wider.subject, wider.target, wider.machine);
    const FindingWords words = words_of(found, wider.about());
    const auto causes = find_causes(*scene.subject, scene.size, found.machine.p);
    std::vector<Statement> all{{"Speedup", speedup_words(wider)},
                               {"Losses", !causes ? words.losses
                                                  : (causes->size == scene.size && causes->p == found.machine.p
                                                         ? ""
                                                         : fmt::format("On p = {:g} at {}, ", causes->p,
                                                                       scene.about().size_label(causes->size))) +
                                                        brief_text(*causes)},
                               {"Required size", words.size + (words.remarks.empty() ? "" : " " + words.remarks)},
                               {"Processors", processors_words(scene)}};
    std::erase_if(all, [](const Statement& one) { return one.words.empty(); });
    for (Statement& one : all) one.words = typeset(one.words);
    return all;
}

std::vector<Statement> comparison_of(const Scene& first, const Scene& second) {
    struct Side {
        std::string title;
        Finding found;
        std::string size;
    };
    std::vector<Side> sides;
    for (const Scene* scene : {&first, &second}) {
        const Scene wider = scene->beyond_timings();
        Side& side = sides.emplace_back(Side{scene->entry.title, find(*wider.subject, wider.target, wider.machine)});
        const RequiredSize& size = side.found.required;
        side.size = fmt::format("{} {}",
                                size.is_best_case ? "at least"
                                : size.is_bound   ? "at most"
                                                  : "about",
                                size.exists() ? about_size(size.value, 2) : "");
    }
    std::ranges::stable_sort(sides, {}, [](const Side& side) {
        return side.found.required.exists() ? side.found.required.value : INFINITY;
    });
    const auto& [less, more] = std::tie(sides[0].found.required, sides[1].found.required);
    const auto [p, other_p] = std::pair(sides[0].found.machine.p, sides[1].found.machine.p);
    std::string words = fmt::format("To hold {:g}% on p = {}{}, ", 100 * first.target, about_size(p),
                                    std::abs(p / other_p - 1) < 0.01 ? "" : " and " + about_size(other_p));
    if (!less.exists()) {
        words += "neither has a size that is known to be enough.";
    } else if (!more.exists()) {
        words += fmt::format("{} needs n of {}, and no size is known to be enough for {}.", sides[0].title,
                             sides[0].size, sides[1].title);
    } else {
        // A bound on the wrong side, or intervals that overlap, leave the order open.
        const bool is_open =
            less.is_best_case || more.is_bound || std::fmax(less.high, less.value) >= std::fmin(more.low, more.value);
        words += fmt::format("{} {} the smaller problem: n of {}, against {} for {}. That is a factor of {:.2g}{}.",
                             sides[0].title, is_open ? "may need" : "needs", sides[0].size, sides[1].size,
                             sides[1].title, more.value / less.value,
                             is_open                              ? ", which is within the uncertainty"
                             : more.is_best_case || less.is_bound ? " or more"
                                                                  : "");
    }
    Names reasons;
    for (const auto& [title, found, size] : sides) {
        if (const auto& cause = found.cause)
            reasons.push_back(fmt::format("For {}, the largest overhead is {}.", title,
                                          cause->meaning.empty() ? "from " + cause->name : cause->meaning));
    }
    std::vector<Statement> all{{"Isoefficiency",
                                "The problem size that a machine needs to hold an efficiency. The smaller it is, the "
                                "better the machine scales."},
                               {"Conclusion", typeset(words)}};
    if (!reasons.empty()) all.push_back({"Why", typeset(join(reasons, " "))});
    return all;
}

}  // namespace isoscope
