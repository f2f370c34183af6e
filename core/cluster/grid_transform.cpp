// Runs a GridPlan in two passes over a rank's memory. The first transforms its planes a few at a time, with the first
// exchange between their two sides. The second receives a few lines of every plane at a time, and transforms them while
// they are in the cache. In both, one turn's messages travel while another turn is computed.
//
// A "line" runs along the third side, and a "plane" has one place along the first.
#include <cstring>

#include "core/cluster/box_transform.hpp"
#include "core/device/cpu/blocked/blocked_fft.hpp"
#include "core/device/cpu/streaming.hpp"

namespace isoscope {
namespace {

constexpr std::size_t across_step = 1;
constexpr std::size_t down_step = 3;
/// The first exchange takes the channels 0 and 1 in turn, and the second receives on 2 and 3.
constexpr int sending_channel = 4;

class GridTransform : public BoxTransform {
public:
    explicit GridTransform(const RankTask& task)
        : ranks_(task.ranks),
          plan_(task.problem, task.grid),
          across_(plan_.steps()[across_step]),
          down_(plan_.steps()[down_step]),
          spectrum_(task.problem.spectrum_sides()),
          point_bytes_(static_cast<std::int64_t>(task.problem.complex_bytes())),
          // A simulation sends whole messages, as the formulas count them.
          across_turns_(Ranks::are_simulated() ? 1 : plan_.turns(across_step)),
          down_turns_(Ranks::are_simulated() ? 1 : plan_.turns(down_step)),
          plans_{task.rigour},
          lines_({"fft", task.problem.sides()[2], 1, task.problem.precision, Placement::out_of_place,
                  task.problem.transform},
                 plans_),
          second_side_({spectrum_[1]}, task.problem.precision, plans_),
          first_side_({spectrum_[0]}, task.problem.precision, plans_) {
        input_box = plan_.input_box(ranks_.rank());
        output_box = plan_.box_after(down_step, ranks_.rank());
        input_pitch = input_box.sides[2] * point_bytes_ / (task.problem.is_real() ? 2 : 1);
        run_bytes_ = output_box.sides[2] * point_bytes_;
        streams_ = plan_.streams();
        // A real transform's lines are one point longer than a round number. A little padding aligns them.
        const bool pads = !Ranks::are_simulated() && 8 * whole_lines(run_bytes_) <= 9 * run_bytes_;
        row_bytes_ = pads ? whole_lines(run_bytes_) : run_bytes_;
        allocate_arrays();
        place_lines();
        for (const std::size_t step : {0, 2, 4}) operations_.push_back(plan_.operations(step, ranks_.rank()));
        plan_seconds = plans_.seconds;
    }

    void run() override {
        const bool has_rows = across_.members > 1;
        for (std::int64_t turn = 0; turn <= across_turns_; ++turn) {
            if (turn < across_turns_ && has_rows) send_across(turn);
            if (turn > 0) transform_planes(turn - 1);
        }
        finish_streaming();
        Ranks::charge(operations_[1] + (has_rows ? 0 : operations_[0]));

        start_down(0);
        // All the lines are ready, so no rank need wait for another to offer them.
        for (std::int64_t turn = 1; turn < down_turns_; ++turn)
            start_exchange(
                down_, sending_channel, [&](int place) { return lines_for(turn, place); }, nothing);
        for (std::int64_t turn = 0; turn < down_turns_; ++turn) {
            ranks_.finish_swaps(static_cast<int>(2 + turn % 2));
            if (turn + 1 < down_turns_) start_down(turn + 1);
            transform_sheets(turn);
        }
        ranks_.finish_swaps(sending_channel);
        finish_streaming();
        Ranks::charge(operations_[2]);
    }

private:
    static std::span<std::byte> nothing(int /*place*/) { return {}; }

    std::byte* allocate(std::int64_t bytes) {
        return memory_.emplace_back(std::make_unique<HostBuffer>(bytes, !Ranks::are_simulated()))->bytes().data();
    }

    void allocate_arrays() {
        input = allocate(input_box.sides[0] * input_box.sides[1] * input_pitch);
        output = allocate(product(output_box.sides) * point_bytes_);
        ready_ = {allocate(input_box.sides[0] * spectrum_[1] * row_bytes_), row_bytes_};
        const std::int64_t line_bytes = whole_lines(spectrum_[2] * point_bytes_);
        line_ = allocate(line_bytes +
                         std::max({lines_.scratch_bytes(), second_side_.scratch_bytes(), first_side_.scratch_bytes()}));
        scratch_ = line_ + line_bytes;

        const std::int64_t planes = across_.members > 1 ? planes_in(0).count : 0;
        packed_bytes_ = planes * input_box.sides[1] * line_bytes;
        across_bytes_ = packed_bytes_ + whole_lines(planes * spectrum_[1] * run_bytes_);
        down_bytes_ = whole_lines(spectrum_[0] * lines_in(0, down_.place_of(ranks_.rank())).count * row_bytes_);
        // The passes use the same memory, which then stays in the cache.
        const std::int64_t plane_bytes = spectrum_[1] * padded_pitch(run_bytes_);
        const std::int64_t sheet_bytes = streams_ ? spectrum_[0] * run_bytes_ : 0;
        plane_ = {allocate(std::max(plane_bytes + std::min<std::int64_t>(across_turns_, 2) * across_bytes_,
                                    std::min<std::int64_t>(down_turns_, 2) * down_bytes_ + sheet_bytes)),
                  padded_pitch(run_bytes_)};
        across_mail_ = plane_.start + plane_bytes;
        sheet_ = {plane_.start + std::min<std::int64_t>(down_turns_, 2) * down_bytes_, run_bytes_};
    }

