#include "probe/traffic.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <numeric>

#include "probe/board.hpp"

namespace isoscope::probe {
namespace {

MpiLibrary mpi;
Next<int(Word, int*)> size_of_communicator("PMPI_Comm_size");
Next<int(Word, int*)> rank_in("PMPI_Comm_rank");
Next<int(Word, int*)> is_between_groups("PMPI_Comm_test_inter");
Next<int(Word, Word*)> group_of("PMPI_Comm_group");
Next<int(Word*)> free_group("PMPI_Group_free");
Next<int(Word, int, const int*, Word, int*)> translate("PMPI_Group_translate_ranks");
Next<int(Word, long long*)> size_of_type("PMPI_Type_size_x");

struct Communicator {
    Word handle = 0;
    int size = 0;
    int rank = 0;
    /// Each member's rank in the world. Null for a communicator between two groups.
    int* members = nullptr;
};

struct Request {
    Word handle = 0;
    int partner = -1;
    /// Below zero for one that receives.
    double bytes = -1;
};

struct Sent {
    long long messages;
    long long bytes;
};

Communicator world;
std::array<Communicator, 256> communicators;
std::array<Request, 8192> requests;
Sent* sent_to = nullptr;

/// The partners of what this thread has posted since it last waited.
struct Pending {
    std::array<int, 64> ranks;
    std::size_t count = 0;
    bool is_anyone = false;
    bool was_awaited = false;
};
thread_local Pending pending;
thread_local std::array<int, 2> two_partners;

bool is_mpich() {
    return mpi.kind == MpiLibrary::Kind::mpich;
}

/// MPICH's handles are 32-bit integers, and the rest of their word is arbitrary.
Word handle_in(Word word) {
    return is_mpich() ? static_cast<std::uint32_t>(word) : word;
}

template <class Value>
const Value* array_at(Word address) {
    return reinterpret_cast<const Value*>(address);  // NOLINT(performance-no-int-to-ptr)
}

Word handle_at(Word array, int index) {
    return is_mpich() ? array_at<std::uint32_t>(array)[index] : array_at<Word>(array)[index];
}

Communicator describe(Word handle) {
    Communicator found{handle};
    int is_between = 1;
    if (is_between_groups.get()(handle, &is_between) != 0 || is_between != 0) return found;
    size_of_communicator.get()(handle, &found.size);
    rank_in.get()(handle, &found.rank);
    found.members = static_cast<int*>(std::malloc(2 * sizeof(int) * found.size));
    if (found.members == nullptr) return {handle};
    std::iota(found.members + found.size, found.members + 2L * found.size, 0);
    Word own = 0;
    Word all = 0;
    group_of.get()(handle, &own);
    group_of.get()(mpi.world, &all);
    translate.get()(own, found.size, found.members + found.size, all, found.members);
    free_group.get()(&own);
    free_group.get()(&all);
    return found;
}

Communicator communicator_of(const MpiCall& call, const Word* arguments) {
    const Word handle = handle_in(arguments[call.communicator]);
    if (handle == world.handle) return world;
    const Locked locked;
    auto* known = std::ranges::find(communicators, handle, &Communicator::handle);
    if (known != communicators.end()) return *known;
    known = std::ranges::find(communicators, 0U, &Communicator::handle);
    return known != communicators.end() ? *known = describe(handle) : Communicator{};
}

/// Below zero for no process, for any, and for one that is not of our world.
int world_rank(const Communicator& communicator, Word rank) {
    const int own = static_cast<int>(rank);
    return own >= 0 && own < communicator.size ? communicator.members[own] : -1;
}

bool is_any_source(Word rank) {
    return static_cast<int>(rank) == (is_mpich() ? -2 : -1);
}

Request& request_at(Word handle) {
    std::size_t slot = handle * 0x9E3779B97F4A7C15 >> 51;
    for (int tries = 0; tries < 16 && requests[slot].handle != 0 && requests[slot].handle != handle; ++tries)
        slot = (slot + 1) % requests.size();
    return requests[slot];
}

void expect(int rank, bool is_anyone) {
    if (pending.was_awaited) pending = {};
    pending.is_anyone |= is_anyone || pending.count == pending.ranks.size();
    const auto end = pending.ranks.begin() + pending.count;
    if (!pending.is_anyone && rank >= 0 && std::find(pending.ranks.begin(), end, rank) == end)
        pending.ranks[pending.count++] = rank;
}

double bytes_of(int count, Word type) {
    long long size = 0;
    if (count > 0) size_of_type.get()(type, &size);
    return static_cast<double>(count) * static_cast<double>(size);
}

double bytes_of(const MpiCall::Data& data, const Word* arguments) {
    return data.count < 0 ? 0 : bytes_of(static_cast<int>(arguments[data.count]), arguments[data.type]);
}

using Counts = std::array<double, records::count_count>;

void add_message(Counts& counts, int partner, double bytes) {
    if (partner < 0 || partner == world.rank) return;
    counts[records::messages] += 1;
    counts[records::bytes] += bytes;
    sent_to[partner].messages += 1;
    sent_to[partner].bytes += static_cast<long long>(bytes);
}

Counts collective_counts(const MpiCall& call, const Communicator& among, const Word* arguments) {
    const bool is_root = call.root >= 0 && static_cast<int>(arguments[call.root]) == among.rank;
    const MpiCall::Data& data = is_root ? call.of_root : call.data;
    const int depth = std::bit_width(static_cast<unsigned>(among.size - 1));
    double bytes =
        data.has_counts ? 0 : bytes_of(data, arguments) * (call.kind == MpiCall::tree ? depth : among.size - 1);
    int blocks = data.has_counts ? 0 : among.size - 1;
    for (int rank = 0; rank < among.size && data.has_counts; ++rank) {
        const int count = rank == among.rank ? 0 : array_at<int>(arguments[data.count])[rank];
        bytes += bytes_of(count, data.has_types ? handle_at(arguments[data.type], rank) : arguments[data.type]);
        blocks += count > 0 ? 1 : 0;
    }
    Counts counts{};
    counts[records::collectives] = 1;
    counts[records::collective_bytes] = bytes;
    call.kind == MpiCall::all_to_all ? counts[records::all_to_all_steps] = blocks : counts[records::tree_steps] = depth;
    return counts;
}

}  // namespace

bool start_traffic() {
    mpi = mpi_library();
    if (mpi.kind == MpiLibrary::Kind::unknown) return false;
    world = describe(mpi.world);
    sent_to = static_cast<Sent*>(std::calloc(world.size, sizeof(Sent)));
    open_board(world.rank, world.size);
    return world.members != nullptr && sent_to != nullptr;
}

std::span<const int> partners_of(const MpiCall& call, const Word* arguments) {
    const std::span<const int> everyone(world.members, world.size);
    if (call.kind == MpiCall::frees_communicator) {
        const Locked locked;
        auto* known = std::ranges::find(communicators, handle_at(arguments[0], 0), &Communicator::handle);
        if (known == communicators.end()) return {};
        std::free(known->members);
        *known = {};
    }
    if (call.kind == MpiCall::completes) {
        pending.was_awaited = true;
        return pending.is_anyone ? everyone : std::span<const int>(pending.ranks.data(), pending.count);
    }
    if (call.kind == MpiCall::ends_mpi || call.kind == MpiCall::unpriced) return everyone;
    if (call.communicator < 0 || call.mode == MpiCall::persistent) return {};
    const Communicator among = communicator_of(call, arguments);
    const bool is_anyone =
        call.kind != MpiCall::point_to_point || (call.source >= 0 && is_any_source(arguments[call.source]));
    two_partners = {call.destination >= 0 ? world_rank(among, arguments[call.destination]) : -1,
                    call.source >= 0 ? world_rank(among, arguments[call.source]) : -1};
    if (call.mode != MpiCall::posted) return is_anyone ? std::span<const int>(among.members, among.size) : two_partners;
    expect(std::ranges::max(two_partners), is_anyone);
    return {};
}

void count_traffic(const MpiCall& call, const char* name, const Word* arguments, const void* site, double start,
                   double end) {
    const Communicator among = call.communicator >= 0 ? communicator_of(call, arguments) : world;
    if (call.kind == MpiCall::unpriced || among.members == nullptr) return note_unpriced(name);
    const bool is_collective = call.kind >= MpiCall::tree && call.kind <= MpiCall::all_to_all;
    Counts counts = is_collective ? collective_counts(call, among, arguments) : Counts{};
    const double bytes = call.destination >= 0 ? bytes_of(call.data, arguments) : -1;

    const Locked locked;
    if (is_collective && among.size == world.size) note_meeting_of_all_ranks();
    if (call.mode == MpiCall::persistent) {
        const Word handle = handle_at(arguments[call.communicator + 1], 0);
        request_at(handle) = {handle, world_rank(among, arguments[std::max(call.destination, call.source)]), bytes};
    } else if (call.destination >= 0) {
        add_message(counts, world_rank(among, arguments[call.destination]), bytes);
    } else if (call.kind == MpiCall::starts_requests) {
        for (int k = 0; k < (call.data.count >= 0 ? static_cast<int>(arguments[0]) : 1); ++k) {
            const Word handle = handle_at(arguments[call.data.count + 1], k);
            const Request& request = request_at(handle);
            if (request.handle != handle) note_unpriced(name);
            expect(request.partner, false);
            if (request.handle == handle && request.bytes >= 0) add_message(counts, request.partner, request.bytes);
        }
    }
    Place& place = place_at({{site}});
    place.cover(start, end);
    for (std::size_t k = 0; k < counts.size(); ++k) place.counts[k] += counts[k];
    if (static double worked_before = 0; call.mode == MpiCall::blocking) {
        if (float* sample = place.add_stretch(1)) *sample = static_cast<float>(own_working_seconds() - worked_before);
        worked_before = own_working_seconds();
    }
}

void write_partners(int process) {
    std::array<char, 800> text{};
    for (int rank = 0, length = 0; sent_to != nullptr && rank < world.size; ++rank) {
        if (const auto [messages, bytes] = sent_to[rank]; messages > 0)
            length += std::snprintf(&text[length], text.size() - length, " %d %lld %lld", rank, messages, bytes);
        if (length == 0 || (length < 700 && rank + 1 < world.size)) continue;
        record("%s %d%s", records::partners, process, text.data());
        length = 0;
    }
}

}  // namespace isoscope::probe
