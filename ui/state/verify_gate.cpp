#include "ui/state/verify_gate.hpp"

namespace isoscope {

bool VerifyGate::can_run(const std::string& system, const Setup& setup) {
    const auto systems = bench_.document.own_systems();
    const auto theirs = std::ranges::find(systems, system, &System::name);
    if (theirs == systems.end()) return false;
    const std::tuple key(theirs->facts, theirs->cores, setup.device);
    if (const auto [entry, is_new] = known_.try_emplace(key); !is_new) return entry->second;
    jobs_.run([this, key, setup, machine = *theirs] {
        return [this, key, is_here = is_this_machine(bench_.sweep.host(), machine, setup)] {
            known_[key] = is_here;
            if (is_here) emit learned();
        };
    });
    return false;
}

void VerifyGate::start(const std::string& system, const std::function<std::vector<Task>()>& plan, bool verify) {
    bench_.sweep.start(plan, {.system = system, .same_system = true, .verify = verify});
}

}  // namespace isoscope
