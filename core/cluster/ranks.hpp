// All that we ask of MPI. It is built twice: for real ranks, and for SimGrid, where all ranks share one process and so
// may keep nothing of their own in a global.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace isoscope {

std::string mpi_library_version();

class Ranks {
public:
    /// Starts MPI. Where the launcher left the ranks unbound and there are enough cores, each takes one.
    Ranks(int& argc, char**& argv);
    ~Ranks();

    static bool are_simulated();
    int rank() const { return rank_; }
    int count() const { return count_; }
    /// The ranks that share this one's memory.
    int neighbours() const { return neighbours_; }
    /// Some node has more ranks than cores.
    bool oversubscribed() const { return oversubscribed_; }
    /// The core that this rank took; none if it runs wherever its launcher allows.
    const std::vector<int>& cores() const { return cores_; }

    /// Starts to send and to receive any number of bytes, or none. Swaps on one of the five channels are waited for
    /// together. Messages arrive in their order among the first two channels, and among the last three.
    void start_swap(int channel, int partner, std::span<const std::byte> sent, std::span<std::byte> received);
    void finish_swaps(int channel);
    /// One transfer a channel. A send is not finished until it is being received.
    void start_send(int channel, int partner, std::span<const std::byte> sent);
    void start_receive(int channel, int partner, std::span<std::byte> received);
    /// Waits for the transfer on either channel, and returns that channel.
    int finish_either();
    /// While they are muted, swaps do nothing.
    void set_muted(bool muted) { is_muted_ = muted; }
    /// In starting and finishing swaps, since it was last asked.
    double take_swap_seconds();
    /// Counts time that a library spent in MPI's calls. Only real ranks may call it.
    static void add_library_seconds(double seconds);

    /// In a simulation, lets the time of that many operations pass.
    static void charge(double operations);
    /// In a simulation, waits without a message until every rank has come this far.
    void outwait_all() const;
    static double clock_seconds();

    // Every rank must call these.
    static void barrier();
    static double greatest(double value);
    static void add_up(std::span<long double> values);
    static std::string broadcast(std::string text, int from = 0);
    /// The text of the first rank that has one.
    std::string first_text(const std::string& text) const;

    /// Ends every rank.
    [[noreturn]] static void abort();

private:
    struct Messaging;
    void survey_node();

    int rank_ = 0;
    int count_ = 1;
    int neighbours_ = 1;
    bool oversubscribed_ = false;
    std::vector<int> cores_;
    bool is_muted_ = false;
    double swap_seconds_ = 0;
    std::unique_ptr<Messaging> state_;
};

}  // namespace isoscope
