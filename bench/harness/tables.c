#include "bench/harness/tables.h"
#include "bench/harness/folder.h"

void bench_csv_row(GullyCsv *csv, BenchNames columns, BenchCells cells) {
    BENCH_EACH(column, columns) {
        const BenchCell cell = cells_get(cells, *column);
        if (cell.kind == BENCH_NUMBER)
            gully_csv_number(csv, cell.number);
        else if (cell.kind == BENCH_FLAG)
            gully_csv_text(csv, text_is(cell.text, "true") ? "TRUE" : "FALSE");
        else
            gully_csv_text(csv, cell.text);
    }
    gully_csv_end_row(csv);
}

/* What a reader looks for first, then the rest in the order that rows have them. */
static BenchNames columns_of(BenchArena *arena, BenchRows rows, const char *table,
                             const char *rate) {
    const char *wanted = arena_format(arena,
                                      "experiment label shape level vertices rule kernel isa "
                                      "threads %s %s_low %s_high status hash",
                                      rate, rate, rate);
    BenchNames leading = names_split(arena, wanted, " "), present = {0}, columns = {0};
    BENCH_EACH(row, rows)
        if (text_is(row->table, table))
            BENCH_EACH(cell, row->columns) names_add(arena, &present, cell->name);
    BENCH_EACH(name, leading)
        if (!present.count || BENCH_FIND(present, *name)) names_add(arena, &columns, *name);
    BENCH_EACH(name, present) names_add(arena, &columns, *name);
    return columns;
}

static void write_table(GullyCsv *csv, BenchNames columns, BenchRows rows, const char *table) {
    BENCH_EACH(column, columns) gully_csv_text(csv, *column);
    gully_csv_end_row(csv);
    BENCH_EACH(row, rows)
        if (text_is(row->table, table)) bench_csv_row(csv, columns, row->columns);
}

static void write_samples(GullyCsv *csv, BenchRows rows) {
    gully_csv_header(csv, "id,build,sample,seconds,rate,calm_rate,queued,pace");
    BENCH_EACH(row, rows)
        BENCH_EACH(sample, row->samples) {
            const double numbers[] = {(double)(sample - row->samples.items + 1),
                                      sample->seconds,
                                      sample->rate,
                                      sample->calm_rate,
                                      sample->queued,
                                      sample->pace};
            gully_csv_text(csv, row->id);
            gully_csv_text(csv, row->build);
            for (size_t k = 0; k < GULLY_COUNT(numbers); k++) gully_csv_number(csv, numbers[k]);
            gully_csv_end_row(csv);
        }
}

bool bench_stage_tables(BenchArena *arena, GullyFiles *files, BenchRows rows, const char *folder,
                        GullyError *error) {
    BenchCells rates = {0}; /* by table */
    cells_set_text(arena, &rates, "throughput", "steps_per_s");
    cells_set_text(arena, &rates, "fps", "fps");
    BENCH_EACH(row, rows)
        if (!BENCH_FIND(rates, row->table))
            cells_set_text(arena, &rates, row->table, row->rate_name);
    BenchNames names = names_split(arena, "samples.csv", " ");
    BENCH_EACH(table, rates) names_add(arena, &names, text_join(arena, table->name, ".", "csv"));
    if (!bench_claim(arena, files, folder, names, error)) return false;
    GullyCsv csv = {
        .file = gully_files_add(files, arena_format(arena, "%s/samples.csv", folder), error)};
    if (csv.file) write_samples(&csv, rows);
    BENCH_EACH(table, rates) {
        const char *path = arena_format(arena, "%s/%s.csv", folder, table->name);
        if (csv.file) csv.file = gully_files_add(files, path, error);
        if (csv.file)
            write_table(&csv, columns_of(arena, rows, table->name, table->text), rows, table->name);
    }
    return csv.file != NULL;
}
