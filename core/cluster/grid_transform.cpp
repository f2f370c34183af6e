// Runs a GridPlan. A rank's planes go through the first two transforms and both exchanges a few at a time, so that one
// turn's messages travel while the next is computed and packed, and the messages' buffers stay small.
#include <cstring>

#include "core/cluster/box_transform.hpp"
#include "core/device/cpu/blocked/blocked_fft.hpp"
#include "core/device/cpu/streaming.hpp"

namespace isoscope {
namespace {

constexpr std::size_t across_step = 1;
constexpr std::size_t down_step = 3;

/// Below, a "line" runs along the third side, and a "plane" has one place along the first.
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
          turns_(Ranks::are_simulated() ? 1 : plan_.turns()),
          plans_{task.rigour},
          lines_({"fft", task.problem.sides()[2], 1, task.problem.precision, Placement::out_of_place,
                  task.problem.transform},
                 plans_),
          second_side_({spectrum_[1]}, task.problem.precision, plans_),
          first_side_({spectrum_[0]}, task.problem.precision, plans_) {
        const int rank = ranks_.rank();
        input_box = plan_.input_box(rank);
        output_box = plan_.box_after(down_step, rank);
        input_pitch = input_box.sides[2] * point_bytes_ / (task.problem.is_real() ? 2 : 1);
        run_bytes_ = output_box.sides[2] * point_bytes_;
        input = allocate(input_box.sides[0] * input_box.sides[1] * input_pitch);
        output = allocate(product(output_box.sides) * point_bytes_);
        line_ = allocate(whole_lines(spectrum_[2] * point_bytes_) +
                         std::max({lines_.scratch_bytes(), second_side_.scratch_bytes(), first_side_.scratch_bytes()}));
        scratch_ = line_ + whole_lines(spectrum_[2] * point_bytes_);
        plane_ = {allocate(spectrum_[1] * padded_pitch(run_bytes_)), padded_pitch(run_bytes_)};
        make_mailboxes();
        streams_ = product(output_box.sides) * point_bytes_ > 4 << 20;
        for (const std::size_t step : {0, 2, 4}) operations_.push_back(plan_.operations(step, rank));
        plan_seconds = plans_.seconds;
    }

    void run() override {
        for (std::int64_t turn = 0; turn < turns_ + 2; ++turn) {
            if (turn < turns_ && across_mail_ != nullptr) send_across(turn);
            if (turn >= 1 && turn <= turns_) send_down(turn - 1);
            if (turn >= 2) ranks_.finish_swaps(static_cast<int>(2 + turn % 2));
        }
        for (std::int64_t line = 0; line < output_box.sides[1]; ++line) {
            first_side_.run({gathered_.from(line).start, output_box.sides[1] * run_bytes_},
                            {output + line * spectrum_[0] * run_bytes_, run_bytes_}, {0, output_box.sides[2]},
                            {scratch_, streams_});
        }
        finish_streaming();
        Ranks::charge(operations_[2]);
    }

private:
    std::byte* allocate(std::int64_t bytes) {
        return memory_.emplace_back(std::make_unique<HostBuffer>(bytes, !Ranks::are_simulated()))->bytes().data();
    }

    /// In a turn, on the ranks of a row of the grid. They are counted along the whole first side.
    Range planes_of(int row, std::int64_t turn) const {
        const Range all = even_part(spectrum_[0], down_.members, row);
        const Range part = even_part(all.count, turns_, turn);
        return {all.first + part.first, part.count};
    }
    Range own_planes(std::int64_t turn) const { return planes_of(down_.place_of(ranks_.rank()), turn); }

    void make_mailboxes() {
        const std::int64_t planes = planes_of(0, 0).count;
        const std::int64_t slots = std::min<std::int64_t>(turns_, 2);
        packed_bytes_ = whole_lines(planes * input_box.sides[1] * spectrum_[2] * point_bytes_);
        unpacked_bytes_ = whole_lines(planes * spectrum_[1] * run_bytes_);
        if (across_.members > 1) across_mail_ = allocate(slots * (packed_bytes_ + unpacked_bytes_));
        gathered_ = {allocate((spectrum_[0] * output_box.sides[1] + slots * planes * spectrum_[1]) * run_bytes_),
                     run_bytes_};
        // The second transform writes each line where it is sent from, or gathered if it stays here.
        for (std::int64_t turn = 0; turn < turns_; ++turn) {
            for (std::int64_t plane = 0; plane < own_planes(turn).count; ++plane) {
                std::vector<std::int64_t> rows;
                for (int place = 0; place < down_.members; ++place) {
                    const std::int64_t lines = even_part(spectrum_[1], down_.members, place).count;
                    for (std::int64_t line = 0; line < lines; ++line)
                        rows.push_back(first_row_for(turn, place) + plane * lines + line);
                }
                orders_.push_back(second_side_.order_for(rows));
            }
        }
    }

