// The network of a program's cost formula. The controls show only while such a subject is drawn.
#pragma once

#include <QWidget>

#include "ui/state/workbench.hpp"

namespace isoscope {

class LinkControls : public QWidget {
public:
    explicit LinkControls(Workbench& bench);
};

}  // namespace isoscope
