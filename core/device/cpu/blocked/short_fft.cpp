#include "core/device/cpu/blocked/short_fft.hpp"

#include <algorithm>
#include <numeric>

#include "core/device/cpu/blocked/roots.hpp"

namespace isoscope {
namespace {

/// A longer line and its twiddles leave the second-level cache.
constexpr std::int64_t most_line_bytes = 512 << 10;
/// A line up to this length stays in the first-level cache between its stages. A longer one is better kept in its
/// output, which must be written anyway.
constexpr std::int64_t most_tile_bytes = 16 << 10;

std::int64_t point_bytes_of(Precision precision) {
    return static_cast<std::int64_t>(Problem{.precision = precision}.complex_bytes());
}

/// Fewer stages are better, and then more even ones.
bool is_better(const Sides& a, const Sides& b) {
    const auto cost = [](const Sides& all) {
        return std::tuple(all.empty(), all.size(), std::reduce(all.begin(), all.end()));
    };
    return cost(a) < cost(b);
}

/// The best stages that complete `radices` to n points, with no radix above the one before it. Empty if there are none.
Sides best_radices(const Sides& radices, std::int64_t n, std::int64_t point_bytes) {
    const std::int64_t done = product(radices);
    if (done == n) return radices;
    Sides best;
    for (const std::int64_t radix : short_radices) {
        if (n / done % radix != 0 || (radices.size() > 1 && radix > radices.back())) continue;
        // Points that lie 2 KiB apart share two sets of the cache, which hold only so many.
        if (radix > 8 && done * point_bytes % 2048 == 0) continue;
        Sides longer = radices;
        longer.push_back(radix);
        best = std::min(best, best_radices(longer, n, point_bytes), is_better);
    }
    return best;
}

/// The factors of a butterfly, for one vector of the bins of transforms of `step` points. The roots are of n.
void append_twiddles(std::vector<std::byte>& table, std::int64_t radix, std::int64_t step, Range bins,
                     const Roots& roots, std::int64_t n, Precision precision) {
    if (radix == 1) return;
    const std::int64_t prime = last_prime(radix);
    append_twiddles(table, radix / prime, step, bins, roots, n, precision);
    for (std::int64_t entry = 0; entry < last_twiddle_count(radix); ++entry) {
        for (std::int64_t bin = bins.first; bin < bins.first + bins.count; ++bin)
            append_complex(table,
                           roots((bin + entry / (prime - 1) * step) * (entry % (prime - 1) + 1) * (n / step / radix)),
                           precision);
    }
}

}  // namespace

std::optional<ShortFft> ShortFft::of(std::int64_t n, Precision precision, Instructions instructions) {
    const ShortKernel kernel = short_kernel(instructions, precision);
    const std::int64_t point_bytes = point_bytes_of(precision);
    if (n * point_bytes > most_line_bytes) return std::nullopt;
    Sides best;
    for (const std::int64_t first : {16, 8}) {
        if (n % first != 0 || n == first || n / first * point_bytes < kernel.vector_bytes) continue;
        best = std::min(best, best_radices({first}, n, point_bytes), is_better);
    }
    if (best.empty()) return std::nullopt;
    return ShortFft(best, precision, kernel);
}

ShortFft::ShortFft(const Sides& radices, Precision precision, ShortKernel kernel)
    : bytes_(product(radices) * point_bytes_of(precision)) {
    const std::int64_t n = product(radices);
    const std::int64_t point_bytes = point_bytes_of(precision);
    const std::int64_t points = kernel.vector_bytes / point_bytes;
    const Roots roots(n);
    std::vector<std::byte> table;
    twiddles_ = std::make_shared<HostBuffer>(bytes_, false);
    *places_ = {0};
    stages_.push_back({kernel.runs_of(radices.front(), true), bytes_ / radices.front()});
    for (std::int64_t step = radices.front(); const std::int64_t radix : std::span(radices).subspan(1)) {
        stages_.push_back(
            {kernel.runs_of(radix, false), step * point_bytes, nullptr, &twiddles_->bytes()[table.size()]});
        for (std::int64_t first = 0; first < step; first += points)
            append_twiddles(table, radix, step, {first, points}, roots, n, precision);
        // Each stage takes a lower digit of the input's index than the one before it.
        std::vector<std::int32_t> finer;
        for (const std::int32_t place : *places_) {
            for (std::int64_t r = 0; r < radix; ++r)
                finer.push_back(static_cast<std::int32_t>(place + r * step * point_bytes));
        }
        *places_ = std::move(finer);
        step *= radix;
    }
    std::ranges::copy(table, twiddles_->bytes().begin());
    stages_.front().places = places_->data();
}

void ShortFft::run(const std::byte* from, std::byte* to, Workspace space) const {
    const bool fetches = space.lookahead != nullptr && space.lookahead->count > 0;
    const auto run_stage = [&](const ShortStage& stage, const std::byte* source, std::byte* target,
                               std::int64_t bytes) {
        stage.runs[fetches ? 1 : 0](stage, {source, target, bytes, space.lookahead});
    };
    std::byte* const tile = bytes_ > most_tile_bytes && from != to && Matrix{to}.is_aligned() ? to : space.scratch;
    run_stage(stages_.front(), from, tile, bytes_);
    // Several stages go through one part at a time, which stays in the first-level cache.
    const auto middle = std::span(stages_).subspan(1, stages_.size() - 2);
    const std::int64_t part = middle.size() > 1 ? stages_.back().pitch : bytes_;
    for (std::int64_t first = 0; first < bytes_; first += part) {
        for (const ShortStage& stage : middle) run_stage(stage, tile + first, tile + first, part);
    }
    run_stage(stages_.back(), tile, to, bytes_);
}

}  // namespace isoscope
