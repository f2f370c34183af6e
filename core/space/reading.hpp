// A number that a visit finds besides its time is declared once, in reading.cpp. Its column, its storage, its import
// and the way that visits combine follow from that declaration.
#pragma once

#include <deque>
#include <optional>

#include "core/space/named_values.hpp"

namespace isoscope {

struct Reading {
    /// How a point's value follows from those of its visits. A visit with no value changes nothing.
    enum class Pooling { latest, greatest, mean };
    /// Which tables have the column: `brief` ones too, the `full` one always, only those `where_present`, or as a
    /// `detail` only a full one where it is present.
    enum class Column { where_present, detail, full, brief };

    /// The name of its column, which ends in its unit.
    std::string name;
    std::string help = {};
    /// For a part of a run's time, its name in the figure of stages.
    std::string stage = {};
    Pooling pooling = Pooling::latest;
    Column column = Column::where_present;
};

/// A point's readings. A phase's time is among them as NAME_seconds, with no declaration.
struct Readings : NamedValues<double> {
    using NamedValues::NamedValues;
    using NamedValues::set;

    /// The result is const, so that an assignment to it does not compile.
    const std::optional<double> operator[](const Reading& reading) const {
        const double* value = find(reading.name);
        return value != nullptr ? std::optional(*value) : std::nullopt;
    }
    void set(const Reading& reading, double value) { set(reading.name, value); }
};

const std::deque<Reading>& declared_readings();
/// Null for a name that is not declared.
const Reading* find_reading(std::string_view name);
/// Adds a reading. Call it before any thread is started.
const Reading& declare(Reading reading);

/// The readings that code refers to.
namespace reading {
extern const Reading &plan_seconds, &upload_seconds, &kernel_seconds, &download_seconds, &communication_seconds,
    &load_balance, &communication_efficiency, &grid_rows, &grid_columns, &error, &busy_share, &occupancy,
    &operations_per_sm_cycle, &cpu_seconds, &peak_bytes, &deviation_seconds, &runs, &rounding_seconds,
    &first_run_seconds, &placed_nodes, &placed_cores, &bound_threads;
}

}  // namespace isoscope
