/* One configuration of a workload, and how a sample of it is taken. */
#ifndef BENCH_HARNESS_TRIAL_H
#define BENCH_HARNESS_TRIAL_H

#include "bench/harness/cells.h"
#include "bench/workload.h"

/* Where a benchmark finds things. */
typedef struct BenchPlace {
    char program[GULLY_PATH_SIZE], program_folder[GULLY_PATH_SIZE];
    const char *data_folder;
    const char *suite_folder; /* or NULL */
    const char *yardstick;    /* a program that prints million steps a second, or NULL */
    const GullyRegistry *registry;
    const char *const *plugins; /* the paths that made the registry, then NULL */
} BenchPlace;

/* bench_find_file, without a trial. */
bool bench_locate(const BenchPlace *place, const char *folder, const char *name,
                  const char *extension, char path[GULLY_PATH_SIZE]);

/* How a configuration is measured. Times are seconds. */
typedef struct BenchProtocol {
    int32_t samples;
    double budget, least, warm_up;
} BenchProtocol;

BenchProtocol bench_protocol_defaults(void);
extern const GullySchema bench_protocol_schema;

extern const BenchWorkload *const bench_workloads[]; /* ends with NULL */
const BenchWorkload *bench_workload_find(const char *name, GullyError *error);
/* Any of its settings, `threads` and `isa` included. NULL past the last. */
const GullyField *bench_field_at(const BenchWorkload *workload, size_t index);
/* An unknown key gives an error that suggests the nearest. */
const GullyField *bench_field_find(const BenchWorkload *workload, const char *key,
                                   GullyError *error);
/* Adds the title of each column that its rows can have. */
void bench_add_titles(BenchArena *arena, const BenchWorkload *workload, BenchCells *titles);

/* What a workload has reported for one column: text, or a number from each run. */
typedef struct BenchReadings {
    const char *name, *text;
    BENCH_LIST(double) numbers;
} BenchReadings;

struct BenchTrial {
    const BenchWorkload *workload;
    const BenchPlace *place;
    void *state;
    GullyRun run;

    /* The run in progress. */
    double budget, started; /* `started` is NaN while the clock is stopped */
    double seconds, work;
    double waited, waited_before; /* for a core, while the clock ran */
    double program_waited;        /* likewise, by another program, over the runs that count */
    int queue;
    double set_up, done; /* seconds until a report of 0 done (NaN before any); the last report */
    bool first, over_budget, timed;

    /* The sample so far. */
    BenchArena arena;
    BENCH_LIST(BenchReadings) columns;
    BenchCells twin; /* see bench_same_hash_as */
    bool hashed, hash_changed;
    uint64_t hash;
    double peak_memory, spare_memory, program_memory, memory_read_at;
};

/* Starts from the defaults, and applies `asked`. The workload's check
 * has not run. Always end with bench_trial_close. */
bool bench_trial_open(BenchTrial *trial, const BenchWorkload *workload, BenchCells asked,
                      const BenchPlace *place, GullyError *error);
/* Checks the settings, and settles the threads and instruction set. */
bool bench_trial_check(BenchTrial *trial, GullyError *error);
BenchCells bench_trial_settings(BenchArena *arena, const BenchTrial *trial);
void bench_trial_close(BenchTrial *trial);

/* What `gully sample` tells the benchmark. After a failure it holds what was known by then. */
typedef struct BenchReply {
    BenchCells settings, measured, twin;
    const char *hash; /* or empty */
    bool over_budget;
    GullyStatus status;
    const char *error; /* unless the status is GULLY_OK */
} BenchReply;

/* Takes one sample in this process, which should do nothing else. The reply lasts as long as the
 * trial. */
bool bench_sample(BenchTrial *trial, const BenchProtocol *protocol, bool first, BenchReply *reply,
                  GullyError *error);

#endif
