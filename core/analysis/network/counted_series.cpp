#include "core/analysis/network/counted_series.hpp"

#include <algorithm>
#include <set>

namespace isoscope {

std::vector<CountedSeries> counted_series(const Snapshot& snapshot) {
    std::map<std::tuple<std::string, std::string, Settings>, std::vector<const Point*>> groups;
    for (const Point& point : snapshot.points) {
        if (!point.explanation || !point.explanation->traffic || point.excluded ||
            !(point.usable() || point.explanation->is_folded()))
            continue;
        groups[{point.system, point.problem.workload,
                point.setup.with(setting::p, {}).with(setting::ranks, {}).settings}]
            .push_back(&point);
    }
    std::vector<CountedSeries> all;
    for (auto& [key, points] : groups) {
        if (std::ranges::all_of(points, [](const Point* point) { return point->setup.number(setting::ranks) <= 1; }))
            continue;
        std::ranges::sort(points, {},
                          [](const Point* point) { return std::pair(point->problem.n, point->setup.count()); });
        auto [system, workload, settings] = key;
        if (points.front()->setup.number(setting::threads) == 1) settings.erase(setting::threads.name);
        all.push_back(
            {system, workload, workload + (settings.empty() ? "" : ", " + to_string(settings)), std::move(points)});
    }
    return all;
}

std::string unpriced_words(const CountedSeries& series) {
    std::set<std::string> calls;
    for (const Point* point : series.points)
        calls.insert(point->explanation->unpriced.begin(), point->explanation->unpriced.end());
    return calls.empty()
               ? ""
               : "These calls have no price, and are left out: " + join({calls.begin(), calls.end()}, ", ") + ".";
}

Table traffic_table(const CountedSeries& series, const std::vector<double>& sizes, const std::vector<double>& counts,
                    bool by_place) {
    Table table{.columns = {"n", "p", "messages", "bytes", "collectives", "collective_steps", "collective_bytes",
                            by_place ? "place" : "folded"}};
    const auto allows = [](const std::vector<double>& list, double value) {
        return list.empty() || std::ranges::count(list, value) > 0;
    };
    for (const Point* point : series.points) {
        if (!allows(sizes, counted_size(*point)) || !allows(counts, point->setup.count())) continue;
        const auto add = [&](const SentCounts& sent, const Cell& last) {
            using namespace records;
            auto& row = table.rows.emplace_back();
            for (const double value :
                 {counted_size(*point), 1.0 * point->setup.count(), sent[messages], sent[bytes], sent[collectives],
                  sent[tree_steps] + sent[all_to_all_steps], sent[collective_bytes]})
                row.push_back(number_cell(value));
            row.push_back(last);
        };
        const Explanation& found = *point->explanation;
        if (!by_place) add(found.traffic.value_or(RankTraffic{}).counts, found.is_folded());
        for (const PlaceAccount& account : found.places) {
            if (by_place && account.sent != SentCounts{}) add(account.sent, account.place.text());
        }
    }
    if (const std::string words = unpriced_words(series); !words.empty()) table.summary = {{"unpriced", words}};
    return table;
}

}  // namespace isoscope
