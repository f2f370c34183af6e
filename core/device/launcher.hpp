// Starts isoscope-mpi for one visit to a point, and reads what it reports.
#pragma once

#include <stop_token>

#include "core/device/device.hpp"
#include "core/import/formats/network_file.hpp"

namespace isoscope {

/// The device `mpi`. Its ranks share FFTW's plans with `cpu`, which must outlive it.
std::unique_ptr<Device> make_mpi_device(Device& cpu);

/// The parameters that isoscope-mpi has options for.
std::vector<const Parameter*> rank_parameters();

/// The machine that the ranks run on, as a study records it. For local ranks that is `here`; another launcher is asked.
/// Throws InputError for a bad launch, and RunError if the launcher does not work.
System system_of_ranks(const Launch& launch, System here, double limit_seconds, const std::stop_token& stop);

/// The same for a user's program, which needs no MPI of ours.
System system_of_program(const Launch& launch, System here);

/// With no launch, in SimGrid on the script's own network. Throws RunError if a rank dies or hangs, and Cancelled when
/// asked to stop.
GatherRun run_gather(const std::optional<Launch>& launch, const GatherScript& script, double limit_seconds,
                     const std::stop_token& stop);

}  // namespace isoscope
