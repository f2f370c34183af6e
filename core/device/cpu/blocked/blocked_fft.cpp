#include "core/device/cpu/blocked/blocked_fft.hpp"

#include <cstring>

#include "core/base/size_kind.hpp"
#include "core/device/cpu/streaming.hpp"

namespace isoscope {
namespace {

using Pass = TwoPasses::Pass;

/// FFTW's plan for a longer line leaves the cache, and takes long to find.
constexpr std::int64_t most_library_points = 1 << 14;

std::optional<ShortFft> short_fft_of(const TwoPasses& passes, Instructions instructions) {
    if (!passes.transposes() || passes.height() != passes.groups) return std::nullopt;
    return ShortFft::of(passes.groups * passes.members, passes.row.precision, instructions);
}

bool is_faster_blocked(const Problem& line, const TwoPasses& passes, Instructions instructions) {
    if (short_fft_of(passes, instructions)) return true;
    if (!suits_blocking(passes)) return false;
    if (line.n > most_library_points) return true;
    const std::int64_t lanes = passes.unit / 2;
    return passes.groups % lanes == 0 && passes.width % lanes == 0 &&
           size_kind(static_cast<double>(line.n)) != SizeKind::other;
}

ColumnFft::Source source_of(bool is_shared, std::int64_t pitch) {
    return is_shared && !can_prefetch(pitch) ? ColumnFft::Source::memory : ColumnFft::Source::prefetched;
}

bool has_library_alignment(const std::byte* array) {
    return reinterpret_cast<std::uintptr_t>(array) % 16 == 0;
}

}  // namespace

bool suits_blocking(const TwoPasses& passes) {
    const std::int64_t lanes = passes.unit / 2;
    return (passes.width >= lanes && (!passes.transposes() || passes.groups >= lanes)) ||
           short_fft_of(passes, supported_instructions().back());
}

LineFft::LineFft(const Problem& line, SmallPlans& plans)
    : input_bytes_(line.input_bytes()), output_bytes_(line.output_bytes()) {
    if (const auto passes = split_into_passes(line, {});
        passes && is_faster_blocked(line, *passes, plans.instructions)) {
        blocked_ = std::make_shared<BlockedFft>(line, *passes, plans);
    } else {
        plan_ = plans.get(line);
    }
}

std::int64_t LineFft::scratch_bytes() const {
    return blocked_ ? blocked_->whole_scratch_bytes() : whole_lines(input_bytes_) + whole_lines(output_bytes_);
}

std::int64_t LineFft::stage_count(bool streams) const {
    return blocked_ ? blocked_->stage_count(streams) : 1;
}

void LineFft::run(std::byte* from, std::byte* to, Workspace space) const {
    if (blocked_) return blocked_->run_whole(from, to, space);
    if (space.lookahead != nullptr) {
        Lookahead& ahead = *space.lookahead;
        ahead.fetch(static_cast<int>(std::ceil(ahead.pace * static_cast<double>(input_bytes_) / 64)));
    }
    if (from == to || !has_library_alignment(from))
        from = static_cast<std::byte*>(std::memcpy(space.scratch, from, input_bytes_));
    std::byte* result = has_library_alignment(to) && !space.streams ? to : space.scratch + whole_lines(input_bytes_);
    plan_->execute(from, result);
    if (result != to) copy_out({result, static_cast<std::size_t>(output_bytes_)}, to, space.streams);
}

BlockedFft::BlockedFft(const Problem& problem, TwoPasses passes, SmallPlans& plans, bool is_shared)
    : passes_(std::move(passes)),
      point_bytes_(static_cast<std::int64_t>(problem.complex_bytes())),
      row_bytes_(passes_.row_bytes()),
      columns_(passes_.column_sides, problem.precision, plans, passes_.is_inverse(), source_of(is_shared, row_bytes_)) {
    if (passes_.untangles()) untangling_.emplace(problem, plans.instructions);
    if (!is_shared) short_ = short_fft_of(passes_, plans.instructions);
    if (passes_.transposes()) {
        row_columns_
            .emplace(Sides{passes_.members}, problem.precision, plans, false,
                     source_of(is_shared, passes_.groups * point_bytes_))
            .transpose_with_twiddles(passes_.groups);
        return;
    }
    Sides sides = passes_.row.sides();
    Problem line = passes_.row;
    line.set_sides({sides.back()});
    sides.pop_back();
    line_fft_.emplace(line, plans);
    line_input_bytes_ = line.input_bytes();
    line_output_bytes_ = line.output_bytes();
    lines_ = product(sides);
    if (!sides.empty()) row_columns_.emplace(sides, problem.precision, plans, passes_.is_inverse());
    if (passes_.groups == 1) return;
    const Roots roots(passes_.groups * passes_.members);
    for (std::int64_t group = 0; group < passes_.groups; ++group) {
        for (std::int64_t at = 0; at < lines_; ++at)
            append_complex(group_twiddles_, roots(group * (at / (lines_ / passes_.members))), problem.precision);
    }
}

std::int64_t BlockedFft::plane_bytes() const {
    if (!line_fft_ || !row_columns_) return 0;
    return lines_ * padded_pitch(row_bytes_ / lines_);
}

std::int64_t BlockedFft::scratch_bytes() const {
    return plane_bytes() + std::max({columns_.scratch_bytes(), line_fft_ ? line_fft_->scratch_bytes() : 0,
                                     row_columns_ ? row_columns_->scratch_bytes() : 0});
}

std::int64_t BlockedFft::stage_count(bool streams) const {
    if (short_ && !streams) return short_->stage_count();
    return columns_.stage_count() + (line_fft_ ? line_fft_->stage_count() : 0) +
           (row_columns_ ? row_columns_->stage_count() : 0);
}

BlockedFft::Arrays BlockedFft::shared_arrays(std::byte* input, std::byte* output) const {
    return {input, output, {passes_.is_inverse() ? input : output, row_bytes_}};
}

void BlockedFft::run(Pass pass, Range units, const Arrays& arrays, Workspace space) const {
    run_items(pass, passes_.items(pass, units), arrays, space);
}

void BlockedFft::run_items(Pass pass, Range items, const Arrays& arrays, Workspace space) const {
    if (pass == Pass::untangling)
        return untangling_->run(passes_.order.front() == pass ? arrays.input : arrays.output, items);
    if (pass == Pass::columns) {
        if (passes_.is_inverse()) return columns_.run({arrays.input, row_bytes_}, arrays.middle, items, space);
        return columns_.run(arrays.middle, {arrays.output, row_bytes_}, items, space);
    }
    if (passes_.transposes()) return run_transposing(items, arrays, space);
    for (std::int64_t row = items.first; row < items.first + items.count; ++row)
        passes_.is_inverse() ? run_inverse_row(row, arrays, space) : run_forward_row(row, arrays, space);
}

void BlockedFft::run_whole(std::byte* input, std::byte* output, Workspace space) const {
    if (short_ && !space.streams) {
        const Range pairs{0, passes_.groups * passes_.members / 2 + 1};
        if (untangling_ && passes_.order.front() == Pass::untangling) untangling_->run(input, pairs);
        short_->run(input, output, space);
        if (untangling_ && passes_.order.back() == Pass::untangling) untangling_->run(output, pairs);
        return;
    }
    const Arrays arrays{input, output, {space.scratch, padded_pitch(row_bytes_)}};
    for (const Pass pass : passes_.order) {
        // Counting units takes divisions, which would show in a short line.
        const Range all = pass == Pass::untangling ? passes_.items(pass, {0, passes_.units(pass)})
                                                   : Range{0, pass == Pass::rows ? columns_.height() : passes_.width};
        run_items(pass, all, arrays, space.after(middle_bytes(), space.streams && pass == passes_.order.back()));
    }
}

void BlockedFft::run_transposing(Range rows, const Arrays& arrays, Workspace space) const {
    const auto run_set = [&](std::int64_t outer, Range groups) {
        const std::int64_t first_row = outer * passes_.groups;
        row_columns_->run({arrays.input + first_row * row_bytes_, passes_.groups * point_bytes_},
                          arrays.middle.from(first_row), groups, space);
    };
    if (columns_.height() == passes_.groups) return run_set(0, rows);
    for_each_group(rows, passes_.groups, run_set);
}

void BlockedFft::run_lines(Matrix from, Matrix to, Range lines, const std::byte* next, Workspace space,
                           Matrix results) const {
    Lookahead own;
    const bool looks_ahead = space.lookahead == nullptr;
    if (looks_ahead) space.lookahead = &own;
    for (std::int64_t line = lines.first, end = line + lines.count; line < end; ++line) {
        if (looks_ahead) {
            std::byte* coming = line + 1 < end ? from.from(line + 1).start : const_cast<std::byte*>(next);
            const double pace = 1.0 / static_cast<double>(line_fft_->stage_count(space.streams));
            own = results.start != nullptr
                      ? Lookahead::of_two(coming, results.from(line).start, line_input_bytes_, pace)
                      : Lookahead{{coming}, line_input_bytes_, 1, 0, pace};
        }
        line_fft_->run(from.from(line).start, to.from(line).start, space);
    }
}

void BlockedFft::run_forward_row(std::int64_t row, const Arrays& arrays, Workspace space) const {
    const Matrix result{arrays.middle.from(row).start, line_output_bytes_};
    const std::int64_t group = row % passes_.groups;
    // The lines of one member are neighbours, and the members of a group lie far apart.
    const std::int64_t member_lines = passes_.groups > 1 ? lines_ / passes_.members : lines_;
    const std::int64_t member_bytes = member_lines * line_input_bytes_;
    const Matrix members{arrays.input + (row - group) * lines_ * line_input_bytes_ + group * member_bytes,
                         passes_.groups * member_bytes};
    // Results that are not streamed must be in the cache before they can be stored.
    const Matrix fetched = space.streams ? Matrix{} : result;
    if (!row_columns_) return run_lines({members.start}, result, {0, 1}, members.from(1).start, space, fetched.from(1));

    const Matrix plane{space.scratch, padded_pitch(line_output_bytes_)};
    const Workspace inner = space.after(plane_bytes(), false);
    if (member_lines == 1) run_lines(members, plane, {0, lines_}, members.start + member_bytes, inner, fetched);
    for (std::int64_t member = 0; member_lines > 1 && member < lines_ / member_lines; ++member) {
        run_lines({members.from(member).start, line_input_bytes_}, plane.from(member * member_lines), {0, member_lines},
                  members.from(member + 1).start, inner, fetched.from(member * member_lines));
    }
    const std::byte* twiddles = group > 0 ? &group_twiddles_[group * lines_ * point_bytes_] : nullptr;
    Lookahead none;
    const Workspace last{inner.scratch, space.streams, space.lookahead != nullptr ? space.lookahead : &none};
    const Range all{0, line_output_bytes_ / point_bytes_};
    if (!space.streams || result.is_aligned()) return row_columns_->run(plane, result, all, last, twiddles);
    // Strips that share cache lines cannot be streamed, but the finished lines can.
    row_columns_->run(plane, plane, all, last.after(0, false), twiddles);
    for (std::int64_t line = 0; line < lines_; ++line)
        copy_out({plane.from(line).start, static_cast<std::size_t>(line_output_bytes_)}, result.from(line).start, true);
}

void BlockedFft::run_inverse_row(std::int64_t row, const Arrays& arrays, Workspace space) const {
    Matrix spectrum{arrays.middle.from(row).start, line_input_bytes_};
    const Workspace inner = space.after(plane_bytes(), space.streams);
    if (row_columns_) {
        const Matrix plane{space.scratch, padded_pitch(line_input_bytes_)};
        row_columns_->run(spectrum, plane, {0, line_input_bytes_ / point_bytes_}, inner.after(0, false));
        spectrum = plane;
    }
    run_lines(spectrum, {arrays.output + row * lines_ * line_output_bytes_, line_output_bytes_}, {0, lines_},
              arrays.middle.from(row + 1).start, inner);
}

}  // namespace isoscope
