#include "core/query/job_summary.hpp"

#include <set>

#include <fmt/format.h>

namespace isoscope {
namespace {

std::string range_words(const std::set<std::int64_t>& values) {
    Names words;
    for (const std::int64_t value : values) words.push_back(format_size(static_cast<double>(value)));
    return words.size() <= 5 ? join(words, ", ")
                             : fmt::format("{} to {} ({} values)", words.front(), words.back(), words.size());
}

}  // namespace

std::string summarise_job(std::span<const Task> tasks) {
    struct Swept {
        std::size_t points = 0;
        std::set<std::string> devices;
        std::map<std::string, std::set<std::int64_t>> counts;
    };
    std::map<std::string, Swept> workloads;
    for (const auto& [problem, setup] : tasks) {
        Swept& swept = workloads[problem.workload];
        ++swept.points;
        swept.devices.insert(setup.device.name());
        for (const auto& [label, count] :
             std::initializer_list<std::pair<const char*, std::int64_t>>{{"Sizes n", problem.n},
                                                                         {"Batches", problem.batch},
                                                                         {"Threads", setup.threads()},
                                                                         {"Ranks", setup.ranks()}}) {
            if (count > 0) swept.counts[label].insert(count);
        }
    }
    Names paragraphs;
    for (const auto& [workload, swept] : workloads) {
        std::string& text =
            paragraphs.emplace_back(fmt::format("Workload: {}, {} points\nDevices: {}", workload, swept.points,
                                                join({swept.devices.begin(), swept.devices.end()}, ", ")));
        for (const auto& [label, values] : swept.counts) {
            if (*values.rbegin() > 1) text += fmt::format("\n{}: {}", label, range_words(values));
        }
    }
    return join(paragraphs, "\n\n");
}

}  // namespace isoscope
