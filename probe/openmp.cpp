// Tells the team's accounts what OpenMP does. Clang's and Intel's runtimes call us through OMPT. GCC's has no such
// interface, so we stand between the program and its entry points.
#include <dlfcn.h>

#include "probe/host_program.hpp"
#include "probe/team.hpp"

namespace {

using namespace isoscope::probe;

/// Clang's runtime has GCC's entry points too. Whichever way is used first is the only one that counts.
std::atomic<bool> uses_ompt = false;
std::atomic<bool> uses_gomp = false;

using GompCall = Word(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);
#define GOMP_WORDS Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l
#define GOMP_PASSED a, b, c, d, e, f, g, h, i, j, k, l

/// The body of the region that this thread is in, and the address that it returns to.
thread_local const void* own_body = nullptr;
thread_local const void* body_return = nullptr;

/// Python's packages each bring a runtime of their own, and every call must go to that of its caller.
class GompFunction {
public:
    constexpr explicit GompFunction(const char* name) : name_(name) {}

    GompCall* for_code_at(const void* caller) {
        if (!is_sought_) {
            global_ = dlsym(RTLD_NEXT, name_);
            is_sought_ = true;
        }
        if (void* found = global_.load(std::memory_order_relaxed)) return reinterpret_cast<GompCall*>(found);
        struct Known {
            const void* caller;
            const char* name;
            void* function;
        };
        static thread_local std::array<Known, 31> cache;
        Known& known = cache[(reinterpret_cast<Word>(caller) ^ reinterpret_cast<Word>(name_)) % cache.size()];
        if (known.caller != caller || known.name != name_) {
            void* library = dlopen(file_of(caller), RTLD_LAZY | RTLD_NOLOAD);
            void* found = library != nullptr ? dlsym(library, name_) : nullptr;
            known = {caller, name_, found != nullptr && file_of(found) != file_of(this) ? found : next_symbol(name_)};
        }
        return reinterpret_cast<GompCall*>(known.function);
    }

private:
    const char* name_;
    std::atomic<bool> is_sought_ = false;
    std::atomic<void*> global_ = nullptr;
};

struct Region {
    void (*body)(void*);
    void* data;
    bool has_accounts;
    int (*thread_number)();
    int (*team_size)();
};

/// Called from the same instruction as the body, this shows where a jump at the body's end would return to.
[[gnu::noinline]] void note_return(void* /*data*/) {
    body_return = CALL_SITE;
}

[[gnu::noinline]] void call_body(void (*body)(void*), void* data) {
    body(data);
    // Keeps the call from becoming a jump.
    __asm__ volatile("");
}

void run_body(void* given) {
    const Region& region = *static_cast<Region*>(given);
    const void* outer = own_body;
    own_body = reinterpret_cast<void*>(region.body);
    region.has_accounts ? join_team(region.thread_number(), region.team_size()) : enter_nested(region.team_size());
    if (void (*volatile first)(void*) = note_return; body_return == nullptr) call_body(first, nullptr);
    call_body(region.body, region.data);
    region.has_accounts ? leave_team() : leave_nested();
    own_body = outer;
}

template <class Start>
Word run_region(Word body, Word data, Start start) {
    if (!is_watching() || uses_ompt) return start(body, data);
    if (!uses_gomp.load(std::memory_order_relaxed)) uses_gomp = true;
    static GompFunction number("omp_get_thread_num");
    static GompFunction size("omp_get_num_threads");
    const auto* site = reinterpret_cast<const void*>(body);  // NOLINT(performance-no-int-to-ptr)
    const auto query = [&](GompFunction& function) {
        return reinterpret_cast<int (*)()>(reinterpret_cast<void*>(function.for_code_at(site)));
    };
    Region region{reinterpret_cast<void (*)(void*)>(const_cast<void*>(site)),
                  reinterpret_cast<void*>(data),  // NOLINT(performance-no-int-to-ptr)
                  begin_region(site), query(number), query(size)};
    const Word result = start(reinterpret_cast<Word>(&run_body), reinterpret_cast<Word>(&region));
    if (region.has_accounts) end_region();
    return result;
}

/// A call at the very end of a body is a jump, and seems to come from us.
const void* true_site(const void* site) {
    return site == body_return ? own_body : site;
}

template <class Work>
Word at_barrier(const void* site, Work work) {
    if (uses_ompt) return work();
    arrive();
    const Word result = work();
    depart(site);
    return result;
}

template <class Work>
Word at_lock(const void* site, Work work) {
    if (uses_ompt || !is_in_team()) return work();
    const double since = now();
    const Word result = work();
    add_hold(site, isoscope::records::synchronisation, now() - since);
    return result;
}

}  // namespace

