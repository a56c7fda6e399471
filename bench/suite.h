/* Reads a suite file into an object:
 *
 *     title, about, batch
 *     experiments, pictures   name, file, line, workload, label, protocol, fixed, and keys: an
 *                             object with an array of texts for each key that the section sets
 *     graphs                  name, and the keys of a BenchGraph
 *     titles                  of the columns */
#ifndef BENCH_SUITE_H
#define BENCH_SUITE_H

#include "bench/trial.h"

enum { BENCH_MAX_CONFIGURATIONS = 100000 };

/* A mistake gives an error that names the file and line. */
cJSON *bench_suite_read(const char *path, const BenchPlace *place, GullyError *error);

/* Gives `key` these values in every experiment that has it. An experiment in which it is fixed
 * keeps only those of its own that are listed. The keys of a BenchProtocol work too. */
bool bench_suite_override(cJSON *suite, const char *key, const char *values,
                          const BenchPlace *place, GullyError *error);

/* A new array of the values that `text` lists for a field, each as the field would write it. */
cJSON *bench_values(const GullyField *field, const char *text, const GullyRegistry *registry,
                    GullyError *error);

#endif
