#include "core/analysis/scaling/series.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "core/analysis/scaling/column_series.hpp"
#include "core/analysis/scaling/steadiness.hpp"
#include "core/base/curves.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

using Points = std::vector<const Point*>;

/// Splits points that share all but n and batch. The workload's own axis comes first; the other gets a series only
/// where it brings in points that would be left out, or is the line of single transforms.
void add_series(std::vector<Series>& all_series, const Series& common, const Points& points,
                const std::optional<Slicing>& slicing) {
    using Axis = Series::Axis;
    const Workload& workload = find_workload(common.problem.workload);
    const bool batched = workload.divides_by_batch;
    std::set<const Point*> placed;
    const auto add = [&](Axis axis, bool always, bool lone_sizes) {
        std::map<std::pair<std::int64_t, std::optional<SizeKind>>, Points> groups;
        for (const Point* point : points) {
            const Problem& problem = point->problem;
            const bool has_kinds =
                axis == Axis::n && workload.uses_fft_library && slicing.value_or(Slicing{}).keeps_kinds_apart;
            groups[{axis == Axis::n ? problem.batch : problem.n,
                    has_kinds ? std::optional(size_kind(problem.n)) : std::nullopt}]
                .push_back(point);
        }
        std::set<std::int64_t> named;
        for (auto& [key, members] : groups) {
            const std::int64_t fixed = key.first;
            Series series = common;
            series.size_kind = key.second;
            series.axis = axis;
            series.problem = members.front()->problem;
            std::ranges::stable_sort(members, {}, [&](const Point* point) { return series.size_of(point->problem); });
            const bool varies = members.front()->problem != members.back()->problem;
            const bool needed =
                !std::ranges::all_of(members, [&](const Point* point) { return placed.contains(point); });
            if (varies ? !(always || needed || (axis == Axis::n && fixed == 1)) : !(lone_sizes && needed)) continue;
            placed.insert(members.begin(), members.end());
            series.names_size_kind = !named.insert(fixed).second;
            series.points = std::move(members);
            all_series.push_back(std::move(series));
        }
    };
    if (slicing) return add(slicing->axis, true, true);
    add(batched ? Axis::batch : Axis::n, true, false);
    add(batched ? Axis::n : Axis::batch, false, true);
}

/// The variants that Setup holds, as opposed to Problem.
bool is_setup_variant(const Parameter& parameter) {
    return parameter.role == Parameter::Role::variant && parameter.get == nullptr;
}

/// Splits points of one system and kind of problem by each variant from `next` on.
void split_by_variants(std::vector<Series>& all_series, Series common, const Points& points,
                       const std::optional<Slicing>& slicing, std::size_t next = 0) {
    while (next < parameters().size() && !is_setup_variant(parameters()[next])) ++next;
    if (next == parameters().size()) return add_series(all_series, common, points, slicing);
    const std::string& name = parameters()[next].name;
    std::set<Cell> values;
    for (const Point* point : points) {
        if (const Cell* value = point->setup.settings.find(name)) values.insert(*value);
    }
    if (values.empty()) return split_by_variants(all_series, common, points, slicing, next + 1);
    for (const Cell& value : values) {
        Points matching;
        std::ranges::copy_if(points, std::back_inserter(matching), [&](const Point* point) {
            const Cell* own = point->setup.settings.find(name);
            return own == nullptr || *own == value;
        });
        common.variants.set(name, value);
        if (name == setting::library.name) common.names_library = values.size() > 1;
        split_by_variants(all_series, common, matching, slicing, next + 1);
    }
}

/// Adds a series' variants that are not at their usual values, each in the form that its declaration gives.
void name_variants(Names& parts, const Series& series, std::string Parameter::*form) {
    for (const Parameter& parameter : parameters()) {
        if (parameter.role != Parameter::Role::variant || &parameter == &setting::workload ||
            &parameter == &setting::precision)
            continue;
        const std::string value = exact_text(value_of(series.problem, {"cpu", series.variants}, parameter.name));
        const bool goes_without_saying =
            (&parameter == &setting::proportions && product(series.problem.proportions) == 1) ||
            (&parameter == &setting::library && form == &Parameter::in_id && !series.names_library);
        if (!value.empty() && value != parameter.usual && !goes_without_saying)
            parts.push_back(fmt::format(fmt::runtime(parameter.*form), value));
    }
}

}  // namespace

const Workload& Series::workload() const {
    static const Workload linear{.counts = "", .work = [](double n, double) { return n; }};
    return definition != nullptr ? *definition : linear;
}

bool Series::would_hold(const Problem& other, const Settings& settings) const {
    const auto size = static_cast<double>(axis == Axis::n ? other.n : other.batch);
    return definition != nullptr && !is_space && problem_at(size) == other && takes(size) &&
           std::ranges::all_of(variants, [&](const auto& variant) {
               const Cell* value = settings.find(variant.first);
               return value == nullptr || *value == variant.second;
           });
}

bool Series::would_take(const Point& point) const {
    if (point.system != system || point.problem.workload != problem.workload) return false;
    return definition != nullptr
               ? would_hold(point.problem, point.setup.settings)
               : takes(size_of(point.problem)) && std::ranges::includes(point.setup.settings, columns);
}

