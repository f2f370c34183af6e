#include "core/device/host.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/utsname.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/version.hpp"
#include "core/device/cpu/cpu_device.hpp"
#include "core/device/host_memory.hpp"
#include "core/device/launcher.hpp"
#include "core/device/topology.hpp"

namespace isoscope {
namespace {

/// The module is never unloaded: its devices' code must outlive them.
Devices load_module(const std::filesystem::path& folder, const std::string& kind) {
    const auto file = folder / fmt::format("isoscope-{}.so", kind);
    if (!std::filesystem::exists(file)) {
        throw RunError(fmt::format("this build has no {} module: install the toolkit and build again", kind));
    }
    void* const module = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* const entry = module != nullptr ? dlsym(module, "isoscope_find_devices") : nullptr;
    if (entry == nullptr) throw RunError(fmt::format("the {} module did not load: {}", kind, dlerror()));
    Devices devices;
    reinterpret_cast<FindDevices*>(entry)(devices);
    return devices;
}

}  // namespace

std::filesystem::path install_prefix() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

Host::Host() : Host(install_prefix() / "lib" / "isoscope") {}

Host::Host(std::filesystem::path module_folder) : module_folder_(std::move(module_folder)) {
    Device& cpu = *kinds_["cpu"].devices.emplace_back(make_cpu_device());
    kinds_["mpi"].devices.push_back(make_mpi_device(cpu));
}

const Host::Kind& Host::kind(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = kinds_.try_emplace(name);
    if (is_new) {
        try {
            entry->second.devices = load_module(module_folder_, name);
        } catch (const std::exception& error) {
            entry->second.failure = error.what();
        }
    }
    return entry->second;
}

void Host::provide(const std::string& kind, Devices devices) {
    const std::scoped_lock lock(mutex_);
    kinds_[kind] = {std::move(devices), ""};
}

std::vector<DeviceListing> Host::list() {
    std::vector<DeviceListing> listings{{"cpu", device({"cpu"}).name()}};
    for (const auto& [name, words] : {std::pair{"cuda", "NVIDIA GPU"}, {"opencl", "OpenCL device"}}) {
        const Kind& found = kind(name);
        if (found.devices.empty()) listings.push_back({fmt::format("{}:0", name), words, found.failure});
        for (std::size_t i = 0; i < found.devices.size(); ++i)
            listings.push_back({fmt::format("{}:{}", name, i), found.devices[i]->name()});
    }
    try {
        listings.push_back({"mpi", device({"mpi"}).name()});
    } catch (const Unrunnable& reason) {
        listings.push_back({"mpi", "MPI ranks", reason.what()});
    }
    return listings;
}

Device& Host::device(const DeviceName& name) {
    const Kind& found = kind(name.kind);
    const auto unavailable = [&](const std::string& why) {
        return Unrunnable(fmt::format("{} is unavailable: {}", name.id(), why));
    };
    if (found.devices.empty()) throw unavailable(found.failure);
    if (name.index >= std::ssize(found.devices))
        throw unavailable(fmt::format("the last is {}:{}", name.kind, found.devices.size() - 1));
    if (const auto count = std::ssize(cpu_layout().hardware_threads); name.first_core + name.cores > count)
        throw unavailable(fmt::format("the last core is {}", count - 1));
    return *found.devices[name.index];
}

System Host::system(const std::vector<DeviceName>& devices) {
    utsname names{};
    uname(&names);
    System system{.name = names.nodename, .cores = cpu_layout().usable_cores(), .facts = device({"cpu"}).facts()};
    system.facts["cpu"] = device({"cpu"}).name();
    system.facts["isoscope"] = version() + " " + build_type();
    system.details = {{"os", fmt::format("{} {} {}", names.sysname, names.release, names.machine)},
                      {"memory", format_bytes(total_memory_bytes())},
                      {"hardware threads", std::to_string(cpu_layout().hardware_threads.size())},
                      {"compiler", __VERSION__},
                      {"caches", "warm"}};
    for (const DeviceName& name : devices) {
        if (name.is_cpu() || name.is_mpi() || name.index >= std::ssize(kind(name.kind).devices)) continue;
        system.facts[name.id()] = device(name).name();
        if (const int sms = device(name).granted_sms(0); sms > 0)
            system.facts[name.id() + " multiprocessors"] = std::to_string(sms);
        system.facts.merge(device(name).facts());
    }
    return system;
}

}  // namespace isoscope
