// The kinds of size for which a fast Fourier transform takes different algorithms. Their times lie on different curves.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>

namespace isoscope {

/// A smooth size has no prime factor above 7.
enum class SizeKind { power_of_two, smooth, other };

inline SizeKind size_kind(double size) {
    if (size < 1 || size > 0x1p62 || size != std::floor(size)) return SizeKind::other;
    auto rest = static_cast<std::int64_t>(size);
    for (const int factor : {2, 3, 5, 7}) {
        while (rest % factor == 0) rest /= factor;
        if (rest == 1) return factor == 2 ? SizeKind::power_of_two : SizeKind::smooth;
    }
    return SizeKind::other;
}

/// The smallest size of a kind that is at least `size`, up to 2^53.
inline double next_size(SizeKind kind, double size) {
    size = std::ceil(std::max(size, 1.0));
    if (kind == SizeKind::power_of_two) return std::exp2(std::ceil(std::log2(size)));
    if (kind == SizeKind::other) {
        while (size_kind(size) != kind && size < 0x1p53) ++size;
        return size;
    }
    double best = INFINITY;
    const auto most = static_cast<std::int64_t>(7 * size);
    for (std::int64_t sevens = 1; sevens <= most; sevens *= 7) {
        for (std::int64_t fives = sevens; fives <= most; fives *= 5) {
            for (std::int64_t odd = fives; odd <= most; odd *= 3) {
                const auto part = static_cast<double>(odd);
                if (odd > 1) best = std::min(best, part * next_size(SizeKind::power_of_two, size / part));
            }
        }
    }
    return best;
}

/// Completes "sizes that are …".
inline std::string to_string(SizeKind kind) {
    return std::array{"powers of two", "products of 2, 3, 5 and 7", "multiples of a prime above 7"}.at(
        static_cast<std::size_t>(kind));
}

/// Why a model has no value at a size.
inline std::string unmeasured(SizeKind kind) {
    return "no sizes that are " + to_string(kind) + " were measured, and other sizes say nothing of their times";
}

}  // namespace isoscope
