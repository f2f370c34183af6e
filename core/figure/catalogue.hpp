// What can be drawn: the analytic models, and each series of a study as a heterogeneous system or as ranks beside
// their model, and device by device.
#pragma once

#include <filesystem>
#include <mutex>

#include "core/analysis/hybrid/heterogeneous_scalability.hpp"
#include "core/analysis/network/network_model.hpp"
#include "core/analysis/ranks/rank_model.hpp"
#include "core/analysis/scaling/scalability_tables.hpp"
#include "core/analysis/scaling/timed_series.hpp"
#include "core/figure/fit/subject_fit.hpp"
#include "core/figure/gather/gather_memory.hpp"

namespace isoscope {

/// An analytic model's constants, with where they come from.
struct HypercubeCosts {
    MppCosts constants;
    /// Clauses for a caption, each after a semicolon.
    std::string source;
    /// Beside real transforms, the model has half the work and half the words, which the constants include.
    double work_factor = 1;
    /// Beside unlike processors, the formula is also evaluated at their p, although no hypercube has that many nodes.
    double matching_p = NAN;
};

/// Something to draw. Figures and pages ask what it has, never what it is.
struct Subject {
    /// Fit for a folder's name.
    std::string id;
    std::string title;
    /// Subjects with the same key can share a chart.
    std::string problem_key;

    /// The subject by its own definitions, with the view's speeds and gather; figures use core/figure/overlays.hpp. The
    /// costs are for a formula. The catalogue must outlive the result.
    std::function<std::shared_ptr<const Scalability>(const View&, const HypercubeCosts&, const std::stop_token&)> open;

    /// The points behind it, if there are any, and their place among the study's series, the largest first.
    const Series* series = nullptr;
    std::size_t series_rank = 0;
    /// Not empty if only that device's points count.
    DeviceSet device = {};

    /// The subject has times over a size and a count of processors, which a design space lacks.
    bool has_curves = true;
    /// The curves come from the models of its devices, from the model of ranks, or from a formula.
    bool has_device_models = false;
    bool has_rank_model = false;
    std::optional<MppKind> built_in = {};
    const TypedFormula* typed = nullptr;
    /// The curves are those of this program's cost formula, on a network.
    const CountedSeries* counted = nullptr;
    /// Some of its points show what their time went to.
    bool has_causes = false;
    /// Another model of its kind stands for it in a report, unless it is asked for.
    bool is_alternative = false;
    /// Of the devices that have models.
    bool has_several_devices = false;
    bool has_gpu = false;
    /// Its points are a user's program's, so its n means nothing to another workload.
    bool is_program = false;
    /// For timings and cost formulas, whose models take any count of processors.
    std::function<OnCounts(const View&)> on_counts = {};

    bool is_analytic() const { return series == nullptr; }
    bool has_curves_in_seconds() const { return has_curves && (is_analytic() || series->has_unit); }
    /// A typed formula's n is whatever its author means, but its times are seconds.
    bool can_share_chart_with(const Subject& other) const {
        return problem_key == other.problem_key || ((typed != nullptr || other.typed != nullptr) &&
                                                    has_curves_in_seconds() && other.has_curves_in_seconds());
    }

    /// Whether a list should offer it as an overlay. A program is set beside other programs, formulas and its own
    /// networks.
    bool suits(const Subject& other) const {
        const auto workload = [](const Subject& one) {
            return one.counted != nullptr  ? one.counted->workload
                   : one.series != nullptr ? one.series->problem.workload
                                           : "";
        };
        if (!can_share_chart_with(other)) return false;
        if (typed != nullptr || other.typed != nullptr || !(is_program || other.is_program)) return true;
        return is_program == other.is_program &&
               (workload(*this) == workload(other) || (counted == nullptr && other.counted == nullptr));
    }
    /// Equal for subjects whose curves come about in the same way.
    auto sources() const {
        return std::tuple(has_curves, has_device_models, has_rank_model, built_in.has_value(), typed != nullptr,
                          counted != nullptr, device);
    }
    /// Whether the curves are the timings themselves, which their own model fills in.
    bool is_only_points() const { return has_curves && !has_device_models && !has_rank_model && !is_analytic(); }
};

/// A typed formula with the view's values of its constants.
TypedFormula with_constants(TypedFormula formula, const View& view);

/// A catalogue never changes, so any thread may use it.
class Catalogue {
public:
    /// `study` is the snapshot's file, for the samples of its points.
    explicit Catalogue(Snapshot snapshot = {}, std::filesystem::path study = {});

    const Snapshot& snapshot() const { return snapshot_; }
    const std::vector<Series>& all_series() const { return all_series_; }
    /// The study's, largest series first; then the typed formulas and the built-in ones.
    const std::vector<Subject>& subjects() const { return subjects_; }
    /// An empty id, or `first`, means the first. Throws InputError for an unknown one.
    const Subject& find(const std::string& id) const;

    /// A series' devices, with the view's speeds and kind of efficiency.
    std::shared_ptr<const Heterogeneous> heterogeneous(const Series& series, const View& view) const;
    RankModel rank_model(const Series& series, const View& view) const;
    /// Fits, models and plans are worked out when they are first asked for.
    std::shared_ptr<const SubjectFit> fit(const Subject& subject, const View& view) const;
    std::shared_ptr<const SoloModels> models(const Series& series, const View& view) const;
    std::shared_ptr<const GatherPlan> gather_plan(const View& view, const std::stop_token& stop) const {
        return gathers_.plan(view, stop);
    }

    const TimedSeries& timed_series(const Series& series, const DeviceSet& device) const;
    /// The view's link for a cost formula: its typed values, over its preset, the study's exchanges or InfiniBand.
    Link link(const View& view) const;

private:
    void add_subjects_of(const Series& series);
    void add_network_subjects(const CountedSeries& series);

    Snapshot snapshot_;
    std::filesystem::path study_;
    std::vector<Series> all_series_;
    std::vector<CountedSeries> all_counted_;
    std::vector<Subject> subjects_;
    mutable std::map<std::tuple<const CountedSeries*, Wiring, std::string>, std::shared_ptr<const CostFormula>>
        cost_formulas_;
    mutable std::mutex mutex_;
    mutable std::mutex fit_mutex_;
    mutable GatherMemory gathers_;
    mutable std::map<std::pair<const Series*, DeviceSet>, TimedSeries> timings_;
    mutable std::map<std::pair<std::string, FitRequest>, std::shared_ptr<const SubjectFit>> fits_;
    mutable std::map<std::pair<const Series*, ModelKind>, std::shared_ptr<const SoloModels>> models_;
};

}  // namespace isoscope
