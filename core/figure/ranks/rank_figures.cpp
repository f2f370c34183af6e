#include "core/figure/ranks/rank_figures.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "core/analysis/gather/shapes.hpp"
#include "core/analysis/hybrid/forecast.hpp"
#include "core/base/text.hpp"
#include "core/study/simulated_network.hpp"
#include "core/workload/distributed.hpp"

namespace isoscope {
namespace {

using Style = Trace::Style;
constexpr int most_drawn_ranks = 64;

struct Pattern {
    RankAlgorithm algorithm = RankAlgorithm::fftw;
    bool is_mesh = false;
    int ranks = 1;
    /// Of slabs or pencils.
    std::optional<GridPlan> plan = {};

    /// The exchange that a stage of the plan belongs to, and which of its rounds the stage is.
    std::pair<GridStep, int> round_of(int stage) const {
        for (const GridStep& step : plan.value().steps()) {
            if (stage < step.rounds()) return {step, stage};
            stage -= step.rounds();
        }
        return {};
    }
};

Pattern pattern_of(const Scene& scene) {
    Pattern pattern{.ranks =
                        static_cast<int>(std::min<double>(scene.about().machines[scene.machine].p, most_drawn_ranks))};
    if (scene.entry.built_in) {
        const MppKind kind = *scene.entry.built_in;
        pattern.algorithm = kind == MppKind::transpose ? RankAlgorithm::transpose
                            : kind == MppKind::direct  ? RankAlgorithm::allgather
                                                       : RankAlgorithm::binary_exchange;
        pattern.is_mesh = kind == MppKind::mesh;
        const int columns =
            kind == MppKind::pencil ? 1 << std::countr_zero(static_cast<unsigned>(pattern.ranks)) / 2 : 1;
        if (is_three_dimensional(kind))
            pattern.plan.emplace(Problem{.proportions = {1, 1, 1}}, RankGrid{pattern.ranks / columns, columns});
    } else if (scene.entry.has_rank_model) {
        const Series& series = *scene.entry.series;
        const auto network = SimulatedNetwork::of(scene.catalogue.snapshot().system(series.system));
        pattern.algorithm = series.workload().distribution.value().algorithm;
        pattern.is_mesh = network && network->topology == "mesh";
        if (series.workload().distribution.value().has_grid()) {
            pattern.plan = scene.catalogue.rank_model(series, scene.view).plan_at(scene.size, pattern.ranks);
            if (pattern.plan->grid().ranks() != pattern.ranks) pattern = {};
        }
    }
    return pattern;
}

Diagram machine_diagram(const Pattern& pattern) {
    const auto ranks = static_cast<std::size_t>(pattern.ranks);
    const std::size_t side = std::size_t{1} << std::countr_zero(ranks) / 2;
    Diagram diagram;
    for (std::size_t rank = 0; rank < ranks; ++rank) {
        const std::size_t row = rank / side;
        const auto [x, y] = pattern.is_mesh ? std::pair<double, double>(rank % side, row) : cube_corner(rank);
        diagram.nodes.push_back({x, y, std::to_string(rank)});
        for (std::size_t other = 0; other < rank; ++other) {
            const bool is_linked = pattern.is_mesh ? other + side == rank || (other + 1 == rank && rank % side > 0)
                                                   : std::has_single_bit(rank ^ other);
            if (is_linked) diagram.links.push_back({other, rank, {"link"}});
        }
    }
    return diagram;
}

std::string stage_caption(RankAlgorithm algorithm, int stage, int difference) {
    if (algorithm == RankAlgorithm::transpose)
        return fmt::format("Rank r swaps n/p² points with rank r xor {}, over {} link{} of a hypercube.", difference,
                           std::popcount(static_cast<unsigned>(difference)),
                           std::has_single_bit(static_cast<unsigned>(difference)) ? "" : "s");
    return fmt::format(
        "Ranks whose numbers differ in bit {} swap {}.", std::countr_zero(static_cast<unsigned>(difference)),
        algorithm == RankAlgorithm::allgather ? fmt::format("the {}·n/p points that each has gathered", 1 << stage)
                                              : "all their n/p points, and each does half of every butterfly");
}

std::string grid_caption(const Pattern& pattern, int stage) {
    const auto [step, round] = pattern.round_of(stage);
    const auto [rows, columns] = pattern.plan.value().grid();
    const std::string among =
        columns == 1 ? "all the ranks"
                     : fmt::format("each {} of the {}×{} grid", step.side == 1 ? "row" : "column", rows, columns);
    return fmt::format(
        "Round {} of {} in the all-to-all among {}, after which a rank holds whole lines along the {} side.", round + 1,
        step.rounds(), among, step.side == 1 ? "second" : "first");
}

/// A series for each count of ranks, and the textbook's line through them.
Figure calibration_figure(const Scene& scene, bool of_messages) {
    const RankModel model = scene.catalogue.rank_model(*scene.entry.series, scene.view);
    const auto& curves = of_messages ? model.message_seconds() : model.update_seconds();
    Figure figure{
        .title = of_messages ? "Time of an exchange" : "Time of an update",
        .caption =
            of_messages
                ? "Every pair of ranks swaps a message at once. The line t_s + t_w·size is fitted to the most ranks."
                : "The algorithm's local stages with every rank busy and no messages, over the textbook's count of "
                  "updates. The constant t_c is the median.",
        .x = {of_messages ? "Points in a message" : "Points on a rank, n/p", "points", Axis::Unit::count, true},
        .y = {of_messages ? "Time" : "t_c", "seconds", Axis::Unit::seconds, true}};
    const auto& textbook = model.textbook();
    if (!textbook || curves.empty()) {
        figure.why_empty = textbook ? "A simulated machine needs no calibration: its constants are given."
                                    : fmt::format("There is nothing to draw: {}.", model.objection());
        return figure;
    }
    std::set<double> sizes;
    for (const auto& [ranks, curve] : curves) {
        Trace& trace = figure.traces.emplace_back(
            Trace{fmt::format("p = {}", ranks), Style::joined, static_cast<int>(std::log2(ranks))});
        for (const auto& [size, seconds] : curve) {
            trace.data.push_back({size, seconds, trace.name});
            sizes.insert(size);
        }
    }
    const auto [tc, ts, tw] = textbook->costs();
    Trace& line = figure.traces.emplace_back(
        Trace{of_messages ? fmt::format("t_s = {}, t_w = {}", format_seconds(ts), format_seconds(tw))
                          : "t_c = " + format_seconds(tc),
              Style::guide});
    for (const double size : sizes) line.data.push_back({size, {of_messages ? ts + tw * size : tc}});
    return figure;
}

}  // namespace

int drawn_stages(const Scene& scene) {
    const Pattern pattern = pattern_of(scene);
    if (pattern.plan) {
        int rounds = 0;
        for (const GridStep& step : pattern.plan->steps()) rounds += step.rounds();
        return rounds;
    }
    return pattern.algorithm == RankAlgorithm::fftw ? 0 : stage_count(pattern.algorithm, pattern.ranks);
}

Figure exchanges_figure(const Scene& scene) {
    const Pattern pattern = pattern_of(scene);
    const int stages = drawn_stages(scene);
    Figure figure{.kind = Figure::Kind::diagram, .title = "Exchanges"};
    if (stages == 0) {
        figure.why_empty = pattern.ranks == 1 ? "One rank exchanges nothing. Choose a larger p."
                                              : "FFTW chooses its own exchanges, and does not show them.";
        return figure;
    }
    const int stage = std::min(static_cast<int>(scene.view[option::stage]), stages) - 1;
    const auto partner = [&](int rank) {
        if (pattern.plan) return pattern.round_of(stage).first.partner(rank, pattern.round_of(stage).second);
        return partner_in(pattern.algorithm, pattern.ranks, stage, rank);
    };
    figure.title = fmt::format("Stage {} of {} on {} ranks", stage + 1, stages, pattern.ranks);
    figure.caption = pattern.plan ? grid_caption(pattern, stage) : stage_caption(pattern.algorithm, stage, partner(0));
    if (scene.about().machines[scene.machine].p > pattern.ranks)
        figure.caption += fmt::format(" At most {} ranks are drawn.", most_drawn_ranks);
    figure.diagram = machine_diagram(pattern);
    const auto joins_first_pair = [&](const Diagram::Link& link) {
        return link.from == 0 && link.to == static_cast<std::size_t>(partner(0));
    };
    const bool are_neighbours = std::ranges::any_of(figure.diagram.links, joins_first_pair);
    for (int rank = 0; rank < pattern.ranks; ++rank) {
        figure.diagram.nodes[rank].note =
            fmt::format("rank {0} ({0:0{1}b}) swaps with rank {2} ({2:0{1}b})", rank,
                        std::bit_width(static_cast<unsigned>(pattern.ranks - 1)), partner(rank));
        if (rank < partner(rank))
            figure.diagram.links.push_back({static_cast<std::size_t>(rank),
                                            static_cast<std::size_t>(partner(rank)),
                                            {"exchange", 1},
                                            Diagram::Link::Heads::both,
                                            0.4,
                                            !are_neighbours});
    }
    return figure;
}

Figure model_error_figure(const Scene& scene) {
    constexpr double band_percent = 10;
    const Series& series = *scene.entry.series;
    const RankModel model = scene.catalogue.rank_model(*scene.entry.series, scene.view);
    const auto errors = model_errors(model, series);
    const Accuracy accuracy = accuracy_of(errors);
    Figure figure{.title = "Error of the model",
                  .caption = fmt::format("The model's time over the {} time, less 1. Without its sign, the median is "
                                         "{:.1f}% and the 90th percentile {:.1f}%, over {} runs. {}",
                                         to_string(series.points.front()->origin), 100 * accuracy.median,
                                         100 * accuracy.ninetieth_percentile, accuracy.points, model.source()),
                  .x = argument_axis(scene.about(), Quantity::time),
                  .y = {"Error of the time (%)", "error_percent"}};
    std::map<int, Trace> by_ranks;
    for (std::size_t i = 0; i < errors.size(); ++i) {
        const int ranks = series.points[i]->setup.ranks();
        const double n = series.size_of(series.points[i]->problem);
        Trace& trace = by_ranks
                           .try_emplace(ranks, Trace{fmt::format("p = {}", ranks), Style::joined,
                                                     static_cast<int>(std::log2(ranks))})
                           .first->second;
        Estimate error = model.at(n, ranks).seconds;
        error.value = 100 * errors[i];
        trace.data.push_back({n, error, trace.name});
    }
    for (auto& [ranks, trace] : by_ranks) figure.traces.push_back(std::move(trace));
    const Estimate band{0, -band_percent, band_percent, Origin::analytic};
    figure.traces.push_back(
        {"within 10%", Style::guide, 0, {{scene.about().sizes.front(), band}, {scene.about().sizes.back(), band}}});
    return figure;
}

Figure message_cost_figure(const Scene& scene) {
    return calibration_figure(scene, true);
}

Figure update_cost_figure(const Scene& scene) {
    return calibration_figure(scene, false);
}

}  // namespace isoscope
