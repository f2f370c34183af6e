#include "core/model/formula/mpp.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/bisection.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace isoscope {
namespace {

/// log2(2^a + 2^b)
double log2_sum(double a, double b) {
    const double larger = std::max(a, b);
    return std::isinf(larger) ? larger : larger + std::log2(1 + std::exp2(std::min(a, b) - larger));
}

/// C = t_s·messages + t_w·(n/p)·volume
struct Traffic {
    double messages;
    double volume;
};

/// The longer side of the squarest grid of p = P·Q processors, where both are powers of 2.
double longer_grid_side(double p) {
    return std::exp2(std::ceil(std::log2(p) / 2));
}

Traffic traffic(MppKind kind, double p) {
    if (p == 1) return {0, 0};
    switch (kind) {
        case MppKind::cube:
            return {std::log2(p), std::log2(p)};
        case MppKind::mesh:
            return {std::log2(p), 2 * (std::sqrt(p) - 1)};
        case MppKind::transpose:
            return {p - 1, 1};
        case MppKind::slab:
            return {p - 1, 1 - 1 / p};
        case MppKind::pencil: {
            const double q = longer_grid_side(p);
            return {p / q + q - 2, 2 - q / p - 1 / q};
        }
        case MppKind::direct:
            break;
    }
    return {std::log2(p), p - 1};
}

}  // namespace

const std::vector<MppAlgorithm>& mpp_algorithms() {
    static const std::vector<MppAlgorithm> all{
        {MppKind::cube,
         "binary-exchange",
         "hypercube",
         "Binary exchange on a hypercube",
         {"T = t_c·n·log n / p + (t_s + t_w·n/p)·log p",
          R"(T = t_c \frac{n \log_2 n}{p} + \left(t_s + t_w \frac{n}{p}\right) \log_2 p)"},
         "tc*n*log2(n)/p + ts*log2(p) + tw*n/p*log2(p)"},
        {MppKind::mesh,
         "binary-exchange",
         "mesh",
         "Binary exchange on a mesh",
         {"T = t_c·n·log n / p + t_s·log p + 2·t_w·(n/p)·(√p − 1)",
          R"(T = t_c \frac{n \log_2 n}{p} + t_s \log_2 p + 2 t_w \frac{n}{p} (\sqrt{p} - 1))"},
         "tc*n*log2(n)/p + ts*log2(p) + 2*tw*n/p*(sqrt(p) - 1)"},
        {MppKind::transpose,
         "transpose",
         "hypercube",
         "Transpose on a hypercube",
         {"T = t_c·n·log n / p + t_s·(p − 1) + t_w·n/p",
          R"(T = t_c \frac{n \log_2 n}{p} + t_s (p - 1) + t_w \frac{n}{p})"},
         "tc*n*log2(n)/p + ts*(p - 1) + tw*n/p*min(p - 1, 1)"},
        {MppKind::direct,
         "direct",
         "hypercube",
         "Direct DFT on a hypercube",
         {"T = t_c·n²/p + t_s·log p + t_w·(n/p)·(p − 1)",
          R"(T = t_c \frac{n^2}{p} + t_s \log_2 p + t_w \frac{n}{p} (p - 1))"},
         "tc*n^2/p + ts*log2(p) + tw*n/p*(p - 1)"},
        {MppKind::slab,
         "slab",
         "hypercube",
         "3-D slabs on a hypercube",
         {"T = t_c·n·log n / p + (p − 1)·(t_s + t_w·n/p²)",
          R"(T = t_c \frac{n \log_2 n}{p} + (p - 1) \left(t_s + t_w \frac{n}{p^2}\right))"},
         "tc*n*log2(n)/p + (p - 1)*(ts + tw*n/p^2)"},
        {MppKind::pencil,
         "pencil",
         "hypercube",
         "3-D pencils on a hypercube",
         {"T = t_c·n·log n / p + (P − 1)·(t_s + t_w·n/(p·P)) + (Q − 1)·(t_s + t_w·n/(p·Q)), with p = P·Q",
          R"(T = t_c \frac{n \log_2 n}{p} + \sum_{k \in \{P, Q\}} (k - 1) \left(t_s + t_w \frac{n}{p k}\right))"},
         "tc*n*log2(n)/p + (2^floor(log2(p)/2) + 2^ceil(log2(p)/2) - 2)*ts + (2 - 1/2^floor(log2(p)/2) - "
         "1/2^ceil(log2(p)/2))*tw*n/p"},
    };
    return all;
}

const MppAlgorithm& find_mpp_algorithm(std::string_view algorithm, std::string_view topology) {
    const std::string name =
        one_of(algorithm, {"binary-exchange", "transpose", "direct", "slab", "pencil"}, "algorithm");
    const std::string network = one_of(topology, {"hypercube", "mesh"}, "topology");
    for (const MppAlgorithm& entry : mpp_algorithms()) {
        if (entry.algorithm == name && entry.topology == network) return entry;
    }
    throw InputError(fmt::format("there is no model of {} on a {}: only binary-exchange has one", name, network));
}

MppModel::MppModel(MppKind kind, MppCosts costs, bool gathers) : kind_(kind), costs_(costs), gathers_(gathers) {
    if (!(costs.tc > 0 && costs.ts >= 0 && costs.tw >= 0 && std::isfinite(costs.tc + costs.ts + costs.tw))) {
        throw InputError("t_c must be a positive time, and t_s and t_w must not be negative");
    }
}

const MppAlgorithm& MppModel::algorithm() const {
    return *std::ranges::find(mpp_algorithms(), kind_, &MppAlgorithm::kind);
}

