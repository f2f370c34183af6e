#include "core/device/two_passes.hpp"

#include <algorithm>

#include "core/base/error.hpp"

namespace isoscope {
namespace {

using enum TwoPasses::Pass;

/// Memory is read and written at full speed in runs of this length.
constexpr std::int64_t run_bytes = 256;
/// A row of this size leaves room in a core's cache, so shortening it gains less than the longer columns lose.
constexpr double roomy_row_bytes = 256 << 10;
constexpr std::int64_t most_groups = 1 << 16;
constexpr std::int64_t pairs_a_unit = 4096;

std::int64_t units_for(std::int64_t items, std::int64_t unit) {
    return (items + unit - 1) / unit;
}

TwoPasses split_at(const Problem& problem, std::size_t side, std::int64_t groups) {
    const Sides sides = problem.sides();
    const auto split = sides.begin() + static_cast<std::ptrdiff_t>(side);
    TwoPasses passes{.row = problem,
                     .column_sides = {sides.begin(), split},
                     .groups = groups,
                     .members = *split / groups,
                     .order = {rows, columns},
                     .unit = run_bytes / static_cast<std::int64_t>(problem.complex_bytes())};
    if (groups > 1) passes.column_sides.push_back(groups);
    Sides row_sides(split, sides.end());
    row_sides[0] = passes.members;
    passes.row.set_sides(row_sides);
    passes.row.batch = 1;
    passes.row.placement = Placement::out_of_place;
    passes.width = product(passes.row.spectrum_sides());
    if (passes.is_inverse()) std::ranges::reverse(passes.order);
    return passes;
}

/// About the bytes that a core must keep in its cache, with a penalty for what runs slower.
double cost_of(const TwoPasses& passes, bool is_for_gpu) {
    const auto height = static_cast<double>(passes.height());
    const auto row_bytes = static_cast<double>(passes.row_bytes());
    // Vectors are wasted on a ragged edge, and rows that start within a cache line cannot be streamed.
    const auto waste = [&](std::int64_t count) {
        const std::int64_t lanes = passes.unit / 2;
        const double filled = static_cast<double>(count) / static_cast<double>(units_for(count, lanes) * lanes);
        return (2 * count % lanes == 0 ? 1 : 2) / std::pow(filled, 4);
    };
    if (passes.transposes())
        return std::max(height, 0.99 * static_cast<double>(passes.width)) * run_bytes * waste(passes.groups) *
               waste(passes.width);
    const double penalty = (passes.groups > 1 ? 1.5 : 1) * (passes.width < passes.unit ? waste(passes.width) : 1);
    const double row_weight = !is_for_gpu && row_bytes <= roomy_row_bytes ? 0.5 : 1;
    return std::max(row_weight * row_bytes, height * run_bytes * (is_for_gpu ? 4 : 1)) * penalty;
}

std::optional<TwoPasses> cheapest_split(const Problem& problem, PassOptions options) {
    const Sides sides = problem.sides();
    std::optional<TwoPasses> best;
    for (std::size_t side = 0; side < sides.size(); ++side) {
        const bool may_split = options.may_reorder && problem.transform != TransformKind::c2r &&
                               (side + 1 < sides.size() || !problem.is_real());
        for (std::int64_t groups = 1; groups <= (may_split ? std::min(sides[side] / 2, most_groups) : 1); ++groups) {
            if (sides[side] % groups != 0) continue;
            TwoPasses passes = split_at(problem, side, groups);
            // The twiddles of a split side before the last are applied as its columns are written.
            if (passes.height() == 1 || (problem.is_real() && passes.transposes())) continue;
            if (!best || cost_of(passes, options.is_for_gpu) < cost_of(*best, options.is_for_gpu)) best = passes;
        }
    }
    return best;
}

}  // namespace

std::int64_t TwoPasses::units(Pass pass) const {
    if (pass == untangling) return units_for(height() * width / 2 + 1, pairs_a_unit);
    if (pass == columns) return units_for(width, unit);
    return transposes() ? height() / groups * units_for(groups, unit) : height();
}

Range TwoPasses::items(Pass pass, Range units) const {
    const auto first_of = [&](std::int64_t index) {
        if (pass == untangling) return std::min(index * pairs_a_unit, height() * width / 2 + 1);
        if (pass == columns) return std::min(index * unit, width);
        const std::int64_t each = units_for(groups, unit);
        return transposes() ? index / each * groups + index % each * unit : index;
    };
    return {first_of(units.first), first_of(units.first + units.count) - first_of(units.first)};
}

std::vector<Phase> TwoPasses::phases(std::int64_t batch, std::int64_t piece_bytes) const {
    std::vector<Phase> listed;
    for (const Pass pass : order) {
        const std::int64_t unit_bytes = units_for(height() * row_bytes(), units(pass));
        listed.push_back({std::array{"rows", "columns", "untangling"}.at(static_cast<std::size_t>(pass)),
                          batch * units(pass), std::clamp<std::int64_t>(piece_bytes / unit_bytes, 1, units(pass))});
    }
    return listed;
}

std::optional<TwoPasses> split_into_passes(const Problem& problem, PassOptions options) {
    Problem plain = problem.without_unit_sides();
    if (!plain.is_real() || !plain.proportions.empty()) return cheapest_split(plain, options);
    if (plain.n % 2 != 0) return std::nullopt;
    plain.n /= 2;
    plain.transform = TransformKind::c2c;
    auto passes = cheapest_split(plain, options);
    if (passes)
        passes->order.insert(problem.transform == TransformKind::r2c ? passes->order.end() : passes->order.begin(),
                             untangling);
    return passes;
}

TwoPasses agreed_passes(const Problem& problem) {
    const bool is_in_place = problem.placement == Placement::in_place;
    if (auto passes = split_into_passes(problem, {.may_reorder = !is_in_place, .is_for_gpu = true})) return *passes;
    throw Unrunnable(is_in_place         ? "one transform of one dimension can be divided only out of place"
                     : problem.is_real() ? "one real transform can be divided only if n is even, and n/2 is no prime"
                                         : "one transform can be divided only if n is no prime");
}

}  // namespace isoscope
