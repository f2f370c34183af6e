#include "tests/support/test_device.hpp"

#include <utility>

#include "core/base/error.hpp"
#include "core/device/cpu/cpu_device.hpp"
#include "core/device/topology.hpp"

namespace isoscope::test {
namespace {

class TestExecutor : public Executor {
public:
    TestExecutor(Job job, Behaviour behaviour) : behaviour_(std::move(behaviour)) {
        job.setup = {"cpu", {{"threads", 1}, {"planner", "estimate"}}};
        inner_ = make_cpu_device()->prepare(job);
    }

    Traits traits() const override { return {.piece = 16}; }

    void work(WorkFeed& feed) override {
        if (++runs_ == behaviour_.failing_run) throw RunError("the test device fell off the bus");
        double start_seconds = behaviour_.start_seconds;
        for (Range range = feed.take(); range.count > 0; range = feed.take()) {
            std::this_thread::sleep_for(
                std::chrono::duration<double>(std::exchange(start_seconds, 0) + behaviour_.unit_seconds * range.count));
            if (behaviour_.skips_work) continue;
            Slice slice{range.first, range.first, range.first + range.count};
            const WorkSource source{&slice};
            const std::atomic<bool> never = false;
            WorkFeed piece({&source, 1}, inner_->traits().piece, true, never);
            inner_->work(piece);
        }
    }

private:
    Behaviour behaviour_;
    std::unique_ptr<Executor> inner_;
    int runs_ = 0;
};

class TestDevice : public Device {
public:
    explicit TestDevice(Behaviour behaviour) : behaviour_(std::move(behaviour)) {}
    std::string name() const override { return "a test device"; }
    Facts facts() const override { return {}; }
    int granted_sms(int wanted) const override {
        return wanted > 0 ? std::min(wanted, behaviour_.sms) : behaviour_.sms;
    }
    std::unique_ptr<Executor> prepare(const Job& job) override {
        std::unique_ptr<Executor> executor = std::make_unique<TestExecutor>(job, behaviour_);
        return behaviour_.wrap ? behaviour_.wrap(std::move(executor), job) : std::move(executor);
    }
    std::unique_ptr<Profiler> profiler(const DeviceName& /*name*/) override {
        throw Unrunnable("a test device has no peaks");
    }

private:
    Behaviour behaviour_;
};

}  // namespace

void provide_test_devices(Host& host, const std::vector<Behaviour>& behaviours) {
    Devices devices;
    for (const Behaviour& behaviour : behaviours) devices.push_back(std::make_unique<TestDevice>(behaviour));
    host.provide("cuda", std::move(devices));
}

Task task_of(const SweepRequest& request) {
    return plan_sweep(request, core_count()).at(0);
}

}  // namespace isoscope::test
