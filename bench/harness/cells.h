/* Named values, in order, for what differs from workload to workload: settings and measures. */
#ifndef BENCH_HARNESS_CELLS_H
#define BENCH_HARNESS_CELLS_H

#include "bench/harness/text.h"
#include <cjson/cJSON.h>

typedef enum BenchKind { BENCH_EMPTY, BENCH_TEXT, BENCH_NUMBER, BENCH_FLAG } BenchKind;

typedef struct BenchCell {
    const char *name;
    BenchKind kind;
    const char *text; /* any value, written out; a flag is "true" or "false" */
    double number;    /* also of text that spells a number; otherwise NaN */
} BenchCell;

typedef BENCH_LIST(BenchCell) BenchCells;

/* An empty cell if there is none of this name. */
BenchCell cells_get(BenchCells cells, const char *name);

/* Whether the value is a number or a flag, and so says nothing without its name. */
bool cell_needs_name(BenchCell cell);

/* These copy what they are given, and replace a cell of the same name where it stands. */
void cells_set_text(BenchArena *arena, BenchCells *cells, const char *name, const char *text);
/* Keeps seven figures of a fraction. The cell is empty if the value is not finite. */
void cells_set_number(BenchArena *arena, BenchCells *cells, const char *name, double value);
void cells_set_flag(BenchArena *arena, BenchCells *cells, const char *name, bool value);
void cells_merge(BenchArena *arena, BenchCells *cells, BenchCells from);
/* Removes a cell, and gives it as cells_get would. */
BenchCell cells_take(BenchCells *cells, const char *name);

/* A struct's fields as cells, named as columns are. Loading passes over absent or unfit ones. */
void cells_save(BenchArena *arena, BenchCells *cells, const GullySchema *schema, const void *from);
void cells_load(BenchCells cells, const GullySchema *schema, void *to);

/* Empty for NULL. Members that are arrays or objects give empty cells. */
BenchCells cells_from_json(BenchArena *arena, const cJSON *object);
/* Adds a member for each cell, and returns `object`. */
cJSON *cells_to_json(BenchCells cells, cJSON *object);
/* Of the cells as JSON. Saved rows are known by such hashes, so it must never change. */
uint64_t cells_hash(BenchCells cells);

#endif
