#include "core/workload/monte_carlo.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <random>

#include <fmt/format.h>

#include "core/base/error.hpp"
#include "core/workload/option_paths.hpp"

namespace isoscope {
namespace {

using ExactSums = std::array<long double, 4>;

std::int64_t blocks_of(const Problem& problem) {
    return (problem.n + option::block_paths - 1) / option::block_paths;
}

ExactSums sums_in(const Problem& problem, std::span<const std::byte> output, std::int64_t block) {
    const auto widen = [&](const auto* all) {
        return ExactSums{all[block].european, all[block].european_squares, all[block].asian, all[block].asian_squares};
    };
    return problem.precision == Precision::f32
               ? widen(reinterpret_cast<const option::BlockSums<float>*>(output.data()))
               : widen(reinterpret_cast<const option::BlockSums<double>*>(output.data()));
}

/// One path at a time, in long double, multiplying prices where the kernels add logarithms.
ExactSums reference_sums(const Problem& problem, std::int64_t block) {
    const auto uniform = [&](std::uint32_t bits) -> long double {
        return problem.precision == Precision::f32 ? option::uniform<float>(bits) : option::uniform<double>(bits);
    };
    ExactSums sums{};
    for (std::int64_t path = block * option::block_paths; path < std::min(problem.n, (block + 1) * option::block_paths);
         ++path) {
        long double price = option::spot;
        long double total = 0;
        for (int step = 0; step < option::steps; ++step) {
            const auto bits = option::draw(path, step / 4);
            const long double angle = std::numbers::pi_v<long double> * (2 * uniform(bits[(step & 2) + 1]) - 1);
            const long double normal =
                std::sqrt(-2 * std::log(uniform(bits[step & 2]))) * (step % 2 == 0 ? std::cos(angle) : std::sin(angle));
            price *= std::exp(option::step_drift + option::step_spread * normal);
            total += price;
        }
        const long double european = std::max(price - option::strike, 0.0L);
        const long double asian = std::max(total / option::steps - option::strike, 0.0L);
        sums = {sums[0] + european, sums[1] + european * european, sums[2] + asian, sums[3] + asian * asian};
    }
    return sums;
}

ErrorCheck monte_carlo_reference(const Problem& problem, std::span<const std::byte> /*input*/) {
    std::map<std::int64_t, ExactSums> expected{{0, {}}, {blocks_of(problem) - 1, {}}};
    std::mt19937_64 random(problem.n);
    for (int sample = 0; sample < 6; ++sample) expected.try_emplace(random() % blocks_of(problem));
    for (auto& [block, sums] : expected) sums = reference_sums(problem, block);
    return [=](std::span<const std::byte> output) -> double {
        const OptionPrices prices = option_prices(problem, output);
        if (!std::isfinite(prices.european.value + prices.asian.value)) return NAN;
        long double distance = 0;
        long double length = 0;
        for (const auto& [block, sums] : expected) {
            const ExactSums computed = sums_in(problem, output, block);
            for (std::size_t k = 0; k < sums.size(); ++k) {
                // Squares are brought to the sums' scale, or they would drown them.
                const auto scaled = [k](long double value) { return k % 2 == 0 ? value : std::sqrt(value); };
                distance += std::pow(scaled(computed.at(k)) - scaled(sums.at(k)), 2);
                length += std::pow(scaled(sums.at(k)), 2);
            }
        }
        return static_cast<double>(distance == 0 ? 0 : std::sqrt(distance / length));
    };
}

std::string judge_monte_carlo(const Problem& problem, const Buffers& buffers) {
    // Fewer paths say too little about their own spread.
    constexpr std::int64_t least_judged_paths = 100;
    const auto [european, asian] = option_prices(problem, buffers.output);
    if (problem.n < least_judged_paths) return "too few paths to give a price";
    std::string text =
        fmt::format("European {:.4f} ± {:.2g} (Black–Scholes {:.4f}), Asian {:.4f} ± {:.2g}", european.value,
                    european.standard_error, black_scholes_price(), asian.value, asian.standard_error);
    if (std::abs(european.value - black_scholes_price()) > 4 * european.standard_error)
        throw RunError("the price is more than four standard errors off: " + text);
    return text;
}

}  // namespace

double black_scholes_price() {
    using namespace option;
    const auto normal_below = [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; };
    const double d1 = (std::log(spot / strike) + rate) / volatility + volatility / 2;
    return spot * normal_below(d1) - strike * std::exp(-rate) * normal_below(d1 - volatility);
}

OptionPrices option_prices(const Problem& problem, std::span<const std::byte> output) {
    ExactSums total{};
    for (std::int64_t block = 0; block < blocks_of(problem); ++block)
        std::ranges::transform(total, sums_in(problem, output, block), total.begin(), std::plus());
    const auto price = [n = static_cast<double>(problem.n)](double sum, double squares) {
        const double variance = std::max(squares - sum * sum / n, 0.0) / (n - 1);
        return Price{std::exp(-option::rate) * sum / n, std::exp(-option::rate) * std::sqrt(variance / n)};
    };
    return {price(total[0], total[1]), price(total[2], total[3])};
}

std::vector<Workload> monte_carlo_workloads() {
    return {{.name = "monte-carlo",
             .description = "prices a European and an Asian option; n counts paths; work is their 64·n steps",
             .counts = "paths",
             .work_unit = "step",
             .takes_batch = false,
             .unit_size = option::block_paths,
             .work = [](double n, double /*batch*/) { return option::steps * n; },
             .footprint =
                 [](const Problem& problem) {
                     return Footprint{0, 2.0 * blocks_of(problem) * problem.complex_bytes()};
                 },
             .fill_input = [](const Problem&, std::span<std::byte>) {},
             .reference = monte_carlo_reference,
             .judge = judge_monte_carlo}};
}

}  // namespace isoscope
