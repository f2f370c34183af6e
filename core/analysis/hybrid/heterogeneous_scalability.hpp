// A system of unequal devices, as something to draw. Its p is its total marked speed in units of one core's. The ladder
// adds threads, then each further device's multiprocessors; other measured configurations stand beside it.
#pragma once

#include "core/analysis/hybrid/hybrid_model.hpp"
#include "core/analysis/scaling/scalability.hpp"

namespace isoscope {

class Heterogeneous : public Scalability {
public:
    /// At least one device has run alone.
    Heterogeneous(std::shared_ptr<const SoloModels> models, EfficiencyKind kind, SpeedFactors factors);

    Performance predict(double size, std::size_t machine) const override;

    std::vector<TimePart> overhead_terms(double size, std::size_t machine) const override;

    /// How a machine's times are predicted, for a caption.
    std::string source(std::size_t machine) const;
    bool shows_runs() const { return factors_.unchanged(); }
    const SoloModels& models() const { return *models_; }
    const HybridModel& system(std::size_t machine) const { return systems_[machine]; }
    /// That machine if it is a hybrid, or else the largest that is.
    std::optional<std::size_t> hybrid_machine(std::size_t chosen) const;
    /// The runs of a machine, by rising size, without those whose split the user fixed.
    std::vector<const Point*> points(std::size_t machine) const;

private:
    /// There are none when the speeds are changed.
    std::vector<Performance> observations(std::size_t machine) const override;
    void choose_machines();
    void describe();
    Estimate speedup(const Estimate& seconds, double size) const;

    std::shared_ptr<const SoloModels> models_;
    EfficiencyKind kind_;
    SpeedFactors factors_;
    std::vector<HybridModel> systems_;
};

Estimate measured_seconds(const Point& point);

}  // namespace isoscope
