#include "core/figure/gather/network_layout.hpp"

#include <algorithm>
#include <complex>

namespace isoscope {

std::vector<Diagram::Node> placed_nodes(const Network& network) {
    std::vector<Diagram::Node> nodes;
    for (const Network::Node& node : network.nodes) nodes.push_back({node.x, node.y, node.name});
    if (std::ranges::none_of(nodes, [](const Diagram::Node& node) { return std::isnan(node.x); })) return nodes;

    const std::size_t count = nodes.size();
    std::vector<std::vector<int>> hops;
    std::vector<std::complex<double>> places;
    for (std::size_t i = 0; i < count; ++i) {
        auto& row = hops.emplace_back(network.hops(i));
        std::ranges::replace(row, -1, std::ranges::max(row) + 2);
    }
    // The hops to two nodes that are far apart, and to a third, start it off without a twist.
    const auto furthest = [&](std::size_t a, std::size_t b) {
        std::size_t best = 0;
        for (std::size_t i = 0; i < count; ++i) {
            if (hops[a][i] * hops[b][i] > hops[a][best] * hops[b][best]) best = i;
        }
        return best;
    };
    const std::size_t left = furthest(network.root, network.root);
    const std::size_t right = furthest(left, left);
    const std::size_t top = furthest(left, right);
    for (std::size_t i = 0; i < count; ++i)
        places.push_back(std::complex<double>((hops[left][i] - hops[right][i]) / 2.0, hops[top][i]) +
                         std::polar(0.2, static_cast<double>(i)));
    for (std::size_t rounds = std::min<std::size_t>(300, 50'000'000 / (count * count)); rounds > 0 && count > 1;
         --rounds) {
        for (std::size_t i = 0; i < count; ++i) {
            std::complex<double> sum;
            double weights = 0;
            for (std::size_t j = 0; j < count; ++j) {
                if (j == i) continue;
                const double wanted = hops[i][j];
                const auto away = places[i] - places[j];
                sum += (places[j] + away * (wanted / std::sqrt(std::norm(away) + 1e-12))) / (wanted * wanted);
                weights += 1 / (wanted * wanted);
            }
            places[i] = sum / weights;
        }
    }
    // Pages are wide, so the long axis is laid flat.
    std::complex<double> sum;
    std::complex<double> squares;
    for (const auto& place : places) {
        sum += place;
        squares += place * place;
    }
    const auto turn = std::polar(1.0, -std::arg(squares - sum * sum / static_cast<double>(count)) / 2);
    for (std::size_t i = 0; i < count; ++i) {
        nodes[i].x = (places[i] * turn).real();
        nodes[i].y = (places[i] * turn).imag();
    }
    return nodes;
}

}  // namespace isoscope