    /// The row of `gathered_` at which a turn's lines for a member of the second exchange begin.
    std::int64_t first_row_for(std::int64_t turn, int place) const {
        if (place == down_.place_of(ranks_.rank())) return own_planes(turn).first * output_box.sides[1];
        const std::int64_t planes = planes_of(0, 0).count;
        return spectrum_[0] * output_box.sides[1] +
               (turn % 2 * spectrum_[1] + even_part(spectrum_[1], down_.members, place).first) * planes;
    }

    /// Transforms a line of the input, and meanwhile fetches the next.
    void transform_line(std::int64_t plane, std::int64_t line, std::byte* to) const {
        std::byte* from = input + ((plane - input_box.first[0]) * input_box.sides[1] + line) * input_pitch;
        Lookahead next{{from + input_pitch}, input_pitch, 1, 0, 1 / static_cast<double>(lines_.stage_count())};
        lines_.run(from, to, {scratch_, false, &next});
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

    /// The part of a turn's lines that is for a member of the first exchange.
    std::span<std::byte> packed_for(std::int64_t turn, int place) const {
        const std::int64_t line_bytes = own_planes(turn).count * input_box.sides[1] * point_bytes_;
        const Range bins = even_part(spectrum_[2], across_.members, place);
        return {across_mail_ + turn % 2 * (packed_bytes_ + unpacked_bytes_) + bins.first * line_bytes,
                static_cast<std::size_t>(bins.count * line_bytes)};
    }

    /// What a member of the first exchange has for this rank in a turn.
    std::span<std::byte> packed_by(std::int64_t turn, int place) const {
        if (place == across_.place_of(ranks_.rank())) return packed_for(turn, place);
        const std::int64_t line_bytes = own_planes(turn).count * run_bytes_;
        const Range lines = even_part(spectrum_[1], across_.members, place);
        return {packed_for(turn, 0).data() + packed_bytes_ + lines.first * line_bytes,
                static_cast<std::size_t>(lines.count * line_bytes)};
    }

    void send_across(std::int64_t turn) {
        const Range planes = own_planes(turn);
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
        for (std::int64_t line = 0; across_mail_ == nullptr && line < spectrum_[1]; ++line)
            transform_line(own_planes(turn).first + plane, line, plane_.from(line).start);
        for (int place = 0; across_mail_ != nullptr && place < across_.members; ++place) {
            const Range lines = even_part(spectrum_[1], across_.members, place);
            const Matrix from = Matrix{packed_by(turn, place).data(), run_bytes_}.from(plane * lines.count);
            for (std::int64_t line = 0; line < lines.count; ++line)
                std::memcpy(plane_.from(lines.first + line).start, from.from(line).start, run_bytes_);
        }
    }

    void send_down(std::int64_t turn) {
        const Range planes = own_planes(turn);
        ranks_.finish_swaps(static_cast<int>(turn % 2));
        for (std::int64_t plane = 0; plane < planes.count; ++plane) {
            gather_plane(turn, plane);
            Lookahead none;
            second_side_.run_in_order(orders_[planes.first - input_box.first[0] + plane], plane_, gathered_,
                                      {0, output_box.sides[2]}, {scratch_, false, &none});
        }
        Ranks::charge(operations_[1] + (across_mail_ == nullptr ? operations_[0] : 0));
        const auto rows = [&](std::int64_t first, std::int64_t count) {
            return std::span(gathered_.from(first).start, count * run_bytes_);
        };
        start_exchange(
            down_, static_cast<int>(2 + turn % 2),
            [&](int place) {
                return rows(first_row_for(turn, place),
                            planes.count * even_part(spectrum_[1], down_.members, place).count);
            },
            [&](int place) {
                return rows(planes_of(place, turn).first * output_box.sides[1],
                            planes_of(place, turn).count * output_box.sides[1]);
            });
    }

    Ranks& ranks_;
    GridPlan plan_;
    /// The first exchange is within a row of the grid, and the second within a column.
    GridStep across_;
    GridStep down_;
    Sides spectrum_;
    std::int64_t point_bytes_;
    std::int64_t turns_;
    /// Of this rank's part of a line, after the first exchange.
    std::int64_t run_bytes_ = 0;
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
    /// For each of two turns, what the first exchange sends and then what it receives. Slabs have none.
    std::byte* across_mail_ = nullptr;
    std::int64_t packed_bytes_ = 0;
    std::int64_t unpacked_bytes_ = 0;
    /// This rank's lines of every plane, and after them two turns' lines for the other members of the second exchange.
    Matrix gathered_;
    /// For each of this rank's planes, the rows of `gathered_` that its lines go to.
    std::vector<std::vector<std::int32_t>> orders_;
};

}  // namespace

std::unique_ptr<BoxTransform> make_grid_transform(const RankTask& task) {
    return std::make_unique<GridTransform>(task);
}

}  // namespace isoscope
