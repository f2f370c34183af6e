// Transforms the columns of a matrix, a narrow strip at a time, so that memory is read once and written once. Factors
// of 2, 3, 5 and 7 have vector code of ours, and what is left of a side goes through a small FFTW plan.
#pragma once

#include "core/device/cpu/blocked/column_kernel.hpp"
#include "core/device/cpu/blocked/small_plans.hpp"
#include "core/device/host_memory.hpp"

namespace isoscope {

/// What a thread brings to a transform.
struct Workspace {
    /// Aligned, and as long as the transform's `scratch_bytes`.
    std::byte* scratch = nullptr;
    /// Results go past the caches, where their rows are aligned.
    bool streams = false;
    Lookahead* lookahead = nullptr;

    Workspace after(std::int64_t bytes, bool streaming) const { return {scratch + bytes, streaming, lookahead}; }
};

/// Rows that lie whole pages apart share a few sets of the cache, and would evict each other before their turn.
constexpr bool can_prefetch(std::int64_t pitch) {
    return pitch % 4096 != 0;
}

class ColumnFft {
public:
    /// Whether a strip is in the cache by the time of its turn, or must be read from memory then.
    enum class Source { prefetched, memory };

    /// Each column is an array with those sides.
    ColumnFft(const Sides& sides, Precision precision, SmallPlans& plans, bool is_inverse = false,
              Source source = Source::prefetched);

    /// Makes `run` write column c as row c, with its point k multiplied by exp(−2πi·c·k/(columns·height)).
    void transpose_with_twiddles(std::int64_t columns);

    /// Some of the columns. `from` may be `to`, unless it transposes. With no lookahead, it fetches its own next strip.
    /// `row_twiddles` has a complex factor for each row of the result.
    void run(Matrix from, Matrix to, Range columns, Workspace space, const std::byte* row_twiddles = nullptr) const {
        run_in_order(order_, from, to, columns, space, row_twiddles);
    }

    /// What `run_in_order` takes to write the result's row k to the row `rows[k]` of its matrix.
    std::vector<std::int32_t> order_for(std::span<const std::int64_t> rows) const;
    void run_in_order(std::span<const std::int32_t> order, Matrix from, Matrix to, Range columns, Workspace space,
                      const std::byte* row_twiddles = nullptr) const;

    std::int64_t height() const { return height_; }
    std::int64_t stage_count() const { return std::ssize(stages_) + (transposing_twiddles_ ? 1 : 0); }
    std::int64_t scratch_bytes() const { return tile_bytes() + edge_bytes(); }

private:
    void add_stages(std::int64_t side, std::int64_t inner, SmallPlans& plans);
    std::int64_t tile_bytes() const;
    std::int64_t edge_bytes() const;
    /// The last columns, which do not fill a vector, go through a padded copy.
    void run_edge(Strip strip, std::int64_t columns, std::byte* padded) const;

    Precision precision_;
    std::int64_t point_bytes_;
    ColumnKernel kernel_;
    /// The columns in a pair of vectors.
    std::int64_t lanes_;
    std::int64_t height_;
    std::int64_t most_vectors_;
    std::vector<ColumnStage> stages_;
    /// By a strip's width.
    std::vector<Blocking> blockings_;
    std::vector<std::int32_t> order_{0};
    std::shared_ptr<HostBuffer> transposing_twiddles_;
    std::int64_t fine_count_ = 0;
    std::int64_t twiddle_bytes_a_vector_ = 0;
};

}  // namespace isoscope
