// Progress on standard error: one line that is redrawn on a terminal, and a line now and then in a log.
#pragma once

#include "core/measure/sweep.hpp"

namespace isoscope {

class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { clear(); }

    /// It also reports points that are skipped or fail. The bar must outlive it.
    SweepObserver observer();
    void show(std::size_t done, std::size_t total, const std::string& doing);

private:
    void clear() const;

    bool is_terminal_;
    std::optional<Stopwatch> since_logged_;
    std::string last_reason_;
};

}  // namespace isoscope
