// One transform on the CPU, in the passes of core/device/two_passes.hpp. Each pass goes through memory once, and does
// its arithmetic on blocks that stay in a core's cache.
#pragma once

#include "core/device/cpu/blocked/short_fft.hpp"
#include "core/device/cpu/blocked/untangling.hpp"
#include "core/device/two_passes.hpp"

namespace isoscope {

class BlockedFft;

/// A transform of one dimension, between arrays of any alignment: blocked where that is faster, and otherwise FFTW's.
class LineFft {
public:
    LineFft(const Problem& line, SmallPlans& plans);

    /// c2r overwrites its input.
    void run(std::byte* from, std::byte* to, Workspace space) const;
    std::int64_t scratch_bytes() const;
    /// How many times the kernel passes through its points. FFTW's plan counts as once.
    std::int64_t stage_count(bool streams = false) const;

private:
    std::int64_t input_bytes_;
    std::int64_t output_bytes_;
    std::shared_ptr<const BlockedFft> blocked_;
    std::shared_ptr<const FftwPlan> plan_;
};

class BlockedFft {
public:
    /// A transform's input and output, and the matrix that lies between its passes.
    struct Arrays {
        std::byte* input;
        std::byte* output;
        Matrix middle;
    };

    /// `is_shared` says that `run` will take `shared_arrays`.
    BlockedFft(const Problem& problem, TwoPasses passes, SmallPlans& plans, bool is_shared = false);

    const TwoPasses& passes() const { return passes_; }
    /// The arrays of a transform that threads share, whose matrix is its own output or, for c2r, its input.
    Arrays shared_arrays(std::byte* input, std::byte* output) const;
    /// Some units of one pass.
    void run(TwoPasses::Pass pass, Range units, const Arrays& arrays, Workspace space) const;
    std::int64_t scratch_bytes() const;

    /// All the passes on this thread, with the matrix in its scratch memory. A ShortFft stands in for rows and columns
    /// where it can.
    void run_whole(std::byte* input, std::byte* output, Workspace space) const;
    std::int64_t whole_scratch_bytes() const { return middle_bytes() + scratch_bytes(); }
    std::int64_t stage_count(bool streams) const;

private:
    void run_items(TwoPasses::Pass pass, Range items, const Arrays& arrays, Workspace space) const;
    void run_transposing(Range rows, const Arrays& arrays, Workspace space) const;
    void run_forward_row(std::int64_t row, const Arrays& arrays, Workspace space) const;
    void run_inverse_row(std::int64_t row, const Arrays& arrays, Workspace space) const;
    /// A row's lines along the last side. Each fetches the one that follows it, and a line of `results` if there are
    /// any.
    void run_lines(Matrix from, Matrix to, Range lines, const std::byte* next, Workspace space,
                   Matrix results = {}) const;
    std::int64_t plane_bytes() const;
    /// With a gap, because a load waits for an earlier store to the same place in another page.
    std::int64_t middle_bytes() const { return columns_.height() * padded_pitch(row_bytes_) + 704; }

    TwoPasses passes_;
    std::int64_t point_bytes_;
    std::int64_t row_bytes_;
    /// One line of a row, as the transform along the last side takes it and as it leaves it.
    std::int64_t line_input_bytes_ = 0;
    std::int64_t line_output_bytes_ = 0;
    std::int64_t lines_ = 1;
    std::optional<LineFft> line_fft_;
    /// Along a row's other sides, or along its members if the last side is the split one.
    std::optional<ColumnFft> row_columns_;
    /// For each group, a factor for each line.
    std::vector<std::byte> group_twiddles_;
    ColumnFft columns_;
    std::optional<Untangling> untangling_;
    std::optional<ShortFft> short_;
};

/// Whether a transform's sides fill the vectors well enough for the blocked passes to be worth a trial.
bool suits_blocking(const TwoPasses& passes);

}  // namespace isoscope
