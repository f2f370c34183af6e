// What `isoscope` does with no window: export, report, and the quick study.
#pragma once

#include <functional>

namespace CLI {
class App;
}

namespace isoscope {

/// Each declares its options, and returns the work, which needs a QApplication and gives the exit status.
std::function<int()> export_command(CLI::App& app);
std::function<int()> report_command(CLI::App& app);
std::function<int()> finding_command(CLI::App& app);
std::function<int()> quick_command(CLI::App& app);

}  // namespace isoscope
