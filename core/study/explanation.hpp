// What probed runs found at one point: what the cores' time went to, and where in the program. It holds names and no
// addresses, so a study explains itself on any machine.
#pragma once

#include <array>
#include <optional>

#include "core/base/text.hpp"
#include "probe/records.hpp"

namespace isoscope {

/// By `records::Use`, and by `records::Count`.
using Uses = std::array<double, records::use_count>;
using SentCounts = std::array<double, records::count_count>;

struct SourcePlace {
    /// A symbol, or words for a part of the run that has no code.
    std::string function;
    /// With no line, this is the library and the offset.
    std::string file = {};
    int line = 0;
    records::Relation relation = records::Relation::at;
    /// A checksum of the line's text. The text itself stays out of a study, which may be shared.
    std::int64_t line_sum = 0;

    /// "solve (solver.c:88)"
    std::string text() const;
    /// "in solve (solver.c:88)", "before a point in …" or "after a point in …".
    std::string phrase() const;
    /// The line, if this machine has the file and the line is unchanged.
    std::string source() const;
    auto operator<=>(const SourcePlace&) const = default;
};
std::int64_t sum_of_line(const std::string& file, int line);

struct PlaceAccount {
    SourcePlace place;
    /// Of all the cores' time in a run.
    Uses shares = {};
    /// The part of its imbalance that did not stay with a thread when the threads changed cores.
    double uneven_cores = 0;
    /// Of the rank that sent the most from here.
    SentCounts sent = {};
};

struct RankTraffic {
    /// The most of any rank.
    SentCounts counts = {};
    /// Its messages, each counted once for every link on its way.
    double hypercube_hops = 0;
    double mesh_hops = 0;
    /// Sender, receiver and bytes, for the whole run. Many ranks are taken in blocks, named by their first.
    std::vector<std::array<double, 3>> matrix = {};
    int block = 1;
};

struct Explanation {
    /// Each probed run's shares, which add up to 1. There are none if ranks had to share cores.
    std::vector<Uses> runs = {};
    std::vector<PlaceAccount> places = {};
    /// How often a rank's threads met at a barrier or the end of a region, or it waited in MPI.
    double stretches = 0;
    /// The probed runs' time over that of plain ones, less 1.
    double probe_cost = 0;
    /// The seconds around the part that the program times, and whether its own readings of the clock bound that part.
    double left_out_seconds = 0;
    bool is_bounded_by_clock = false;
    Names unseen = {};
    Names unpriced = {};
    std::optional<RankTraffic> traffic = {};
    /// Where ranks shared cores: the most working time of any, by the CPU's clock, in each run.
    std::vector<double> folded_seconds = {};

    bool is_folded() const { return !folded_seconds.empty(); }
};

std::string to_stored(const Explanation& explanation);
Explanation stored_explanation(const std::string& text);

}  // namespace isoscope
