// `aes`. One table in local memory does the substitution and the mixing of a column at once.
#include "core/workload/aes.hpp"

#include "gpu/opencl/session.hpp"

namespace isoscope::opencl {
namespace {

constexpr const char* aes_source = R"(
uint4 looked_up(local const uint* table, uint4 bytes) {
    bytes &= 0xFF;
    return (uint4)(table[bytes.x], table[bytes.y], table[bytes.z], table[bytes.w]);
}

// A column is a little-endian word, so its first row is its lowest byte.
kernel void encrypt(global const uint4* in, global uint4* out, constant uchar* substitution, constant uint4* keys, long n) {
    local uint table[256];
    for (int i = get_local_id(0); i < 256; i += GROUP) {
        const uint once = substitution[i];
        const uint twice = once << 1 ^ (once >> 7) * 0x11B;
        table[i] = twice | once << 8 | once << 16 | (twice ^ once) << 24;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const long stretch = (n + get_num_groups(0) - 1) / get_num_groups(0);
    for (long block = get_group_id(0) * stretch + get_local_id(0); block < min(n, (long)(get_group_id(0) + 1) * stretch); block += GROUP) {
        uint4 state = in[block] ^ keys[0];
        for (int round = 1; round <= ROUNDS; ++round) {
            const uint4 a = looked_up(table, state), b = looked_up(table, state.yzwx >> 8);
            const uint4 c = looked_up(table, state.zwxy >> 16), d = looked_up(table, state.wxyz >> 24);
            state = keys[round] ^ (round < ROUNDS ? a ^ rotate(b, (uint4)8) ^ rotate(c, (uint4)16) ^ rotate(d, (uint4)24)
                                                  : (a >> 8 & 0xFF) | (b & 0xFF00) | (c & 0xFF0000) | (d << 8 & 0xFF000000));
        }
        out[block] = state;
    }
})";

}  // namespace

Kernels prepare_aes(Session& session) {
    return {[&session,
             kernel = session.kernel(fmt::format("#define ROUNDS {}\n{}", aes::rounds, aes_source), "encrypt"),
             substitution = session.constants<std::uint8_t>(aes::tables().substitution),
             keys = session.constants<aes::Block>(aes::tables().round_keys)](Range) {
        session.launch(kernel, session.busy_groups(session.n) * session.group, substitution, keys, session.n);
    }};
}

}  // namespace isoscope::opencl
