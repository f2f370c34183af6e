#include "core/device/gpu_passes.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/device/cpu/blocked/untangling.hpp"

namespace isoscope {
namespace {

using Queue = GpuQueues::Queue;

constexpr std::size_t slot_count = 3;
/// Two buffers for each slot, two that the library transforms between, and one for each of its plans.
constexpr std::int64_t pieces_in_memory = 2 * slot_count + 4;

/// The parts of `all` that lie before and after `hole`.
std::array<Range, 2> around(Range hole, std::int64_t all) {
    return {{{0, hole.first}, {hole.first + hole.count, all - hole.first - hole.count}}};
}

/// A GPU that shares a transform keeps the block where its rows meet its columns. So the first pass sends back only
/// what other devices need, and the second fetches only what they made.
class GpuPasses : public Executor {
public:
    GpuPasses(const Job& job, std::unique_ptr<GpuQueues> queues, double room_bytes)
        : job_(job),
          gpu_(std::move(queues)),
          passes_(agreed_passes(job.problem)),
          point_bytes_(static_cast<std::int64_t>(job.problem.complex_bytes())) {
        const Stopwatch watch;
        const std::int64_t matrix_bytes = passes_.height() * passes_.row_bytes();
        // A piece must be long enough to hide its launches, and short enough that filling the pipeline costs little.
        const double wanted = std::clamp(static_cast<double>(matrix_bytes) / 16, 0x1p20, 0x1p26);
        traits_.phases =
            passes_.phases(job.problem.batch, std::llround(std::min(wanted, room_bytes / pieces_in_memory)));
        for (std::size_t phase = 0; phase < passes_.order.size(); ++phase) {
            const TwoPasses::Pass pass = passes_.order[phase];
            const std::int64_t items = passes_.items(pass, {0, traits_.phases[phase].piece}).count;
            if (pass == TwoPasses::Pass::rows) piece_rows_ = items;
            if (pass == TwoPasses::Pass::columns) piece_columns_ = items;
        }
        const std::int64_t piece_bytes =
            std::max(piece_rows_ * passes_.width, piece_columns_ * passes_.height()) * point_bytes_;
        const auto needed_bytes = static_cast<double>(pieces_in_memory * piece_bytes);
        if (needed_bytes > room_bytes) {
            throw Unrunnable(fmt::format("even in pieces it needs {} of GPU memory, and may use {}",
                                         format_bytes(needed_bytes), format_bytes(room_bytes)));
        }
        if (piece_bytes >= 1LL << 32) throw Unrunnable("a row or a column of the transform is too long for the GPU");
        make_slots(piece_bytes);
        if (passes_.untangles()) untangling_.emplace(job.problem);
        if (shares_one_transform(job) && needed_bytes + static_cast<double>(matrix_bytes) <= room_bytes)
            kept_ = gpu_->allocate(matrix_bytes);
        if (!kept_) traits_.note = "the transform went through the GPU's memory in pieces, twice";
        traits_.keeps_its_share = true;
        traits_.plan_seconds = watch.seconds();
    }

    Traits traits() const override { return traits_; }

    void expect(std::span<const Range> shares) override {
        for (std::size_t phase = 0; kept_ && phase < shares.size(); ++phase) {
            const TwoPasses::Pass pass = passes_.order[phase];
            if (pass != TwoPasses::Pass::untangling)
                (pass == TwoPasses::Pass::rows ? kept_rows_ : kept_columns_) = passes_.items(pass, shares[phase]);
        }
    }

    void work(WorkFeed& feed) override {
        gpu_->enter();
        const TwoPasses::Pass pass = passes_.order[feed.phase()];
        for (Range units = feed.take(); units.count > 0; units = feed.take()) {
            for_each_group(units, passes_.units(pass), [&](std::int64_t transform, Range part) {
                run(pass, transform, passes_.items(pass, part));
            });
        }
        gpu_->wait(gpu_->mark(Queue::downloads));
    }

private:
    struct Slot {
        GpuQueues::Memory first;
        GpuQueues::Memory second;
        GpuQueues::Mark emptied = {};
    };

    /// All pieces are transformed between the same two buffers, so there is one plan for each pass.
    void make_slots(std::int64_t bytes) {
        for (std::size_t i = 0; i < slot_count; ++i) slots_.push_back({gpu_->allocate(bytes), gpu_->allocate(bytes)});
        before_ = gpu_->allocate(bytes);
        after_ = gpu_->allocate(bytes);
        Problem rows = passes_.row;
        rows.batch = piece_rows_;
        transform_rows_ = gpu_->plan(rows, before_, after_);
        Problem columns{"fft", 1, piece_columns_, job_.problem.precision};
        columns.set_sides(passes_.column_sides);
        transform_columns_ = gpu_->plan(columns, before_, after_);
    }