Formula MppModel::formula() const {
    const Formula& time = algorithm().time;
    if (!gathers_) return time;
    return {time.text + " + [t_s·log p + t_w·(n/p)·(p − 1)]",
            time.latex + R"( + \left[t_s \log_2 p + t_w \frac{n}{p} (p - 1)\right])"};
}

std::string MppModel::objection(double p) const {
    if (p == allowed_p_) return {};
    int exponent = 0;
    const bool power_of_two = p >= 1 && std::frexp(p, &exponent) == 0.5;
    if (kind_ == MppKind::mesh) return power_of_two && exponent % 2 == 1 ? "" : "the mesh needs p to be a power of 4";
    return power_of_two ? "" : "a hypercube needs p to be a power of 2";
}

std::string MppModel::objection(double log2_n, double p) const {
    if (std::string why = objection(p); !why.empty()) return why;
    if (log2_n >= least_log2_n(p)) return {};
    if (p == 1) return is_three_dimensional(kind_) ? "the side must be at least 2" : "n must be at least 2";
    if (kind_ == MppKind::slab) return "slabs need p to be at most the side";
    if (kind_ == MppKind::pencil) return "pencils need P and Q to be at most the side";
    return kind_ == MppKind::transpose ? "the transpose needs p ≤ √n" : "it needs p ≤ n";
}

double MppModel::least_log2_n(double p) const {
    if (is_three_dimensional(kind_))
        return 3 * std::max(1.0, std::log2(kind_ == MppKind::slab ? p : longer_grid_side(p)));
    // An FFT of one point is no work, and has no efficiency.
    return std::max(kind_ == MppKind::direct ? 0.0 : 1.0, std::log2(p) * (kind_ == MppKind::transpose ? 2 : 1));
}

double MppModel::log2_serial_seconds(double log2_n) const {
    return std::log2(costs_.tc) + log2_n + (kind_ == MppKind::direct ? log2_n : std::log2(log2_n));
}

double MppModel::log2_overhead_ratio(double log2_n, double p) const {
    // Both are taken a point, so that a huge log2 n cancels exactly.
    auto [messages, volume] = traffic(kind_, p);
    if (gathers_) {
        messages += std::log2(p);
        volume += p - 1;
    }
    const double overhead =
        log2_sum(std::log2(costs_.ts) + std::log2(messages * p) - log2_n, std::log2(costs_.tw) + std::log2(volume));
    return overhead - std::log2(costs_.tc) - (kind_ == MppKind::direct ? log2_n : std::log2(log2_n));
}

MppRun MppModel::run(double log2_n, double p) const {
    const double ratio = log2_overhead_ratio(log2_n, p);
    const double serial = log2_serial_seconds(log2_n);
    const double efficiency = 1 / (1 + std::exp2(ratio));
    return {std::exp2(serial + log2_sum(0, ratio) - std::log2(p)), std::exp2(serial + ratio), efficiency * p,
            efficiency};
}

Estimate MppModel::predict(std::span<const double> values) const {
    const double log2_n = std::log2(values[0]);
    if (std::string why = objection(log2_n, values[1]); !why.empty()) return Estimate::none(why);
    return {.value = run(log2_n, values[1]).seconds, .origin = Origin::analytic};
}

std::vector<TimePart> MppModel::parts(std::span<const double> values) const {
    const auto with = [&](double ts, double tw) {
        return MppModel(kind_, {costs_.tc, ts, tw}, gathers_).run(std::log2(values[0]), values[1]).overhead_seconds /
               values[1];
    };
    return {{"starting messages", with(costs_.ts, 0)}, {"sending words", with(0, costs_.tw)}};
}

double MppModel::isoefficiency_log2_n(double efficiency, double p) const {
    const double allowed = std::log2((1 - efficiency) / efficiency);
    const auto holds = [&](double log2_n) { return log2_overhead_ratio(log2_n, p) <= allowed + 1e-14; };
    const double low = least_log2_n(p);
    if (holds(low)) return low;
    // Efficiency rises strictly with n.
    double high = 2 * low;
    while (std::isfinite(high) && !holds(high)) high *= 2;
    return bisect(holds, {low, high}, 0, 1e-14).holds;
}

std::optional<Estimate> MppModel::required_size(double efficiency, double p) const {
    const double log2_n = isoefficiency_log2_n(efficiency, p);
    if (log2_n > 64) return Estimate::none(fmt::format("it needs n = 2^{:.4g}", log2_n));
    return Estimate{.value = std::exp2(log2_n),
                    .origin = Origin::analytic,
                    .note = log2_n == least_log2_n(p) ? "limited by concurrency" : ""};
}

std::optional<double> MppModel::threshold() const {
    return kind_ == MppKind::cube && !gathers_ ? std::optional(costs_.tc / (costs_.tc + costs_.tw)) : std::nullopt;
}

std::string MppModel::growth(double efficiency) const {
    const double exponent = efficiency / (1 - efficiency) * costs_.tw / costs_.tc;
    if (gathers_ && kind_ != MppKind::direct && exponent > 0) return fmt::format("2^({:.4g} p), or faster", exponent);
    switch (kind_) {
        case MppKind::cube:
            return exponent > 1 + 1e-9 ? fmt::format("p^{:.4g} log p", exponent) : "p log p";
        case MppKind::mesh:
            return exponent > 0 ? fmt::format("2^({:.4g} √p) √p", 2 * exponent) : "p log p";
        case MppKind::transpose:
            return "p^2 log p";
        case MppKind::slab:
            return "p^3 log p";
        case MppKind::pencil:
            return "p^1.5 log p";
        case MppKind::direct:
            break;
    }
    return "p^2";
}

}  // namespace isoscope
