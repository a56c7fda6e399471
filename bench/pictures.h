/* A [picture] section: shaded relief of eroded ground, with a column for each combination. */
#ifndef BENCH_PICTURES_H
#define BENCH_PICTURES_H

#include "bench/trial.h"

/* It lends a picture its keys, and is never timed. */
extern const BenchWorkload bench_picture_workload;

/* Writes FOLDER/NAME.png for each picture of the suite. With a NULL folder it only checks them. */
bool bench_write_pictures(const cJSON *suite, const BenchPlace *place, const char *folder,
                          const GullyRun *run, GullyError *error);

#endif
