#include "core/cluster/local_fft.hpp"

#include <algorithm>

#include "core/workload/distributed.hpp"

namespace isoscope {
namespace {

// Tuned on a core with 2 MiB of cache. A strip is gathered in runs, one from each row, that must be long enough for the
// processor to fetch ahead.
constexpr std::int64_t whole_bytes = 256 << 10;
constexpr std::int64_t row_bytes = 128 << 10;
constexpr std::int64_t strip_bytes = 64 << 10;
constexpr std::int64_t least_run_bytes = 1 << 10;
constexpr std::int64_t most_rows = 1024;

std::int64_t row_points_of(std::int64_t points, std::int64_t point_bytes) {
    if (points * point_bytes <= whole_bytes) return points;
    const std::int64_t row = divisor_from(points, std::max(row_bytes / point_bytes, points / most_rows));
    // Every row must have FFTW's alignment.
    return row % 2 == 0 ? row : points;
}

}  // namespace

template <class Real>
LocalFft<Real>::LocalFft(std::int64_t points, Precision precision, const std::string& rigour)
    : row_points_(row_points_of(points, 2 * sizeof(Real))),
      rows_(points / row_points_),
      strip_(divisor_from(row_points_, std::max(strip_bytes / rows_, least_run_bytes) / (2 * sizeof(Real)))),
      before_(std::max(row_points_, rows_ * strip_)),
      after_(before_.all().size()),
      row_plan_(FftwPlan::get({{"fft", row_points_, 1, precision}, 1, rigour}, before_.bytes(), after_.bytes())) {
    if (rows_ == 1) return;
    column_plan_ = FftwPlan::get({{"fft", rows_, strip_, precision}, 1, rigour, true}, before_.bytes(), after_.bytes());
    for (std::int64_t row = 0; row < rows_; ++row)
        twiddles_.push_back({twiddle_run<Real>(points, 0, row * strip_, row_points_ / strip_),
                             twiddle_run<Real>(points, 0, row, strip_)});
}

template <class Real>
void LocalFft<Real>::transform_columns(Points<Real> from, Points<Real> to) const {
    for (std::int64_t first = 0; first < row_points_; first += strip_) {
        for (std::int64_t row = 0; row < rows_; ++row)
            std::ranges::copy(from.subspan(row * row_points_ + first, strip_), before_.part(row, strip_).begin());
        column_plan_->execute(before_.bytes(), after_.bytes());
        for (std::int64_t row = 0; row < rows_; ++row)
            twiddles_[row].apply(to.subspan(row * row_points_ + first, strip_), after_.part(row, strip_).data(),
                                 nullptr, first);
    }
}

template <class Real>
void LocalFft<Real>::run(Points<Real> from, Points<Real> to) const {
    if (rows_ > 1) {
        transform_columns(from, to);
        from = to;
    }
    for (std::int64_t row = 0; row < rows_; ++row) {
        auto* source = std::as_writable_bytes(from.subspan(row * row_points_)).data();
        // A copy reads memory in order, which FFTW would not.
        if (from.data() == to.data()) {
            std::ranges::copy(from.subspan(row * row_points_, row_points_), before_.all().begin());
            source = before_.bytes();
        }
        row_plan_->execute(source, std::as_writable_bytes(to.subspan(row * row_points_)).data());
    }
    Ranks::charge(5 * static_cast<double>(to.size()) * std::log2(to.size()));
}

template <class Real>
std::vector<const FftwPlan*> LocalFft<Real>::plans() const {
    return column_plan_ ? std::vector{row_plan_.get(), column_plan_.get()} : std::vector{row_plan_.get()};
}

template class LocalFft<float>;
template class LocalFft<double>;

}  // namespace isoscope
