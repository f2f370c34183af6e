// The cores that this process may use, through hwloc. They are numbered from 0, one to each physical core before any
// second hardware thread.
#pragma once

#include <string>

namespace isoscope {

int core_count();
int physical_core_count();
std::string processor_name();

/// Confines a thread, or all of the process's, to consecutive cores for as long as it lives.
class CoreBinding {
public:
    enum class Scope { thread, process };

    /// Core numbers wrap around. Throws RunError if the system refuses.
    CoreBinding(int first_core, int cores, Scope scope);
    CoreBinding(const CoreBinding&) = delete;
    CoreBinding& operator=(const CoreBinding&) = delete;
    ~CoreBinding();

private:
    int flags_;
};

}  // namespace isoscope
