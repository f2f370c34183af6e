#include "core/device/program/process_accounts.hpp"

namespace isoscope {

void ProcessAccounts::take(const std::string& kind, std::istream& words) {
    const auto whole = [&] {
        std::int64_t value = 0;
        words >> value;
        return value;
    };
    const auto seconds = [&] { return 1e-9 * static_cast<double>(whole()); };
    const auto rest = [&] {
        std::string text;
        std::getline(words >> std::ws, text);
        return text;
    };
    if (kind == records::process) {
        for (double* time : {&start, &end, &cpu_seconds, &mpi_start}) *time = seconds();
    } else if (kind == records::module) {
        std::string& path = modules_[static_cast<int>(whole())];
        path = rest();
    } else if (kind == records::place) {
        Place& place = places[static_cast<int>(whole())];
        place.relation = static_cast<records::Relation>(whole());
        place.first = seconds();
        place.last = seconds();
        place.count = static_cast<double>(whole());
        place.cpu_seconds = seconds();
        for (double& time : place.seconds) time = seconds();
        for (double& amount : place.sent) words >> amount;
        for (int module = 0; words >> module;)
            place.frames.push_back({modules_[module], static_cast<std::uint64_t>(whole())});
    } else if (kind == records::sample) {
        Place& place = places[static_cast<int>(whole())];
        auto& times = place.samples[whole()];
        for (double time = seconds(); words; time = seconds()) times.push_back(time);
    } else if (kind == records::clock_call) {
        double& time = clock_calls[static_cast<int>(whole())];
        time = seconds();
    } else if (kind == records::partners) {
        for (int partner = 0; words >> partner;) words >> partners[partner][0] >> partners[partner][1];
    } else if (kind == records::unseen || kind == records::unpriced) {
        (kind == records::unseen ? unseen : unpriced).push_back(rest());
    }
}

}  // namespace isoscope
