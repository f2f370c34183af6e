// The part of a finding that says why and where efficiency is lost, and what removing each loss would bring.
#pragma once

#include "core/analysis/causes/breakdown.hpp"
#include "core/analysis/scaling/scalability.hpp"

namespace isoscope {

struct CauseFinding {
    struct Loss {
        std::size_t cause;
        /// Of the time.
        double share;
        /// The place with the most of it, and its share of the loss.
        std::optional<PlaceLoss> place = {};
        double share_of_place = 0;
        /// The size that would hold the target without it, if there is a target.
        std::optional<RequiredSize> required = {};
    };

    double size = 0;
    double p = 0;
    double efficiency = 0;
    /// The largest first.
    std::vector<Loss> losses = {};
    /// Of the time.
    double uneven_cores = 0;
    std::shared_ptr<const Explanation> explanation = nullptr;
};

/// At the explained run that is nearest to that size and p; empty if there is none. A `target` is for the machine of
/// that p.
std::optional<CauseFinding> find_causes(const Scalability& subject, double size, double p,
                                        std::optional<double> target = {});

std::string to_text(const CauseFinding& found, const Scalability::About& about);
/// Only the losses and their places, in one sentence.
std::string brief_text(const CauseFinding& found);
/// At the largest size on the most processors; empty if no run is explained.
std::string causes_text(const Scalability& subject);
/// What was left out or could not be seen, and what probing cost.
std::string probe_remarks(const Explanation& explanation);

}  // namespace isoscope
