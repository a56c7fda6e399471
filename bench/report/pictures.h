/* A [picture] section: shaded relief of eroded ground, with a column for each combination. */
#ifndef BENCH_REPORT_PICTURES_H
#define BENCH_REPORT_PICTURES_H

#include "bench/harness/suite.h"
#include "io/files.h"

/* Adds FOLDER/NAME.png for each picture of the suite. With a NULL folder it only checks them. */
bool bench_stage_pictures(BenchArena *arena, GullyFiles *files, const BenchSuite *suite,
                          const BenchPlace *place, const char *folder, const GullyRun *run,
                          GullyError *error);

#endif