Problem Series::problem_at(double size) const {
    Problem result = problem;
    const Sides proportions = size_proportions();
    if (!proportions.empty()) size = points_at_scale(proportions, std::ceil(scale_of(proportions, size)));
    (axis == Axis::n ? result.n : result.batch) = std::llround(size);
    return result;
}

double Series::next_size(double size) const {
    const Sides proportions = size_proportions();
    if (proportions.empty()) return size_kind ? isoscope::next_size(*size_kind, size) : std::ceil(size);
    double scale = std::ceil(scale_of(proportions, size));
    while (!takes(points_at_scale(proportions, scale)) && points_at_scale(proportions, scale) < 0x1p53) ++scale;
    return points_at_scale(proportions, scale);
}

double Series::work(double size) const {
    const auto count = workload().work;
    return problem.work_factor() * (axis == Axis::n ? count(size, static_cast<double>(problem.batch))
                                                    : count(static_cast<double>(problem.n), size));
}

double Series::size_with_work(double operations) const {
    return isoscope::size_with_work([this](double size) { return work(size); }, operations);
}

double Series::bytes(double size) const {
    const Footprint footprint = workload().footprint(problem_at(size));
    return footprint.input_bytes +
           (problem.placement == Placement::in_place ? footprint.input_bytes : footprint.output_bytes);
}

double Series::units(double size) const {
    // Its rows and columns are many enough for any share.
    if (shares_transform()) return 1e4;
    const Problem at = problem_at(size);
    const Workload& kind = workload();
    return static_cast<double>(at.batch) *
           (kind.divides_by_batch ? 1 : std::ceil(static_cast<double>(at.n) / kind.unit_size));
}

int Series::order() const {
    return axis == Axis::n ? workload().order : 1;
}

std::string Series::problem_key() const {
    if (is_space) return system + title();
    // Times of no known unit can be compared only within their system.
    if (!has_unit) return system + " in its own unit of time";
    if (!workload().takes_batch && !workload().distribution) return problem.workload;
    return axis == Axis::n ? fmt::format("n, batch {}", problem.batch) : "batch, n " + to_string(problem.sides());
}

std::string Series::title() const {
    const std::string sizes = size_kind == SizeKind::smooth ? "smooth sizes" : "other sizes";
    if (definition == nullptr)
        return problem.workload + (columns.empty() ? "" : ", " + to_string(columns)) +
               (names_size_kind ? ", " + sizes : "");
    if (is_space) return fmt::format("{} {}, shapes of the kernel", problem.workload, to_string(problem.precision));
    std::vector<std::string> parts{problem.workload + " " + to_string(problem.precision)};
    if (axis == Axis::batch) parts.push_back("batches of n = " + format_shape(problem.sides()));
    if (axis == Axis::n && problem.batch > 1) parts.push_back(fmt::format("batch {}", problem.batch));
    if (names_size_kind) parts.push_back(sizes);
    name_variants(parts, *this, &Parameter::in_title);
    return join(parts, ", ");
}

std::string Series::id() const {
    // Saved views and scripts name subjects by these words, so they must not follow the title's.
    const std::string sizes = !names_size_kind ? "" : size_kind == SizeKind::smooth ? "smooth-sizes" : "other-sizes";
    if (definition == nullptr) return slug(join({problem.workload, to_string(columns), sizes}, " "));
    Names parts{problem.workload, to_string(problem.precision)};
    if (is_space) return slug(join(parts, " ") + " shapes-of-the-kernel");
    if (axis == Axis::batch) parts.push_back("n" + to_string(problem.sides()));
    if (axis == Axis::n && problem.batch > 1) parts.push_back(fmt::format("batch-{}", problem.batch));
    parts.push_back(sizes);
    name_variants(parts, *this, &Parameter::in_id);
    return slug(join(parts, " "));
}

std::vector<Series> find_series(const Snapshot& snapshot, const std::optional<Slicing>& slicing) {
    std::map<std::tuple<std::string_view, std::string_view, Precision, Placement, TransformKind, Sides>, Points>
        declared;
    std::map<std::tuple<std::string_view, std::string_view, Precision, std::string_view, std::string_view>, Points>
        open;
    for (const Point& point : snapshot.points) {
        if (!point.usable()) continue;
        const auto& [workload, n, batch, precision, placement, transform, proportions] = point.problem;
        (is_plain(point.setup) ? declared[{point.system, workload, precision, placement, transform, proportions}]
                               : open[{point.system, workload, precision, point.setup.device.name(),
                                       point.setup.word(setting::quantity)}])
            .push_back(&point);
    }
    std::vector<Series> all_series;
    for (auto& [key, points] : open) split_by_columns(all_series, std::move(points), slicing);
    for (const auto& [key, points] : declared)
        split_by_variants(all_series, series_of(points.front()->system, {points.front()->problem}), points, slicing);
    for (Series& series : all_series) series.warning = unsteadiness(series);
    std::ranges::stable_sort(all_series, std::greater{}, [](const Series& series) { return series.points.size(); });
    return all_series;
}

Series series_of(const std::string& system, const Task& task) {
    Series series{.system = system, .problem = task.problem, .definition = &find_workload(task.problem.workload)};
    for (const Parameter& parameter : parameters()) {
        const Cell* value = task.setup.settings.find(parameter.name);
        if (value != nullptr && is_setup_variant(parameter)) series.variants.set(parameter.name, *value);
    }
    return series;
}

}  // namespace isoscope