    /// `ready_` holds the second exchange's messages: by member, then by turn, then by plane.
    void place_lines() {
        for (std::int64_t plane = 0; plane < input_box.sides[0]; ++plane) {
            std::vector<std::int64_t>& rows = rows_.emplace_back();
            for (int place = 0; place < down_.members; ++place) {
                for (std::int64_t turn = 0; turn < down_turns_; ++turn) {
                    const Range lines = lines_in(turn, place);
                    for (std::int64_t line = 0; line < lines.count; ++line)
                        rows.push_back(lines.first * input_box.sides[0] + plane * lines.count + line);
                }
            }
            orders_.push_back(second_side_.order_for(rows));
        }
    }

    /// This rank's planes in a turn of the first exchange, counted from its first.
    Range planes_in(std::int64_t turn) const { return even_part(input_box.sides[0], across_turns_, turn); }

    /// The lines that a member gets in a turn of the second exchange, counted along the whole second side.
    Range lines_in(std::int64_t turn, int place) const {
        const Range all = even_part(spectrum_[1], down_.members, place);
        const Range part = even_part(all.count, down_turns_, turn);
        return {all.first + part.first, part.count};
    }

    /// `sent` and `received` give the bytes for and from a member.
    template <class Sent, class Received>
    void start_exchange(const GridStep& step, int channel, const Sent& sent, const Received& received) {
        for (int round = 0; round < step.rounds(); ++round) {
            const int partner = step.partner(ranks_.rank(), round);
            if (partner == ranks_.rank()) continue;
            ranks_.start_swap(channel, partner, sent(step.place_of(partner)), received(step.place_of(partner)));
            if (Ranks::are_simulated()) ranks_.finish_swaps(channel);
        }
    }

    /// Transforms a line of the input, and meanwhile fetches the next.
    void transform_line(std::int64_t plane, std::int64_t line, std::byte* to) const {
        std::byte* from = input + (plane * input_box.sides[1] + line) * input_pitch;
        Lookahead next{{from + input_pitch}, input_pitch, 1, 0, 1 / static_cast<double>(lines_.stage_count())};
        lines_.run(from, to, {scratch_, false, &next});
    }

    /// The part of a turn's lines that is for a member of the first exchange.
    std::span<std::byte> packed_for(std::int64_t turn, int place) const {
        const std::int64_t line_bytes = planes_in(turn).count * input_box.sides[1] * point_bytes_;
        const Range bins = even_part(spectrum_[2], across_.members, place);
        return {across_mail_ + turn % 2 * across_bytes_ + bins.first * line_bytes,
                static_cast<std::size_t>(bins.count * line_bytes)};
    }

    /// What a member of the first exchange has for this rank in a turn.
    std::span<std::byte> packed_by(std::int64_t turn, int place) const {
        if (place == across_.place_of(ranks_.rank())) return packed_for(turn, place);
        const std::int64_t line_bytes = planes_in(turn).count * run_bytes_;
        const Range lines = even_part(spectrum_[1], across_.members, place);
        return {packed_for(turn, 0).data() + packed_bytes_ + lines.first * line_bytes,
                static_cast<std::size_t>(lines.count * line_bytes)};
    }

    void send_across(std::int64_t turn) {
        const Range planes = planes_in(turn);
        std::vector<std::pair<std::byte*, std::int64_t>> targets;
        for (int place = 0; place < across_.members; ++place)
            targets.emplace_back(packed_for(turn, place).data(),
                                 even_part(spectrum_[2], across_.members, place).count * point_bytes_);
        for (std::int64_t plane = planes.first; plane < planes.first + planes.count; ++plane) {
            for (std::int64_t line = 0; line < input_box.sides[1]; ++line) {
                transform_line(plane, line, line_);
                for (const std::byte* from = line_; auto& [to, bytes] : targets) {
                    std::memcpy(to, from, bytes);
                    to += bytes;
                    from += bytes;
                }
            }
        }
        Ranks::charge(operations_[0]);
        start_exchange(
            across_, static_cast<int>(turn % 2), [&](int place) { return packed_for(turn, place); },
            [&](int place) { return packed_by(turn, place); });
    }

