#include "gpu/opencl/session.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/workload/workload.hpp"

namespace isoscope::opencl {
namespace {

Sharing sharing_for(const Accelerator& accelerator, const std::string& memory) {
    if (memory == "svm") return Sharing::shared_virtual;
    return memory == "pinned" && accelerator.shares_memory ? Sharing::no_copies : Sharing::copies;
}

std::int64_t group_for(const Accelerator& accelerator, std::int64_t wanted) {
    if (wanted == 0) return static_cast<std::int64_t>(accelerator.usual_group);
    if (const auto most = accelerator.device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
        static_cast<std::size_t>(wanted) > most)
        throw Unrunnable(fmt::format("the device takes work-groups of at most {}", most));
    return wanted;
}

class OpenclExecutor : public Executor {
public:
    OpenclExecutor(Accelerator& accelerator, const Job& job, MakeKernels& make)
        : session_(accelerator, job),
          kernels_(make(session_)),
          is_undivided_(find_workload(job.problem.workload).unit_size == Workload::undivided),
          whole_{0, is_undivided_ ? kernels_.passes : find_workload(job.problem.workload).units(job.problem)} {
        const std::int64_t pieces = std::max<std::int64_t>(job.shared ? 16 : 1, session_.parts_of(whole_.count));
        traits_ = {.piece = kernels_.piece > 0 ? kernels_.piece : (whole_.count + pieces - 1) / pieces,
                   .plan_seconds = planning_.seconds()};
        Point notes{.note = kernels_.note};
        if (session_.sharing == Sharing::no_copies) notes.add_note("no copies: the device shares the host's memory");
        if (job.shared && accelerator.is_cpu) notes.add_note("the OpenCL device runs on the CPU's own cores");
        if (session_.sharing == Sharing::shared_virtual && !accelerator.shares_memory)
            notes.add_note("whole buffers change hands in each pass");
        traits_.note = notes.note;
        session_.memories.back().spoil();
    }

    // A failed run may have left commands that use the buffers.
    ~OpenclExecutor() override { clFinish(session_.queue()); }

    Traits traits() const override { return traits_; }

    void work(WorkFeed& feed) override {
        reporting([&] {
            for (Range units = feed.take(); units.count > 0; units = feed.take()) {
                kernels_.prepare();
                for (std::int64_t pass = 0; pass < kernels_.passes && !feed.is_halted(); ++pass) {
                    const Range part = is_undivided_ ? Range{pass, 1} : units;
                    lend(part);
                    kernels_.enqueue(part);
                    reclaim(part);
                    session_.queue.finish();
                }
            }
        });
    }

    std::unique_ptr<StagedRun> staged() override {
        reporting([this] { session_.memories.back().spoil(); });
        return std::make_unique<Stages>(*this);
    }

private:
    class Stages : public StagedRun {
    public:
        explicit Stages(OpenclExecutor& of) : of_(of) {}

        double upload() override {
            return timed([this] {
                of_.kernels_.prepare();
                of_.lend(of_.whole_);
            });
        }
        double kernel(std::int64_t repeats) override {
            return timed([&] {
                for (std::int64_t run = 0; run < repeats; ++run) of_.kernels_.enqueue(of_.whole_);
            });
        }
        double download() override {
            return timed([this] { of_.reclaim(of_.whole_); });
        }

    private:
        double timed(const std::function<void()>& enqueue) const {
            return reporting([&] {
                const Stopwatch watch;
                enqueue();
                of_.session_.queue.finish();
                return watch.seconds();
            });
        }

        OpenclExecutor& of_;
    };

    void lend(Range part) {
        session_.memories.front().lend(kernels_.reads ? kernels_.reads(part) : session_.input().whole());
        session_.memories.back().lend({});
    }

    void reclaim(Range part) {
        session_.memories.back().reclaim(kernels_.writes ? kernels_.writes(part) : session_.output().whole());
        session_.memories.front().reclaim({});
    }

    Stopwatch planning_;
    Session session_;
    Kernels kernels_;
    bool is_undivided_;
    Range whole_;
    Traits traits_;
};

}  // namespace

Session::Session(Accelerator& on, const Job& of)
    : accelerator(on),
      job(of),
      n(of.problem.n),
      real_bytes(static_cast<std::int64_t>(of.problem.real_bytes())),
      group(group_for(on, of.setup.number(setting::block))),
      sharing(sharing_for(on, of.setup.word(setting::memory))),
      queue(on.context, on.device) {
    if (job.problem.precision == Precision::f64) accelerator.require_f64();
    if (n >= 1LL << 31 && !job.buffers.input.empty()) throw Unrunnable("on OpenCL, n must be below 2^31");
    memories.emplace_back(accelerator, queue, job.buffers.input, sharing);
    if (job.problem.placement != Placement::in_place)
        memories.emplace_back(accelerator, queue, job.buffers.output, sharing);
}

std::string real_types(Precision precision) {
    const bool is_single = precision == Precision::f32;
    return fmt::format("{0}typedef {1} real;\ntypedef {1}2 real2;\ntypedef {1}3 real3;\ntypedef {1}4 real4;\n",
                       is_single ? "#define SINGLE\n" : "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n",
                       is_single ? "float" : "double");
}

cl::Kernel Session::kernel(const std::string& source, const char* name) const {
    return accelerator.kernel(fmt::format("{}#define GROUP {}\n{}", real_types(job.problem.precision), group, source),
                              name);
}

bool Session::is_tiled(bool otherwise) const {
    const std::string& given = job.setup.word(setting::tiling);
    return given.empty() ? otherwise : given == "on";
}

void Session::require_local(std::int64_t bytes) const {
    if (static_cast<cl_ulong>(bytes * group) > accelerator.device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>())
        throw Unrunnable("the device has too little local memory for that work-group");
}

std::int64_t Session::parts_of(std::int64_t most) const {
    const Workload& workload = find_workload(job.problem.workload);
    // A step costs about as much as a hundred operations.
    const double operations = work_of(job.problem) * (workload.work_unit == "step" ? 100 : 1);
    const double each = static_cast<double>(accelerator.compute_units) * (accelerator.is_cpu ? 1e10 : 5e11);
    return std::llround(std::clamp(std::ceil(operations / each), 1.0, static_cast<double>(most)));
}

std::int64_t Session::busy_groups(std::int64_t items) const {
    return std::min((items + group - 1) / group, static_cast<std::int64_t>(8 * accelerator.compute_units));
}

std::unique_ptr<Executor> make_executor(Accelerator& accelerator, const Job& job, MakeKernels& make) {
    return std::make_unique<OpenclExecutor>(accelerator, job, make);
}

}  // namespace isoscope::opencl
