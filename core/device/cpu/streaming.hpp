// Moving results past the caches. An ordinary store first reads the line that it will overwrite, which is a third of
// all the memory traffic of a batch that is too large for the caches.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace isoscope {

#if defined(__SSE2__)
inline constexpr bool can_stream = true;

/// Copies to `to`, and meanwhile fetches as many bytes from `coming` into the cache. Sizes and addresses are multiples
/// of 16.
inline void stream_out(std::span<const std::byte> from, std::byte* to, const std::byte* coming) {
    for (std::size_t i = 0; i < from.size(); i += 16) {
        if (i % 64 == 0) __builtin_prefetch(coming + i, 0, 2);
        _mm_stream_si128(reinterpret_cast<__m128i*>(to + i),
                         _mm_load_si128(reinterpret_cast<const __m128i*>(&from[i])));
    }
}

/// Makes what was streamed visible to other threads.
inline void finish_streaming() {
    _mm_sfence();
}
#else
inline constexpr bool can_stream = false;
inline void stream_out(std::span<const std::byte> from, std::byte* to, const std::byte*) {
    std::memcpy(to, from.data(), from.size());
}
inline void finish_streaming() {}
#endif

}  // namespace isoscope