    /// Brings a whole plane of a turn together: from the first exchange or, for slabs, straight from the input.
    void gather_plane(std::int64_t turn, std::int64_t plane) {
        for (std::int64_t line = 0; across_.members == 1 && line < spectrum_[1]; ++line)
            transform_line(planes_in(turn).first + plane, line, plane_.from(line).start);
        for (int place = 0; across_.members > 1 && place < across_.members; ++place) {
            const Range lines = even_part(spectrum_[1], across_.members, place);
            const Matrix from = Matrix{packed_by(turn, place).data(), run_bytes_}.from(plane * lines.count);
            for (std::int64_t line = 0; line < lines.count; ++line)
                std::memcpy(plane_.from(lines.first + line).start, from.from(line).start, run_bytes_);
        }
    }

    void transform_planes(std::int64_t turn) {
        const Range planes = planes_in(turn);
        ranks_.finish_swaps(static_cast<int>(turn % 2));
        for (std::int64_t plane = 0; plane < planes.count; ++plane) {
            gather_plane(turn, plane);
            Lookahead none;
            if (ready_.is_aligned()) {
                second_side_.run_in_order(orders_[planes.first + plane], plane_, ready_, {0, output_box.sides[2]},
                                          {scratch_, streams_, &none});
                continue;
            }
            second_side_.run(plane_, plane_, {0, output_box.sides[2]}, {scratch_, false, &none});
            for (std::int64_t line = 0; const std::int64_t row : rows_[planes.first + plane])
                copy_out({plane_.from(line++).start, static_cast<std::size_t>(run_bytes_)}, ready_.from(row).start,
                         streams_);
        }
    }

    std::span<std::byte> lines_for(std::int64_t turn, int place) const {
        const Range lines = lines_in(turn, place);
        return {ready_.from(lines.first * input_box.sides[0]).start,
                static_cast<std::size_t>(lines.count * input_box.sides[0] * row_bytes_)};
    }

    /// A turn's lines of every plane, with a row for each plane.
    Matrix arrived(std::int64_t turn) const {
        return {plane_.start + turn % 2 * down_bytes_,
                lines_in(turn, down_.place_of(ranks_.rank())).count * row_bytes_};
    }

    std::span<std::byte> lines_from(std::int64_t turn, int place) const {
        const Range planes = even_part(spectrum_[0], down_.members, place);
        return {arrived(turn).from(planes.first).start, static_cast<std::size_t>(planes.count * arrived(turn).pitch)};
    }

    /// Only the first turn's lines are sent together with what it receives.
    void start_down(std::int64_t turn) {
        start_exchange(
            down_, static_cast<int>(2 + turn % 2),
            [&](int place) { return turn == 0 ? lines_for(turn, place) : nothing(place); },
            [&](int place) { return lines_from(turn, place); });
    }

    void transform_sheets(std::int64_t turn) {
        const int own = down_.place_of(ranks_.rank());
        std::ranges::copy(lines_for(turn, own), lines_from(turn, own).begin());
        const Range lines = lines_in(turn, own);
        for (std::int64_t line = 0; line < lines.count; ++line) {
            const Matrix sheet = arrived(turn).from(0, line * row_bytes_);
            const Matrix result{output + (lines.first + line - output_box.first[1]) * spectrum_[0] * run_bytes_,
                                run_bytes_};
            Lookahead none;
            // Only whole cache lines can be streamed, so a sheet of odd rows is finished in the cache first.
            const bool is_direct = streams_ && result.is_aligned();
            const bool is_staged = streams_ && !is_direct;
            first_side_.run(sheet, is_staged ? sheet_ : result, {0, output_box.sides[2]}, {scratch_, is_direct, &none});
            if (is_staged)
                copy_out({sheet_.start, static_cast<std::size_t>(spectrum_[0] * run_bytes_)}, result.start, true);
        }
    }

    Ranks& ranks_;
    GridPlan plan_;
    /// The first exchange is within a row of the grid, and the second within a column.
    GridStep across_;
    GridStep down_;
    Sides spectrum_;
    std::int64_t point_bytes_;
    std::int64_t across_turns_;
    std::int64_t down_turns_;
    /// Of this rank's part of a line, after the first exchange.
    std::int64_t run_bytes_ = 0;
    /// The same with its padding, as the second exchange sends it.
    std::int64_t row_bytes_ = 0;
    bool streams_ = false;
    /// Of each of the three transforms.
    std::vector<double> operations_;
    SmallPlans plans_;
    LineFft lines_;
    ColumnFft second_side_;
    ColumnFft first_side_;

    std::vector<std::unique_ptr<HostBuffer>> memory_;
    std::byte* line_ = nullptr;
    std::byte* scratch_ = nullptr;
    Matrix plane_;
    Matrix sheet_;
    /// For each of two turns, what the first exchange sends and then what it receives.
    std::byte* across_mail_ = nullptr;
    std::int64_t packed_bytes_ = 0;
    /// One turn's, of each exchange.
    std::int64_t across_bytes_ = 0;
    std::int64_t down_bytes_ = 0;
    /// All the planes after the first pass; and for each plane, the rows that its lines go to.
    Matrix ready_;
    std::vector<std::vector<std::int64_t>> rows_;
    std::vector<std::vector<std::int32_t>> orders_;
};

}  // namespace

std::unique_ptr<BoxTransform> make_grid_transform(const RankTask& task) {
    return std::make_unique<GridTransform>(task);
}

}  // namespace isoscope
