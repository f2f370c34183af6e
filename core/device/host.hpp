// This machine's devices. A GPU module is loaded when it is first asked for, so a missing driver costs nothing else.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "core/device/device.hpp"

namespace isoscope {

struct DeviceListing {
    std::string id;
    std::string name;
    /// Why it is unavailable; empty if it is ready.
    std::string reason;
};

class Host {
public:
    /// Looks for modules in ../lib/isoscope, seen from the running program.
    Host();
    explicit Host(std::filesystem::path module_folder);

    std::vector<DeviceListing> list();
    /// Throws Unrunnable, with the reason, if it is not here.
    Device& device(const DeviceName& name);
    /// The device that makes a point's visits. That of a point which names none is the one provided as `program`.
    Device& device_of(const Setup& setup) {
        return device(setup.device.empty() ? DeviceName{"program"} : setup.device.front());
    }
    /// Stands in for a kind's module.
    void provide(const std::string& kind, Devices devices);

    /// This machine as a study records it, with those of `devices` that are available. It is named for the host.
    System system(const std::vector<DeviceName>& devices);

private:
    struct Kind {
        Devices devices;
        std::string failure;
    };
    const Kind& kind(const std::string& name);

    std::filesystem::path module_folder_;
    std::mutex mutex_;
    std::map<std::string, Kind> kinds_;
};

/// The folder that holds bin/, lib/ and share/.
std::filesystem::path install_prefix();

}  // namespace isoscope
