/* What a measurement was taken on, and what else the machine was doing. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include "bench/records.h"

/* A new object: machine (a name that does not give away the host's), cpu, cores, best_isa,
 * memory_gb, system, governor, openmp, version, compiler, flags and commit. */
cJSON *bench_machine(void);

/* Bytes, for this process. */
double bench_resident_memory(void);
double bench_peak_memory(void);
void bench_forget_peak_memory(void);

/* The seconds that this process's threads have together spent ready to run, with no core free. */
double bench_queued_seconds(void);
/* The same for a process's first thread, through a descriptor to close(). 0 where it is unknown.
 */
int bench_queue_open(int process);
double bench_queue_read(int queue);
/* Turns per second of a fixed job inside the C library. It follows the core's speed from moment to
 * moment, and is the same for any build of Gully. */
double bench_pace(void);

#endif
