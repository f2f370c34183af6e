// The view's settings, beside every page that draws: subject, constants, target, baseline, chosen point and overlays.
#pragma once

#include <QScrollArea>

#include "ui/widgets/option_slider.hpp"

class QComboBox;
class QFormLayout;
class QListWidget;

namespace isoscope {

class ControlPanel : public QScrollArea {
public:
    explicit ControlPanel(Workbench& bench);
    /// Shows t_s and t_w even if no analytic model is chosen.
    void set_needs_constants(bool needed);
    /// The choice of subject, for a place that is wide enough for long names. Its new parent comes to own it.
    QWidget* subject_chooser() const { return chooser_; }
    /// Shows these, or else the usual controls.
    void show_instead(QWidget* controls);

private:
    QComboBox* add_choice(QFormLayout& form, const ViewOption& option, const QString& label);
    void add_model_controls();
    void add_speed_controls();
    QWidget* rare_controls();
    void follow_view();
    void show_costs(const MppCosts& costs);
    void follow_scene(const Scene& scene);
    void list_rivals();

    Workbench& bench_;
    std::map<const ViewOption*, QComboBox*> choices_;
    bool needs_constants_ = false;
    QWidget* model_group_;
    QWidget* speed_group_;
    QWidget* usual_;
    QWidget* chooser_;
    QWidget* instead_ = nullptr;
    QWidget* work_ = nullptr;
    OptionSlider* tc_ = nullptr;
    OptionSlider* ts_ = nullptr;
    OptionSlider* tw_ = nullptr;
    OptionSlider* gpu_speed_ = nullptr;
    QListWidget* rivals_;
};

}  // namespace isoscope
