// Points that can stand on one chart: one system, workload and set of options, with only the problem's size and the
// device changing.
#pragma once

#include "core/base/size_kind.hpp"
#include "core/study/point.hpp"
#include "core/workload/workload.hpp"

namespace isoscope {

struct Series {
    enum class Axis { n, batch };

    std::string system;
    /// The field that is the size axis means nothing here.
    Problem problem;
    Axis axis = Axis::n;
    /// The values of the declared variants, such as the planner. A point that a variant does not apply to is in the
    /// series of each of its values.
    Settings variants;
    /// Usable ones, by rising size. They point into the snapshot.
    std::vector<const Point*> points;

    /// The workload's definition, if it ran on devices that Isoscope knows. Without one, the work is
    /// the user's to give, or is fitted.
    const Workload* definition = nullptr;
    /// More than a size and a count of processors changes among its points, so only a fit can draw them.
    bool is_space = false;
    /// The user's own columns that tell it from its sisters, and the names of those that follow from n and p.
    Settings columns = {};
    Names following = {};
    /// The times are seconds. Otherwise their file did not say what they are.
    bool has_unit = true;
    /// Why its times should not be trusted; mostly empty.
    std::string warning = {};
    /// Along an FFT's n, the one kind of size that the series has; and whether a sister series has an earlier kind.
    std::optional<SizeKind> size_kind = {};
    bool names_size_kind = false;
    /// Whether a sister series ran another library. Only then does the id name it, so an old study's subjects keep
    /// theirs.
    bool names_library = false;

    const Workload& workload() const;
    /// Whether the points are of one CPU or GPU at a time, or of hybrids of them, so hybrids can be predicted from it.
    bool has_device_models() const { return definition != nullptr && !is_space && !definition->distribution; }
    /// Whether a point would differ from the series' only in its size and device.
    bool would_hold(const Problem& other, const Settings& settings) const;
    /// The same of any point, such as one that failed, and of any series.
    bool would_take(const Point& point) const;
    /// A point that has no size has the size 1.
    double size_of(const Problem& of) const {
        return static_cast<double>(std::max<std::int64_t>(axis == Axis::n ? of.n : of.batch, 1));
    }
    Problem problem_at(double size) const;
    /// The smallest size from that one on that has whole sides, and is of the series' kind.
    double next_size(double size) const;
    /// Whether a hybrid shares each single transform, and not a batch.
    bool shares_transform() const { return workload().divides_by_batch && axis == Axis::n && problem.batch == 1; }
    /// Whether the series' times say anything of that size. 0 stands for one that is yet to be found.
    bool takes(double size) const { return !size_kind || size == 0 || isoscope::size_kind(size) == size_kind; }
    /// The work at a size, and its inverse.
    double work(double size) const;
    double size_with_work(double operations) const;
    /// The bytes that a run reads and writes in host memory.
    double bytes(double size) const;
    /// How many independent parts the problem has at a size.
    double units(double size) const;
    /// Work grows as this power of the size.
    int order() const;

    /// "n", or "batch".
    std::string size_name() const { return axis == Axis::n ? "n" : "batch"; }
    /// The proportions in which sizes are written as shapes; empty if they are plain numbers.
    Sides size_proportions() const { return axis == Axis::n ? problem.proportions : Sides{}; }
    /// "n = 512³", or "batch = 64".
    std::string size_label(double size) const { return size_name() + " = " + format_size(size, size_proportions()); }
    /// Equal for series, and models, whose equal sizes are the same problem.
    std::string problem_key() const;
    /// "fft f32, batches of n = 1024"
    std::string title() const;
    /// "fft-f32-n1024"
    std::string id() const;
};

/// How a question about scaling wants its series: along one axis, so that each point is in exactly one, and with
/// design spaces cut into their slices.
struct Slicing {
    Series::Axis axis = Series::Axis::n;
    bool keeps_kinds_apart = true;
};

/// Every usable point is in at least one. The largest series come first.
std::vector<Series> find_series(const Snapshot& snapshot, const std::optional<Slicing>& slicing = {});

/// The series, with no points, that a task belongs to when its n changes.
Series series_of(const std::string& system, const Task& task);

}  // namespace isoscope
