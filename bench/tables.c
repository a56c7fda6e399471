#include "bench/tables.h"
#include "io/files.h"
#include <string.h>

static const char leading_columns[] =
    "experiment label shape level vertices rule kernel isa threads";

/* Text that a spreadsheet would run as a formula gets an apostrophe before it. */
static void print_text(FILE *file, const char *text) {
    const char *start = text + strspn(text, " \t\r\n");
    const bool formula = *start && strchr("=+-@", *start);
    if (!formula && !text[strcspn(text, ",;\"'#\t\r\n ")]) {
        fputs(text, file);
        return;
    }
    fputs(formula ? "\"'" : "\"", file);
    for (; *text; text++) {
        if (*text == '"') fputc('"', file);
        fputc(*text, file);
    }
    fputc('"', file);
}

void bench_print_csv(FILE *file, const cJSON *columns, const cJSON *objects) {
    BENCH_EACH(column, columns) {
        print_text(file, column->valuestring);
        fputc(column->next ? ',' : '\n', file);
    }
    BENCH_EACH(object, objects) {
        BENCH_EACH(column, columns) {
            char buffer[BENCH_NUMBER_SIZE];
            const cJSON *cell = record_get(object, column->valuestring);
            if (cJSON_IsString(cell))
                print_text(file, cell->valuestring);
            else if (cJSON_IsBool(cell))
                fputs(cJSON_IsTrue(cell) ? "TRUE" : "FALSE", file);
            else
                fputs(record_show(cell, buffer), file);
            fputc(column->next ? ',' : '\n', file);
        }
    }
}

/* What a reader looks for first, then the rest in the order that rows have them. */
static cJSON *columns_of(const cJSON *objects, const char *rate) {
    char wanted[GULLY_PATH_SIZE];
    snprintf(wanted, sizeof wanted, "%s %s %s_low %s_high status hash", leading_columns, rate, rate,
             rate);
    cJSON *leading = record_split(wanted, " "), *present = cJSON_CreateArray();
    if (!record_first(objects)) return cJSON_Delete(present), leading;
    BENCH_EACH(object, objects) {
        BENCH_EACH(cell, object) record_list(present, cell->string);
    }
    cJSON *columns = cJSON_CreateArray();
    BENCH_EACH(name, leading) {
        if (record_lists(present, name->valuestring)) record_list(columns, name->valuestring);
    }
    BENCH_EACH(name, present) record_list(columns, name->valuestring);
    cJSON_Delete(leading);
    cJSON_Delete(present);
    return columns;
}

/* Takes over `columns`. */
static bool add_table(GullyFiles *files, const char *folder, const char *name, cJSON *columns,
                      const cJSON *objects, GullyError *error) {
    char path[GULLY_PATH_SIZE];
    FILE *file =
        record_path(path, folder, name, ".csv", error) ? gully_files_add(files, path, error) : NULL;
    if (file) bench_print_csv(file, columns, objects);
    cJSON_Delete(columns);
    return file != NULL;
}

static void add_samples(cJSON *samples, const cJSON *row) {
    int32_t number = 0;
    BENCH_EACH(sample, record_get(row, "samples")) {
        cJSON *line = cJSON_CreateObject();
        record_set_text(line, "id", record_text(row, "id"));
        record_set_text(line, "build", record_text(row, "build"));
        record_set_number(line, "sample", ++number);
        record_merge(line, sample);
        cJSON_AddItemToArray(samples, line);
    }
}

bool bench_write_tables(const cJSON *results, const char *folder, GullyError *error) {
    cJSON *tables = cJSON_CreateObject(), *samples = cJSON_CreateArray();
    record_set_text(record_object(tables, "throughput"), "rate", "steps_per_s");
    record_set_text(record_object(tables, "fps"), "rate", "fps");
    BENCH_EACH(row, record_get(results, "rows")) {
        cJSON *table = record_object(tables, record_text(row, "table"));
        if (!record_get(table, "rate")) record_set_text(table, "rate", record_text(row, "rate"));
        cJSON_AddItemReferenceToArray(record_array(table, "rows"), record_get(row, "cells"));
        add_samples(samples, row);
    }
    GullyFiles files = {0};
    bool ok = add_table(&files, folder, "samples",
                        record_split("id build sample seconds rate calm_rate queued pace", " "),
                        samples, error);
    BENCH_EACH(table, tables) {
        const cJSON *rows = record_get(table, "rows");
        ok = ok && add_table(&files, folder, table->string,
                             columns_of(rows, record_text(table, "rate")), rows, error);
    }
    cJSON_Delete(tables);
    cJSON_Delete(samples);
    return gully_files_finish(&files, ok, error);
}
