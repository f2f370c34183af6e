// What we learn of the machine: its cores, its limits, and who else uses it.
#include <fstream>

#include <hwloc.h>
#include <sys/mman.h>

#include "core/device/control_group.hpp"
#include "core/device/core_watch.hpp"
#include "core/device/host_memory.hpp"
#include "core/device/topology.hpp"
#include "tests/support/support.hpp"

using namespace isoscope;
using namespace isoscope::test;

namespace {

/// Hardware threads, as hwloc lists them, with what the kernel says of their kind.
struct Kind {
    const char* units;
    std::string name;
    std::string value;
};

CpuLayout synthetic(const char* description, const char* allowed = "0-", std::vector<Kind> kinds = {},
                    double quota = INFINITY) {
    hwloc_topology_t made = nullptr;
    hwloc_topology_init(&made);
    const std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)> topology(made, hwloc_topology_destroy);
    const std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)> set(hwloc_bitmap_alloc(), hwloc_bitmap_free);
    if (hwloc_topology_set_synthetic(made, description) != 0 || hwloc_topology_load(made) != 0)
        throw RunError(description);
    for (Kind& kind : kinds) {
        hwloc_bitmap_list_sscanf(set.get(), kind.units);
        hwloc_info_s info{kind.name.data(), kind.value.data()};
        hwloc_cpukinds_register(made, set.get(), -1, 1, &info, 0);
    }
    hwloc_bitmap_list_sscanf(set.get(), allowed);
    return layout_of(made, set.get(), quota);
}

std::vector<unsigned> order_of(const CpuLayout& layout) {
    std::vector<unsigned> order;
    for (const auto& unit : layout.hardware_threads) order.push_back(unit.os_index);
    return order;
}

void write(const std::filesystem::path& file, const char* text) {
    create_directories(file.parent_path());
    std::ofstream(file) << text;
}

}  // namespace

class TestMachine : public QObject {
    Q_OBJECT

private slots:
    void hardware_threads_are_no_cores() {
        const CpuLayout layout = synthetic("package:2 core:2 pu:2");
        QCOMPARE(layout.default_cores(), 4);
        QCOMPARE(order_of(layout), (std::vector<unsigned>{0, 2, 4, 6, 1, 3, 5, 7}));
        QVERIFY(!layout.is_oversubscribed(std::array{0, 1, 2, 3}) && !layout.is_oversubscribed(std::array{0, 5}));
        QVERIFY(layout.is_oversubscribed(std::array{0, 4}));
        QCOMPARE(synthetic("package:2 core:2 pu:2", "2-4").default_cores(), 2);
    }

    void performance_cores_come_first_and_alone_by_default() {
        for (const auto& [name, slow, fast] : {std::tuple{"CoreType", "IntelAtom", "IntelCore"},
                                               {"LinuxCapacity", "446", "1024"},
                                               {"FrequencyMaxMHz", "3300", "5100"}}) {
            // The two efficiency cores have one hardware thread each.
            const CpuLayout layout = synthetic("core:4 pu:2", "0,2,4-7", {{"0-3", name, slow}, {"4-7", name, fast}});
            QCOMPARE(std::pair(layout.default_cores(), layout.usable_cores()), std::pair(2, 4));
            QCOMPARE(order_of(layout), (std::vector<unsigned>{4, 6, 0, 2, 5, 7}));
        }
    }

    void a_favoured_core_makes_no_other_an_efficiency_core() {
        QCOMPARE(synthetic("core:4 pu:1", "0-", {{"0-2", "FrequencyMaxMHz", "5100"}, {"3", "FrequencyMaxMHz", "5300"}})
                     .default_cores(),
                 4);
    }

    void a_quota_limits_the_cores() {
        const CpuLayout layout = synthetic("core:8 pu:1", "0-", {}, 2.5);
        QCOMPARE(layout.default_cores(), 2);
        QVERIFY(layout.is_oversubscribed(std::array{0, 1, 2}) && !layout.is_oversubscribed(std::array{6, 7}));
        QCOMPARE(synthetic("core:8 pu:1", "0-", {}, 0.5).default_cores(), 1);
    }

