#include "core/study/program.hpp"

#include <tuple>
#include <utility>

namespace isoscope {

bool Program::is_timed_like(const Program& other) const {
    const auto key = [](const Program& of) {
        return std::tie(of.words, of.environment, of.prepare, of.time_file, of.time_from, of.time_unit, of.match,
                        of.build);
    };
    return key(*this) == key(other);
}

std::string add_program(NamedPrograms& programs, const std::string& name, const Program& program) {
    std::string free = name;
    for (int copy = 2; !programs.try_emplace(free, program).first->second.is_timed_like(program); ++copy)
        free = name + "-" + std::to_string(copy);
    const std::string work = std::exchange(programs[free], program).work;
    if (program.work.empty()) programs[free].work = work;
    return free;
}

}  // namespace isoscope
