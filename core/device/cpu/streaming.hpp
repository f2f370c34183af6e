// Moving results past the caches. An ordinary store first reads the line that it will overwrite, which is a third of
// all the memory traffic of a batch that is too large for the caches.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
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

/// Copies between arrays of any alignment. If it streams, only the cache lines at the two ends are stored as usual.
inline void copy_out(std::span<const std::byte> from, std::byte* to, [[maybe_unused]] bool streams) {
    std::size_t done = 0;
#if defined(__SSE2__)
    if (streams) {
        done = std::min(from.size(), -reinterpret_cast<std::uintptr_t>(to) % 64);
        std::memcpy(to, from.data(), done);
        for (const std::size_t end = from.size() - (from.size() - done) % 64; done < end; done += 16)
            _mm_stream_si128(reinterpret_cast<__m128i*>(to + done),
                             _mm_loadu_si128(reinterpret_cast<const __m128i*>(&from[done])));
    }
#endif
    std::memcpy(to + done, from.data() + done, from.size() - done);
}

}  // namespace isoscope
