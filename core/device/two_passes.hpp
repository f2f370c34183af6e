// One transform as two passes over a matrix, which the CPU and the GPUs all follow, so that they can share it.
//
// One side is split as groups × members. The matrix has a row for each place along the sides before it, and for each
// group. The row pass transforms each row as an array of its own: the members, and the sides after the split one. Group
// r holds the places r, r + groups, r + 2·groups, … of the split side, and its results are multiplied by twiddle
// factors. The column pass then transforms the matrix's columns in place, which leaves the natural order.
//
// c2r takes the passes in the opposite order. A real transform of one dimension is a complex one of half the length,
// and a third pass that untangles it.
#pragma once

#include <optional>

#include "core/device/device.hpp"

namespace isoscope {

struct TwoPasses {
    enum class Pass { rows, columns, untangling };

    /// The transform of one row, as a problem with a batch of 1.
    Problem row;
    Sides column_sides;
    std::int64_t groups = 1;
    std::int64_t members = 1;
    /// The complex points in a row of the matrix.
    std::int64_t width = 1;
    std::vector<Pass> order;
    /// The columns, and the groups of an array with no later side, that make one unit of work.
    std::int64_t unit = 1;

    std::int64_t height() const { return product(column_sides); }
    bool is_inverse() const { return row.transform == TransformKind::c2r; }
    /// Whether the last side is the split one, so that a row's points are not neighbours in the input.
    bool transposes() const { return groups > 1 && row.n == members; }
    bool untangles() const { return order.size() == 3; }
    std::int64_t row_bytes() const { return width * static_cast<std::int64_t>(row.complex_bytes()); }

    /// In one transform.
    std::int64_t units(Pass pass) const;
    /// The rows, columns or pairs of bins that some of a transform's units stand for.
    Range items(Pass pass, Range units) const;
    /// For a batch, in pieces of about that many bytes.
    std::vector<Phase> phases(std::int64_t batch, std::int64_t piece_bytes) const;
};

struct PassOptions {
    /// The matrix lies apart from the input. Otherwise a row must stay where it is.
    bool may_reorder = true;
    /// A GPU copies wide strips of few rows fastest.
    bool is_for_gpu = false;
};

/// Empty for a transform that cannot be split, such as one of a prime length.
std::optional<TwoPasses> split_into_passes(const Problem& problem, PassOptions options);
/// The passes that every device follows for a job that is shared, or too large for a GPU. Throws Unrunnable, saying
/// why, if there are none.
TwoPasses agreed_passes(const Problem& problem);
/// Whether the job's devices share one transform, and not a batch.
inline bool shares_one_transform(const Job& job) {
    return job.shared && job.problem.batch == 1;
}

/// Calls `visit(group, part)` for each part of a range that lies within one group of `size` items. The part is counted
/// from its group's start.
template <class Visit>
void for_each_group(Range range, std::int64_t size, const Visit& visit) {
    for (std::int64_t at = range.first, end = at + range.count; at < end;) {
        const std::int64_t count = std::min(size - at % size, end - at);
        visit(at / size, Range{at % size, count});
        at += count;
    }
}

}  // namespace isoscope
