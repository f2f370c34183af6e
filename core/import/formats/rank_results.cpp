#include "core/import/formats/rank_results.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <boost/algorithm/string/erase.hpp>
#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/import/formats/json_text.hpp"
#include "core/study/pooling.hpp"
#include "core/workload/workload.hpp"

namespace isoscope {

void to_json(Json& object, const System& system) {
    object = {{"name", system.name}, {"cores", system.cores}, {"facts", system.facts}, {"details", system.details}};
}

void from_json(const Json& object, System& system) {
    system = {object.at("name"), object.at("cores"), object.at("facts"), object.at("details")};
}

void to_json(Json& pair, const Sample& sample) {
    pair = {sample.value, sample.repeats};
}

void from_json(const Json& pair, Sample& sample) {
    // A line holds one visit.
    sample = {pair.at(0), pair.at(1), 1};
}

namespace {

constexpr std::string_view point_mark = "isoscope-mpi point 1 ";
constexpr std::string_view preamble_mark = "isoscope-mpi preamble 1 ";
constexpr std::array texts{std::pair{"reason", &Point::reason}, std::pair{"note", &Point::note},
                           std::pair{"stopped_by", &Point::stopped_by}, std::pair{"measured_at", &Point::measured_at}};

std::string line_of(std::string_view mark, const Json& object) {
    return fmt::format("{}{}\n", mark, object.dump(-1, ' ', true, Json::error_handler_t::replace));
}

/// A launcher may put the rank's number before the mark.
std::optional<Json> object_after(std::string_view mark, std::string_view line) {
    const auto at = line.find(mark);
    if (at == std::string_view::npos) return std::nullopt;
    std::string object(line.substr(at + mark.size()));
    // Open MPI repeats its tag wherever a long line reached it in pieces.
    if (const auto tag = trim(line.substr(0, at)); tag.ends_with("<stdout>:")) boost::erase_all(object, tag);
    return parse_json(object, "it");
}

/// `srun --label` cuts a long line into pieces, and puts the rank's number before each. Returns how many lines it took.
std::size_t join_pieces(std::string& line, std::istream& rest) {
    const auto at = line.find(point_mark);
    if (at == std::string::npos || !line.substr(0, at).ends_with(": ")) return 0;
    const std::string label = line.substr(0, at);
    const auto is_whole = [&] { return Json::accept(line.substr(at + point_mark.size())); };
    if (!is_whole()) line = label + boost::erase_all_copy(line.substr(at), label);
    std::size_t taken = 0;
    for (std::string piece; !is_whole() && taken < 10'000 && std::getline(rest, piece); ++taken) {
        if (piece.starts_with(label)) line += piece.substr(label.size(), piece.find('\r') - label.size());
    }
    return taken;
}

Recording recording_in(const Json& object) {
    Recording one{object.at("system"), {}, object.at("samples"), object.at("plans")};
    Point& point = one.point;
    Task task{.setup = {"mpi"}};
    for (const Parameter& parameter : parameters()) {
        const auto value = object.find(parameter.name);
        if (value == object.end() || !parameter.is_swept()) continue;
        const auto values = parameter.most > 0 || &parameter == &setting::dims
                                ? std::vector{Cell{value->get<std::int64_t>()}}
                                : parameter.parse(*value);
        if (!values.empty()) parameter.set(task, values.front());
    }
    point.problem = task.problem;
    point.setup = task.setup;
    point.origin = object.at("simulated").get<bool>() ? Origin::simulated : Origin::measured;
    point.status = parse_status(object.at("status"));
    point.oversubscribed = object.at("oversubscribed");
    for (const auto& [name, text] : texts) object.at(name).get_to(point.*text);
    for (const Reading& reading : declared_readings()) {
        if (object.contains(reading.name)) point.readings.set(reading, object.at(reading.name).get<double>());
    }
    std::int64_t source = source_of(object.at("samples").dump() + point.measured_at);
    for (Sample& sample : one.samples) sample.source = source = source_of("", source);
    point.time = summarise(one.samples);
    // The logs of version 0.1 have no other record of a planner that was cut short.
    if (point.note.starts_with("the planner reached its time limit"))
        point.lesser_rigour = point.setup.word(setting::planner) == "measure" ? "estimate" : "measure or estimate";
    const bool has_times = !one.samples.empty() && std::ranges::min(one.samples, {}, &Sample::value).value > 0;
    if (point.problem.n < 1 || point.setup.ranks() < 1 || !find_workload(point.problem.workload).distribution ||
        (point.status == Status::ok) != has_times)
        throw InputError("it is no point that isoscope-mpi could have written");
    return one;
}

}  // namespace

std::string to_result_line(const Recording& recording) {
    const Point& point = recording.point;
    Json object{{"system", recording.system},        {"simulated", point.origin == Origin::simulated},
                {"status", to_string(point.status)}, {"oversubscribed", point.oversubscribed},
                {"samples", recording.samples},      {"plans", recording.plans}};
    for (const auto& [name, text] : texts) object[name] = point.*text;
    for (const Parameter& parameter : parameters()) {
        const Cell value = value_of(point.problem, point.setup, parameter.name);
        if (const auto* count = std::get_if<std::int64_t>(&value)) object[parameter.name] = *count;
        if (const auto* word = std::get_if<std::string>(&value)) object[parameter.name] = *word;
    }
    for (const auto& [name, value] : point.readings) object[name] = value;
    return line_of(point_mark, object);
}

bool has_result_lines(std::string_view text) {
    return text.find(point_mark) != std::string_view::npos;
}

std::vector<Recording> read_result_lines(std::istream& text, const std::string& source) {
    std::vector<Recording> recordings;
    std::map<std::tuple<std::string, Facts, Problem, Setup>, std::size_t> places;
    const auto add = [&](Recording one) {
        const auto [place, is_new] = places.try_emplace(
            {one.system.name, one.system.facts, one.point.problem, one.point.setup}, recordings.size());
        if (is_new) return recordings.push_back(std::move(one));
        Recording& all = recordings[place->second];
        all.plans.merge(one.plans);
        all.point = add_visits(all.point, all.samples, one.point, one.samples);
    };
    std::size_t number = 1;
    for (std::string line; std::getline(text, line); ++number) {
        try {
            number += join_pieces(line, text);
            if (const auto object = object_after(point_mark, line)) add(recording_in(*object));
        } catch (const std::exception& error) {
            throw InputError(fmt::format("{}, line {}, is damaged: {:.200}", source, number, error.what()));
        }
    }
    return recordings;
}

std::string to_preamble_line(const System& system, const Facts& plans) {
    return line_of(preamble_mark, {{"system", system}, {"plans", plans}});
}

std::optional<Recording> read_preamble_line(std::istream& text) {
    for (std::string line; std::getline(text, line);) {
        if (const auto object = object_after(preamble_mark, line))
            return Recording{.system = object->at("system"), .plans = object->at("plans")};
    }
    return std::nullopt;
}

}  // namespace isoscope
