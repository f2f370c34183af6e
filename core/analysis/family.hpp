// Points that can stand on one chart: one system, workload and set of options, with only the problem's size and the
// device changing.
#pragma once

#include "core/study/point.hpp"
#include "core/workload/workload.hpp"

namespace isoscope {

struct Family {
    enum class Axis { n, batch };

    std::string system;
    /// The field that is the size axis means nothing here.
    Problem problem;
    Axis axis = Axis::n;
    std::string planner;
    std::string memory;
    /// Usable ones, by rising size. They point into the snapshot.
    std::vector<const Point*> points;

    /// Its points are another program's. Work is then taken to be in proportion to n.
    bool is_foreign = false;
    /// More than a size and a count of processors changes among its points, so only a fit can draw them.
    bool is_space = false;
    /// Those that tell it from its sisters, and the names of those that follow from n and p.
    Facts parameters = {};
    std::vector<std::string> following = {};
    /// Why its times should not be trusted; mostly empty.
    std::string warning = {};

    const Workload& workload() const;
    /// A foreign point that has no size has the size 1.
    double size_of(const Problem& of) const {
        return static_cast<double>(std::max<std::int64_t>(axis == Axis::n ? of.n : of.batch, 1));
    }
    Problem problem_at(double size) const;
    /// The work at a size, and its inverse.
    double work(double size) const;
    double size_with_work(double operations) const;
    /// How many independent parts the problem has at a size.
    double units(double size) const;
    /// Work grows as this power of the size.
    int order() const;

    /// "n", or "batch".
    std::string size_name() const { return axis == Axis::n ? "n" : "batch"; }
    /// Equal for families, and models, whose equal sizes are the same problem.
    std::string problem_key() const;
    /// "fft f32, batches of n = 1024"
    std::string title() const;
    /// "fft-f32-n1024"
    std::string id() const;
};

/// Every usable point is in at least one. The largest families come first.
std::vector<Family> find_families(const Snapshot& snapshot);

/// What a command was told to look at. An empty field means any.
struct Selection {
    std::string system;
    std::string workload;
    std::string precision;
    std::string placement;
    std::string memory;
    std::string planner;
};

/// Sets aside the points that a selection rules out. Throws InputError if none is left of a study that had some.
void narrow(Snapshot& snapshot, const Selection& selection);
enum class Systems { one, any };
/// Throws InputError, naming the option to give, unless the usable points agree in all of a selection's fields.
void require_one_kind(const Snapshot& snapshot, Systems systems = Systems::one);

}  // namespace isoscope
