// Runs a GridPlan. A rank's planes go through the first two transforms and both exchanges a few at a time, so that one
// turn's messages travel while the next is computed and packed, and only the input and the output are large.
#include <cstring>

#include "core/cluster/box_transform.hpp"
#include "core/device/cpu/blocked/blocked_fft.hpp"
#include "core/device/cpu/streaming.hpp"

namespace isoscope {
namespace {

constexpr std::size_t across_step = 1;
constexpr std::size_t down_step = 3;

/// Two turns' room for what a rank sends in an exchange, and for what it gets from each member.
class Mailboxes {
public:
    Mailboxes(std::int64_t turns, std::int64_t sent_bytes, std::int64_t members, std::int64_t message_bytes)
        : sent_bytes_(whole_lines(sent_bytes)),
          message_bytes_(whole_lines(message_bytes)),
          turn_bytes_(sent_bytes_ + members * message_bytes_),
          memory_(std::min<std::int64_t>(turns, 2) * turn_bytes_, !Ranks::are_simulated()) {}

    std::byte* sent(std::int64_t turn) const { return memory_.bytes().data() + turn % 2 * turn_bytes_; }
    std::byte* received(std::int64_t turn, int place) const {
        return sent(turn) + sent_bytes_ + place * message_bytes_;
    }

private:
    std::int64_t sent_bytes_;
    std::int64_t message_bytes_;
    std::int64_t turn_bytes_;
    HostBuffer memory_;
};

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
        const std::int64_t planes = planes_of(0, 0).count;
        const std::int64_t most_lines = even_part(spectrum_[1], across_.members, 0).count;
        if (across_.members > 1)
            across_mail_.emplace(turns_, planes * most_lines * spectrum_[2] * point_bytes_, across_.members,
                                 planes * most_lines * run_bytes_);
        const std::int64_t most_pitch = whole_lines(planes * run_bytes_) + 128;
        down_mail_.emplace(turns_, spectrum_[1] * most_pitch, down_.members, output_box.sides[1] * most_pitch);
        streams_ = product(output_box.sides) * point_bytes_ > 4 << 20;
        for (const std::size_t step : {0, 2, 4}) operations_.push_back(plan_.operations(step, rank));
        plan_seconds = plans_.seconds;
    }

    void run() override {
        for (std::int64_t turn = 0; turn < turns_ + 2; ++turn) {
            if (turn < turns_ && across_mail_) send_across(turn);
            if (turn >= 1 && turn <= turns_) send_down(turn - 1);
            if (turn >= 2) store_planes(turn - 2);
        }
        finish_streaming();
        const std::int64_t sheet_bytes = spectrum_[0] * run_bytes_;
        for (std::int64_t sheet = 0; sheet < output_box.sides[1]; ++sheet) {
            const Matrix columns{output + sheet * sheet_bytes, run_bytes_};
            first_side_.run(columns, columns, {0, output_box.sides[2]}, {scratch_});
        }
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

    /// For the second exchange, a turn's planes lie side by side, so that each member's lines are one message.
    std::int64_t pitch_for(std::int64_t planes) const {
        return Ranks::are_simulated() ? planes * run_bytes_ : padded_pitch(planes * run_bytes_);
    }

    /// Transforms a line of the input, and meanwhile fetches the next.
    void transform_line(std::int64_t plane, std::int64_t line, std::byte* to) const {
        std::byte* from = input + ((plane - input_box.first[0]) * input_box.sides[1] + line) * input_pitch;
        Lookahead next{
            {from + input_pitch}, input_pitch, 1, 0, 1 / std::max(1.0, static_cast<double>(lines_.stage_count()))};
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
        return {across_mail_->sent(turn) + bins.first * line_bytes, static_cast<std::size_t>(bins.count * line_bytes)};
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
            [&](int place) {
                return std::span(across_mail_->received(turn, place),
                                 planes.count * even_part(spectrum_[1], across_.members, place).count * run_bytes_);
            });
    }

    /// Brings a turn's whole planes together: from the first exchange or, for slabs, straight from the input.
    void gather_planes(std::int64_t turn, Matrix planes_by_line) {
        const Range planes = own_planes(turn);
        ranks_.finish_swaps(static_cast<int>(turn % 2));
        for (int place = 0; place < across_.members; ++place) {
            const Range lines = even_part(spectrum_[1], across_.members, place);
            const std::byte* from = !across_mail_                              ? nullptr
                                    : place == across_.place_of(ranks_.rank()) ? packed_for(turn, place).data()
                                                                               : across_mail_->received(turn, place);
            for (std::int64_t plane = 0; plane < planes.count; ++plane) {
                for (std::int64_t line = 0; line < lines.count; ++line) {
                    std::byte* to = planes_by_line.from(lines.first + line, plane * run_bytes_).start;
                    if (from == nullptr) {
                        transform_line(planes.first + plane, line, to);
                    } else {
                        std::memcpy(to, from + (plane * lines.count + line) * run_bytes_, run_bytes_);
                    }
                }
            }
        }
        if (!across_mail_) Ranks::charge(operations_[0]);
    }

    void send_down(std::int64_t turn) {
        const std::int64_t planes = own_planes(turn).count;
        const Matrix sent{down_mail_->sent(turn), pitch_for(planes)};
        gather_planes(turn, sent);
        second_side_.run(sent, sent, {0, planes * output_box.sides[2]}, {scratch_});
        Ranks::charge(operations_[1]);
        start_exchange(
            down_, static_cast<int>(2 + turn % 2),
            [&](int place) {
                const Range lines = even_part(spectrum_[1], down_.members, place);
                return std::span(sent.from(lines.first).start, lines.count * sent.pitch);
            },
            [&](int place) {
                return std::span(down_mail_->received(turn, place),
                                 output_box.sides[1] * pitch_for(planes_of(place, turn).count));
            });
    }

    void store_planes(std::int64_t turn) {
        ranks_.finish_swaps(static_cast<int>(2 + turn % 2));
        for (int place = 0; place < down_.members; ++place) {
            const Range planes = planes_of(place, turn);
            const bool is_own = place == down_.place_of(ranks_.rank());
            const Matrix from = is_own
                                    ? Matrix{down_mail_->sent(turn), pitch_for(planes.count)}.from(output_box.first[1])
                                    : Matrix{down_mail_->received(turn, place), pitch_for(planes.count)};
            for (std::int64_t line = 0; line < output_box.sides[1]; ++line) {
                copy_out({from.from(line).start, static_cast<std::size_t>(planes.count * run_bytes_)},
                         output + (line * spectrum_[0] + planes.first) * run_bytes_, streams_);
            }
        }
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
    std::optional<Mailboxes> across_mail_;
    std::optional<Mailboxes> down_mail_;
};

}  // namespace

std::unique_ptr<BoxTransform> make_grid_transform(const RankTask& task) {
    return std::make_unique<GridTransform>(task);
}

}  // namespace isoscope
