// Which machine to build. Every measured CPU configuration of a catalogue is joined with every measured GPU
// configuration, any number of times, and each result is asked whether it holds an efficiency.
#pragma once

#include "core/analysis/devices/peaks.hpp"
#include "core/analysis/hybrid/hybrid_model.hpp"
#include "core/analysis/scaling/isoefficiency.hpp"

namespace isoscope {

inline constexpr std::size_t max_candidates = 5000;

/// By `device` or `system/device`, for the whole device. A part of one counts in proportion.
using DeviceCosts = std::map<std::string, double>;

/// From entries such as `cuda:0=30000`. Throws InputError for any other form.
DeviceCosts parse_device_costs(const std::vector<std::string>& entries, std::string_view what);

struct DesignRequest {
    double efficiency = 0.5;
    EfficiencyKind kind = EfficiencyKind::marked;
    /// With a size, the fastest is best. With only a deadline each gets the largest problem that it finishes in time,
    /// and the largest is best. With neither each gets the size that it requires, and the greatest speed is best.
    std::optional<double> size;
    std::optional<double> deadline_seconds;
    int most_gpus = 1;
    DeviceCosts prices;
    DeviceCosts watts;
    /// The id of the candidate that growth is counted from. Empty means the slowest with a known required size.
    std::string from;
    SpeedFactors factors = {};
    /// More devices for the catalogue.
    std::vector<BoundModel> bounds = {};
    /// Only what can be bought: all of a CPU's cores, and all of a GPU's multiprocessors.
    bool whole_devices = false;
};

struct Candidate {
    /// Such as "cpu-8+cuda:0-64x2", with the systems' names if the catalogue has several.
    std::string id;
    std::string label;
    /// Empty unless all its devices were measured in one system, which could therefore run `setup`.
    std::string system;
    Setup setup;
    int gpus = 0;
    double p = 0;

    /// A device of it has only a profile, so its times are the best that could be.
    bool is_from_peaks = false;
    /// The design has more copies of a GPU than were measured.
    bool has_copies = false;

    /// The smallest size from which it holds the efficiency.
    Estimate required;
    /// How many times the reference's required size, and work, that is.
    bool is_growth_reference = false;
    double size_growth = NAN;
    double work_growth = NAN;

    /// What it would run, and how that would go. The study's own runs of it overrule the model.
    double size = NAN;
    Estimate seconds;
    Estimate efficiency;
    /// What the model alone says.
    double predicted_seconds = NAN;
    double predicted_efficiency = NAN;
    /// The study's own run at that size, if it has one.
    std::optional<Point> run = {};
    double price = NAN;
    double watts = NAN;
    /// Why it does not meet the request; empty if it does, or may.
    std::string objection;
    /// No other that meets the request is as good and as cheap. Cost is price and power, where given, and otherwise p.
    bool on_pareto_front = false;

    /// A lower bound on the time can rule a system out, but never in.
    bool may_hold() const { return objection.empty() && seconds.is_best_case; }
    bool holds() const { return objection.empty() && !seconds.is_best_case; }
};

/// Designs that meet the request come first, the best at the top; then designs that may meet it.
/// The catalogue's series solve the same problem; p is
/// in the first one's unit. Throws InputError for a cost or a `from` that names nothing.
std::vector<Candidate> design(std::span<const SoloModels* const> catalogue, const DesignRequest& request);

/// Whether two series' devices can stand in one catalogue.
bool solve_the_same(const Series& a, const Series& b);

/// Which of all the candidates growth is counted from, in words.
std::string growth_reference(std::span<const Candidate> candidates);
Table design_table(const Series& series, std::span<const Candidate> candidates);

}  // namespace isoscope
