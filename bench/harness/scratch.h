/* A temporary folder, for workloads that write files. */
#ifndef BENCH_HARNESS_SCRATCH_H
#define BENCH_HARNESS_SCRATCH_H

#include <gully/settings.h>

/* Makes it under TMPDIR. On failure `folder` is empty. */
bool bench_scratch_create(char folder[GULLY_PATH_SIZE], GullyError *error);
/* Removes it, with all that it holds. An empty name is passed over. */
void bench_scratch_remove(const char *folder);

#endif
