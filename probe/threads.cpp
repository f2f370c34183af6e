// Stands between the program and the C library's calls that start threads or make them wait. The C++ library's threads,
// locks, futures and barriers all come down to these.
#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include <execinfo.h>
#include <linux/futex.h>
#include <sys/syscall.h>

#include "probe/host_program.hpp"
#include "probe/team.hpp"
#include "probe/timeline.hpp"

namespace {

using namespace isoscope::probe;

/// All these functions take only integers and pointers, so one type serves, with words to spare.
using Call = Word(Word, Word, Word, Word, Word, Word, Word);
#define WORDS Word a, Word b, Word c, Word d, Word e, Word f, Word g
#define PASSED a, b, c, d, e, f, g

/// A program that yields this often is spinning while it waits.
constexpr int most_yields = 1000;

/// The mutex that a condition variable was last waited for with.
std::atomic<Word> pool_lock = 0;

/// The stack from the caller on. That may be the C++ library, so the first frame is not enough.
Frames frames_from(const void* site) {
    ++unwatched_depth;
    std::array<void*, 10> stack{};
    const int depth = backtrace(stack.data(), stack.size());
    --unwatched_depth;
    Frames frames{site};
    auto* const* caller = std::find(stack.begin(), stack.begin() + depth, static_cast<const char*>(site) + 1);
    for (std::size_t k = 1; k < frames.size() && caller + k < stack.begin() + depth; ++k)
        frames[k] = static_cast<char*>(caller[k]) - 1;
    return frames;
}

template <class Work>
Word paused(Pause kind, const void* site, Work work) {
    if (!is_watching() || !has_own_threads() || !is_on_timeline() || is_in_team() ||
        (kind == Pause::sleep && is_first_thread()))
        return work();
    const Frames frames = frames_from(site);
    pause_thread(kind, frames);
    const Word result = work();
    const int error = errno;
    if (is_watching()) resume_thread(kind, frames);
    errno = error;
    return result;
}

/// A free lock is taken by `attempt`, and costs no reading of the clock.
template <class Work>
Word locking(const void* site, Next<int(Word)>& attempt, Word lock, Work work) {
    if (!is_watching() || !(is_in_team() || (has_own_threads() && is_on_timeline()))) return work();
    if (lock == pool_lock.load(std::memory_order_relaxed) && is_first_thread() && !is_in_team() && works_alone())
        report_to_pool(frames_from(site));
    if (const int status = attempt.get()(lock); status != EBUSY) return status;
    const double since = now();
    const Frames frames = is_in_team() ? Frames{} : frames_from(site);
    const Word result = work();
    is_in_team() ? add_hold(site, isoscope::records::synchronisation, now() - since) : add_lock_wait(frames, since);
    return result;
}

struct Start {
    void* (*work)(void*);
    void* data;
};

void* run_thread(void* given) {
    // A key's destructor also runs when the thread is cancelled, or calls pthread_exit.
    static Next<int(unsigned*, void (*)(void*))> make_key("pthread_key_create");
    static Next<int(unsigned, const void*)> set_key("pthread_setspecific");
    static unsigned key = 0;
    static bool has_key = false;
    const Start start = *static_cast<Start*>(given);
    std::free(given);
    // Looking a name up takes the loader's lock, which must not be waited for under ours.
    make_key.get();
    if (const Locked locked; !has_key)
        has_key = make_key.get()(&key, [](void*) {
            if (is_watching()) thread_ends();
        }) == 0;
    if (has_key && set_key.get()(key, &key) == 0) thread_starts();
    return start.work(start.data);
}

}  // namespace

// Each wrapper gets its name from the assembler, since the headers declare that with its true types.
#define WRAPPER(name, body)                                   \
    EXPORTED Word probed_##name(WORDS) __asm__(#name);        \
    EXPORTED Word probed_##name(WORDS) {                      \
        static Next<Call> next(#name);                        \
        const void* site = CALL_SITE;                         \
        const auto work = [&] { return next.get()(PASSED); }; \
        body;                                                 \
    }
#define WAITS(name) WRAPPER(name, return paused(Pause::wait, site, work))
#define AWAITS_CONDITION(name) WRAPPER(name, pool_lock = b; return paused(Pause::wait, site, work))
#define SLEEPS(name) WRAPPER(name, return paused(Pause::sleep, site, work))
#define LOCKS(name, attempt) WRAPPER(name, static Next<int(Word)> first(#attempt); return locking(site, first, a, work))

WAITS(pthread_join)
WAITS(pthread_barrier_wait)
AWAITS_CONDITION(pthread_cond_wait)
AWAITS_CONDITION(pthread_cond_timedwait)
AWAITS_CONDITION(pthread_cond_clockwait)
WAITS(sem_wait)
WAITS(sem_timedwait)
WAITS(sem_clockwait)
SLEEPS(sleep)
SLEEPS(usleep)
SLEEPS(nanosleep)
SLEEPS(clock_nanosleep)
SLEEPS(poll)
SLEEPS(select)
SLEEPS(epoll_wait)
SLEEPS(sigwait)
LOCKS(pthread_mutex_lock, pthread_mutex_trylock)
LOCKS(pthread_spin_lock, pthread_spin_trylock)
LOCKS(pthread_rwlock_rdlock, pthread_rwlock_tryrdlock)
LOCKS(pthread_rwlock_wrlock, pthread_rwlock_trywrlock)

WRAPPER(syscall, const int order = static_cast<int>(c) & FUTEX_CMD_MASK;
        return a == SYS_futex && (order == FUTEX_WAIT || order == FUTEX_WAIT_BITSET) ? paused(Pause::wait, site, work)
                                                                                     : work())

EXPORTED int probed_yield() __asm__("sched_yield");
EXPORTED int probed_yield() {
    static Next<int()> next("sched_yield");
    static std::atomic<int> yields = 0;
    // The C++ library's own waits yield a few times before they sleep, and those are inlined in the program.
    static thread_local int in_a_row = 0;
    static thread_local double last_time = 0;
    if (is_watching() && yields < most_yields &&
        (is_in_team() || (has_own_threads() && is_on_timeline() && !is_team_member()))) {
        constexpr double spinning_gap_seconds = 2e-6;
        in_a_row = now() - last_time < spinning_gap_seconds ? in_a_row + 1 : 0;
        if (in_a_row > 16 && ++yields == most_yields && !is_openmp_runtime(file_of(CALL_SITE)))
            note_unseen("waits that spin", true);
        const int result = next.get()();
        last_time = now();
        return result;
    }
    return next.get()();
}

EXPORTED int probed_create(Word thread, Word attributes, void* (*work)(void*), void* data) __asm__("pthread_create");
EXPORTED int probed_create(Word thread, Word attributes, void* (*work)(void*), void* data) {
    static Next<int(Word, Word, void* (*)(void*), void*)> next("pthread_create");
    if (!is_watching()) return next.get()(thread, attributes, work, data);
    if (is_openmp_runtime(file_of(reinterpret_cast<void*>(work)))) {
        if (!is_team_member()) note_unseen("OpenMP's threads, which were started in an unknown way", true);
        return next.get()(thread, attributes, work, data);
    }
    auto* start = static_cast<Start*>(std::malloc(sizeof(Start)));
    if (start == nullptr) return EAGAIN;
    *start = {work, data};
    note_parallel();
    if (is_on_timeline()) before_thread(frames_from(CALL_SITE));
    const int error = next.get()(thread, attributes, run_thread, start);
    if (error != 0) std::free(start);
    return error;
}
