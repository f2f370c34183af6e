#include "core/device/host_memory.hpp"

#include <algorithm>
#include <future>
#include <memory>
#include <vector>

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/device/control_group.hpp"
#include "core/device/topology.hpp"

namespace isoscope {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr std::size_t huge_page_bytes = 2U << 20U;

/// What `ulimit -v` leaves.
double free_address_space_bytes() {
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return INFINITY;
    return static_cast<double>(limit.rlim_cur) - 1024 * read_kernel_number("/proc/self/status", "VmSize:").value_or(0);
}

}  // namespace

double total_memory_bytes() {
    return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

double available_memory_bytes() {
    const auto kibibytes = read_kernel_number("/proc/meminfo", "MemAvailable:");
    return std::min({kibibytes ? *kibibytes * 1024 : total_memory_bytes(), control_group_limits().free_bytes,
                     free_address_space_bytes()});
}

void check_memory(double needed_bytes, double available_bytes) {
    constexpr double usable_fraction = 0.9;
    if (const double room = usable_fraction * available_bytes; needed_bytes > room) {
        throw Unrunnable("it needs " + format_bytes(needed_bytes) + " of memory, and " + format_bytes(room) +
                         " is available");
    }
}

void touch_pages(std::span<std::byte> bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += page_bytes) bytes[at] = std::byte{0};
}

void touch_pages(std::span<std::byte> bytes, std::span<const PageOwner> owners) {
    double total = 0;
    for (const PageOwner& owner : owners) total += owner.weight;
    std::vector<std::future<void>> threads;
    std::size_t first = 0;
    double weight_so_far = 0;
    for (const PageOwner& owner : owners) {
        weight_so_far += owner.weight;
        const std::size_t end = std::llround(weight_so_far / total * std::ceil(1.0 * bytes.size() / page_bytes));
        if (end == first) continue;
        threads.push_back(std::async(std::launch::async, [=] {
            const CoreBinding binding(owner.core, 1, CoreBinding::Scope::thread);
            touch_pages(bytes.first(std::min(end * page_bytes, bytes.size())).subspan(first * page_bytes));
        }));
        first = end;
    }
    for (auto& thread : threads) thread.get();
}

HostBuffer::HostBuffer(std::size_t bytes, bool in_huge_pages) {
    if (bytes == 0) return;
    // Whole huge pages, and one more to align them.
    std::size_t mapped = (bytes / huge_page_bytes + 2) * huge_page_bytes;
    void* start = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr): the macro casts
        throw Unrunnable("the system refused " + format_bytes(static_cast<double>(bytes)) + " of memory");
    }
    mapping_ = {static_cast<std::byte*>(start), mapped};
    madvise(start, mapped, in_huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    bytes_ = {static_cast<std::byte*>(std::align(huge_page_bytes, bytes, start, mapped)), bytes};
}

HostBuffer::~HostBuffer() {
    if (!mapping_.empty()) munmap(mapping_.data(), mapping_.size());
}

}  // namespace isoscope
