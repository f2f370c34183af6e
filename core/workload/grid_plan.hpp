// A 3-D transform on a grid of ranks, as a list of local transforms and exchanges. The run, the cost model and the
// diagram of exchanges all read it.
//
// Rank r is in row r / Q and column r % Q of a P×Q grid. It starts with a box of the input: a P-th of the first side, a
// Q-th of the second, and all of the third. It ends with all of the first side, a P-th of the second and a Q-th of the
// third, stored with the second side outermost, as FFTW's transposed output is. Slabs are the grid p×1.
#pragma once

#include <optional>

#include "core/workload/fourier_reference.hpp"

namespace isoscope {

struct RankGrid {
    int rows = 1;
    int columns = 1;

    int ranks() const { return rows * columns; }
    bool operator==(const RankGrid&) const = default;
};

/// Reads 4x2. Throws InputError.
RankGrid parse_grid(std::string_view text);
std::string to_string(RankGrid grid);

/// One of `parts` consecutive parts of `count` things. The first parts are longer by one, if need be.
Range even_part(std::int64_t count, std::int64_t parts, std::int64_t index);

/// That many messages of that many points, which each rank sends while it receives as many.
struct MessageSet {
    double count = 0;
    double points = 0;
    /// The messages go in this many turns, and a rank works while a turn's messages travel.
    double turns = 1;
    /// The messages are read from memory, and not from the caches.
    bool is_cold = false;
};

/// Seconds for a message's start, and for each complex point of it.
struct MessageCosts {
    double ts = 0;
    double tw = 0;
};

/// InfiniBand EDR's, taken as 1 µs and 12.5 GB/s.
MessageCosts usual_message_costs(Precision precision);

struct GridStep {
    enum class Kind { transform, exchange };

    Kind kind = Kind::transform;
    /// The side that is transformed, or that an exchange makes whole. An exchange divides the next side instead.
    int side = 0;
    /// An exchange is among this many ranks, whose numbers are `stride` apart.
    int members = 1;
    int stride = 1;

    int place_of(int rank) const { return rank / stride % members; }
    int member(int rank, int place) const { return rank + (place - place_of(rank)) * stride; }
    /// Its rounds, in each of which a rank swaps with one other, or rests.
    int rounds() const;
    int partner(int rank, int round) const;
};

class GridPlan {
public:
    GridPlan(const Problem& problem, RankGrid grid);

    /// Why the problem cannot run on the grid; empty if it can.
    std::string objection() const;
    RankGrid grid() const { return grid_; }
    /// Always five: transform, exchange, transform, exchange, transform. An exchange may have only one member.
    const std::vector<GridStep>& steps() const { return steps_; }

    Box input_box(int rank) const;
    /// What a rank holds of the spectrum after a step.
    Box box_after(std::size_t step, int rank) const;
    /// A transform's, on one rank.
    double operations(std::size_t step, int rank) const;

    /// An exchange goes in this many turns, each of which fits in the cache. The first exchange's turns divide a rank's
    /// planes, and the second's divide the lines that it ends with.
    std::int64_t turns(std::size_t step) const;
    /// Whether a rank's results are too large for its cache, and so go straight to memory.
    bool streams() const;
    /// Of the rank with the most data: in turns, or else whole.
    std::vector<MessageSet> messages(bool in_turns) const;
    /// That rank's time in whole messages, one after another.
    double communication_seconds(MessageCosts costs) const;
    /// Its operations over the mean of all ranks'.
    double imbalance() const;

private:
    Problem problem_;
    RankGrid grid_;
    Sides spectrum_;
    std::vector<GridStep> steps_;
};

/// The grid of pencils whose messages take the least time, allowing for uneven boxes. It has at least two rows and two
/// columns, if any such grid fits, for otherwise the pencils would be slabs.
RankGrid best_grid(const Problem& problem, int ranks, MessageCosts costs);

}  // namespace isoscope
