// Stands between the program and MPI. Fortran's bindings call the C functions, by either name, so the wrappers of their
// own names only note the caller.
#include <cerrno>

#include "probe/board.hpp"
#include "probe/team.hpp"
#include "probe/timeline.hpp"
#include "probe/traffic.hpp"

namespace {

using namespace isoscope;
using namespace isoscope::probe;
using enum MpiCall::Kind;
using enum MpiCall::Mode;

/// No function of MPI has more arguments.
using MpiFunction = int(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);
#define MPI_WORDS \
    Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l, Word m, Word n
#define MPI_PASSED a, b, c, d, e, f, g, h, i, j, k, l, m, n
using Arguments = std::array<Word, 14>;

thread_local const void* fortran_site = nullptr;
bool is_running = false;

int call_mpi(const MpiCall& call, const char* name, MpiFunction* function, const void* site, const Arguments& given) {
    const auto work = [&] {
        const auto& [MPI_PASSED] = given;
        return function(MPI_PASSED);
    };
    if (!is_watching() || !(is_running || call.kind == starts_mpi)) return work();
    if (fortran_site != nullptr) site = fortran_site;
    const bool is_of_team = is_in_team();
    const bool is_of_timeline = !is_team_member() && is_on_timeline();
    const double start = now();
    if (is_of_timeline) enter_call(site, start);
    ++unwatched_depth;
    PartnerWatch watch(partners_of(call, given.data()), start);
    const int status = work();
    const int error = errno;
    if (call.kind == starts_mpi && status == 0) {
        note_parallel();
        is_running = start_traffic();
        note_mpi_start();
        if (!is_running) note_unseen("an MPI of an unknown kind", true);
    }
    const double end = now();
    const double waiting = watch.finish(end, call.mode == poll);
    if (call.kind == ends_mpi) is_running = false;
    if (is_running && status == 0) count_traffic(call, name, given.data(), site, start, end);
    --unwatched_depth;
    const records::Use rest =
        call.kind == starts_mpi || call.kind == ends_mpi ? records::synchronisation : records::communication;
    if (is_of_timeline) leave_call(site, end, waiting > 0 ? waiting / (end - start) : 0, rest);
    if (is_of_team) {
        add_hold(site, records::imbalance, waiting);
        add_hold(site, rest, end - start - waiting);
    }
    errno = error;
    return status;
}

constexpr MpiCall send{.kind = point_to_point, .communicator = 5, .data = {1, 2}, .destination = 3};
constexpr MpiCall receive{.kind = point_to_point, .communicator = 5, .source = 3};
constexpr MpiCall exchange{.kind = point_to_point, .communicator = 10, .data = {1, 2}, .destination = 3, .source = 8};
constexpr MpiCall replace{.kind = point_to_point, .communicator = 7, .data = {1, 2}, .destination = 3, .source = 5};
constexpr MpiCall look{.kind = point_to_point, .communicator = 2, .source = 0};
constexpr MpiCall start_one{starts_requests, posted};
constexpr MpiCall start_all{.kind = starts_requests, .mode = posted, .data = {0}};
constexpr MpiCall complete{completes};
constexpr MpiCall barrier{tree, blocking, 0};
constexpr MpiCall broadcast{tree, blocking, 4, {1, 2}};
constexpr MpiCall reduce{tree, blocking, 6, {2, 3}};
constexpr MpiCall reduce_all{tree, blocking, 5, {2, 3}};
constexpr MpiCall gather{.kind = gathers, .communicator = 7, .data = {1, 2}, .root = 6, .of_root = {4, 5}};
constexpr MpiCall gather_v{.kind = gathers, .communicator = 8, .data = {1, 2}, .root = 7, .of_root = {4, 6, true}};
constexpr MpiCall scatter{.kind = gathers, .communicator = 7, .data = {4, 5}, .root = 6, .of_root = {1, 2}};
constexpr MpiCall scatter_v{.kind = gathers, .communicator = 8, .data = {5, 6}, .root = 7, .of_root = {1, 3, true}};
// What is received is always described, even with MPI_IN_PLACE.
constexpr MpiCall gather_all{gathers, blocking, 6, {4, 5}};
constexpr MpiCall gather_all_v{gathers, blocking, 7, {4, 6, true}};
constexpr MpiCall swap_all{all_to_all, blocking, 6, {4, 5}};
constexpr MpiCall swap_all_v{all_to_all, blocking, 8, {5, 7, true}};
constexpr MpiCall swap_all_w{all_to_all, blocking, 8, {5, 7, true, true}};
constexpr MpiCall reduce_scatter{gathers, blocking, 5, {2, 3, true}};
constexpr MpiCall reduce_blocks{gathers, blocking, 5, {2, 3}};

}  // namespace

