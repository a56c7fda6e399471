/* Results as CSV that pandas, R and spreadsheets load as it is. */
#ifndef BENCH_HARNESS_TABLES_H
#define BENCH_HARNESS_TABLES_H

#include "bench/harness/row.h"
#include "io/csv.h"
#include "io/files.h"

/* One line, with the cell of each name in `columns`. */
void bench_csv_row(GullyCsv *csv, BenchNames columns, BenchCells cells);

/* A CSV for each table that has rows, throughput.csv and fps.csv in any case, and samples.csv. */
bool bench_stage_tables(BenchArena *arena, GullyFiles *files, BenchRows rows, const char *folder,
                        GullyError *error);

#endif
