// What the kernels need to get good machine code from the compiler.
#pragma once

#include <utility>

#include "core/device/cpu/blocked/column_kernel.hpp"

namespace isoscope {

/// Calls `visit` with each index below `Count`, as a constant.
template <int Count, class Visit>
void unrolled(const Visit& visit) {
    [&]<int... Index>(std::integer_sequence<int, Index...>) {
        (visit(std::integral_constant<int, Index>{}), ...);
    }
    (std::make_integer_sequence<int, Count>{});
}

/// Compiles a function for the instructions that have vectors of that length. Each stage is a function of its own,
/// because the compiler spills vectors to the stack if it has them all in one.
template <int Bytes>
struct Compiled {
    template <auto body, class... Arguments>
    [[gnu::flatten, gnu::noinline]] static void call(const Arguments&... arguments) {
        body(arguments...);
    }
};

#if defined(__x86_64__)
template <>
struct Compiled<32> {
    template <auto body, class... Arguments>
    [[gnu::target("avx2,fma,prfchw"), gnu::flatten, gnu::noinline]] static void call(const Arguments&... arguments) {
        body(arguments...);
    }
};

template <>
struct Compiled<64> {
    template <auto body, class... Arguments>
    [[gnu::target("avx512f,fma,prfchw"), gnu::flatten, gnu::noinline]] static void call(const Arguments&... arguments) {
        body(arguments...);
    }
};
#endif

/// Calls `visit<Bytes>()` with the length of those instructions' vectors.
template <class Visit>
auto with_vectors([[maybe_unused]] Instructions instructions, const Visit& visit) {
#if defined(__x86_64__)
    if (instructions == Instructions::avx512) return visit.template operator()<64>();
    if (instructions == Instructions::avx2) return visit.template operator()<32>();
#endif
    return visit.template operator()<16>();
}

/// Hides where a pointer came from. The compiler would otherwise keep a running pointer to every row, on the stack.
template <class Pointer>
Pointer opaque(Pointer pointer) {
    asm("" : "+r"(pointer));
    return pointer;
}

template <int Count, class Visit>
void each_row(Matrix rows, const Visit& visit) {
    unrolled<Count>([&](auto r) { visit(r, rows.start = opaque(r == 0 ? rows.start : rows.start + rows.pitch)); });
}

}  // namespace isoscope
