// What to measure, with an estimate of its time and memory that follows the typing.
#pragma once

#include <QWidget>

#include "core/query/measure.hpp"
#include "ui/state/workbench.hpp"

class QFormLayout;
class QLabel;

namespace isoscope {

class SweepEditor : public QWidget {
    Q_OBJECT

public:
    explicit SweepEditor(Workbench& bench);

    /// Without what is in hidden fields.
    MeasureQuery query() const;
    /// The request makes sense, as far as is known yet.
    bool is_valid() const { return is_valid_; }

signals:
    void changed();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QComboBox* add_field(QFormLayout& form, const std::string& name, const QString& label, std::string& value,
                         const std::vector<std::string>& suggestions, const std::string& help);
    void add_parameter_fields(QFormLayout& form, QFormLayout& rare);
    void add_rank_fields(QFormLayout& form);
    void add_sampling_fields(QFormLayout& form);
    /// Shows only the fields that the chosen workloads and devices use.
    void follow_devices();
    void list_devices();
    /// While the workloads or the devices make no sense, the parameters of the CPU are in use.
    bool uses(const Parameter& parameter) const;
    bool uses_ranks() const;
    void estimate();

    Workbench& bench_;
    MeasureQuery query_;
    bool is_valid_ = true;
    bool has_devices_ = false;
    QLabel* devices_;
    QLabel* estimate_;
    Jobs jobs_;
};

}  // namespace isoscope
