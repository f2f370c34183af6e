#include "app/cli/command.hpp"
#include "core/device/host.hpp"
#include "core/device/topology.hpp"

namespace isoscope {

Command devices_command(CLI::App& app) {
    app.footer("Example:\n  isoscope-cli devices --format json");
    return {[](const Asker&) {
        Table table{.columns = {"id", "name", "status", "reason"}, .summary = {{"cores", std::int64_t{core_count()}}}};
        for (const DeviceListing& device : Host().list()) {
            table.rows.push_back(
                {device.id, device.name, device.reason.empty() ? "ok" : "unavailable", text_cell(device.reason)});
        }
        return Answer{table};
    }};
}

}  // namespace isoscope
