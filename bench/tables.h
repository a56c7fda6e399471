/* Results as CSV (RFC 4180) that pandas, R and spreadsheets load as it is. */
#ifndef BENCH_TABLES_H
#define BENCH_TABLES_H

#include "bench/records.h"
#include <stdio.h>

/* Writes an array of objects, with a column for each name in `columns`. */
void bench_print_csv(FILE *file, const cJSON *columns, const cJSON *objects);

/* A CSV for each table that has rows, throughput.csv and fps.csv in any case, and samples.csv. */
bool bench_write_tables(const cJSON *results, const char *folder, GullyError *error);

#endif
