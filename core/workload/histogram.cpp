// How often each of 256 levels of red, green and blue occurs in an image of four bytes a pixel, in 32-bit counts.
#include <array>

#include "core/workload/arrays.hpp"

namespace isoscope {
namespace {

constexpr int bins = 3 * 256;

ErrorCheck histogram_reference(const Problem& problem, std::span<const std::byte> input) {
    std::array<double, bins> counts{};
    for (const auto& pixel : next_array<std::array<std::uint8_t, 4>>(input, problem.n)) {
        for (const int colour : {0, 1, 2}) ++counts.at(256 * colour + pixel.at(colour));
    }
    return [counts](std::span<const std::byte> output) {
        const auto found = next_array<std::uint32_t>(output, bins);
        double distance = 0;
        double length = 0;
        for (int bin = 0; bin < bins; ++bin) {
            distance = std::hypot(distance, found[bin] - counts.at(bin));
            length = std::hypot(length, counts.at(bin));
        }
        return distance / length;
    };
}

}  // namespace

std::vector<Workload> histogram_workloads() {
    return {{.name = "histogram",
             .description = "the histogram of a colour image of noise; n counts pixels, and so does work",
             .counts = "pixels",
             .work_unit = "pixel",
             .takes_batch = false,
             .unit_size = Workload::undivided,
             .streams_memory = true,
             .takes_precision = false,
             .work = [](double n, double) { return n; },
             .footprint =
                 [](const Problem& problem) {
                     return Footprint{problem.bytes_of(1), 4 * bins};
                 },
             .fill_input = fill_with_bytes,
             .reference = histogram_reference,
             .tolerance = no_tolerance}};
}

}  // namespace isoscope
