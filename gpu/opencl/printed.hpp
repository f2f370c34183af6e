// VkFFT and CLBlast print a failed build's log on standard output, where it would be lost among our results.
#pragma once

#include <cstdio>
#include <functional>
#include <string>
#include <utility>

namespace isoscope::opencl {

/// What the C library was asked to print during a call that does not throw. Nothing of ours prints meanwhile.
inline std::string printed_by(const std::function<void()>& call) {
    static char* text = nullptr;
    static std::size_t size = 0;
    // Never closed: a compiler that the driver loads during the call keeps the stream, and flushes it at exit.
    static FILE* const kept = open_memstream(&text, &size);
    if (kept == nullptr) throw std::bad_alloc();
    std::rewind(kept);
    FILE* const usual = std::exchange(stdout, kept);
    call();
    std::fflush(std::exchange(stdout, usual));
    return {text, size};
}

}  // namespace isoscope::opencl
