#include "core/study/explanation.hpp"

#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/base/files.hpp"
#include "core/study/point.hpp"

namespace isoscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourcePlace, function, file, line, relation, line_sum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlaceAccount, place, shares, uneven_cores, sent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RankTraffic, counts, hypercube_hops, mesh_hops, matrix, block)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Explanation, runs, places, stretches, probe_cost, left_out_seconds,
                                   is_bounded_by_clock, unseen, unpriced, folded_seconds)

namespace {

std::string line_of(const std::string& file, int line) {
    constexpr std::uintmax_t largest_source_bytes = 1 << 26;
    std::error_code ignored;
    const std::string path = with_home(file);
    if (!std::filesystem::is_regular_file(path, ignored) ||
        std::filesystem::file_size(path, ignored) > largest_source_bytes)
        return {};
    std::ifstream stream(path);
    std::string text;
    for (int k = 0; k < line; ++k) {
        if (!std::getline(stream, text)) return {};
    }
    return without_controls(std::string(trim(text)));
}

}  // namespace

std::int64_t sum_of_line(const std::string& file, int line) {
    return source_of(line_of(file, line));
}

std::string SourcePlace::text() const {
    if (file.empty()) return function;
    return fmt::format("{} ({}{})", function, std::filesystem::path(file).filename().string(),
                       line > 0 ? fmt::format(":{}", line) : "");
}

std::string SourcePlace::phrase() const {
    return std::array{"in ", "before a point in ", "after a point in "}.at(static_cast<std::size_t>(relation)) + text();
}

std::string SourcePlace::source() const {
    const std::string found = line_of(file, line);
    return source_of(found) == line_sum ? found : "";
}

std::string to_stored(const Explanation& explanation) {
    nlohmann::json object = explanation;
    if (explanation.traffic) object["traffic"] = *explanation.traffic;
    return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Explanation stored_explanation(const std::string& text) {
    const auto object = nlohmann::json::parse(text);
    auto explanation = object.get<Explanation>();
    if (object.contains("traffic")) explanation.traffic = object.at("traffic").get<RankTraffic>();
    return explanation;
}

}  // namespace isoscope
