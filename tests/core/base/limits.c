/* Control groups, on mock trees laid out as Linux lays them out. */
#include "core/base/limits.h"
#include "tests/support/support.h"

TestSuite(limits, .init = enter_scratch_folder);

static void put(const char *path, const char *text) {
    cr_assert_eq(shell("mkdir -p \"$(dirname '%s')\"", path)->status, 0);
    write_text(path, text);
}

Test(limits, version_2_takes_the_least_along_the_path) {
    put("proc/self/cgroup", "0::/slurm/job 7/step\n");
    put("proc/self/mountinfo",
        "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
        "35 24 0:30 / /sys/fs/cgroup rw,nosuid shared:9 - cgroup2 cgroup2 rw,nsdelegate\n");
    cr_assert(isinf(gully_cgroup_memory(".")) && isinf(gully_cgroup_cores(".")));
    put("sys/fs/cgroup/slurm/memory.max", "8000000000\n");
    put("sys/fs/cgroup/slurm/job 7/memory.max", "300000000\n");
    put("sys/fs/cgroup/slurm/job 7/step/memory.max", "max\n");
    put("sys/fs/cgroup/slurm/other/memory.max", "1000\n");
    put("sys/fs/cgroup/slurm/cpu.max", "250000 100000\n");
    put("sys/fs/cgroup/slurm/job 7/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/slurm/job 7/step/cpu.max", "200000 50000\n");
    cr_assert_eq(gully_cgroup_memory("."), 3e8);
    cr_assert_eq(gully_cgroup_cores("."), 2.5);
    put("sys/fs/cgroup/memory.max", "200000000\n");
    cr_assert_eq(gully_cgroup_memory("."), 2e8);
}

Test(limits, version_1_follows_each_controllers_own_path) {
    put("proc/self/cgroup", "5:cpuset:/wrong\n4:memory:/a/b\n3:cpu,cpuacct:/c\n0::/\n");
    put("proc/self/mountinfo",
        "37 36 0:33 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
        "38 36 0:34 / /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
        "40 36 0:36 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n"
        "46 36 0:42 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("sys/fs/cgroup/memory/a/memory.limit_in_bytes", "500000000\n");
    put("sys/fs/cgroup/memory/a/b/memory.limit_in_bytes", "700000000\n");
    put("sys/fs/cgroup/memory/c/memory.limit_in_bytes", "1000\n");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu,cpuacct/c/cpu.cfs_quota_us", "50000\n");
    put("sys/fs/cgroup/cpu,cpuacct/c/cpu.cfs_period_us", "100000\n");
    cr_assert_eq(gully_cgroup_memory("."), 5e8);
    cr_assert_eq(gully_cgroup_cores("."), 0.5);
}

Test(limits, a_container_mounts_only_its_own_part_of_the_path) {
    put("proc/self/cgroup", "4:memory:/docker/abc/worker\n");
    put("proc/self/mountinfo",
        "40 36 0:36 /docker/abc /sys/fs/cgroup/memory ro master:5 - cgroup cgroup rw,memory\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "900000000\n");
    cr_assert_eq(gully_cgroup_memory("."), 9e8);
    put("sys/fs/cgroup/memory/worker/memory.limit_in_bytes", "100000000\n");
    cr_assert_eq(gully_cgroup_memory("."), 1e8);
}

Test(limits, there_is_none_without_control_groups) {
    cr_assert(isinf(gully_cgroup_memory(".")) && isinf(gully_cgroup_cores(".")));
}