#define MPI_WRAPPER(symbol, name, call)                                           \
    EXPORTED int symbol(MPI_WORDS) {                                              \
        static Next<MpiFunction> next(#symbol);                                   \
        return call_mpi(call, "MPI_" #name, next.get(), CALL_SITE, {MPI_PASSED}); \
    }
#define FORTRAN_WRAPPER(symbol)                 \
    EXPORTED void symbol(MPI_WORDS) {           \
        static Next<MpiFunction> next(#symbol); \
        fortran_site = CALL_SITE;               \
        next.get()(MPI_PASSED);                 \
        fortran_site = nullptr;                 \
    }
#define MPI_IN_C(name, call) MPI_WRAPPER(MPI_##name, name, call) MPI_WRAPPER(PMPI_##name, name, call)
#define MPI_WRAPPERS(name, lower, call) \
    MPI_IN_C(name, call)                \
    FORTRAN_WRAPPER(mpi_##lower##_) FORTRAN_WRAPPER(mpi_##lower##_f08_) FORTRAN_WRAPPER(mpi_##lower##_f08ts_)
#define MPI_COLLECTIVE(name, lower, call) \
    MPI_WRAPPERS(name, lower, call) MPI_WRAPPERS(I##lower, i##lower, (call).as(posted))

MPI_WRAPPERS(Send, send, send)
MPI_WRAPPERS(Ssend, ssend, send)
MPI_WRAPPERS(Bsend, bsend, send)
MPI_WRAPPERS(Rsend, rsend, send)
MPI_WRAPPERS(Isend, isend, send.as(posted))
MPI_WRAPPERS(Issend, issend, send.as(posted))
MPI_WRAPPERS(Ibsend, ibsend, send.as(posted))
MPI_WRAPPERS(Irsend, irsend, send.as(posted))
MPI_WRAPPERS(Send_init, send_init, send.as(persistent))
MPI_WRAPPERS(Ssend_init, ssend_init, send.as(persistent))
MPI_WRAPPERS(Bsend_init, bsend_init, send.as(persistent))
MPI_WRAPPERS(Rsend_init, rsend_init, send.as(persistent))
MPI_WRAPPERS(Recv, recv, receive)
MPI_WRAPPERS(Irecv, irecv, receive.as(posted))
MPI_WRAPPERS(Recv_init, recv_init, receive.as(persistent))
MPI_WRAPPERS(Sendrecv, sendrecv, exchange)
MPI_WRAPPERS(Sendrecv_replace, sendrecv_replace, replace)
MPI_WRAPPERS(Probe, probe, look)
MPI_WRAPPERS(Mprobe, mprobe, look)
MPI_WRAPPERS(Iprobe, iprobe, look.as(poll))
MPI_WRAPPERS(Start, start, start_one)
MPI_WRAPPERS(Startall, startall, start_all)
MPI_WRAPPERS(Wait, wait, complete)
MPI_WRAPPERS(Waitall, waitall, complete)
MPI_WRAPPERS(Waitany, waitany, complete)
MPI_WRAPPERS(Waitsome, waitsome, complete)
MPI_WRAPPERS(Test, test, complete.as(poll))
MPI_WRAPPERS(Testall, testall, complete.as(poll))
MPI_WRAPPERS(Testany, testany, complete.as(poll))
MPI_WRAPPERS(Testsome, testsome, complete.as(poll))
MPI_WRAPPERS(Comm_split, comm_split, barrier)
MPI_WRAPPERS(Comm_split_type, comm_split_type, barrier)
MPI_WRAPPERS(Comm_dup, comm_dup, barrier)
MPI_WRAPPERS(Comm_create, comm_create, barrier)
MPI_WRAPPERS(Cart_create, cart_create, barrier)
MPI_WRAPPERS(Cart_sub, cart_sub, barrier)
MPI_WRAPPERS(Comm_free, comm_free, MpiCall{frees_communicator})
MPI_WRAPPERS(Comm_disconnect, comm_disconnect, MpiCall{frees_communicator})
MPI_WRAPPERS(Init, init, MpiCall{starts_mpi})
MPI_WRAPPERS(Init_thread, init_thread, MpiCall{starts_mpi})
MPI_WRAPPERS(Finalize, finalize, MpiCall{ends_mpi})
MPI_COLLECTIVE(Barrier, barrier, barrier)
MPI_COLLECTIVE(Bcast, bcast, broadcast)
MPI_COLLECTIVE(Reduce, reduce, reduce)
MPI_COLLECTIVE(Allreduce, allreduce, reduce_all)
MPI_COLLECTIVE(Scan, scan, reduce_all)
MPI_COLLECTIVE(Exscan, exscan, reduce_all)
MPI_COLLECTIVE(Gather, gather, gather)
MPI_COLLECTIVE(Gatherv, gatherv, gather_v)
MPI_COLLECTIVE(Scatter, scatter, scatter)
MPI_COLLECTIVE(Scatterv, scatterv, scatter_v)
MPI_COLLECTIVE(Allgather, allgather, gather_all)
MPI_COLLECTIVE(Allgatherv, allgatherv, gather_all_v)
MPI_COLLECTIVE(Alltoall, alltoall, swap_all)
MPI_COLLECTIVE(Alltoallv, alltoallv, swap_all_v)
MPI_COLLECTIVE(Alltoallw, alltoallw, swap_all_w)
MPI_COLLECTIVE(Reduce_scatter, reduce_scatter, reduce_scatter)
MPI_COLLECTIVE(Reduce_scatter_block, reduce_scatter_block, reduce_blocks)
MPI_IN_C(Put, MpiCall{})
MPI_IN_C(Get, MpiCall{})
MPI_IN_C(Accumulate, MpiCall{})
MPI_IN_C(Get_accumulate, MpiCall{})
MPI_IN_C(Fetch_and_op, MpiCall{})
MPI_IN_C(Compare_and_swap, MpiCall{})
MPI_IN_C(Rput, MpiCall{})
MPI_IN_C(Rget, MpiCall{})
MPI_IN_C(Win_fence, MpiCall{})
MPI_IN_C(Win_lock, MpiCall{})
MPI_IN_C(Win_unlock, MpiCall{})
MPI_IN_C(Win_flush, MpiCall{})
MPI_IN_C(Win_wait, MpiCall{})
MPI_IN_C(Win_complete, MpiCall{})
MPI_IN_C(Neighbor_allgather, MpiCall{})
MPI_IN_C(Neighbor_allgatherv, MpiCall{})
MPI_IN_C(Neighbor_alltoall, MpiCall{})
MPI_IN_C(Neighbor_alltoallv, MpiCall{})
MPI_IN_C(Neighbor_alltoallw, MpiCall{})
MPI_IN_C(Ineighbor_alltoall, MpiCall{})
MPI_IN_C(Ineighbor_alltoallv, MpiCall{})
MPI_IN_C(Isendrecv, MpiCall{})
MPI_IN_C(Psend_init, MpiCall{})
MPI_IN_C(Comm_spawn, MpiCall{})
MPI_IN_C(File_open, MpiCall{})
MPI_IN_C(File_close, MpiCall{})
MPI_IN_C(File_read, MpiCall{})
MPI_IN_C(File_read_all, MpiCall{})
MPI_IN_C(File_read_at, MpiCall{})
MPI_IN_C(File_read_at_all, MpiCall{})
MPI_IN_C(File_write, MpiCall{})
MPI_IN_C(File_write_all, MpiCall{})
MPI_IN_C(File_write_at, MpiCall{})
MPI_IN_C(File_write_at_all, MpiCall{})
