// XGBoost brings GCC's OpenMP runtime into our programs. If OMP_PLACES or its like is set, that runtime confines the
// process to one core before main starts. So those variables are hidden from it while the libraries load.
#include <unistd.h>

namespace {

/// Changes the character after OMP or GOMP. No shell exports a name with a dash.
void respell(char** variables, char from, char to) {
    for (; *variables != nullptr; ++variables) {
        char* name = *variables + (**variables == 'G' ? 1 : 0);
        if (name[0] == 'O' && name[1] == 'M' && name[2] == 'P' && name[3] == from) name[3] = to;
    }
}

void hide(int /*count*/, char** /*arguments*/, char** variables) {
    respell(variables, '_', '-');
}

/// Only a program's own preinit array runs before its libraries' constructors.
[[gnu::used, gnu::section(".preinit_array")]] const auto before_libraries = &hide;

[[gnu::constructor(101)]] void after_libraries() {
    respell(environ, '-', '_');
}

}  // namespace
