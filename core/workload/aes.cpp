#include "core/workload/aes.hpp"

#include <bit>

#include "core/base/error.hpp"
#include "core/workload/arrays.hpp"

namespace isoscope {
namespace {

using aes::Block;
using Byte = std::uint8_t;

// FIPS-197, appendix C.3.
constexpr Block plain_text{0x00, 0x11, 0x22, 0x33, 0x44, 0x55, 0x66, 0x77,
                           0x88, 0x99, 0xaa, 0xbb, 0xcc, 0xdd, 0xee, 0xff};
constexpr Block cipher_text{0x8e, 0xa2, 0xb7, 0xca, 0x51, 0x67, 0x45, 0xbf,
                            0xea, 0xfc, 0x49, 0x90, 0x4b, 0x49, 0x60, 0x89};

/// In GF(2⁸).
Byte times(Byte a, Byte b) {
    Byte product = 0;
    for (; b != 0; b >>= 1U) {
        if (b % 2 == 1) product ^= a;
        a = static_cast<Byte>(a << 1U ^ (a >= 0x80 ? 0x1B : 0));
    }
    return product;
}

aes::Tables make_tables() {
    aes::Tables made{};
    for (int value = 0; value < 256; ++value) {
        Byte inverse = 0;
        while (value != 0 && times(static_cast<Byte>(value), inverse) != 1) ++inverse;
        Byte& result = made.substitution.at(value) = 0x63;
        for (int turn = 0; turn < 5; ++turn) result ^= std::rotl(inverse, turn);
    }
    const auto key = [&](int index) -> Byte& { return made.round_keys.at(index / 16).at(index % 16); };
    for (int index = 0; index < 16 * (aes::rounds + 1); ++index) {
        if (index < 32) {
            key(index) = static_cast<Byte>(index);
            continue;
        }
        const int word = index / 4;
        Byte mixed = key(4 * (word - 1) + (index + (word % 8 == 0 ? 1 : 0)) % 4);
        if (word % 4 == 0) mixed = made.substitution.at(mixed);
        if (index % 32 == 0) mixed ^= 1 << (index / 32 - 1);
        key(index) = key(index - 32) ^ mixed;
    }
    return made;
}

Block encrypted(Block state) {
    for (int round = 0; round <= aes::rounds; ++round) {
        Block shifted = state;
        for (int i = 0; i < 16 && round > 0; ++i)
            shifted.at(i) = aes::tables().substitution.at(state.at((i + 4 * (i % 4)) % 16));
        for (int i = 0; i < 16; ++i) {
            const auto below = [&](int rows) { return shifted.at(i - i % 4 + (i + rows) % 4); };
            const bool mixes = round > 0 && round < aes::rounds;
            state.at(i) = (mixes ? times(below(0), 2) ^ times(below(1), 3) ^ below(2) ^ below(3) : below(0)) ^
                          aes::tables().round_keys.at(round).at(i);
        }
    }
    return state;
}

void fill_aes_input(const Problem& problem, std::span<std::byte> input) {
    fill_with_bytes(problem, input);
    next_array<Block>(input, 1).front() = plain_text;
}

/// The part of the sampled blocks that are wrong.
ErrorCheck aes_reference(const Problem& problem, std::span<const std::byte> input) {
    const auto blocks = next_array<Block>(input, problem.n);
    std::map<std::int64_t, Block> expected;
    for (const std::int64_t index : sampled_outputs(problem.n, 2000)) expected[index] = encrypted(blocks[index]);
    return [=](std::span<const std::byte> output) -> double {
        const auto found = next_array<Block>(output, problem.n);
        const auto is_unwritten = [](const Block& block) {
            return std::ranges::count(block, 0xFF) == std::ssize(block);
        };
        if (std::ranges::any_of(found, is_unwritten)) return NAN;
        const auto wrong =
            std::ranges::count_if(expected, [&](const auto& entry) { return found[entry.first] != entry.second; });
        return static_cast<double>(wrong) / static_cast<double>(expected.size());
    };
}

std::string judge_aes(const Problem& /*problem*/, const Buffers& buffers) {
    if (!std::ranges::equal(buffers.output.first(cipher_text.size()), std::as_bytes(std::span(cipher_text))))
        throw RunError("the first block is not the cipher text of FIPS-197");
    return "it gives the cipher text of FIPS-197";
}

}  // namespace

const aes::Tables& aes::tables() {
    static const Tables made = make_tables();
    return made;
}

std::vector<Workload> aes_workloads() {
    return {{.name = "aes",
             .description = "AES-256 encryption; n counts blocks; work is their 16·n bytes",
             .counts = "blocks",
             .work_unit = "B",
             .takes_batch = false,
             .unit_size = Workload::undivided,
             .takes_precision = false,
             .work = [](double n, double) { return 16 * n; },
             .footprint =
                 [](const Problem& problem) {
                     return Footprint{problem.bytes_of(4), problem.bytes_of(4)};
                 },
             .fill_input = fill_aes_input,
             .reference = aes_reference,
             .tolerance = no_tolerance,
             .judge = judge_aes}};
}

}  // namespace isoscope
