#include "bench/harness/machine.h"
#include "bench/harness/text.h"
#include "core/base/limits.h"
#include "provenance.h"
#include <ctype.h>
#include <fcntl.h>
#include <gully/maths.h>
#include <stdio.h>
#include <stdlib.h>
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

static const GullyField fields[] = {
    GULLY_FIELD(BenchMachine, name, "machine", TEXT, ""),
    GULLY_FIELD(BenchMachine, cpu, "cpu", TEXT, ""),
    GULLY_RANGE(BenchMachine, cores, "cores", INT, 0, INT32_MAX, ""),
    GULLY_FIELD(BenchMachine, best_isa, "best-isa", TEXT, ""),
    GULLY_RANGE(BenchMachine, memory_gb, "memory-gb", REAL, 0, HUGE_VAL, ""),
    GULLY_FIELD(BenchMachine, system, "system", TEXT, ""),
    GULLY_FIELD(BenchMachine, governor, "governor", TEXT, ""),
    GULLY_FIELD(BenchMachine, openmp, "openmp", TEXT, ""),
    GULLY_FIELD(BenchMachine, version, "version", TEXT, ""),
    GULLY_FIELD(BenchMachine, compiler, "compiler", TEXT, ""),
    GULLY_FIELD(BenchMachine, flags, "flags", TEXT, ""),
    GULLY_FIELD(BenchMachine, commit, "commit", TEXT, ""),
    GULLY_FIELD(BenchMachine, program, "program", TEXT, ""),
    GULLY_FIELD(BenchMachine, build, "build", TEXT, ""),
    GULLY_FIELD(BenchMachine, date, "date", TEXT, ""),
};
const GullySchema bench_machine_schema = {"machine", fields, GULLY_COUNT(fields)};
const GullySchema bench_host_schema = {"host", fields, GULLY_COUNT(fields) - 3};

/* Virtual machines give several generations one model name, so the numbers of the design follow. */
static void name_hardware(BenchMachine *machine) {
    static const char *const keys[] = {"cpu family", "model\t", "CPU implementer", "CPU part"};
    BenchArena arena = {0};
    char line[LINE_SIZE];
    char *text = arena_copy(&arena, machine->cpu);
    for (size_t k = 0; k < GULLY_COUNT(keys); k++)
        text = text_join(&arena, text, " ", read_entry("/proc/cpuinfo", keys[k], line));
    for (char *c = text; *c; c++)
        *c = isalnum((unsigned char)*c) ? (char)tolower((unsigned char)*c) : ' ';
    const BenchNames all = names_split(&arena, text, " ");
    const BenchNames filler = names_split(&arena, "r tm cpu processor", " ");
    const char *name = "";
    BENCH_EACH(word, all)
        if (!BENCH_FIND(filler, *word)) name = text_join(&arena, name, "-", *word);
    snprintf(machine->name, sizeof machine->name, "%s-x%d", name, machine->cores);
    arena_release(&arena);
}

void bench_machine(BenchMachine *machine) {
    char line[LINE_SIZE];
    struct utsname host = {0};
    uname(&host);
    *machine = (BenchMachine){.version = GULLY_VERSION,
                              .compiler = BUILD_COMPILER,
                              .commit = BUILD_COMMIT,
                              .cores = gully_usable_cores(),
                              .memory_gb = round(gully_memory_limit() / 1e8) / 10};
    const size_t size = sizeof(BenchFact);
    const char *cpu = read_entry("/proc/cpuinfo", "model name", line);
    snprintf(machine->cpu, size, "%s", *cpu ? cpu : host.machine);
    name_hardware(machine);
    snprintf(machine->best_isa, size, "%s", gully_isa_names[gully_run_isa(NULL)]);
    snprintf(machine->system, size, "%s %.*s %s", host.sysname, (int)strcspn(host.release, "-"),
             host.release, host.machine);
    snprintf(machine->governor, size, "%s",
             read_entry("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "", line));
    snprintf(machine->flags, size, "%s", BUILD_FLAGS);
    for (char **variable = environ; *variable; variable++) {
        const size_t used = strlen(machine->openmp);
        if (strncmp(*variable, "OMP_", 4) == 0 || strncmp(*variable, "GOMP_", 5) == 0)
            snprintf(machine->openmp + used, size - used, "%s%s", used ? " " : "", *variable);
    }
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

double bench_pace(void) {
    enum { TRIES = 5, TURNS = 200 };
    double least = HUGE_VAL, value = GULLY_PI;
    for (int32_t try = 0; try < TRIES; try++) {
        const double start = gully_seconds();
        for (int32_t turn = 0; turn < TURNS; turn++) {
            char text[GULLY_NAME_SIZE];
            snprintf(text, sizeof text, "%.17g", value);
            value = strtod(text, NULL);
        }
        least = fmin(least, gully_seconds() - start);
    }
    return TURNS / least;
}
