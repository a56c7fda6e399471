#include "bench/machine.h"
#include "core/base/limits.h"
#include "provenance.h"
#include <fcntl.h>
#include <glob.h>
#include <gully/maths.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { LINE_SIZE = 256 };

/* What follows `key` on the first line of a system file that starts with it; empty if none does. */
static const char *read_entry(const char *path, const char *key, char line[LINE_SIZE]) {
    FILE *file = fopen(path, "r");
    bool found = false;
    while (file && !found && fgets(line, LINE_SIZE, file))
        found = strncmp(line, key, strlen(key)) == 0;
    if (file) fclose(file);
    if (!found) return "";
    line[strcspn(line, "\n")] = '\0';
    return line + strlen(key) + strspn(line + strlen(key), " \t:");
}

cJSON *bench_machine(void) {
    char line[LINE_SIZE], text[2 * LINE_SIZE];
    struct utsname host = {0};
    uname(&host);
    const char *cpu = read_entry("/proc/cpuinfo", "model name", line);
    snprintf(text, sizeof text, "%s %s %d", host.nodename, cpu, gully_usable_cores());
    snprintf(text, sizeof text, "m%06x",
             (unsigned)(record_hash_bytes(text, strlen(text), 0) & 0xffffff));

    cJSON *machine = cJSON_CreateObject();
    record_set_text(machine, "machine", text);
    record_set_text(machine, "cpu", *cpu ? cpu : host.machine);
    record_set_number(machine, "cores", gully_usable_cores());
    record_set_text(machine, "best_isa", gully_isa_names[gully_run_isa(NULL)]);
    record_set_number(machine, "memory_gb", round(gully_memory_limit() / 1e8) / 10);
    snprintf(text, sizeof text, "%s %.*s %s", host.sysname, (int)strcspn(host.release, "-"),
             host.release, host.machine);
    record_set_text(machine, "system", text);
    record_set_text(machine, "governor",
                    read_entry("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "", line));
    text[0] = '\0';
    for (char **variable = environ; *variable; variable++)
        if (strncmp(*variable, "OMP_", 4) == 0 || strncmp(*variable, "GOMP_", 5) == 0)
            record_append(text, sizeof text, " ", *variable);
    record_set_text(machine, "openmp", text);
    record_set_text(machine, "version", GULLY_VERSION);
    record_set_text(machine, "compiler", BUILD_COMPILER);
    record_set_text(machine, "flags", BUILD_FLAGS);
    record_set_text(machine, "commit", BUILD_COMMIT);
    return machine;
}

static double status_bytes(const char *key) {
    char line[LINE_SIZE];
    return 1024 * strtod(read_entry("/proc/self/status", key, line), NULL);
}

/* Pages of the program and its libraries are left out. */
double bench_resident_memory(void) { return status_bytes("RssAnon"); }
double bench_peak_memory(void) { return status_bytes("VmHWM") - status_bytes("RssFile"); }

void bench_forget_peak_memory(void) {
    FILE *file = fopen("/proc/self/clear_refs", "w");
    if (!file) return;
    fputs("5", file); /* see proc(5) */
    fclose(file);
}

int bench_queue_open(int process) {
    char path[LINE_SIZE];
    snprintf(path, sizeof path, "/proc/%d/schedstat", process);
    return open(path, O_RDONLY | O_CLOEXEC);
}

double bench_queue_read(int queue) {
    char line[LINE_SIZE] = "";
    const char *second = pread(queue, line, sizeof line - 1, 0) > 0 ? strchr(line, ' ') : NULL;
    return second ? strtod(second, NULL) / 1e9 : 0;
}

double bench_queued_seconds(void) {
    glob_t threads;
    double seconds = 0;
    if (glob("/proc/self/task/*/schedstat", GLOB_NOSORT, NULL, &threads) != 0) return 0;
    for (size_t k = 0; k < threads.gl_pathc; k++) {
        const int queue = open(threads.gl_pathv[k], O_RDONLY | O_CLOEXEC);
        if (queue < 0) continue;
        seconds += bench_queue_read(queue);
        close(queue);
    }
    globfree(&threads);
    return seconds;
}

double bench_pace(void) {
    enum { TRIES = 5, TURNS = 200 };
    double least = HUGE_VAL, value = GULLY_PI;
    for (int32_t try = 0; try < TRIES; try++) {
        const double start = gully_seconds();
        for (int32_t turn = 0; turn < TURNS; turn++) {
            char text[BENCH_NUMBER_SIZE];
            snprintf(text, sizeof text, "%.17g", value);
            value = strtod(text, NULL);
        }
        least = fmin(least, gully_seconds() - start);
    }
    return TURNS / least;
}
