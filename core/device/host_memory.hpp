#pragma once

#include <cstddef>
#include <span>

namespace isoscope {

double total_memory_bytes();
/// What can be taken without swapping, within the limits of the process and of its control group.
double available_memory_bytes();
/// Throws Unrunnable unless that much can be taken, with some to spare.
void check_memory(double needed_bytes, double available_bytes = available_memory_bytes());

/// A core, and how much of a buffer it will work on.
struct PageOwner {
    int core = 0;
    double weight = 1;
};

/// Writes to each page of a new buffer. Linux puts a page in the memory of the socket whose thread first touches it.
void touch_pages(std::span<std::byte> bytes);
/// The same from each owner's core, for consecutive parts.
void touch_pages(std::span<std::byte> bytes, std::span<const PageOwner> owners);

/// Page-aligned memory that goes back to the system when it is destroyed.
class HostBuffer {
public:
    /// Throws Unrunnable if the system refuses.
    explicit HostBuffer(std::size_t bytes, bool in_huge_pages = true);
    HostBuffer(const HostBuffer&) = delete;
    HostBuffer& operator=(const HostBuffer&) = delete;
    ~HostBuffer();

    std::span<std::byte> bytes() const { return bytes_; }

private:
    std::span<std::byte> mapping_;
    std::span<std::byte> bytes_;
};

}  // namespace isoscope
