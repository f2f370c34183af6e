#include "tests/benchmarks/multiply_add_peak.hpp"

#include <array>

#include "core/device/cpu/dft_kernel.hpp"

namespace isoscope::bench {
namespace {

volatile float opaque = 0.5F;

template <int Bytes, int Chains>
struct Peak {
    using Vector [[gnu::vector_size(Bytes)]] = float;
    struct Chain {
        Vector value;
    };

    [[gnu::always_inline]] static double run(std::int64_t rounds) {
        const Vector factor = Vector{} + opaque;
        std::array<Chain, Chains> chains{};
        for (Chain& chain : chains) chain.value += opaque;
        for (std::int64_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 24
            for (Chain& chain : chains) chain.value = chain.value * factor + factor;
        }
        Vector sum{};
        for (const Chain& chain : chains) sum += chain.value;
        [[maybe_unused]] const volatile Vector sink = sum;
        return static_cast<double>(rounds) * Chains * Bytes / 2;
    }
};

#if defined(__x86_64__)
[[gnu::target("avx512f,fma")]] double run_avx512(std::int64_t rounds) {
    return Peak<64, 24>::run(rounds);
}

[[gnu::target("avx2,fma")]] double run_avx2(std::int64_t rounds) {
    return Peak<32, 12>::run(rounds);
}
#endif

}  // namespace

double cpu_multiply_adds(std::int64_t rounds) {
#if defined(__x86_64__)
    if (supported_instructions().back() == Instructions::avx512) return run_avx512(rounds);
    if (supported_instructions().back() == Instructions::avx2) return run_avx2(rounds);
#endif
    return Peak<16, 12>::run(rounds);
}

}  // namespace isoscope::bench
