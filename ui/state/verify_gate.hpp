// Whether this machine is the system behind a subject, and so can run its predictions.
#pragma once

#include "ui/state/workbench.hpp"

namespace isoscope {

class VerifyGate : public QObject {
    Q_OBJECT

public:
    explicit VerifyGate(Workbench& bench) : bench_(bench), jobs_(bench.messages, bench.activity) {}

    /// The first time, it asks the devices off the window's thread, and says no until `learned`.
    bool can_run(const std::string& system, const Setup& setup);
    /// With the study's own system, and only if that is this machine.
    void start(const std::string& system, const std::function<std::vector<Task>()>& plan, bool verify);

signals:
    void learned();

private:
    Workbench& bench_;
    std::map<std::tuple<Facts, int, DeviceSet>, bool> known_;
    Jobs jobs_;
};

}  // namespace isoscope
