#include "core/device/cpu/blocked/column_fft.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "core/base/error.hpp"
#include "core/device/cpu/blocked/roots.hpp"

namespace isoscope {
namespace {

/// Wide strips read memory faster, and narrow ones stay in the cache.
std::int64_t strip_bytes(std::int64_t height, ColumnFft::Source source) {
    if (source == ColumnFft::Source::prefetched) return height <= 1024 ? 256 : 128;
    constexpr std::int64_t tile_bytes = 512 << 10;
    return height > 4096 ? 128 : std::clamp<std::int64_t>(tile_bytes / height / 256 * 256, 256, 1024);
}

/// A factor that the kernel lacks comes last, where it needs no twiddles.
Sides radices_of(std::int64_t side) {
    Sides radices;
    for (const std::int64_t radix : column_radices) {
        // 16 is quicker than 8·2.
        for (; side % radix == 0 && (radix != 8 || side % 32 != 16); side /= radix) radices.push_back(radix);
    }
    if (side > 1) radices.push_back(side);
    return radices;
}

Blocking blocking_of(std::span<const ColumnStage> stages, std::int64_t row_bytes) {
    constexpr std::int64_t leaf_bytes = 16 << 10;
    std::size_t last_wide = 0;
    while (last_wide + 1 < stages.size() && stages[last_wide + 1].span() * row_bytes > leaf_bytes) ++last_wide;
    const std::int64_t span = stages[last_wide].span();
    if (span * row_bytes <= leaf_bytes) return {last_wide, span};
    // A leaf is as many blocks of the later stages as fit, within one block of the last wide stage.
    std::int64_t leaf = stages[last_wide].step;
    while (span % (2 * leaf) == 0 && 2 * leaf * row_bytes <= leaf_bytes) leaf *= 2;
    return {last_wide, leaf};
}

/// For each place that decimation in frequency leaves, its bin along that side.
std::vector<std::int32_t> bins_by_place(std::int64_t side, bool is_inverse) {
    const Sides radices = radices_of(side);
    std::vector<std::int32_t> bins;
    for (std::int64_t place = 0; place < side; ++place) {
        std::int64_t bin = 0;
        for (std::int64_t rest = place, digit = std::ssize(radices); digit-- > 0; rest /= radices[digit])
            bin = bin * radices[digit] + rest % radices[digit];
        // The inverse transform is the forward one with its bins mirrored.
        bins.push_back(static_cast<std::int32_t>(is_inverse ? (side - bin) % side : bin));
    }
    return bins;
}

}  // namespace

ColumnFft::ColumnFft(const Sides& sides, Precision precision, SmallPlans& plans, bool is_inverse, Source source)
    : precision_(precision),
      point_bytes_(static_cast<std::int64_t>(Problem{.precision = precision}.complex_bytes())),
      kernel_(column_kernel(plans.instructions, precision)),
      lanes_(2 * kernel_.vector_bytes / point_bytes_),
      height_(product(sides)),
      most_vectors_(strip_bytes(height_, source) / (2 * kernel_.vector_bytes)) {
    if (height_ > 1 << 30) throw Unrunnable("a side is too long for the blocked transform");
    std::int64_t inner = height_;
    for (const std::int64_t side : sides) {
        add_stages(side, inner /= side, plans);
        std::vector<std::int32_t> finer;
        const auto bins = bins_by_place(side, is_inverse);
        for (const std::int32_t outer : order_) {
            for (const std::int32_t bin : bins) finer.push_back(static_cast<std::int32_t>(outer * side + bin));
        }
        order_ = std::move(finer);
    }
    // Only the kernel's own stages read and write memory. One of radix 1 does nothing else.
    if (stages_.empty() || stages_.front().by_library) stages_.insert(stages_.begin(), {1, height_});
    if (stages_.back().by_library) stages_.push_back({1, 1});
    for (std::int64_t vectors = 1; vectors <= most_vectors_; ++vectors)
        blockings_.push_back(blocking_of(stages_, vectors * 2 * kernel_.vector_bytes));
}

void ColumnFft::add_stages(std::int64_t side, std::int64_t inner, SmallPlans& plans) {
    for (const std::int64_t radix : radices_of(side)) {
        const Roots roots(side);
        side /= radix;
        ColumnStage& stage = stages_.emplace_back(ColumnStage{radix, side * inner});
        for (std::int64_t j = 0; side > 1 && j < stage.step; ++j) {
            for (std::int64_t r = 1; r < radix; ++r) append_complex(stage.twiddles, roots(j / inner * r), precision_);
        }
        if (std::ranges::count(column_radices, radix) > 0) continue;
        stage.by_library = [plan = plans.get({"fft", radix, lanes_, precision_}, true)](
                               std::byte* rows, std::byte* results) { plan->execute(rows, results); };
    }
}

void ColumnFft::transpose_with_twiddles(std::int64_t columns) {
    // The kernel looks up a whole cache line of places at a time.
    std::vector<std::int32_t> places(height_ + 8);
    for (std::int32_t place = 0; place < height_; ++place) places[order_[place]] = place;
    order_ = std::move(places);

    for (fine_count_ = 8; fine_count_ * fine_count_ < height_;) fine_count_ *= 2;
    const std::int64_t entries = fine_count_ + (height_ + fine_count_ - 1) / fine_count_;
    const std::int64_t vectors = (columns + lanes_ - 1) / lanes_;
    twiddle_bytes_a_vector_ = entries * 2 * kernel_.vector_bytes;
    transposing_twiddles_ = std::make_shared<HostBuffer>(vectors * twiddle_bytes_a_vector_, vectors > 64);
    const Roots roots(columns * height_);
    for (std::int64_t v = 0; v < vectors; ++v) {
        std::byte* table = &transposing_twiddles_->bytes()[v * twiddle_bytes_a_vector_];
        for (std::int64_t entry = 0; entry < entries; ++entry) {
            const std::int64_t k = entry < fine_count_ ? entry : (entry - fine_count_) * fine_count_;
            for (std::int64_t lane = 0; lane < lanes_; ++lane) {
                const auto root = roots(k * (v * lanes_ + column_of_lane(lane, lanes_, point_bytes_ / 2)));
                set_real(table, 2 * entry * lanes_ + lane, root.real(), precision_);
                set_real(table, (2 * entry + 1) * lanes_ + lane, root.imag(), precision_);
            }
        }
    }
}

std::int64_t ColumnFft::tile_bytes() const {
    const std::int64_t radix = std::ranges::max(stages_, {}, &ColumnStage::radix).radix;
    return whole_lines((height_ * most_vectors_ + 2 * radix) * 2 * kernel_.vector_bytes);
}

std::int64_t ColumnFft::edge_bytes() const {
    return whole_lines(height_ * 2 * kernel_.vector_bytes);
}

std::vector<std::int32_t> ColumnFft::order_for(std::span<const std::int64_t> rows) const {
    if (std::ranges::max(rows) > INT32_MAX) throw Unrunnable("the array has too many rows for the blocked transform");
    std::vector<std::int32_t> order;
    for (const std::int32_t row : order_) order.push_back(static_cast<std::int32_t>(rows[row]));
    return order;
}

void ColumnFft::run_in_order(std::span<const std::int32_t> order, Matrix from, Matrix to, Range columns,
                             Workspace space, const std::byte* row_twiddles) const {
    const bool looks_ahead = space.lookahead == nullptr && can_prefetch(from.pitch);
    const int lane_bits = std::countr_zero(static_cast<std::uint64_t>(lanes_));
    const bool may_repeat = from.start != to.start && !transposing_twiddles_ && columns.count >= lanes_;
    Lookahead own;
    Strip strip{.stages = stages_,
                .height = height_,
                .order = order.data(),
                .tile = space.scratch,
                .row_twiddles = row_twiddles,
                .fine_count = fine_count_,
                .lookahead = space.lookahead != nullptr ? space.lookahead : &own};
    for (std::int64_t at = columns.first, end = at + columns.count; at < end; at += strip.vectors * lanes_) {
        // A last vector that overlaps the one before it is quicker than a padded copy.
        if (may_repeat) at = std::min(at, end - lanes_);
        strip.vectors = std::clamp<std::int64_t>((end - at) >> lane_bits, 1, most_vectors_);
        strip.blocking = blockings_[strip.vectors - 1];
        strip.from = from.from(0, at * point_bytes_);
        strip.to = transposing_twiddles_ ? to.from(at) : to.from(0, at * point_bytes_);
        if (transposing_twiddles_)
            strip.transposing_twiddles = &transposing_twiddles_->bytes()[(at >> lane_bits) * twiddle_bytes_a_vector_];
        if (end - at < lanes_) return run_edge(strip, end - at, space.scratch + tile_bytes());
        strip.streams = space.streams && strip.to.is_aligned();
        const std::int64_t width = strip.vectors * lanes_ * point_bytes_;
        if (looks_ahead) own = {strip.from.from(0, width), width, height_, 0, 1.0 / static_cast<double>(stage_count())};
        kernel_.run(strip);
    }
}

void ColumnFft::run_edge(Strip strip, std::int64_t columns, std::byte* padded) const {
    const Matrix from = strip.from;
    const Matrix to = strip.to;
    const std::int64_t bytes = columns * point_bytes_;
    strip.from = strip.to = {padded, 2 * kernel_.vector_bytes};
    strip.streams = false;
    const std::int32_t* order = std::exchange(strip.order, order_.data());
    std::memset(padded, 0, height_ * strip.from.pitch);
    constexpr std::int64_t rows_ahead = 8;
    for (std::int64_t row = 0; row < height_; ++row) {
        __builtin_prefetch(from.from(row + rows_ahead).start);
        std::memcpy(strip.from.from(row).start, from.from(row).start, bytes);
    }
    if (transposing_twiddles_) strip.to.pitch = height_ * point_bytes_;
    kernel_.run(strip);
    for (std::int64_t row = 0; transposing_twiddles_ && row < columns; ++row)
        std::memcpy(to.from(row).start, strip.to.from(row).start, strip.to.pitch);
    for (std::int64_t place = 0; !transposing_twiddles_ && place < height_; ++place)
        std::memcpy(to.from(order[place]).start, strip.to.from(order_[place]).start, bytes);
}

}  // namespace isoscope
