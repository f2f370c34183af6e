#include "core/analysis/hybrid/solo_curves.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/value_list.hpp"

namespace isoscope {
namespace {

using Nodes = std::vector<TimeCurve::Node>;

/// Below the data, the time falls along the line of about its first octave, to a start-up cost that is not negative.
TimeCurve with_start_up(Nodes nodes, double best_rate) {
    const auto first = nodes.front();
    const auto second =
        *std::find_if(nodes.begin(), nodes.end() - 1, [&](const auto& node) { return node.work >= 1.9 * first.work; });
    const double slope = std::fmax((second.seconds - first.seconds) / (second.work - first.work), 1 / best_rate);
    nodes.insert(nodes.begin(), {0, std::max(0.0, first.seconds - slope * first.work)});
    return TimeCurve(nodes);
}

Nodes tabulate(const Series& series, double least_size, double most_size,
               const std::function<double(double size)>& seconds) {
    Nodes nodes;
    const auto count = static_cast<std::size_t>(std::clamp(24 * std::log2(most_size / least_size), 16.0, 1000.0));
    for (const double size : geometric_grid(least_size, most_size, count)) {
        if (const double work = series.work(size); nodes.empty() || work > nodes.back().work)
            nodes.push_back({work, seconds(size)});
    }
    return nodes;
}

void fit_polynomial_curve(const Series& series, SoloModel& solo) {
    Observations data{{series.size_name()}};
    for (const Point* point : solo.points) {
        data.inputs.push_back({series.size_of(point->problem)});
        data.targets.push_back(point->time.median);
    }
    solo.fit = fit_polynomial(data, series.order());
    const auto seconds = [&](double size) {
        return std::fmax(solo.fit.model->predict({&size, 1}).value, series.work(size) / solo.best_rate);
    };
    solo.curve = with_start_up(tabulate(series, solo.least_size, solo.most_size, seconds), solo.best_rate);
}

/// Sizes whose work is within a tenth of each other make one node, at their median rate, which evens out their noise.
Nodes measured_nodes(const Series& series, const SoloModel& solo) {
    const auto work_of = [&](const Point* point) { return series.work(series.size_of(point->problem)); };
    Nodes nodes;
    for (auto first = solo.points.begin(), end = first; first != solo.points.end(); first = end) {
        std::vector<double> costs;
        for (; end != solo.points.end() && work_of(*end) <= 1.1 * work_of(*first); ++end)
            costs.push_back((*end)->time.median / work_of(*end));
        const double work = work_of(first[(end - first) / 2]);
        nodes.push_back({work, work * median(costs)});
    }
    return nodes;
}

void fit_measured_curve(const Series& series, SoloModel& solo) {
    Nodes nodes = measured_nodes(series, solo);
    if (nodes.size() < 2) throw InputError("it needs times at two or more sizes");
    double error_sum = 0;
    double square_sum = 0;
    Nodes smoothed = nodes;
    for (std::size_t i = 1; i + 1 < nodes.size(); ++i) {
        const double part = (nodes[i].work - nodes[i - 1].work) / (nodes[i + 1].work - nodes[i - 1].work);
        const double ratio = std::lerp(nodes[i - 1].seconds, nodes[i + 1].seconds, part) / nodes[i].seconds;
        // Close neighbours know as much about a size as its own time does.
        if (nodes[i + 1].work <= 2.1 * nodes[i - 1].work) smoothed[i].seconds *= std::sqrt(ratio);
        error_sum += std::abs(ratio - 1);
        square_sum += std::pow(std::log(ratio), 2);
    }
    if (const double tested = static_cast<double>(nodes.size()) - 2; tested > 0) {
        solo.fit.cv_error = error_sum / tested;
        solo.spread = std::exp(student_t_95(tested) * std::sqrt(square_sum / tested));
    }
    nodes = smoothed;
    // Where time falls as work grows, the slower run is the odd one: a disturbance never makes a run faster.
    for (std::size_t i = nodes.size() - 1; i-- > 0;)
        nodes[i].seconds = std::min(nodes[i].seconds, nodes[i + 1].seconds);
    solo.curve = with_start_up(nodes, solo.best_rate);
}

}  // namespace

void fit_curve(const Series& series, ModelKind kind, SoloModel& solo) {
    solo.least_size = series.size_of(solo.points.front()->problem);
    solo.most_size = series.size_of(solo.points.back()->problem);
    try {
        kind == ModelKind::polynomial ? fit_polynomial_curve(series, solo) : fit_measured_curve(series, solo);
    } catch (const InputError& error) {
        solo.reason = fmt::format("{}: {}", label(solo.setup), error.what());
    }
}

SoloModel between_neighbours(const Series& series, const Setup& setup, const SoloModel& near, const SoloModel& far) {
    SoloModel solo{.setup = setup,
                   .least_size = std::max(near.least_size, far.least_size),
                   .most_size = std::min(near.most_size, far.most_size)};
    const double span = std::log(1.0 * far.count() / near.count());
    const double part = std::log(1.0 * solo.count() / near.count()) / span;
    solo.is_extrapolated = part < 0;
    const auto power_between = [&](double near_value, double far_value) {
        return std::clamp(std::log(far_value / near_value) / span, 0.0, 1.0);
    };
    const auto mix = [&](double of_near, double of_far) {
        return of_near * std::pow(of_far / of_near, std::max(part, 0.0));
    };
    const auto ratio = [&](const SoloModel& other, double power) {
        return std::pow(1.0 * other.count() / solo.count(), power);
    };

    const double speed_power = power_between(near.best_rate, far.best_rate);
    solo.best_rate = mix(near.best_rate / ratio(near, speed_power), far.best_rate / ratio(far, speed_power));
    const double most_work = series.work(solo.most_size);
    const double power = power_between(1 / near.curve->seconds(most_work), 1 / far.curve->seconds(most_work));
    const auto seconds = [&](double size) {
        const double work = series.work(size);
        return std::max(
            mix(near.curve->seconds(work * ratio(near, power)), far.curve->seconds(work * ratio(far, power))),
            work / solo.best_rate);
    };
    solo.curve = with_start_up(
        tabulate(series, std::min(near.least_size, far.least_size), std::max(near.most_size, far.most_size), seconds),
        solo.best_rate);
    return solo;
}

}  // namespace isoscope
