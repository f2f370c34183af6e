// Progress on standard error: one line that is redrawn on a terminal, and a line now and then in a log.
#pragma once

#include "core/query/query.hpp"

namespace isoscope {

class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { clear(); }

    /// Prints progress, warnings, waits, and points that are skipped or fail. The bar must outlive it.
    Asker asker(std::stop_token stop = {});
    void show(std::size_t done, std::size_t total, const std::string& doing);

private:
    SweepObserver observer();
    void say(const std::string& words) const;
    void clear() const;

    bool is_terminal_;
    /// Another program draws the bar, from a line for every step.
    bool is_for_program_;
    std::optional<Stopwatch> since_logged_;
    std::string last_reason_;
    std::string last_wait_;
};

}  // namespace isoscope
