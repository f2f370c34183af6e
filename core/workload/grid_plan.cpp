#include "core/workload/grid_plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

/// In a double, because a model asks about sizes beyond any integer.
double volume_of(const Box& box) {
    return static_cast<double>(box.sides[0]) * static_cast<double>(box.sides[1]) * static_cast<double>(box.sides[2]);
}

void divide_side(Box& box, int side, const GridStep& exchange, int rank) {
    const Range part = even_part(box.sides[side], exchange.members, exchange.place_of(rank));
    box.first[side] = part.first;
    box.sides[side] = part.count;
}

}  // namespace

RankGrid parse_grid(std::string_view text) {
    const bool has_numbers = contains_any(lower(text), {"x", "×", "*", "²"});
    const Sides sides = has_numbers ? parse_shape(text) : Sides{};
    if (sides.size() != 2 || product(sides) > 1 << 30)
        throw InputError(fmt::format("grid '{}': use auto, or rows and columns such as 4x2", text));
    return {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
}

std::string to_string(RankGrid grid) {
    return fmt::format("{}x{}", grid.rows, grid.columns);
}

Range even_part(std::int64_t count, std::int64_t parts, std::int64_t index) {
    return {index * (count / parts) + std::min(index, count % parts), count / parts + (index < count % parts ? 1 : 0)};
}

MessageCosts usual_message_costs(Precision precision) {
    return {1e-6, static_cast<double>(Problem{.precision = precision}.complex_bytes()) / 12.5e9};
}

int GridStep::rounds() const {
    return std::has_single_bit(static_cast<unsigned>(members)) ? members - 1 : members;
}

int GridStep::partner(int rank, int round) const {
    const int place = place_of(rank);
    // On a hypercube, the routes of one round of exclusive-or share no link.
    return member(rank, rounds() < members ? place ^ (round + 1) : (round + members - place) % members);
}

GridPlan::GridPlan(const Problem& problem, RankGrid grid)
    : problem_(problem),
      grid_(grid),
      spectrum_(problem.spectrum_sides()),
      steps_{{GridStep::Kind::transform, 2},
             {GridStep::Kind::exchange, 1, grid.columns, 1},
             {GridStep::Kind::transform, 1},
             {GridStep::Kind::exchange, 0, grid.rows, grid.columns},
             {GridStep::Kind::transform, 0}} {}

std::string GridPlan::objection() const {
    if (spectrum_.size() != 3) return "slabs and pencils need three dimensions: give --shape, or --dims 3 and --side";
    const std::int64_t most_rows = std::min(spectrum_[0], spectrum_[1]);
    const std::int64_t most_columns = std::min(spectrum_[1], spectrum_[2]);
    if (grid_.rows <= most_rows && grid_.columns <= most_columns) return {};
    if (grid_.columns == 1) return fmt::format("slabs of this shape take at most {} ranks", most_rows);
    return fmt::format("pencils of this shape take a grid of at most {}x{}", most_rows, most_columns);
}

Box GridPlan::input_box(int rank) const {
    Box box = box_after(0, rank);
    box.sides[2] = problem_.sides()[2];
    return box;
}

Box GridPlan::box_after(std::size_t step, int rank) const {
    Box box{Sides(3), spectrum_};
    for (std::size_t index = 0; index < steps_.size(); ++index) {
        const GridStep& each = steps_[index];
        if (each.kind == GridStep::Kind::exchange) divide_side(box, each.side + (index <= step ? 1 : 0), each, rank);
    }
    return box;
}

double GridPlan::operations(std::size_t step, int rank) const {
    const double length = static_cast<double>(problem_.sides()[steps_[step].side]);
    const double points =
        step == 0 ? problem_.work_factor() * volume_of(input_box(rank)) : volume_of(box_after(step, rank));
    return 5 * points * std::log2(length);
}

std::int64_t GridPlan::turns(std::size_t step) const {
    // Two turns and their plane fit a core's second cache.
    constexpr double turn_bytes = 512 << 10;
    const Box box = box_after(step, 0);
    const auto layers = static_cast<double>(box.sides[1 - steps_[step].side]);
    const double layer_bytes = volume_of(box) / layers * static_cast<double>(problem_.complex_bytes());
    return std::llround(std::ceil(layers / std::max(1.0, std::round(turn_bytes / layer_bytes))));
}

bool GridPlan::streams() const {
    constexpr double cached_bytes = 2 << 20;
    return volume_of(box_after(steps_.size() - 1, 0)) * static_cast<double>(problem_.complex_bytes()) > cached_bytes;
}

std::vector<MessageSet> GridPlan::messages(bool in_turns) const {
    std::vector<MessageSet> all;
    for (std::size_t step = 0; step < steps_.size(); ++step) {
        const double members = steps_[step].members;
        if (members == 1) continue;
        const double count = in_turns ? static_cast<double>(turns(step)) : 1;
        all.push_back({(members - 1) * count, volume_of(box_after(step - 1, 0)) / members / count, count,
                       streams() && steps_[step].side == 0});
    }
    return all;
}

double GridPlan::communication_seconds(MessageCosts costs) const {
    double seconds = 0;
    for (const MessageSet& sent : messages(false)) seconds += sent.count * (costs.ts + costs.tw * sent.points);
    return seconds;
}

double GridPlan::imbalance() const {
    const auto n = static_cast<double>(problem_.n);
    return (operations(0, 0) + operations(2, 0) + operations(4, 0)) * grid_.ranks() /
           (problem_.work_factor() * 5 * n * std::log2(std::max(n, 2.0)));
}

RankGrid best_grid(const Problem& problem, int ranks, MessageCosts costs) {
    // The local transforms take about four times as long as sending their data over a usual link.
    const double work_seconds = usual_message_costs(problem.precision).tw * 4 * static_cast<double>(problem.n) / ranks;
    const auto cost_of = [&](RankGrid grid) {
        const GridPlan plan(problem, grid);
        const bool fits = plan.objection().empty();
        return std::tuple(!fits, std::min(grid.rows, grid.columns) == 1,
                          fits ? plan.communication_seconds(costs) + plan.imbalance() * work_seconds
                               : std::max(grid.rows, grid.columns));
    };
    RankGrid best{ranks, 1};
    for (int fewer = 1; fewer <= ranks / fewer; ++fewer) {
        if (ranks % fewer != 0) continue;
        // Of two grids that cost the same, the one with fewer columns has the longer runs of points.
        for (const RankGrid grid : {RankGrid{ranks / fewer, fewer}, RankGrid{fewer, ranks / fewer}}) {
            if (cost_of(grid) < cost_of(best)) best = grid;
        }
    }
    return best;
}

}  // namespace isoscope