    void control_groups_of_version_2_limit_through_their_ancestors() {
        const Folder root;
        write(root / "proc/self/cgroup", "0::/job/step\n");
        write(root / "sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
        write(root / "sys/fs/cgroup/job/step/memory.max", "max\n");
        write(root / "sys/fs/cgroup/job/cpu.max", "250000 100000\n");
        write(root / "sys/fs/cgroup/job/memory.max", "5000\n");
        write(root / "sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 3000\n");
        const ControlGroupLimits limits = control_group_limits(root / "");
        QCOMPARE(std::pair(limits.cores, limits.free_bytes), std::pair(2.5, 4000.0));
    }

    void control_groups_of_version_1_limit_too() {
        const Folder root;
        write(root / "proc/self/cgroup", "5:memory:/slurm/job\n3:cpu,cpuacct:/docker/unseen\n1:name=systemd:/\n");
        write(root / "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
        write(root / "sys/fs/cgroup/memory/slurm/job/memory.limit_in_bytes", "8000\n");
        write(root / "sys/fs/cgroup/memory/slurm/job/memory.stat", "rss 100\ntotal_cache 3000\ntotal_rss 500\n");
        write(root / "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "400000\n");
        write(root / "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
        const ControlGroupLimits limits = control_group_limits(root / "");
        QCOMPARE(std::pair(limits.cores, limits.free_bytes), std::pair(4.0, 7500.0));
        write(root / "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
        QVERIFY(std::isinf(control_group_limits(root / "").cores));
    }

    void every_page_is_touched_by_one_of_its_owners() {
        constexpr std::size_t pages = 101;
        const HostBuffer buffer(pages * 4096 - 5, false);
        touch_pages(buffer.bytes(), std::array<PageOwner, 3>{{{0, 1}, {1, 0}, {1, 2.5}}});
        std::array<unsigned char, pages> resident{};
        QCOMPARE(mincore(buffer.bytes().data(), buffer.bytes().size(), resident.data()), 0);
        QCOMPARE(std::ranges::count(resident, 1), pages);
    }

    /// Each case is one second on four cores: our time, our waiting, the longest wait, all time, and stolen time.
    void only_what_others_take_from_us_is_busy() {
        const auto share = [](double own, double waited, double longest, double active, double stolen) {
            return CoreUsage{1, own, waited, longest, active, stolen}.busy_share();
        };
        QCOMPARE(share(4, 0, 0, 4, 0), 0.0);
        // Another program on every core; on one core; and on the three that we do not use.
        QCOMPARE(share(2, 2, 0.5, 4, 0), 0.5);
        QCOMPARE(share(3.5, 0.5, 0.5, 4, 0), 0.5);
        QCOMPARE(share(1, 0, 0, 4, 0), 0.0);
        // A desktop's background work; our threads waiting for each other; and a virtual machine's host.
        QCOMPARE(share(3.8, 0.2, 0.2, 4, 0), 0.05);
        QCOMPARE(share(2, 2, 0.5, 2, 0), 0.0);
        QCOMPARE(share(3, 0, 0, 4, 1), 0.25);
    }

    void counters_that_are_missing_show_no_other_program() {
        const Folder folder;
        write(folder / "zeros", "cpu  0 0 0 0 0 0 0 0\ncpu0 0 0 0 0 0 0 0 0\ncpu1 0 0 0 0 0 0 0 0\n");
        for (const std::string file : {folder / "zeros", folder / "none"})
            QCOMPARE(CoreWatch({}, file.c_str()).usage().active_seconds, 0.0);
    }

    void arm_processors_are_told_apart() {
        hwloc_topology_t made = nullptr;
        hwloc_topology_init(&made);
        const std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)> topology(made, hwloc_topology_destroy);
        QVERIFY(hwloc_topology_set_synthetic(made, "package:1 pu:1") == 0 && hwloc_topology_load(made) == 0);
        for (const auto& [name, value] : {std::pair{"CPUImplementer", "0x41"}, {"CPUPart", "0xd40"}})
            hwloc_obj_add_info(hwloc_get_obj_by_type(made, HWLOC_OBJ_PACKAGE, 0), name, value);
        QCOMPARE(processor_name(made), "Arm implementer 0x41, part 0xd40");
    }

    void waking_our_own_threads_is_not_busy() {
        CoreUsage usage{.wall_seconds = 1, .own_seconds = 1, .active_seconds = 2, .stolen_seconds = 1};
        // Each wake-up took 20 µs, as on an idle host; and then 10 ms, as on a crowded one.
        usage.sleeps = 50'000;
        QCOMPARE(usage.busy_share(), 0.0);
        usage.sleeps = 100;
        QVERIFY(usage.busy_share() > 0.45);
    }
};

QTEST_APPLESS_MAIN(TestMachine)
#include "test_machine.moc"
