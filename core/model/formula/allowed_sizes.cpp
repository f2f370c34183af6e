#include "core/model/formula/allowed_sizes.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/formula/expression.hpp"

namespace isoscope {

AllowedSizes::AllowedSizes(const Program& program) : size_at_([](double k) { return k; }) {
    if (!program.size_names.empty()) {
        std::vector<double> sizes;
        for (const auto& named : program.size_names) sizes.push_back(static_cast<double>(named.first));
        size_at_ = [sizes](double k) { return sizes.at(static_cast<std::size_t>(k)); };
        last_k_ = static_cast<double>(program.size_names.size() - 1);
    } else if (!program.sizes.empty()) {
        const Expression formula(program.sizes);
        if (formula.names() != Names{"k"}) throw InputError("--sizes is a formula of k alone, such as 8*k or 2^k");
        size_at_ = [formula](double k) { return std::round(formula.at(std::span(&k, 1))); };
        if (!(size_at_(1) <= size_at_(2) && size_at_(2) < size_at_(1000) && size_at_(1000) >= 1))
            throw InputError("--sizes must rise with k, as 8*k and 2^k do");
    }
}

std::vector<double> AllowedSizes::near(double size, std::size_t count) const {
    double above = 0;
    for (double end = last_k_; above < end;) {
        const double middle = std::floor((above + end) / 2);
        if (size_at_(middle) >= std::max(size, 1.0)) {
            end = middle;
        } else {
            above = middle + 1;
        }
    }
    std::vector<double> sizes;
    for (auto step = -static_cast<std::int64_t>(count); step < static_cast<std::int64_t>(count); ++step) {
        const double k = above + static_cast<double>(step);
        if (const double one = k >= 0 && k <= last_k_ ? size_at_(k) : 0;
            one >= 1 && (sizes.empty() || one > sizes.back()))
            sizes.push_back(one);
    }
    std::ranges::stable_sort(sizes, {}, [&](double one) { return std::abs(std::log(one / size)); });
    sizes.resize(std::min(sizes.size(), count));
    return sizes;
}

}  // namespace isoscope
