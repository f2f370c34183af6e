// Profiles this machine's devices, and sets any two of a study's side by side.
#pragma once

#include "ui/pages/page.hpp"
#include "ui/widgets/choices.hpp"

class QGridLayout;
class QLabel;
class QPushButton;

namespace isoscope {

class DevicesPage : public Page {
public:
    explicit DevicesPage(Workbench& bench);

    bool has_controls() const override { return true; }
    QWidget* own_controls() const override { return controls_; }

private:
    std::optional<Order> order() const override;
    void showEvent(QShowEvent* event) override;
    void add_controls();
    /// Only figures with something to draw take room; the others say in one line what they need.
    void arrange_figures();
    void follow_drawing();
    void follow_sweep();

    QWidget* controls_;
    QComboBox* first_ = nullptr;
    QComboBox* second_ = nullptr;
    QComboBox* size_ = nullptr;
    QComboBox* here_;
    QPushButton* profile_;
    QGridLayout* grid_;
    QLabel* missing_;
    Choices devices_;
    Choices sizes_;
    Jobs jobs_;
};

}  // namespace isoscope