    void run(TwoPasses::Pass pass, std::int64_t transform, Range items) {
        std::byte* input = &job_.buffers.input[transform * job_.problem.input_bytes()];
        std::byte* output = &job_.buffers.output[transform * job_.problem.output_bytes()];
        if (pass == TwoPasses::Pass::untangling)
            return untangling_->run(passes_.order.front() == pass ? input : output, items);
        if (pass == TwoPasses::Pass::columns) return run_columns(passes_.is_inverse() ? input : output, items);
        if (passes_.is_inverse()) return run_inverse_rows(input, output, items);
        run_rows(input, output, items);
    }

    Slot& next_slot() {
        Slot& slot = slots_[turn_++ % slots_.size()];
        if (slot.emptied) gpu_->wait(slot.emptied);
        return slot;
    }

    void hand_over(Queue from, Queue to) { gpu_->start_after(to, gpu_->mark(from)); }

    /// A block of the matrix, between the host and a slot's buffer that holds the block `held`.
    void copy_block(Queue direction, std::byte* matrix, const GpuQueues::Memory& memory, std::pair<Range, Range> held,
                    Range rows, Range columns) {
        if (rows.count == 0 || columns.count == 0) return;
        gpu_->copy(
            direction,
            {matrix + rows.first * passes_.row_bytes() + columns.first * point_bytes_, passes_.row_bytes(), memory,
             ((rows.first - held.first.first) * held.second.count + columns.first - held.second.first) * point_bytes_,
             held.second.count * point_bytes_, columns.count * point_bytes_, rows.count});
    }

    void copy_rows(Queue direction, std::byte* matrix, const GpuQueues::Memory& memory, Range rows) {
        for (const Range columns : around(kept_columns_, passes_.width))
            copy_block(direction, matrix, memory, {rows, {0, passes_.width}}, rows, columns);
    }

    /// The kept columns of some rows, between `kept_` and a buffer that holds those rows.
    void move_kept(const GpuQueues::Memory& buffer, Range rows, bool is_stored) {
        const std::int64_t width = passes_.width;
        const std::int64_t in_kept = rows.first * width + kept_columns_.first;
        rearrange(is_stored ? buffer : kept_, is_stored ? kept_ : buffer,
                  {.count_i = rows.count,
                   .run = kept_columns_.count,
                   .from_first = is_stored ? kept_columns_.first : in_kept,
                   .from_i = width,
                   .to_first = is_stored ? in_kept : kept_columns_.first,
                   .to_i = width});
    }

    void rearrange(const GpuQueues::Memory& from, const GpuQueues::Memory& to, const Rearrangement& how) {
        if (how.values() > 0) gpu_->rearrange(from, to, how);
    }

    void run_rows(std::byte* input, std::byte* output, Range rows) {
        Slot& slot = next_slot();
        const std::int64_t members = passes_.groups > 1 ? passes_.members : 1;
        // Within one set of groups, each member of the rows is one run of the input. `place` counts the piece's rows.
        const auto each_set = [&](const auto& visit) {
            const std::int64_t most = passes_.groups > 1 ? passes_.groups : passes_.height();
            for_each_group(rows, most, [&](std::int64_t set, Range part) {
                const std::int64_t row = set * most + part.first;
                visit(row - rows.first, row % passes_.groups, part.count);
            });
        };
        const std::int64_t member_bytes = passes_.row.input_bytes() / members;
        each_set([&](std::int64_t place, std::int64_t group, std::int64_t count) {
            gpu_->copy(Queue::uploads,
                       {input + ((rows.first + place - group) * members + group) * member_bytes,
                        std::max(passes_.groups, count) * member_bytes, slot.first, place * members * member_bytes,
                        count * member_bytes, count * member_bytes, members});
        });
        hand_over(Queue::uploads, Queue::kernels);
        const std::int64_t run = passes_.row.n / members;
        each_set([&](std::int64_t place, std::int64_t /*group*/, std::int64_t count) {
            rearrange(slot.first, before_,
                      {.count_i = count,
                       .count_j = members,
                       .run = run,
                       .from_first = place * passes_.row.n,
                       .from_i = run,
                       .from_j = count * run,
                       .to_first = place * passes_.row.n,
                       .to_i = passes_.row.n,
                       .to_j = run,
                       .is_real = passes_.row.is_real()});
        });
        transform_rows_();
        const std::int64_t bins = passes_.width / members;
        each_set([&](std::int64_t place, std::int64_t group, std::int64_t count) {
            rearrange(after_, slot.second,
                      {.count_i = count,
                       .count_j = members,
                       .run = bins,
                       .from_first = place * passes_.width,
                       .from_i = passes_.width,
                       .from_j = bins,
                       .to_first = place * passes_.width,
                       .to_i = passes_.width,
                       .to_j = bins,
                       .period = passes_.groups > 1 ? passes_.groups * members : 0,
                       .first_group = group});
        });
        move_kept(slot.second, rows, true);
        hand_over(Queue::kernels, Queue::downloads);
        copy_rows(Queue::downloads, output, slot.second, rows);
        slot.emptied = gpu_->mark(Queue::downloads);
    }

