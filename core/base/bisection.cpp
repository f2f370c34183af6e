#include "core/base/bisection.hpp"

#include <boost/math/tools/roots.hpp>

namespace isoscope {

Bracket bisect(const std::function<bool(double)>& holds, Bracket start, double absolute, double relative) {
    const auto is_narrow = [&](double low, double high) { return !(high - low > absolute + relative * high); };
    if (is_narrow(start.fails, start.holds)) return start;
    const auto sign = [&](double x) { return x > start.fails && (x >= start.holds || holds(x)) ? 1.0 : -1.0; };
    const auto [low, high] = boost::math::tools::bisect(sign, start.fails, start.holds, is_narrow);
    return {low, high};
}

}  // namespace isoscope
