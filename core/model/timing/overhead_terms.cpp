#include "core/model/timing/overhead_terms.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/base/text.hpp"

namespace isoscope {
namespace {

/// "p^1.5 log p"
std::string power_of_p(double power, double logs, const char* log = "log", const char* times = " ") {
    const auto raised = [](const char* base, double exponent) {
        return std::abs(exponent - 1) < 1e-9 ? std::string(base) : fmt::format("{}^{:.3g}", base, exponent);
    };
    Names factors;
    if (power > 0) factors.push_back(raised("p", power));
    if (logs > 0) factors.push_back(raised(log, logs) + " p");
    return join(factors, times);
}

}  // namespace

OverheadTerm::Kind OverheadTerm::kind() const {
    return work_power == 0                      ? Kind::fixed
           : work_power < 1 || is_over_log_size ? Kind::slower_than_work
                                                : Kind::share_of_work;
}

double OverheadTerm::of_processors(double p, double least_p) const {
    const auto f = [this](double count) { return std::pow(count, p_power) * (p_logs > 0 ? std::log2(count) : 1); };
    return is_step && p > least_p ? f(p) : f(p) - f(least_p);
}

double OverheadTerm::of_size(double size, double log_work) const {
    return std::exp((work_power - 1) * log_work) / (is_over_log_size ? std::log2(std::max(size, 2.0)) : 1);
}

std::string OverheadTerm::text(double least_p) const {
    std::string of_p = power_of_p(p_power, p_logs, "log₂", "·");
    if (const double start = std::pow(least_p, p_power) * (p_logs > 0 ? std::log2(least_p) : 1); start != 0 && !is_step)
        of_p = fmt::format("({} − {:.4g})", of_p, start);
    const std::string of_work = work_power == 0 ? "" : work_power == 1 ? "·W" : fmt::format("·W^{:.3g}", work_power);
    return fmt::format("{}·{}{}", of_work, of_p, is_over_log_size ? "/log₂ n" : "");
}

const std::vector<OverheadTerm>& overhead_terms() {
    static const std::vector<OverheadTerm> all = [] {
        // The textbook's commonest factors are three times as likely as the rest: serial code (p − 1), a tree of
        // messages (p·log p), a grid's borders (√p) and starting threads (p), and a cost that is fixed, a border, or a
        // share of the work.
        constexpr double common = 3;
        const std::vector<OverheadTerm> of_p{{.p_power = 1, .prior = common},
                                             {.p_power = 1, .p_logs = 1, .prior = common},
                                             {.p_power = 0.5, .prior = common},
                                             {.p_power = 1, .is_step = true, .prior = common},
                                             {0, 1},
                                             {1.0 / 3, 0},
                                             {0.5, 1},
                                             {1.5, 0},
                                             {2, 0}};
        const std::vector<OverheadTerm> of_work{{.work_power = 0, .prior = common},
                                                {.work_power = 1, .prior = common},
                                                {.work_power = 0.5, .prior = common},
                                                {0, 0, 1.0 / 3},
                                                {0, 0, 2.0 / 3},
                                                {0, 0, 1, true}};
        std::vector<OverheadTerm> terms;
        double total = 0;
        for (const OverheadTerm& f : of_p) {
            for (const OverheadTerm& g : of_work) {
                terms.push_back({f.p_power, f.p_logs, g.work_power, g.is_over_log_size, f.is_step, f.prior * g.prior});
                total += terms.back().prior;
            }
        }
        for (OverheadTerm& term : terms) term.prior /= total;
        return terms;
    }();
    return all;
}

std::string order_of_growth(const std::vector<const OverheadTerm*>& terms) {
    std::pair fastest{0.0, 0.0};
    bool is_steep = false;
    for (const OverheadTerm* term : terms) {
        if (term->kind() == OverheadTerm::Kind::share_of_work) return {};
        is_steep |= term->is_over_log_size;
        if (const double rest = 1 - term->work_power; rest > 0)
            fastest = std::max(fastest, {std::round(1e6 * term->p_power / rest) / 1e6, term->p_logs / rest});
    }
    // Against W/log n, the power of p depends on the constants and on the efficiency.
    return is_steep ? "" : power_of_p(fastest.first, fastest.second);
}

}  // namespace isoscope
