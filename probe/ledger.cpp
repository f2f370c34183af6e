#include "probe/ledger.hpp"

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <unistd.h>

#include "probe/host_program.hpp"
#include "probe/timeline.hpp"

namespace isoscope::probe {

namespace {

constexpr std::size_t most_places = 8192;
/// More threads' times would not fit in a record.
constexpr int widest_sample = 96;

std::array<Place, most_places> places;
/// Indices of places. The first place takes what the table has no room for, so 0 means free.
std::array<std::uint16_t, 2 * most_places> hashed;
std::size_t place_count = 1;
int places_with_code = 0;
int epoch = 0;

std::atomic_flag lock;
double start_time = 0;
double mpi_start_time = 0;
std::atomic<bool> is_parallel = false;
std::atomic<bool> is_all_hidden = false;
using Notes = std::array<std::atomic<const char*>, 16>;
Notes unseen_things;
Notes unpriced_calls;

Next<int(clockid_t, timespec*)> real_clock("clock_gettime");
Next<int()> real_yield("sched_yield");

std::uint64_t mixed(std::uint64_t value) {
    value *= 0x9E3779B97F4A7C15;
    return (value ^ value >> 29) * 0xBF58476D1CE4E5B9;
}

Place& entry_for(const PlaceKey& key) {
    std::uint64_t hash = key.previous + static_cast<int>(key.relation) + 8 * static_cast<std::uint64_t>(key.epoch);
    for (const void* frame : key.frames) hash = hash * 31 + reinterpret_cast<Word>(frame);
    for (std::size_t slot = mixed(hash) >> 40;; ++slot) {
        std::uint16_t& entry = hashed[slot % hashed.size()];
        if (entry != 0 && places[entry].key == key) return places[entry];
        if (entry != 0) continue;
        if (place_count == most_places) return places[0];
        entry = static_cast<std::uint16_t>(place_count++);
        places[entry].key = key;
        // Code is new only once, so every place also has an entry of the first epoch, which may stay empty.
        if (key.relation == Relation::at && key.epoch == 0) ++places_with_code;
        if (key.relation == Relation::at && key.epoch > 0) entry_for({key.frames});
        return places[entry];
    }
}

void add_once(Notes& notes, const char* text) {
    for (auto& note : notes) {
        const char* held = note;
        if (held == text || (held == nullptr && note.compare_exchange_strong(held, text))) return;
    }
}

long long nanoseconds(double seconds) {
    return static_cast<long long>(1e9 * seconds);
}

class Line {
public:
    Line& operator<<(long long value) {
        length_ = std::min(length_ + std::snprintf(&text_[length_], text_.size() - length_, " %lld", value),
                           text_.size() - 1);
        return *this;
    }
    void write(const char* kind, int process) const { record("%s %d%s", kind, process, text_.data()); }

private:
    std::array<char, 860> text_{};
    std::size_t length_ = 0;
};

/// Adds the number of the address's module, and its offset there.
void add_frame(Line& line, const void* address, int process) {
    static std::array<const link_map*, 256> modules;
    Dl_info found{};
    link_map* module = nullptr;
    if (dladdr1(address, &found, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) return;
    auto* known = std::ranges::find_if(modules, [&](const link_map* one) { return one == module || one == nullptr; });
    if (known == modules.end()) return;
    if (std::array<char, PATH_MAX> path{}; *known == nullptr) {
        *known = module;
        const bool is_found =
            realpath(*module->l_name == 0 ? "/proc/self/exe" : module->l_name, path.data()) != nullptr;
        record("%s %d %td %s", records::module, process, known - modules.begin(),
               is_found ? path.data() : module->l_name);
    }
    line << known - modules.begin() << static_cast<long long>(reinterpret_cast<Word>(address) - module->l_addr);
}

void write_place(int number, int process) {
    Place& place = places[number];
    if (place.last == 0) return;
    for (int use = 0; use < records::hidden && is_all_hidden; ++use) {
        place.seconds[records::hidden] += place.seconds[use];
        place.seconds[use] = 0;
    }
    Line line;
    line << number << static_cast<int>(place.key.relation) << nanoseconds(place.first) << nanoseconds(place.last)
         << place.count << nanoseconds(place.cpu_seconds);
    for (const double seconds : place.seconds) line << nanoseconds(seconds);
    for (const double amount : place.counts) line << static_cast<long long>(amount);
    for (const void* frame : place.key.frames) add_frame(line, frame, process);
    line.write(records::place, process);
    for (int k = 0; k < kept_samples && place.instances[k] > 0; ++k) {
        Line sample;
        sample << number << place.instances[k];
        for (int thread = 0; thread < place.sample_width; ++thread)
            sample << nanoseconds(place.samples[k * place.sample_width + thread]);
        sample.write(records::sample, process);
    }
}

[[gnu::constructor]] void start() {
    const char* threads = std::getenv(records::threads_variable);
    if (threads == nullptr) return;
    core_count = std::max(std::atoi(threads), 1);
    is_folded = std::getenv(records::folded_variable) != nullptr;
    start_time = now();
    start_timeline(start_time);
    pthread_atfork(nullptr, nullptr, [] { is_on = false; });
    is_on = true;
}

int has_other_runtime(dl_phdr_info* library, std::size_t /*size*/, void* /*data*/) {
    return std::ranges::any_of(
               std::array{"/libtbb.", "/libhpx", "/libopencilk", "/libqthread", "/libstarpu", "/libjvm", "/libjulia"},
               [&](const char* name) { return std::strstr(library->dlpi_name, name) != nullptr; })
               ? 1
               : 0;
}

[[gnu::destructor]] void finish() {
    if (!is_watching() || !is_parallel) return;
    const int process = getpid();
    const double cpu_seconds = cpu_now(CLOCK_PROCESS_CPUTIME_ID);
    if (has_own_threads() && dl_iterate_phdr(has_other_runtime, nullptr) != 0)
        note_unseen("the threads of another runtime", true);
    const Locked locked;
    is_on = false;
    finish_team();
    finish_timeline();
    (Line() << nanoseconds(start_time) << nanoseconds(now()) << nanoseconds(cpu_seconds) << nanoseconds(mpi_start_time))
        .write(records::process, process);
    for (std::size_t number = 0; number < place_count; ++number) write_place(static_cast<int>(number), process);
    write_clock_calls(process);
    write_partners(process);
    for (const auto& [kind, notes] :
         {std::pair{records::unseen, &unseen_things}, {records::unpriced, &unpriced_calls}}) {
        for (const char* note : *notes) {
            if (note != nullptr) record("%s %d %s", kind, process, note);
        }
    }
}

}  // namespace

void Place::cover(double start, double end) {
    if (last == 0) first = start;
    last = std::max(last, end);
}

float* Place::add_stretch(int width) {
    ++count;
    if (samples == nullptr && width <= widest_sample) {
        samples = static_cast<float*>(std::calloc(static_cast<std::size_t>(kept_samples) * width, sizeof(float)));
        sample_width = width;
    }
    if (samples == nullptr || width != sample_width) return nullptr;
    // The instances with the smallest hashes are a fair sample, however many there turn out to be.
    auto* worst = count <= kept_samples ? &instances[count - 1] : std::ranges::max_element(instances, {}, mixed);
    if (*worst > 0 && mixed(*worst) < mixed(count)) return nullptr;
    *worst = count;
    return samples + (worst - instances.begin()) * width;
}

double cpu_now(int clock) {
    timespec time{};
    real_clock.get()(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

double now() {
    return cpu_now(CLOCK_MONOTONIC);
}

Locked::Locked() {
    ++unwatched_depth;
    for (int tries = 0; lock.test_and_set(std::memory_order_acquire); ++tries) {
        if (tries > 100) real_yield.get()();
    }
}

Locked::~Locked() {
    lock.clear(std::memory_order_release);
    --unwatched_depth;
}

bool is_watching() {
    return unwatched_depth == 0 && is_on.load(std::memory_order_relaxed);
}

Place& place_at(PlaceKey key) {
    key.epoch = epoch;
    return entry_for(key);
}

void start_epoch() {
    ++epoch;
}

int code_places() {
    return places_with_code;
}

void note_parallel() {
    if (!is_parallel.load(std::memory_order_relaxed)) is_parallel = true;
}

void note_mpi_start() {
    mpi_start_time = now();
}

void note_unseen(const char* what, bool hides_all) {
    note_parallel();
    add_once(unseen_things, what);
    if (hides_all) is_all_hidden = true;
}

void note_unpriced(const char* call) {
    add_once(unpriced_calls, call);
}

}  // namespace isoscope::probe
