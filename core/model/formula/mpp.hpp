// The Fourier transform on p processors that pass messages (Grama, Gupta, Karypis and Kumar, chapter 13). With W the
// serial time and C each processor's time in communication, logarithms to base 2:
//
//     T = W/p + C      overhead = p·C      S = W/T      E = S/p
//
// Sizes are passed as log2 n, because the n that holds an efficiency can overflow a double.
#pragma once

#include <optional>

#include "core/model/time_model.hpp"

namespace isoscope {

/// Slabs and pencils are of a cube of n points, whose output is left transposed.
enum class MppKind { cube, mesh, transpose, direct, slab, pencil };

inline bool is_three_dimensional(MppKind kind) {
    return kind == MppKind::slab || kind == MppKind::pencil;
}

struct MppAlgorithm {
    MppKind kind;
    std::string algorithm;
    std::string topology;
    std::string title;
    Formula time;
    /// The same as a user would type it.
    std::string typed;
};

const std::vector<MppAlgorithm>& mpp_algorithms();
/// Throws InputError for a pair that has no model.
const MppAlgorithm& find_mpp_algorithm(std::string_view algorithm, std::string_view topology);

/// Seconds for a point's update, a message's start, and a word (one complex point).
struct MppCosts {
    double tc = 1;
    double ts = 0;
    double tw = 0;
};

struct MppRun {
    /// Infinite where they overflow.
    double seconds = 0;
    double overhead_seconds = 0;
    double speedup = 0;
    double efficiency = 0;
};

class MppModel : public TimeModel {
public:
    /// Throws InputError unless t_c is positive and the others are not negative. If it `gathers`, C includes
    /// t_s·log p + t_w·(n/p)·(p − 1): a binomial tree, which is the least that a root with one port can do.
    MppModel(MppKind kind, MppCosts costs, bool gathers = false);

    /// n and p.
    std::vector<std::string> parameters() const override { return {"n", "p"}; }
    Formula formula() const override;
    Estimate predict(std::span<const double> values) const override;
    std::vector<TimePart> parts(std::span<const double> values) const override;

    /// There is no value beyond 2^64, since no machine holds more points.
    std::optional<Estimate> required_size(double efficiency, double p) const override;

    const MppAlgorithm& algorithm() const;
    const MppCosts& costs() const { return costs_; }
    bool gathers() const { return gathers_; }

    /// Lets the formula be evaluated at a p that no such machine has.
    void allow(double p) { allowed_p_ = p; }
    /// Why there is no such machine, or no such run on it; empty if there is.
    std::string objection(double p) const;
    std::string objection(double log2_n, double p) const;
    MppRun run(double log2_n, double p) const;

    /// The smallest problem that gives every processor work.
    double least_log2_n(double p) const;
    /// The smallest real n whose efficiency is at least the target.
    double isoefficiency_log2_n(double efficiency, double p) const;
    /// How W must grow with p to hold that efficiency.
    std::string growth(double efficiency) const;
    std::vector<std::string> orders_of_growth(double efficiency) const override { return {growth(efficiency)}; }
    /// For binary exchange on a hypercube, E* = t_c/(t_c + t_w). It is no cap: above it n must grow faster than p.
    std::optional<double> threshold() const;

private:
    /// log2(p·C/W)
    double log2_overhead_ratio(double log2_n, double p) const;
    double log2_serial_seconds(double log2_n) const;

    MppKind kind_;
    MppCosts costs_;
    bool gathers_;
    double allowed_p_ = NAN;
};

}  // namespace isoscope
