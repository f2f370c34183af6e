#include "core/cluster/ranks.hpp"

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include <mpi.h>
#include <sched.h>
#ifdef ISOSCOPE_SIMULATED
#include <simgrid/barrier.h>
#endif

#include "core/device/topology.hpp"

namespace isoscope {

namespace {

double library_seconds = 0;

}  // namespace

struct Ranks::Messaging {
    std::array<std::vector<MPI_Request>, 5> requests;
    std::array<MPI_Request, 2> transfers{MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    std::optional<CoreBinding> binding;
};

std::string mpi_library_version() {
    std::string text(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
    int length = 0;
    MPI_Get_library_version(text.data(), &length);
    return text.substr(0, text.find_first_of(std::string_view(",\n\0", 3)));
}

Ranks::Ranks(int& argc, char**& argv) : state_(std::make_unique<Messaging>()) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    neighbours_ = count_;
    // A simulation sends nothing before its timed run, so that all ranks start it at once.
    if (!are_simulated()) survey_node();
}

Ranks::~Ranks() {
    MPI_Finalize();
}

void Ranks::survey_node() {
    MPI_Comm node = MPI_COMM_NULL;
    int place = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place);
    MPI_Comm_size(node, &neighbours_);
    cpu_set_t own{};
    cpu_set_t all{};
    sched_getaffinity(0, sizeof own, &own);
    MPI_Allreduce(&own, &all, sizeof own, MPI_BYTE, MPI_BOR, node);
    MPI_Comm_free(&node);
    // A rank that its launcher bound sees only its own part of the node.
    const bool is_unbound = CPU_EQUAL(&own, &all);
    const double cores =
        std::min<double>(is_unbound ? cpu_layout().physical_cores : CPU_COUNT(&all), cpu_layout().quota_cores);
    oversubscribed_ = greatest(neighbours_ - cores) > 0;
    if (oversubscribed_ || !is_unbound) return;
    state_->binding.emplace(place, 1, CoreBinding::Scope::thread);
    cores_ = {place};
}

void Ranks::start_swap(int channel, int partner, std::span<const std::byte> sent, std::span<std::byte> received) {
    if (is_muted_) return;
    const double start = clock_seconds();
    auto& requests = state_->requests.at(channel);
    const int tag = channel < 2 ? 0 : 1;
    // MPI counts in an int, and keeps the order of the parts.
    constexpr std::size_t most_bytes = 1 << 30;
    for (std::size_t done = 0; done < received.size(); done += most_bytes) {
        MPI_Irecv(&received[done], static_cast<int>(std::min(received.size() - done, most_bytes)), MPI_BYTE, partner,
                  tag, MPI_COMM_WORLD, &requests.emplace_back());
    }
    for (std::size_t done = 0; done < sent.size(); done += most_bytes) {
        MPI_Isend(&sent[done], static_cast<int>(std::min(sent.size() - done, most_bytes)), MPI_BYTE, partner, tag,
                  MPI_COMM_WORLD, &requests.emplace_back());
    }
    swap_seconds_ += clock_seconds() - start;
}

void Ranks::finish_swaps(int channel) {
    auto& requests = state_->requests.at(channel);
    if (requests.empty()) return;
    const double start = clock_seconds();
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
    requests.clear();
    swap_seconds_ += clock_seconds() - start;
}

void Ranks::start_send(int channel, int partner, std::span<const std::byte> sent) {
    MPI_Issend(sent.data(), static_cast<int>(sent.size()), MPI_BYTE, partner, 0, MPI_COMM_WORLD,
               &state_->transfers.at(channel));
}

void Ranks::start_receive(int channel, int partner, std::span<std::byte> received) {
    MPI_Irecv(received.data(), static_cast<int>(received.size()), MPI_BYTE, partner, 0, MPI_COMM_WORLD,
              &state_->transfers.at(channel));
}

int Ranks::finish_either() {
    int channel = 0;
    MPI_Waitany(2, state_->transfers.data(), &channel, MPI_STATUS_IGNORE);
    return channel;
}

double Ranks::take_swap_seconds() {
    return std::exchange(swap_seconds_, 0) + std::exchange(library_seconds, 0);
}

void Ranks::add_library_seconds(double seconds) {
    library_seconds += seconds;
}

#ifdef ISOSCOPE_SIMULATED
bool Ranks::are_simulated() {
    return true;
}

void Ranks::charge(double operations) {
    smpi_execute_flops(operations);
}

void Ranks::outwait_all() const {
    static auto* const meeting = sg_barrier_init(count_);
    sg_barrier_wait(meeting);
}
#else
bool Ranks::are_simulated() {
    return false;
}

void Ranks::charge(double /*operations*/) {}

void Ranks::outwait_all() const {}
#endif

double Ranks::clock_seconds() {
    return MPI_Wtime();
}

void Ranks::barrier() {
    MPI_Barrier(MPI_COMM_WORLD);
}

double Ranks::greatest(double value) {
    double result = 0;
    MPI_Allreduce(&value, &result, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return result;
}

void Ranks::add_up(std::span<long double> values) {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_LONG_DOUBLE, MPI_SUM,
                  MPI_COMM_WORLD);
}

std::string Ranks::broadcast(std::string text, int from) {
    auto length = static_cast<int>(text.size());
    MPI_Bcast(&length, 1, MPI_INT, from, MPI_COMM_WORLD);
    text.resize(length);
    MPI_Bcast(text.data(), length, MPI_CHAR, from, MPI_COMM_WORLD);
    return text;
}

std::string Ranks::first_text(const std::string& text) const {
    const int first = count_ - static_cast<int>(greatest(text.empty() ? 0 : count_ - rank_));
    return first == count_ ? "" : broadcast(text, first);
}

void Ranks::abort() {
    MPI_Abort(MPI_COMM_WORLD, 1);
    std::_Exit(1);
}

}  // namespace isoscope