#define GOMP_WRAPPER(name, body)                                               \
    EXPORTED Word name(GOMP_WORDS) {                                           \
        static GompFunction next(#name);                                       \
        const void* site = true_site(CALL_SITE);                               \
        const auto work = [&] { return next.for_code_at(site)(GOMP_PASSED); }; \
        body;                                                                  \
    }
#define GOMP_REGION(name)                                                                                         \
    EXPORTED Word name(GOMP_WORDS) {                                                                              \
        static GompFunction next(#name);                                                                          \
        GompCall* start = next.for_code_at(reinterpret_cast<const void*>(a));                                     \
        return run_region(a, b,                                                                                   \
                          [&](Word body, Word data) { return start(body, data, c, d, e, f, g, h, i, j, k, l); }); \
    }
#define GOMP_BARRIER(name) GOMP_WRAPPER(name, return at_barrier(site, work))
#define GOMP_LOCK(name) GOMP_WRAPPER(name, return at_lock(site, work))
#define GOMP_TASK(name) GOMP_WRAPPER(name, note_task(); return work())

// NOLINTBEGIN(performance-no-int-to-ptr)
GOMP_REGION(GOMP_parallel)
GOMP_REGION(GOMP_parallel_sections)
GOMP_REGION(GOMP_parallel_loop_static)
GOMP_REGION(GOMP_parallel_loop_dynamic)
GOMP_REGION(GOMP_parallel_loop_guided)
GOMP_REGION(GOMP_parallel_loop_runtime)
GOMP_REGION(GOMP_parallel_loop_nonmonotonic_dynamic)
GOMP_REGION(GOMP_parallel_loop_nonmonotonic_guided)
GOMP_REGION(GOMP_parallel_loop_nonmonotonic_runtime)
GOMP_REGION(GOMP_parallel_loop_maybe_nonmonotonic_runtime)
// NOLINTEND(performance-no-int-to-ptr)
GOMP_BARRIER(GOMP_barrier)
GOMP_BARRIER(GOMP_barrier_cancel)
GOMP_BARRIER(GOMP_loop_end)
GOMP_BARRIER(GOMP_loop_end_cancel)
GOMP_BARRIER(GOMP_sections_end)
GOMP_BARRIER(GOMP_sections_end_cancel)
GOMP_LOCK(GOMP_critical_start)
GOMP_LOCK(GOMP_critical_name_start)
GOMP_LOCK(GOMP_atomic_start)
GOMP_LOCK(GOMP_ordered_start)
GOMP_LOCK(GOMP_single_copy_start)
GOMP_LOCK(omp_set_lock)
GOMP_LOCK(omp_set_lock_)
GOMP_LOCK(omp_set_nest_lock)
GOMP_LOCK(omp_set_nest_lock_)
GOMP_TASK(GOMP_task)
GOMP_TASK(GOMP_taskloop)
GOMP_TASK(GOMP_taskloop_ull)
GOMP_WRAPPER(GOMP_single_start, const Word is_chosen = work(); if ((is_chosen & 1) != 0) begin_single();
             return is_chosen)

namespace {

// The numbers below are fixed by the OpenMP standard, version 5.0, so no runtime's header is needed.
struct OmptData {
    std::uint64_t value;
};
constexpr int ompt_begin = 1;
/// What we keep in the data of a region, and of each thread's part in it.
enum : std::uint64_t { with_accounts = 1, nested };

const void* site_before(const void* return_address) {
    return return_address != nullptr ? static_cast<const char*>(return_address) - 1 : nullptr;
}

void on_region(OmptData* /*task*/, const void* /*frame*/, OmptData* region, unsigned /*size*/, int /*flags*/,
               const void* code) {
    region->value = begin_region(site_before(code)) ? with_accounts : nested;
}

void on_region_end(OmptData* region, OmptData* /*task*/, int /*flags*/, const void* /*code*/) {
    if (region->value == with_accounts) end_region();
}

void on_member(int moment, OmptData* region, OmptData* task, unsigned size, unsigned thread, int flags) {
    // A worker's end is reported late, and with a copy of the data, so it keeps its own record.
    static thread_local int nesting = 0;
    if (constexpr int initial_task = 1; (flags & initial_task) != 0 || task == nullptr) return;
    if (moment == ompt_begin && region->value == with_accounts) {
        join_team(static_cast<int>(thread), static_cast<int>(size));
    } else if (moment == ompt_begin) {
        ++nesting;
        enter_nested(static_cast<int>(size));
    } else if (nesting > 0) {
        --nesting;
        leave_nested();
    } else {
        // A worker is told of its end only as the next region starts, when its last stretch is long over.
        leave_team();
    }
}

void on_barrier(int kind, int moment, OmptData* region, OmptData* /*task*/, const void* code) {
    constexpr int taskwait = 5;
    constexpr int reduction = 7;
    if (kind >= taskwait && kind <= reduction) return;
    // The barrier that ends a region has no region when it ends.
    if (moment == ompt_begin) {
        arrive();
    } else if (region != nullptr) {
        depart(site_before(code));
    }
}

void on_work(int kind, int moment, OmptData* /*region*/, OmptData* /*task*/, std::uint64_t /*count*/,
             const void* /*code*/) {
    if (constexpr int single_executor = 3; kind == single_executor && moment == ompt_begin) begin_single();
}

void on_task(OmptData* /*parent*/, const void* /*frame*/, OmptData* /*task*/, int /*flags*/, int /*depends*/,
             const void* /*code*/) {
    note_task();
}

thread_local double lock_since = 0;

void on_lock(int kind, unsigned /*hint*/, unsigned /*how*/, std::uint64_t /*lock*/, const void* /*code*/) {
    constexpr int test_lock = 2;
    constexpr int test_nest_lock = 4;
    lock_since = is_in_team() && kind != test_lock && kind != test_nest_lock ? now() : 0;
}

void on_locked(int /*kind*/, std::uint64_t /*lock*/, const void* code) {
    if (lock_since > 0) add_hold(site_before(code), isoscope::records::synchronisation, now() - lock_since);
    lock_since = 0;
}

int start_ompt(void* (*look_up)(const char*), int /*device*/, OmptData* /*tool*/) {
    const auto set = reinterpret_cast<int (*)(int, void*)>(look_up("ompt_set_callback"));
    const auto on = [&](int event, auto* callback) { set(event, reinterpret_cast<void*>(callback)); };
    on(3, on_region);
    on(4, on_region_end);
    on(5, on_task);
    on(7, on_member);
    on(20, on_work);
    on(23, on_barrier);
    on(26, on_lock);
    on(27, on_locked);
    uses_ompt = true;
    return 1;
}

}  // namespace

EXPORTED void* ompt_start_tool(unsigned /*version*/, const char* /*runtime*/) {
    static struct {
        decltype(&start_ompt) start = start_ompt;
        void (*finish)(OmptData*) = [](OmptData*) {};
        OmptData data{};
    } tool;
    return uses_gomp ? nullptr : &tool;
}
