// A user's command as words, and the file that it runs.
#pragma once

#include "core/study/program.hpp"

namespace isoscope {

/// A command's words. Spaces part them, outside single or double quotes; nothing else is special.
Names split_words(const std::string& command);
/// The reverse.
std::string join_words(const Names& words);

/// A name for a program: that of its script or executable.
std::string usual_name(const Program& program);
/// The value for Program::inherited.
Names inherited_by(const Program& program);
/// The value for Program::build. Throws InputError if a program that must be on this host is not.
std::string build_of(const Program& program, bool is_local);

}  // namespace isoscope
