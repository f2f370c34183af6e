// One timed run of a user's program, through isoscope-spawn and never through a shell.
#pragma once

#include <functional>
#include <stop_token>

#include "core/base/text.hpp"
#include "core/device/program/spawn_report.hpp"

namespace isoscope {

struct SpawnOrder {
    /// The first is looked up on the PATH.
    Names words;
    /// They take the place of ours.
    Facts environment = {};
    std::string folder = {};
    /// It is confined to that many of the first cores; 0 means any.
    int cores = 0;
    double limit_seconds = 300;
};

/// Gets the output piece by piece; stream 0 is the standard output, and 1 the standard error.
using OutputSink = std::function<void(std::size_t stream, std::string_view bytes)>;

/// Throws RunError if the program does not start or passes its limit, and Cancelled when asked to stop.
SpawnReport spawn(const SpawnOrder& order, const OutputSink& sink, const std::stop_token& stop);

}  // namespace isoscope
