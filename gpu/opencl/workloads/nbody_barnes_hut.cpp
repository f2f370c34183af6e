// `nbody-barnes-hut`. The host builds the tree. Each work-item walks it alone; or, when tiled, a group walks it
// together through a window in local memory, and opens a cell that is too near for any of its bodies.
#include "core/device/host_memory.hpp"
#include "core/device/octree.hpp"
#include "core/workload/arrays.hpp"
#include "gpu/opencl/gravity.hpp"
#include "gpu/opencl/session.hpp"

namespace isoscope::opencl {
namespace {

constexpr const char* nbody_barnes_hut_source = R"(
typedef struct { real x, y, z, w, reach_squared; uint next; } Node;

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void walk(global const real4* in, global real* out, global const Node* nodes, uint n, uint count) {
    global const uint* order = (global const uint*)(nodes + 2 * (ulong)n);
    const uint body = order[min((uint)get_global_id(0), n - 1)];
    const real4 own = in[body];
    real4 low = own, high = own;
    real ax = 0, ay = 0, az = 0;
#if TILED
    local real4 places[GROUP];
    local Node window[GROUP];
    places[get_local_id(0)] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < GROUP; ++i) low = fmin(low, places[i]), high = fmax(high, places[i]);
#endif
    for (uint at = 0; at < count;) {
#if TILED
        const uint start = at, end = min(count, start + GROUP);
        barrier(CLK_LOCAL_MEM_FENCE);
        window[get_local_id(0)] = nodes[min(start + (uint)get_local_id(0), count - 1)];
        barrier(CLK_LOCAL_MEM_FENCE);
#else
        const uint start = 0, end = count;
        global const Node* window = nodes;
#endif
        while (at < end) {
            const Node node = window[at++ - start];
#if TILED
            const real4 centre = (real4)(node.x, node.y, node.z, 0);
            const real4 gap = centre - clamp(centre, low, high);
#else
            const real4 gap = (real4)(node.x, node.y, node.z, 0) - own;
#endif
            if (gap.x * gap.x + gap.y * gap.y + gap.z * gap.z > node.reach_squared) {
                ATTRACT(real, rsqrt1, node, own.x, own.y, own.z, ax, ay, az)
                at = node.next;
            }
        }
    }
    if (get_global_id(0) < n) out[3 * (ulong)body] = ax, out[3 * (ulong)body + 1] = ay, out[3 * (ulong)body + 2] = az;
})";

template <class Real>
class Walk {
public:
    using Tree = Octree<Real>;

    explicit Walk(Session& session)
        : session_(session),
          kernel_(session.kernel(gravity_source(session, session.is_tiled(false)) + nbody_barnes_hut_source, "walk")),
          host_(session.n * (2 * sizeof(typename Tree::Node) + sizeof(std::uint32_t))),
          lent_(session.accelerator, session.queue, host_.bytes(),
                session.sharing == Sharing::no_copies ? session.sharing : Sharing::copies) {
        auto bytes = host_.bytes();
        tree_ = {next_array<typename Tree::Node>(bytes, 2 * session.n), next_array<std::uint32_t>(bytes, session.n)};
    }

    void build() {
        auto input = session_.job.buffers.input;
        count_ = tree_.build(next_array<typename Tree::Body>(input, session_.n), true);
        lent_.lend(in_bytes({0, count_}, sizeof(typename Tree::Node)));
        lent_.lend(
            {static_cast<std::int64_t>(tree_.nodes.size_bytes()), static_cast<std::int64_t>(tree_.order.size_bytes())});
    }

    void enqueue() const { session_.launch(kernel_, session_.n, lent_, static_cast<cl_uint>(session_.n), count_); }

private:
    Session& session_;
    cl::Kernel kernel_;
    HostBuffer host_;
    LentMemory lent_;
    Tree tree_;
    cl_uint count_ = 0;
};

}  // namespace

Kernels prepare_nbody_barnes_hut(Session& session) {
    // A place and a node for each work-item.
    if (session.is_tiled(false)) session.require_local(10 * session.real_bytes);
    return in_precision(session.job.problem, [&]<class Real>(Real) {
        const auto walk = std::make_shared<Walk<Real>>(session);
        return Kernels{.enqueue = [walk](Range) { walk->enqueue(); },
                       .prepare = [walk] { walk->build(); },
                       .note = "building the tree on all the host's cores counts in the upload"};
    });
}

}  // namespace isoscope::opencl
