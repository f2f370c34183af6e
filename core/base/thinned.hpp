#pragma once

#include <vector>

namespace isoscope {

/// At most `most` of the items, evenly spread, with both ends.
template <class T>
std::vector<T> thinned(std::vector<T> items, std::size_t most) {
    if (items.size() <= most) return items;
    std::vector<T> kept;
    for (std::size_t i = 0; i < most; ++i)
        kept.push_back(std::move(items[(i * (items.size() - 1) + (most - 1) / 2) / (most - 1)]));
    return kept;
}

}  // namespace isoscope
