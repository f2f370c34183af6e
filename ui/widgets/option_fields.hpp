// Fields that show one option of the view, and set it.
#pragma once

#include <QLineEdit>

#include "ui/state/workbench.hpp"
#include "ui/widgets/choices.hpp"

namespace isoscope {

/// A list's values have semicolons between them.
QLineEdit* option_entry(Workbench& bench, const ViewOption& option, const QString& example = {});
/// The choices are asked for again whenever the view or the study changes.
QComboBox* option_box(Workbench& bench, const ViewOption& option, const std::function<Choices()>& choices);
QComboBox* option_box(Workbench& bench, const ViewOption& option, const Choices& choices);

}  // namespace isoscope
