#include "bench/harness/cells.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

BenchCell cells_get(BenchCells cells, const char *name) {
    const BenchCell *cell = BENCH_FIND(cells, name);
    return cell ? *cell : (BenchCell){name, BENCH_EMPTY, "", (double)NAN};
}

bool cell_needs_name(BenchCell cell) {
    return !isnan(cell.number) || text_is(cell.text, "true") || text_is(cell.text, "false");
}

static void set(BenchArena *arena, BenchCells *cells, BenchCell cell) {
    BenchCell *known = BENCH_FIND(*cells, cell.name);
    cell.name = known ? known->name : arena_copy(arena, cell.name);
    cell.text = arena_copy(arena, cell.text);
    *(known ? known : BENCH_ADD(arena, *cells)) = cell;
}

static double number_in(const char *text) {
    char *end = NULL;
    const double value = strtod(text, &end);
    return end == text || *end ? (double)NAN : value;
}

static void set_exact(BenchArena *arena, BenchCells *cells, const char *name, double value) {
    char text[GULLY_NAME_SIZE];
    snprintf(text, sizeof text, "%.15g", value);
    set(arena, cells,
        isfinite(value) ? (BenchCell){name, BENCH_NUMBER, text, value}
                        : (BenchCell){name, BENCH_EMPTY, "", (double)NAN});
}

void cells_set_text(BenchArena *arena, BenchCells *cells, const char *name, const char *text) {
    set(arena, cells, (BenchCell){name, BENCH_TEXT, text, number_in(text)});
}

void cells_set_number(BenchArena *arena, BenchCells *cells, const char *name, double value) {
    if (value != floor(value)) value = number_in(arena_format(arena, "%.7g", value));
    set_exact(arena, cells, name, value);
}

void cells_set_flag(BenchArena *arena, BenchCells *cells, const char *name, bool value) {
    set(arena, cells, (BenchCell){name, BENCH_FLAG, value ? "true" : "false", (double)NAN});
}

void cells_merge(BenchArena *arena, BenchCells *cells, BenchCells from) {
    BENCH_EACH(cell, from) set(arena, cells, *cell);
}

BenchCell cells_take(BenchCells *cells, const char *name) {
    const BenchCell taken = cells_get(*cells, name);
    BenchCell *cell = BENCH_FIND(*cells, name);
    if (cell)
        memmove(cell, cell + 1, (size_t)(cells->items + --cells->count - cell) * sizeof *cell);
    return taken;
}

void cells_save(BenchArena *arena, BenchCells *cells, const GullySchema *schema, const void *from) {
    for (size_t k = 0; k < schema->count; k++) {
        const GullyField *field = &schema->fields[k];
        char column[GULLY_NAME_SIZE], text[GULLY_PATH_SIZE];
        text_column(field->name, column);
        gully_field_format(field, from, text, sizeof text);
        const bool numeric = field->type == GULLY_FIELD_INT || field->type == GULLY_FIELD_REAL;
        if (field->type == GULLY_FIELD_BOOL)
            cells_set_flag(arena, cells, column, *text == 't');
        else if (numeric && isfinite(number_in(text)))
            set_exact(arena, cells, column, number_in(text));
        else
            cells_set_text(arena, cells, column, text);
    }
}

void cells_load(BenchCells cells, const GullySchema *schema, void *to) {
    BENCH_EACH(cell, cells) {
        const GullyField *field = gully_schema_find(schema, cell->name);
        if (field) gully_field_parse(field, to, cell->text, NULL);
    }
}

BenchCells cells_from_json(BenchArena *arena, const cJSON *object) {
    BenchCells cells = {0};
    for (const cJSON *item = cJSON_IsObject(object) ? object->child : NULL; item; item = item->next)
        if (cJSON_IsString(item))
            cells_set_text(arena, &cells, item->string, item->valuestring);
        else if (cJSON_IsBool(item))
            cells_set_flag(arena, &cells, item->string, cJSON_IsTrue(item));
        else
            set_exact(arena, &cells, item->string, cJSON_GetNumberValue(item));
    return cells;
}

cJSON *cells_to_json(BenchCells cells, cJSON *object) {
    BENCH_EACH(cell, cells) {
        switch (cell->kind) {
        case BENCH_EMPTY: cJSON_AddNullToObject(object, cell->name); break;
        case BENCH_TEXT: cJSON_AddStringToObject(object, cell->name, cell->text); break;
        case BENCH_NUMBER: cJSON_AddNumberToObject(object, cell->name, cell->number); break;
        case BENCH_FLAG: cJSON_AddBoolToObject(object, cell->name, *cell->text == 't'); break;
        }
    }
    return object;
}

uint64_t cells_hash(BenchCells cells) {
    cJSON *object = cells_to_json(cells, cJSON_CreateObject());
    char *text = cJSON_PrintUnformatted(object);
    const uint64_t hash = text ? hash_text(text, 0) : 0;
    cJSON_free(text);
    cJSON_Delete(object);
    return hash;
}
