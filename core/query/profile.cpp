#include "core/query/profile.hpp"

#include "core/analysis/devices/peaks.hpp"

namespace isoscope {

std::vector<Peak> run_profile(const ProfileQuery& query, Host& host, const Asker& asker) {
    System system = host.system(DeviceSet(query.device).members());
    if (!query.system.empty()) system.name = query.system;
    // A study that cannot be opened should not cost a whole profile.
    std::optional<Study> study;
    if (!query.study.empty())
        study.emplace(Study::open_or_create(query.study, LockPatience{asker.stop, asker.observer.waiting}));
    auto peaks = profile_device(host, query.device, query.options, asker.stop);
    if (study) study->record(system, peaks);
    return peaks;
}

Answer answer(const ProfileQuery& query, const Asker& asker) {
    Host host;
    const auto peaks = run_profile(query, host, asker);
    return {peak_table(peaks),
            {"test", "bytes", "width", "value", "unit", "status", "reason"},
            asker.stop.stop_requested()                              ? Answer::Ending::interrupted
            : std::ranges::count(peaks, "failed", &Peak::status) > 0 ? Answer::Ending::failed
                                                                     : Answer::Ending::done};
}

}  // namespace isoscope
