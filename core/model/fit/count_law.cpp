#include "core/model/fit/count_law.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/model/fit/term_search.hpp"

namespace isoscope {
namespace {

struct CountFactor {
    const char* text;
    GrowthOrder order;
    /// Null for the plain power and logarithms of the order.
    double (*exactly)(double) = nullptr;

    double at(double x) const {
        return exactly != nullptr ? exactly(x) : std::pow(x, order.power) * std::pow(std::log2(x), order.logs);
    }
};

/// In both lists, the more usual come first and win a tie.
const std::vector<CountFactor> size_factors{{"", {}},
                                            {"·n", {1}},
                                            {"·n^2", {2}},
                                            {"·n^3", {3}},
                                            {"·n^(1/2)", {0.5}},
                                            {"·n^(2/3)", {2.0 / 3}},
                                            {"·n·log₂(n)", {1, 1}},
                                            {"·n^(3/2)", {1.5}},
                                            {"·n^(1/3)", {1.0 / 3}},
                                            {"·log₂(n)", {0, 1}},
                                            {"·n^(4/3)", {4.0 / 3}},
                                            {"·n^4", {4}}};
const std::vector<CountFactor> p_factors{
    {"", {}},
    {"·log₂(p)", {0, 1}},
    {"/p", {-1}},
    {"·(p − 1)", {1}, [](double p) { return p - 1; }},
    {"·log₂(p)/p", {-1, 1}},
    {"·(p − 1)/p", {0}, [](double p) { return (p - 1) / p; }},
    {"·(p − 1)/p^2", {-1}, [](double p) { return (p - 1) / p / p; }},
    {"/p^(1/2)", {-0.5}},
    {"/p^(2/3)", {-2.0 / 3}},
    {"·(√p − 1)", {0.5}, [](double p) { return std::sqrt(p) - 1; }},
    {"·(√p − 1)/p^(3/2)", {-1}, [](double p) { return (std::sqrt(p) - 1) / std::pow(p, 1.5); }},
    {"·⌈log₂(p)⌉", {0, 1}, [](double p) { return std::ceil(std::log2(p)); }},
    {"·p", {1}},
    {"·p·log₂(p)", {1, 1}},
    {"/p^(1/3)", {-1.0 / 3}},
    {"·p^(1/2)", {0.5}},
    {"·p^(1/3)", {1.0 / 3}},
    {"·√p·log₂(p)", {0.5, 1}},
    {"·log₂(p)/√p", {-0.5, 1}},
    {"·log₂²(p)", {0, 2}},
    {"·√p·(p − 1)", {1.5}, [](double p) { return std::sqrt(p) * (p - 1); }}};

constexpr std::size_t most_exact_terms = 3;
constexpr std::size_t most_inexact_terms = 2;
constexpr double exact_count_error = 1e-9;
/// An inexact law takes a further term only if that cuts its error by this factor.
constexpr double worthwhile_gain = 3;
/// The fewest ranks lack some neighbours, so an exact law may start after this many of the counts of ranks.
constexpr std::size_t most_skipped_counts = 3;
/// The deviation of a count's logarithm for each doubling beyond the data, by an exact law and by another.
constexpr double exact_deviation = 0.02;
constexpr double inexact_deviation = 0.15;

}  // namespace

std::string GrowthOrder::text(const std::string& name) const {
    Names parts;
    if (std::abs(power) > 1e-9)
        parts.push_back(std::abs(power - 1) < 1e-9 ? name : fmt::format("{}^{:.3g}", name, power));
    if (logs != 0) parts.push_back((logs == 1 ? "log " : fmt::format("log^{} ", logs)) + name);
    return join(parts, " ");
}

std::vector<GrowthOrder> orders_near(double slope, double from, double to, double tolerance) {
    std::vector<GrowthOrder> orders;
    for (const CountFactor& factor : size_factors) {
        if (std::abs(std::log(factor.at(to) / factor.at(from)) / std::log(to / from) - slope) <= tolerance)
            orders.push_back(factor.order);
    }
    return orders;
}

GrowthOrder CountLaw::order_in_size(const Term& term) {
    return size_factors.at(term.of_size).order;
}

GrowthOrder CountLaw::order_in_p(const Term& term) {
    return p_factors.at(term.of_p).order;
}

CountLaw::CountLaw(std::map<std::pair<double, double>, double> counts, double noise)
    : counts_(std::move(counts)), noise_(noise) {
    std::set<double> ranks;
    for (const auto& [point, count] : counts_) {
        if (count > 0) ranks.insert(point.second);
    }
    if (ranks.empty()) return;
    for (std::size_t skipped = 0; skipped == 0 || (skipped <= most_skipped_counts && skipped + 2 <= ranks.size());
         ++skipped) {
        if (fit(*std::next(ranks.begin(), static_cast<std::ptrdiff_t>(skipped)), most_exact_terms, true)) return;
    }
    fit(*ranks.begin(), most_inexact_terms, false);
}

bool CountLaw::fit(double least_p, std::size_t most_terms, bool must_be_exact) {
    std::vector<std::array<double, 3>> rows;
    std::set<double> sizes;
    std::set<double> ranks;
    for (const auto& [point, count] : counts_) {
        if (count <= 0 || point.second < least_p) continue;
        rows.push_back({point.first, point.second, count});
        sizes.insert(point.first);
        ranks.insert(point.second);
    }
    std::vector<Term> candidates;
    for (std::size_t of_size = 0; of_size < (sizes.size() > 1 ? size_factors.size() : 1); ++of_size) {
        for (std::size_t of_p = 0; of_p < (ranks.size() > 1 ? p_factors.size() : 1); ++of_p)
            candidates.push_back({1, of_size, of_p});
    }
    const Eigen::MatrixXd columns =
        Eigen::MatrixXd::NullaryExpr(std::ssize(rows), std::ssize(candidates), [&](Eigen::Index r, Eigen::Index c) {
            return size_factors[candidates[c].of_size].at(rows[r][0]) * p_factors[candidates[c].of_p].at(rows[r][1]) /
                   rows[r][2];
        });
    terms_ = {{rows.back()[2], 0, 0}};
    error_ = INFINITY;
    const auto take = [&](std::span<const TermSum> sums) {
        std::pair best{error_ / worthwhile_gain, std::size_t{0}};
        for (const TermSum& sum : sums) {
            std::vector<Term> law;
            std::size_t rarity = 0;
            for (const double factor : sum.projection.coefficients()) {
                (law.emplace_back(candidates[sum.terms[law.size()]])).factor = factor;
                rarity += law.back().of_size + law.back().of_p;
            }
            // As many terms of one kind as there are counts of ranks, or sizes, would fit anything.
            const auto is_free = [&](const Term& term) {
                return std::cmp_greater_equal(std::ranges::count(law, term.of_size, &Term::of_size),
                                              std::max<std::size_t>(ranks.size(), 2)) ||
                       std::cmp_greater_equal(std::ranges::count(law, term.of_p, &Term::of_p),
                                              std::max<std::size_t>(sizes.size(), 2));
            };
            const double error = sum.projection.residual.norm() / std::sqrt(rows.size());
            if (const std::pair rank{error < exact_count_error ? 0 : error, rarity};
                rank < best && std::ranges::none_of(law, is_free))
                std::tie(best, terms_, error_) = std::tuple(rank, law, rank.first);
        }
        return error_ > noise_;
    };
    constexpr std::size_t width = 300;
    TermSearch{width, most_terms, true}.run(columns, Eigen::VectorXd::Ones(std::ssize(rows)),
                                            std::vector<double>(candidates.size()), take);
    if (std::isinf(error_)) error_ = 1;
    return !must_be_exact || error_ == 0;
}

double CountLaw::law_at(double n, double p) const {
    double sum = 0;
    for (const Term& term : terms_) sum += term.factor * size_factors[term.of_size].at(n) * p_factors[term.of_p].at(p);
    return sum;
}

std::string CountLaw::text() const {
    Names parts;
    for (const Term& term : terms_) {
        std::string part = fmt::format(
            "{:.6g}{}{}", is_exact() ? term.factor : to_number(fmt::format("{:.2e}", term.factor)).value_or(0),
            size_factors[term.of_size].text, p_factors[term.of_p].text);
        parts.push_back(part.starts_with("1·") ? part.substr(std::string_view("1·").size()) : part);
    }
    return join(parts, " + ");
}

Estimate CountLaw::at(double n, double p, std::size_t source) const {
    if (const auto counted = counts_.find({n, p}); counted != counts_.end()) return {counted->second};
    const auto distance = [&](const auto& count) {
        return count.second > 0
                   ? std::abs(std::log2(n / count.first.first)) + std::abs(std::log2(p / count.first.second))
                   : INFINITY;
    };
    if (terms_.empty() || p == 1) return {0};
    const auto& nearest = *std::ranges::min_element(counts_, {}, distance);
    const double value =
        law_at(n, p) * (is_exact() ? 1 : nearest.second / law_at(nearest.first.first, nearest.first.second));
    // With one count of ranks, nothing shows how the law goes on in p.
    const bool has_trend = std::ranges::any_of(
        counts_, [&](const auto& count) { return count.second > 0 && count.first.second != nearest.first.second; });
    const double deviation =
        !has_trend ? std::log(p / nearest.first.second) / 2
                   : std::sqrt(distance(nearest)) * (is_exact() ? exact_deviation : inexact_deviation + error_);
    Draws draws = normal_scores(source);
    for (double& draw : draws) draw = value * std::exp(deviation * draw);
    return Estimate::of(std::move(draws));
}

}  // namespace isoscope
