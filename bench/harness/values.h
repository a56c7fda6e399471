/* The lists in a suite: "0-8", "octa, cube", "all". */
#ifndef BENCH_HARNESS_VALUES_H
#define BENCH_HARNESS_VALUES_H

#include "bench/harness/text.h"
#include "bench/workload.h"

/* A setting or a column, with the values that it takes. */
typedef struct BenchKey {
    const char *name;
    BenchNames values;
    int32_t line; /* in the suite; 0 if an option set it */
} BenchKey;

typedef BENCH_LIST(BenchKey) BenchKeys;

/* The key of this name, which is added if it is new. */
BenchKey *bench_key(BenchArena *arena, BenchKeys *keys, const char *name);

/* The values that `text` lists for a workload's field, each as the field would write it. */
bool bench_values(BenchArena *arena, const BenchWorkload *workload, const GullyField *field,
                  const char *text, const GullyRegistry *registry, BenchNames *values,
                  GullyError *error);

#endif
