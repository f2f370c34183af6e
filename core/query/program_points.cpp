#include "core/query/program_points.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/curves.hpp"
#include "core/base/files.hpp"
#include "core/base/value_list.hpp"
#include "core/device/topology.hpp"
#include "core/model/formula/allowed_sizes.hpp"
#include "core/model/formula/expression.hpp"
#include "core/study/point_table.hpp"

namespace isoscope {
namespace {

void check_parameter_name(const std::string& name) {
    const auto is_plain = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; };
    if (name.empty() || !std::ranges::all_of(name, is_plain))
        throw InputError(fmt::format("--param takes NAME=LIST, with a name of letters, digits and _, not '{}'", name));
    const Parameter* declared = find_parameter(lower(name));
    const bool is_free = declared != nullptr
                             ? declared->role != Parameter::Role::resource &&
                                   (declared->is_swept() || declared == &setting::proportions) &&
                                   declared != &setting::n && declared != &setting::workload
                             : find_reading(lower(name)) == nullptr &&
                                   std::ranges::count(point_columns({}), lower(name), &PointColumn::name) == 0;
    if (!is_free)
        throw InputError(fmt::format("'{}' is a column of every study: give the parameter another name", name));
}

std::vector<Cell> parameter_values(const std::string& name, const std::string& list, Spellings& spellings) {
    std::vector<Cell> values;
    const auto add = [&](const Cell& value) {
        if (std::ranges::count(values, value) == 0) values.push_back(value);
    };
    for (const std::string& item : split(list, ',')) {
        if (item.empty()) throw InputError(fmt::format("--param {} has an empty value", name));
        if (item.find_first_not_of("0123456789.e+-^:x") == std::string::npos &&
            item.find_first_of("^:") != std::string::npos) {
            for (const double number : parse_reals(item, name)) add(number_cell(number));
            continue;
        }
        const Cell value = typed_cell(without_home(item));
        add(value);
        if (spellings.try_emplace({name, value}, item).first->second != item)
            throw InputError(fmt::format("--param {} has two spellings of {}", name, item));
    }
    return values;
}

void grow_with_p(std::vector<Task>& tasks, const std::string& formula, const AllowedSizes& allowed) {
    const auto work_at = function_of_size(formula);
    const int least_p = std::ranges::min(tasks, {}, [](const Task& task) { return task.setup.count(); }).setup.count();
    for (Task& task : tasks) {
        const double wanted = work_at(static_cast<double>(task.problem.n)) * task.setup.count() / least_p;
        const double size = size_with_work(work_at, wanted);
        if (!(size < 0x1p53 && std::abs(work_at(size) / wanted - 1) < 1e-3))
            throw InputError("--weak needs --n, and work that grows with n");
        task.problem.n = std::llround(allowed.nearest(size));
    }
}

std::vector<std::int64_t> sizes_in(const ProgramGrid& grid, const AllowedSizes& allowed) {
    if (trim(grid.n).empty()) return {0};
    std::vector<std::int64_t> sizes;
    for (const auto& named : size_names_in(grid)) sizes.push_back(named.first);
    if (!sizes.empty()) return sizes;
    sizes = parse_counts(grid.n, "--n");
    for (const std::int64_t size : sizes) {
        if (const double nearest = allowed.nearest(static_cast<double>(size)); nearest != static_cast<double>(size))
            throw InputError(fmt::format("the program does not take the size {}; the nearest that it takes is {:.0f}",
                                         size, nearest));
    }
    return sizes;
}

}  // namespace

std::map<std::int64_t, std::string> size_names_in(const ProgramGrid& grid) {
    std::map<std::int64_t, std::string> names;
    for (const std::string& item : contains_any(grid.n, {"="}) ? split(grid.n, ',') : Names{}) {
        const Names parts = split(item, '=');
        if (parts.size() != 2 || parts[0].empty())
            throw InputError(fmt::format("if one size has a name, all need one, as in S=1400,W=7000; not '{}'", item));
        if (std::ranges::any_of(names, [&](const auto& named) { return named.second == parts[0]; }) ||
            !names.try_emplace(only(parse_counts(parts[1], "--n"), "n NAME="), parts[0]).second)
            throw InputError(fmt::format("in --n, '{}' repeats a name or a size", item));
    }
    return names;
}

Settings ProgramPoints::series_of(const Setup& setup) const {
    Settings series = setup.settings;
    series.erase(setting::p.name);
    series.erase((grows_by_ranks ? setting::ranks : setting::threads).name);
    return series;
}

std::optional<Task> ProgramPoints::task_at(const Settings& series, std::int64_t n, int p) const {
    Task task{{tasks.front().problem.workload, n}, {{}, series}};
    const int fixed = std::max(task.setup.number(grows_by_ranks ? setting::threads : setting::ranks), 1);
    if (p % fixed != 0) return std::nullopt;
    task.setup.set(grows_by_ranks ? setting::ranks : setting::threads, p / fixed);
    task.setup.set(setting::p, p);
    return task;
}

ProgramPoints plan_program(const std::string& name, const ProgramGrid& grid, const Program& program) {
    const AllowedSizes allowed(program);
    using Counts = std::vector<std::int64_t>;
    const Counts ranks = trim(grid.ranks).empty() ? Counts{0} : parse_counts(grid.ranks, "--ranks", max_threads);
    const Counts threads = !trim(grid.threads).empty() ? parse_counts(grid.threads, "--threads", max_threads)
                                                       : Counts{ranks.front() > 0 ? 1 : core_count()};
    ProgramPoints points{{{{name}}}, {}, ranks.front() > 0 && (ranks.size() > 1 || threads.size() == 1)};
    const auto cross = [&](const auto& values, const auto& set) {
        check_row_count(points.tasks.size(), values.size());
        std::vector<Task> crossed;
        for (const Task& task : points.tasks) {
            for (const auto& value : values) set(crossed.emplace_back(task), value);
        }
        points.tasks = std::move(crossed);
    };
    cross(sizes_in(grid, allowed), [](Task& task, std::int64_t n) { task.problem.n = n; });
    for (const std::string& parameter : grid.parameters) {
        const std::size_t equals = parameter.find('=');
        const std::string called = parameter.substr(0, equals);
        check_parameter_name(called);
        if (equals == std::string::npos || points.tasks.front().setup.settings.find(called) != nullptr)
            throw InputError(fmt::format("give --param {}=LIST once", called));
        cross(parameter_values(called, parameter.substr(equals + 1), points.spellings),
              [&](Task& task, const Cell& value) { task.setup.settings.set(called, value); });
    }
    cross(ranks, [](Task& task, std::int64_t count) { task.setup.set(setting::ranks, count); });
    cross(threads, [](Task& task, std::int64_t count) {
        task.setup.set(setting::threads, count);
        task.setup.set(setting::p, count * std::max(task.setup.number(setting::ranks), 1));
    });
    if (grid.is_weak) grow_with_p(points.tasks, grid.work, allowed);
    return points;
}

}  // namespace isoscope
