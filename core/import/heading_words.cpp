#include "core/import/heading_words.hpp"

#include <algorithm>
#include <array>
#include <regex>
#include <set>

#include <re2/re2.h>

#include "core/import/formats/number_text.hpp"

namespace isoscope {
namespace {

enum class Word {
    other,
    filler,
    model,
    size,
    side,
    local,
    processors,
    nodes,
    rank,
    time,
    t,
    median,
    mean,
    extreme,
    deviation,
    rate,
    result,
    status,
    counter,
    count,
    setting,
    remark
};

/// A plural in `s` needs no entry of its own, nor does a word with `n` or a filler joined to its front.
const std::map<std::string, Word, std::less<>>& known_words() {
    static const std::vector<std::pair<Word, const char*>> table{
        {Word::filler,
         "number num no nr nb of the in total used alloc allocated problem input matrix "
         "grid mesh array vector data global message msg execution exec raw clock overall"},
        {Word::model, "mpi omp openmp"},
        {Word::size, "n size length elements points cells unknowns dofs particles bodies atoms bytes"},
        {Word::side, "nx ny nz"},
        {Word::local, "local"},
        {Word::processors, "p np proc processor process processes ranks thread core cpu task worker gpu pe sms ppn"},
        {Word::nodes, "nodes"},
        {Word::rank, "rank myrank tid"},
        {Word::time, "time timing seconds runtime elapsed duration wall walltime wallclock wtime latency real"},
        {Word::t, "t"},
        {Word::median, "median med"},
        {Word::mean, "mean average avg"},
        {Word::extreme, "min max minimum maximum best worst"},
        {Word::deviation, "std stddev stdev sd sigma deviation dev"},
        {Word::rate,
         "rate throughput bandwidth performance gflops mflops tflops gflop mflop fps mlups glups mups gups gbps "
         "mbps nsperday"},
        {Word::result,
         "speedup efficiency overhead error err residual norm checksum sum result memory mem rss maxrss energy "
         "power flop cycles instructions misses ipc percent pct ratio imbalance variance var stderr sem cv "
         "ci low high user sys utime stime"},
        {Word::status,
         "status state success ok failed rc exit exitcode returncode retcode warmup phase excluded oom valid"},
        {Word::counter, "run rep repeat repetition trial sample id index idx seed visit attempt"},
        {Word::count, "count runs reps repeats repetitions trials samples rounds iteration"},
        {Word::setting, "step timestep iter iterations dt tol tolerance eps epsilon cfl name model type"},
        {Word::remark, "date timestamp datetime comment note reason jobid command"}};
    static const auto words = [] {
        std::map<std::string, Word, std::less<>> all;
        for (const auto& [kind, list] : table) {
            for (const std::string& word : split(list, ' ')) all[word] = kind;
        }
        return all;
    }();
    return words;
}

Word word_kind(std::string_view word) {
    const auto& known = known_words();
    if (const auto found = known.find(word); found != known.end()) return found->second;
    if (word.size() > 3 && word.ends_with('s') && known.contains(word.substr(0, word.size() - 1)))
        return word_kind(word.substr(0, word.size() - 1));
    for (std::size_t length = 1; length + 1 < word.size(); ++length) {
        const auto prefix = known.find(word.substr(0, length));
        if (prefix == known.end() ||
            (prefix->second != Word::filler && prefix->second != Word::model && prefix->first != "n"))
            continue;
        const Word counted = word_kind(word.substr(length));
        if (counted == Word::size || counted == Word::processors || counted == Word::nodes || counted == Word::count ||
            counted == Word::setting || counted == Word::time)
            return counted;
    }
    return Word::other;
}

/// In lower case, split at signs and at changes of case. A slash is the word `per`.
Names words_in(std::string_view heading) {
    static const std::regex word("[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z\\x80-\\xff]+|[A-Z]|[0-9]+|/");
    const std::string text(heading.substr(0, 200));
    Names words;
    for (std::sregex_iterator found(text.begin(), text.end(), word), end; found != end; ++found)
        words.push_back(found->str() == "/" ? "per" : lower(found->str()));
    return words;
}

bool speaks_of_time(const std::string& word) {
    return word_kind(word) == Word::time || (seconds_in(word) && word != "min" && word != "h");
}

/// A speedup or an efficiency with no word that could make it another's, such as `ideal` or `energy`.
Ratio ratio_in(std::string_view heading) {
    static const RE2 named(
        R"((?:parallel|scaling|strong|weak|relative|measured|[^a-z])*(?:(speed[-_ ]?up|^s ?[(_][pn]\b)|(eff(?:iciency)?|^e ?[(_][pn]\b))(?:pct|percent|x|[^a-z])*)");
    std::string speedup;
    if (!RE2::FullMatch(lower(heading), named, &speedup)) return Ratio::none;
    return speedup.empty() ? Ratio::efficiency : Ratio::speedup;
}

Meaning of_time(const std::multiset<Word>& kinds, bool names_time) {
    const bool is_average = kinds.contains(Word::median) || kinds.contains(Word::mean);
    const bool is_plain =
        std::ranges::all_of(kinds, [](Word kind) { return kind >= Word::time && kind <= Word::extreme; });
    return {Role::time,
            kinds.contains(Word::extreme) || (!names_time && !is_average && is_plain) ? 4
            : !is_plain                                                               ? 3
            : kinds.contains(Word::mean)                                              ? 2
            : is_average                                                              ? 1
                                                                                      : 0,
            is_average};
}

}  // namespace

std::string to_string(Role role) {
    return std::array{"unknown", "size",    "processors", "time",      "rate",          "parameter", "result",
                      "status",  "counter", "rank",       "deviation", "count of runs", "ignored"}
        .at(static_cast<std::size_t>(role));
}

Meaning meaning_of(std::string_view heading) {
    if (const Ratio ratio = ratio_in(heading); ratio != Ratio::none) return {.role = Role::result, .ratio = ratio};
    // "Performance (GFLOP/s)" is a rate by its unit, and "time (min)" is no minimum.
    const auto bracket = heading.find_last_of("([");
    const bool has_brackets = bracket != std::string_view::npos && bracket > 0;
    const std::string unit = has_brackets ? name_and_unit(heading).second : "";
    if (has_brackets && unit.empty() && lower(heading).starts_with("t(")) return {Role::time};
    if (!unit.empty() && meaning_of(unit).role == Role::rate) return meaning_of(unit);
    if (unit.find('/') != std::string::npos && seconds_in(unit.substr(0, unit.find('/')))) return {Role::time};
    Names words = words_in(unit.empty() ? heading : heading.substr(0, bracket));
    if (std::string joined = join(words, ""); known_words().contains(joined)) words = {std::move(joined)};

    // "per GPU throughput" is "throughput per GPU".
    if (words.size() > 2 && words.front() == "per") std::rotate(words.begin(), words.begin() + 2, words.end());
    // The words after `per` only say whether it is a rate, or one processor's share.
    const auto per = std::ranges::find(words, "per");
    const Names divisor(per, words.end());
    words.erase(per, words.end());
    bool names_time = seconds_in(unit).has_value();
    std::multiset<Word> kinds;
    Word last = Word::filler;
    bool has_model = false;
    for (const std::string& word : words) {
        const Word kind = word == "n" && words.size() > 1 ? Word::filler : word_kind(word);
        names_time |= speaks_of_time(word);
        has_model |= kind == Word::model;
        if (kind == Word::filler || kind == Word::model || (kind == Word::other && speaks_of_time(word))) continue;
        if (kind != Word::count || last == Word::filler || last == Word::other) kinds.insert(last = kind);
    }
    const auto has = [&](Word kind) { return kinds.contains(kind); };
    const auto is_only = [&](Word kind) {
        return has(kind) && kinds.count(kind) + kinds.count(Word::local) == kinds.size();
    };
    const bool is_per_time = std::ranges::any_of(
        divisor, [](const std::string& word) { return speaks_of_time(word) || seconds_in(word) || word == "day"; });

    const auto share = std::ranges::find_if(divisor, [](const std::string& word) {
        return word == "node" || (word_kind(word) >= Word::processors && word_kind(word) <= Word::rank);
    });
    const std::string share_of = share != divisor.end() ? *share : "";

    if (has(Word::deviation)) return {Role::deviation};
    if (has(Word::result) && !is_per_time && !(has(Word::time) && last == Word::time)) return {Role::result};
    if (last == Word::rate || (is_per_time && !names_time && !has(Word::t)))
        return {.role = Role::rate, .share_of = share_of};
    if (last == Word::setting && !seconds_in(unit)) return {Role::parameter};
    if (last == Word::remark) return {Role::ignored};
    if (names_time || has(Word::t) || ((has(Word::mean) || has(Word::median)) && kinds.size() == 1)) {
        // "run time" is a plain time.
        if (words.front() == "run") kinds.erase(Word::counter);
        // "MPI time" is a part of the time, and "openmp_s" one of several programs'.
        if (has_model) kinds.insert(Word::model);
        return of_time(kinds, names_time || kinds.size() > 1);
    }
    if (is_only(Word::extreme)) return {Role::result};
    if (has(Word::status)) return {Role::status};
    if (is_only(Word::rank) || (last == Word::counter && (has(Word::rank) || has(Word::processors))))
        return {Role::rank};
    if (last == Word::counter) return {Role::counter};
    if (is_only(Word::count)) return {Role::count};
    if (is_only(Word::processors) || is_only(Word::nodes))
        return {.role = Role::processors,
                .is_nodes = has(Word::nodes),
                .share_of = words.back() == "ppn" ? "node" : share_of};
    if (!is_only(Word::size) && !is_only(Word::side)) return {};
    return {.role = Role::size,
            .distance = has(Word::side) ? 1 : 0,
            .is_side = has(Word::side),
            .is_share = has(Word::local) || !share_of.empty()};
}

const char* outcome_in(std::string_view heading, const std::string& cell) {
    static const std::set<std::string> yes{"true", "yes", "y"};
    static const std::set<std::string> no{"false", "no", "n"};
    static const RE2 good(
        "|ok|success(ful)?|succeeded|pass(ed)?|done|good|completed?|finished|valid|converged|no ?errors?");
    static const RE2 bad(
        "fail(ed|ure)?|err(or)?|crash(ed)?|time(d)? ?out|cancell?ed( by .*)?|oom|out of memory|abort(ed)?|killed|seg "
        "?fault|sig[a-z]+|invalid|diverged|not converged|(node|boot) "
        "fail|preempted|running|pending|deadline|wrong|bad");
    const std::string name = lower(heading);
    const std::string word = lower(cell);
    // A number is an exit code, unless the heading asks a question.
    const auto number = to_number(word.substr(0, word.find(':')));
    const bool is_truth = number || yes.contains(word) || no.contains(word);
    const bool is_set =
        yes.contains(word) || (number && (*number != 0 || (word.find(':') != std::string::npos && word != "0:0")));
    if (is_truth && name == "phase") return nullptr;
    if (is_truth && contains_any(name, {"warm", "excluded"}))
        return !is_set ? "" : name == "excluded" ? "excluded" : "warmup";
    if (is_truth)
        return is_set == (name == "success" || name == "ok" || name == "valid" ||
                          (!number && name != "failed" && name != "oom"))
                   ? ""
                   : "failed";
    if (word.starts_with("warm")) return "warmup";
    if (word.starts_with("skip")) return "skipped";
    // The whole of it must match, up to any detail after a colon, so that "no errors" is no error.
    std::string phrase(trim(word.substr(0, word.find_first_of(":(+"))));
    std::ranges::replace_if(
        phrase, [](char c) { return c == '_' || c == '-'; }, ' ');
    if (name != "phase" && RE2::FullMatch(phrase, bad)) return "failed";
    return RE2::FullMatch(phrase, good)             ? ""
           : name == "error" || name == "exception" ? (is_missing(cell) ? "" : "failed")
                                                    : nullptr;
}

}  // namespace isoscope