    void run_inverse_rows(std::byte* input, std::byte* output, Range rows) {
        Slot& slot = next_slot();
        copy_rows(Queue::uploads, input, slot.first, rows);
        hand_over(Queue::uploads, Queue::kernels);
        rearrange(slot.first, before_, {.run = rows.count * passes_.width});
        move_kept(before_, rows, false);
        transform_rows_();
        rearrange(after_, slot.second, {.run = rows.count * passes_.row.n, .is_real = 1});
        hand_over(Queue::kernels, Queue::downloads);
        const std::int64_t bytes = passes_.row.output_bytes();
        gpu_->copy(Queue::downloads, {output + rows.first * bytes, bytes, slot.second, 0, bytes, bytes, rows.count});
        slot.emptied = gpu_->mark(Queue::downloads);
    }

    /// Each column becomes a row for the library. Conjugating before and after makes its forward transform the inverse.
    void run_columns(std::byte* matrix, Range columns) {
        Slot& slot = next_slot();
        const std::int64_t height = passes_.height();
        const std::int64_t is_inverse = passes_.is_inverse() ? 1 : 0;
        const std::pair held{Range{0, height}, columns};
        const std::int64_t in_kept = kept_rows_.first * passes_.width + columns.first;
        for (const Range rows : around(is_inverse != 0 ? Range{} : kept_rows_, height))
            copy_block(Queue::uploads, matrix, slot.first, held, rows, columns);
        hand_over(Queue::uploads, Queue::kernels);
        rearrange(slot.first, before_,
                  {.count_i = columns.count,
                   .count_j = height,
                   .from_i = 1,
                   .from_j = columns.count,
                   .to_i = height,
                   .to_j = 1,
                   .conjugates = is_inverse});
        if (is_inverse == 0) {
            rearrange(kept_, before_,
                      {.count_i = columns.count,
                       .count_j = kept_rows_.count,
                       .from_first = in_kept,
                       .from_i = 1,
                       .from_j = passes_.width,
                       .to_first = kept_rows_.first,
                       .to_i = height,
                       .to_j = 1});
        }
        transform_columns_();
        rearrange(after_, slot.second,
                  {.count_i = height,
                   .count_j = columns.count,
                   .from_i = 1,
                   .from_j = height,
                   .to_i = columns.count,
                   .to_j = 1,
                   .conjugates = is_inverse});
        if (is_inverse != 0) {
            rearrange(slot.second, kept_,
                      {.count_i = kept_rows_.count,
                       .run = columns.count,
                       .from_first = kept_rows_.first * columns.count,
                       .from_i = columns.count,
                       .to_first = in_kept,
                       .to_i = passes_.width});
        }
        hand_over(Queue::kernels, Queue::downloads);
        for (const Range rows : around(is_inverse != 0 ? kept_rows_ : Range{}, height))
            copy_block(Queue::downloads, matrix, slot.second, held, rows, columns);
        slot.emptied = gpu_->mark(Queue::downloads);
    }

    Job job_;
    std::unique_ptr<GpuQueues> gpu_;
    TwoPasses passes_;
    std::int64_t point_bytes_;
    Traits traits_;
    std::int64_t piece_rows_ = 1;
    std::int64_t piece_columns_ = 1;
    std::vector<Slot> slots_;
    std::size_t turn_ = 0;
    GpuQueues::Memory before_;
    GpuQueues::Memory after_;
    std::function<void()> transform_rows_;
    std::function<void()> transform_columns_;
    /// As large as the matrix, so that the shares can change; null if there is no room for it.
    GpuQueues::Memory kept_;
    Range kept_rows_;
    Range kept_columns_;
    /// The GPU's own thread does that pass on the host.
    std::optional<Untangling> untangling_;
};

}  // namespace

double gpu_room_bytes(const Job& job, double free_bytes) {
    return std::min(free_bytes, to_number(job.setup.word(setting::gpu_memory)).value_or(INFINITY) * 0x1p20);
}

std::unique_ptr<Executor> make_gpu_passes(const Job& job, std::unique_ptr<GpuQueues> queues, double room_bytes) {
    return std::make_unique<GpuPasses>(job, std::move(queues), room_bytes);
}

}  // namespace isoscope
