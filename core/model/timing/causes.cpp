#include "core/model/timing/causes.hpp"

namespace isoscope {

ByCause causes_of(const Uses& uses, const Uses& of_baseline, double efficiency) {
    // With more than this out of sight, slower work cannot be told from waiting.
    constexpr double most_hidden_share = 0.02;
    ByCause shares{efficiency};
    double rest = 1 - efficiency;
    for (std::size_t k = cause::serial; k <= cause::communication; ++k)
        rest -= shares[k] = uses[k] - efficiency * of_baseline[k];
    shares[uses[records::hidden] > most_hidden_share ? cause::unseen : cause::slowdown] = rest;
    return shares;
}

}  // namespace isoscope
