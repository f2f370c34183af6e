#include "core/study/program.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/base/files.hpp"

namespace isoscope {

bool Program::is_timed_like(const Program& other) const {
    const auto key = [](const Program& any) {
        const Program of = with_paths(any, without_home);
        return std::tuple(of.words, of.environment, of.prepare, of.time_file, of.time_from,
                          of.time_unit.empty() ? "s" : of.time_unit, of.match, of.build, of.before, of.input,
                          of.inherited, of.generation, of.size_names.empty());
    };
    return key(*this) == key(other) && std::ranges::all_of(size_names, [&](const auto& ours) {
               return std::ranges::all_of(other.size_names, [&](const auto& theirs) {
                   return (ours.first == theirs.first) == (ours.second == theirs.second);
               });
           });
}

Program with_paths(Program program, std::string (*change)(std::string)) {
    for (Names* list : {&program.words, &program.environment, &program.inherited})
        std::ranges::transform(*list, list->begin(), change);
    for (std::string* text : {&program.prepare, &program.before, &program.input, &program.time_file, &program.folder})
        *text = change(*text);
    for (auto& size : program.size_names) size.second = change(size.second);
    return program;
}

std::string add_program(NamedPrograms& programs, const std::string& name, const Program& program) {
    std::string free = name;
    for (int copy = 2; !programs.try_emplace(free, program).first->second.is_timed_like(program); ++copy)
        free = name + "-" + std::to_string(copy);
    Program& stored = programs[free];
    Program earlier = std::exchange(stored, with_paths(program, without_home));
    if (stored.work.empty()) stored.work = earlier.work;
    if (stored.sizes.empty()) stored.sizes = earlier.sizes;
    stored.size_names.merge(earlier.size_names);
    return free;
}

}  // namespace isoscope
