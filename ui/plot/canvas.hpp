// A painter that every chart library here accepts.
#pragma once

#include <memory>

class QCPPainter;
class QPaintDevice;
class QPainter;

namespace isoscope {

class Canvas {
public:
    /// On a `screen`, speed comes before smooth edges.
    enum class Medium { screen, image, vectors };

    /// Throws RunError if the device cannot be painted on.
    Canvas(QPaintDevice& device, Medium medium);
    ~Canvas();

    Medium medium() const { return medium_; }
    QPainter& painter();
    QCPPainter& plot_painter() { return *painter_; }

private:
    std::unique_ptr<QCPPainter> painter_;
    Medium medium_;
};

}  // namespace isoscope
