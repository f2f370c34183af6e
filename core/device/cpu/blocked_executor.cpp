// `fft` in blocked passes. A thread takes whole transforms of a batch, or all threads share each pass.
#include "core/base/error.hpp"
#include "core/device/cpu/blocked/blocked_fft.hpp"
#include "core/device/cpu/fft_executors.hpp"
#include "core/device/cpu/streaming.hpp"

namespace isoscope {
namespace {

/// A larger transform is not worth a copy in a thread's scratch memory.
constexpr std::int64_t most_whole_bytes = 16 << 20;
/// A smaller one takes less time than the threads need to meet twice.
constexpr std::int64_t least_shared_bytes = 128 << 10;
/// The next transform of a batch is fetched ahead if the cache has room for it.
constexpr std::int64_t most_fetched_bytes = 512 << 10;

/// Cores run at unequal speeds, so each thread's share comes in pieces that others can take. Large pieces read memory
/// faster.
std::int64_t blocked_piece_bytes(const Job& job) {
    constexpr std::int64_t pieces_a_thread = 16;
    return std::clamp<std::int64_t>(
        job.problem.batch * job.problem.input_bytes() / job.setup.threads() / pieces_a_thread, 32 << 10, 512 << 10);
}

/// Results that fit in the threads' own caches should stay there, and a noisy trial must not decide otherwise.
bool may_stream(const Job& job) {
    constexpr std::int64_t least_bytes = 4 << 20;
    constexpr std::int64_t least_bytes_a_thread = 1 << 20;
    return std::ssize(job.buffers.output) >= std::max(least_bytes, least_bytes_a_thread * job.setup.threads());
}

bool has_phases(const Job& job) {
    if (job.shared) return shares_one_transform(job);
    const std::int64_t bytes = job.problem.input_bytes();
    const int threads = job.setup.threads();
    return bytes > most_whole_bytes ||
           (threads > 1 && job.problem.batch < 2LL * threads && bytes >= least_shared_bytes);
}

std::optional<TwoPasses> passes_of(const Job& job) {
    if (shares_one_transform(job)) return agreed_passes(job.problem);
    return split_into_passes(job.problem,
                             {.may_reorder = !has_phases(job) || job.problem.placement != Placement::in_place});
}

TwoPasses required_passes(const Job& job) {
    if (auto passes = passes_of(job)) return *passes;
    throw Unrunnable(
        "the blocked library cannot split this transform: in one dimension it needs a length that is no prime, "
        "an even one for real data, and a large one must be out of place");
}

class BlockedExecutor : public Executor {
public:
    explicit BlockedExecutor(const Job& job)
        : job_(job),
          input_bytes_(job.problem.input_bytes()),
          output_bytes_(job.problem.output_bytes()),
          plans_{job.setup.word(setting::planner), &job_.planning},
          fft_(job.problem, required_passes(job), plans_, has_phases(job)) {
        traits_ = {.lanes = job.setup.threads(),
                   .piece = std::max<std::int64_t>(1, blocked_piece_bytes(job) / input_bytes_),
                   .plan_seconds = planning_.seconds() + plans_.seconds,
                   .lesser_rigour = plans_.lesser_rigour};
        if (has_phases(job)) traits_.phases = fft_.passes().phases(job.problem.batch, blocked_piece_bytes(job));
        if (may_stream(job)) traits_.variants = has_phases(job) ? 3 : 2;
        const std::int64_t bytes = has_phases(job) ? fft_.scratch_bytes() : fft_.whole_scratch_bytes();
        check_memory(static_cast<double>(bytes) * traits_.lanes);
        for (int lane = 0; lane < traits_.lanes; ++lane) scratch_.push_back(std::make_unique<HostBuffer>(bytes));
    }

    Traits traits() const override {
        Traits traits = traits_;
        if (streamed_phases_ > 0) traits.note = "the CPU streamed its results past the caches";
        return traits;
    }

    void choose_variant(int variant) override { streamed_phases_ = variant; }

    void work(WorkFeed& feed) override {
        // c2r writes its output last, and the other kinds first.
        const std::size_t turn = job_.problem.transform == TransformKind::c2r && !traits_.phases.empty()
                                     ? traits_.phases.size() - 1 - feed.phase()
                                     : feed.phase();
        const Workspace space{scratch_[feed.lane()]->bytes().data(), turn < streamed_phases_};
        for (Range range = feed.take(); range.count > 0; range = feed.take())
            traits_.phases.empty() ? run_transforms(range, space) : run_pass(feed.phase(), range, space);
        if (space.streams) finish_streaming();
    }

private:
    std::byte* input(std::int64_t transform) const { return job_.buffers.input.data() + transform * input_bytes_; }
    std::byte* output(std::int64_t transform) const { return job_.buffers.output.data() + transform * output_bytes_; }

    void run_transforms(Range transforms, Workspace space) const {
        Lookahead next;
        if (input_bytes_ <= most_fetched_bytes) space.lookahead = &next;
        const double pace = 1.0 / static_cast<double>(fft_.stage_count(space.streams));
        for (std::int64_t at = transforms.first; at < transforms.first + transforms.count; ++at) {
            if (traits_.variants > 1) next = {{input(at + 1)}, input_bytes_, 1, 0, pace};
            fft_.run_whole(input(at), output(at), space);
        }
    }

    void run_pass(std::size_t phase, Range units, Workspace space) const {
        const TwoPasses::Pass pass = fft_.passes().order[phase];
        for_each_group(units, fft_.passes().units(pass), [&](std::int64_t transform, Range part) {
            fft_.run(pass, part, fft_.shared_arrays(input(transform), output(transform)), space);
        });
    }

    Stopwatch planning_;
    Job job_;
    std::int64_t input_bytes_;
    std::int64_t output_bytes_;
    SmallPlans plans_;
    BlockedFft fft_;
    Traits traits_;
    /// For each lane, whose thread is the first to touch it.
    std::vector<std::unique_ptr<HostBuffer>> scratch_;
    std::size_t streamed_phases_ = 0;
};

}  // namespace

std::unique_ptr<Executor> make_blocked_executor(const Job& job) {
    return std::make_unique<BlockedExecutor>(job);
}

Names fft_libraries_to_try(const Job& job) {
    if (shares_one_transform(job)) return {"blocked"};
    const auto passes = passes_of(job);
    if (!passes || !suits_blocking(*passes)) return {"fftw"};
    // FFTW searches for seconds beyond this size, and its plans there leave the cache.
    constexpr std::int64_t most_tried_points = 1 << 16;
    return job.problem.n > most_tried_points ? Names{"blocked"} : Names{"fftw", "blocked"};
}

}  // namespace isoscope
