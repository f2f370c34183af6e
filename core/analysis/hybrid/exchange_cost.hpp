// What sharing one transform costs a device. With the share f, the time t alone, and the start-up cost s,
//
//     t(f) = s + f·(t − s) + κ(W)·f·(1 − f)·t
//
// The block that a device exchanges with the others between the passes is f·(1 − f) of the data, and so is its part in
// their contention for memory. κ is 0 if neither costs anything, and 1 for a GPU whose uploads and downloads take
// turns.
#pragma once

#include "core/analysis/hybrid/contention.hpp"
#include "core/analysis/hybrid/time_curve.hpp"

namespace isoscope {

/// One device alone on a whole transform.
struct WholeTransform {
    double work = 0;
    double seconds = 0;
    double start_seconds = 0;

    /// Its time for any part of that work.
    TimeCurve curve(double kappa) const;
    /// The κ at which that share takes that long.
    double kappa(double share, double shared_seconds) const;
};

/// A device's κ at that work, from calibration runs. It is linear in log W between them, level beyond them, and 0
/// without any.
double exchange_kappa(std::span<const CalibrationRun> runs, const std::string& device, double work);

}  // namespace isoscope
