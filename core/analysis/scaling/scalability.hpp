// Time, speedup and efficiency over problem size and machine. An analytic hypercube, a heterogeneous system and a
// table of measurements all look like this, so every figure is written once.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "core/analysis/scaling/isoefficiency.hpp"
#include "core/base/thinned.hpp"
#include "core/model/time_model.hpp"
#include "core/workload/shape.hpp"

namespace isoscope {

class TimingModel;

struct Machine {
    double p = 1;
    std::string label;
    /// A shorter label, for an axis; empty if p says it all.
    std::string tick;
    /// The machines on the ladder rise in p, and make up the p axis of maps and surfaces.
    bool on_ladder = true;
};

struct Performance {
    double size = 0;
    Estimate seconds;
    Estimate speedup;
    Estimate efficiency;

    static Performance none(double size, const std::string& why) {
        return {size, Estimate::none(why), Estimate::none(why), Estimate::none(why)};
    }
};

class Scalability {
public:
    struct About {
        std::string title;
        std::string size_name;
        std::string counts = "points";
        std::string p_name;
        /// Sentences for captions: where the values come from, and what speedup and efficiency are taken against.
        std::string source;
        std::string baseline;
        Origin origin = Origin::predicted;
        std::vector<Formula> formulas;

        /// By rising p.
        std::vector<Machine> machines;
        double baseline_p = 1;
        /// Rising, and fine enough to draw.
        std::vector<double> sizes;
        /// The times are seconds, and not of some unit that their file did not state.
        bool has_time_unit = true;
        /// Required sizes are rounded up.
        bool has_whole_sizes = false;
        /// The work at a size, in any unit.
        std::function<double(double)> work = [](double size) { return size; };
        /// False if nothing shows how the work grows. Weak scaling then has no value.
        bool has_known_work = true;
        /// For timings, words for where the work comes from.
        std::string work_source = {};
        /// A sentence on the efficiency above which n must outgrow p; mostly empty.
        std::string threshold = {};
        /// Empty unless the times include the gather of the result.
        std::string title_without_gather = {};
        /// Sizes are written as shapes in these proportions, if there are any.
        Sides proportions = {};
        /// What a sentence calls the source of predicted values.
        std::string model_name = "model";
        /// The rising sizes among which a required one is sought; empty means `sizes`.
        std::vector<double> judged_sizes = {};
        /// False if figures of timings keep to the data.
        bool draws_beyond = true;
        /// The memory of a run, if that is known.
        std::function<double(double size, double p)> bytes = {};
        /// For timings: their model, how many points failed, and the efficiencies that were predicted and then run, by
        /// p and then by size.
        std::shared_ptr<const TimingModel> timing_model = nullptr;
        std::size_t failures = 0;
        std::map<double, std::map<double, double>> foretold_efficiencies = {};

        /// Sentences that end a finding, if the model has more to say of a size, a p and a target efficiency.
        std::function<std::string(double size, double p, double target)> remark = {};
        /// As `TimedSeries` has it.
        bool never_speeds_up = false;
        /// A program's cost formula leaves some losses out of its orders of growth, which are thus lower bounds.
        bool is_cost_formula = false;
        /// For a size that is proposed to be run.
        std::function<double(double)> nearest_allowed_size = std::identity();

        /// Whether the subject is real runs, which a model only fills in.
        bool is_observed() const { return origin != Origin::predicted && origin != Origin::analytic; }
        /// Whether efficiency is relative to the time on `baseline_p`, as for timings and a program's cost formula.
        bool has_own_baseline() const { return is_observed() || is_cost_formula; }

        std::string size_text(double size) const { return format_size(size, proportions); }
        /// "n = 512³"
        std::string size_label(double size) const { return size_name + " = " + size_text(size); }

        void include_gather() { title = (title_without_gather = title) + ", with the gather"; }
    };

    virtual ~Scalability() = default;
    const About& about() const { return about_; }

    /// The model's values, with their draws.
    virtual Performance predict(double size, std::size_t machine) const = 0;
    /// What was really timed, by rising size.
    const std::vector<Performance>& runs(std::size_t machine) const;
    /// What a figure shows: for timings the run if there is one, and otherwise the model's values.
    Performance at(double size, std::size_t machine) const;

    virtual std::vector<RequiredSize> required_sizes(std::span<const double> efficiencies, std::size_t machine) const;
    RequiredSize required_size_on(double efficiency, std::size_t machine) const {
        return required_sizes({&efficiency, 1}, machine).front();
    }
    /// What the overhead p·T − W is made of, as far as that is known.
    virtual std::vector<TimePart> overhead_terms(double /*size*/, std::size_t /*machine*/) const { return {}; }
    /// As `TimeModel` has them, where the subject's efficiency is its model's own.
    virtual std::vector<std::string> orders_of_growth(double /*efficiency*/) const { return {}; }

    std::vector<std::size_t> ladder() const;
    /// The machine whose p is nearest in ratio. One on the ladder wins a tie.
    std::size_t nearest_machine(double p) const;

protected:
    /// What `runs` returns, and keeps.
    virtual std::vector<Performance> observations(std::size_t /*machine*/) const { return {}; }

    About about_;

private:
    mutable std::mutex mutex_;
    mutable std::map<std::size_t, std::vector<Performance>> runs_;
};

/// The same runs, with speedup and efficiency taken against the machine nearest to `baseline_p`:
/// S = T(p₀)/T(p) and E = S·p₀/p. That machine is the `reference`'s, if there is one.
std::shared_ptr<const Scalability> rebase(std::shared_ptr<const Scalability> subject, double baseline_p,
                                          std::shared_ptr<const Scalability> reference = nullptr);

/// What turns a subject's times into another unit of p, or another definition of efficiency.
struct Restatement {
    /// Each machine's marked speed, and the speed that is p = 1, in the unit of `work` a second.
    std::vector<double> marked_speeds;
    double unit_speed = 1;
    std::function<double(double)> work;
    /// Efficiency becomes W/(T·∑s); otherwise it stays as it is.
    bool marks_efficiency = false;
    std::string p_name;
    /// Takes the place of the caption's sentence on the baseline.
    std::string baseline;
};

/// The same runs, with p as marked speed in that unit, and speedup against one unit.
std::shared_ptr<const Scalability> restate(std::shared_ptr<const Scalability> subject, Restatement how);

/// A run's speedup and efficiency against a baseline with `p_ratio` times fewer processors.
Performance relative_to(const Estimate& baseline_seconds, double size, Estimate seconds, double p_ratio);

/// The sizes at which a formula is drawn. Every power of two is among them, so that the edge of a valid region is too.
std::vector<double> analytic_sizes(double most_n);

/// The sizes among which a typed formula's required one is sought.
std::vector<double> formula_sizes();

}  // namespace isoscope
