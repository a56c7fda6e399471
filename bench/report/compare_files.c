/* A comparison as a CSV and a graph. */
#include "bench/harness/folder.h"
#include "bench/harness/tables.h"
#include "bench/report/chart.h"
#include "bench/report/compare.h"

enum { MOST_DRAWN = 48 };

BenchCells bench_change_cells(BenchArena *arena, const BenchChange *change) {
    BenchCells cells = {0};
    if (change->id) {
        cells_set_text(arena, &cells, "configuration", change->configuration);
        cells_set_number(arena, &cells, "before", change->before);
        cells_set_number(arena, &cells, "after", change->after);
    }
    cells_set_number(arena, &cells, "ratio", change->ratio.middle);
    cells_set_number(arena, &cells, "low", change->ratio.low);
    cells_set_number(arena, &cells, "high", change->ratio.high);
    cells_set_text(arena, &cells, "verdict", bench_verdict_names[change->verdict]);
    const char *hash = change->hash_changed ? "changed" : change->hashed ? "same" : "";
    if (change->id) cells_set_text(arena, &cells, "hash", hash);
    return cells;
}

/* Real changes come first, and then the largest. */
static double interest(const BenchChange *row) {
    const double size = fabs(log(row->ratio.middle));
    return isnan(size)
               ? -1
               : size + 100 * (row->verdict == BENCH_SLOWER || row->verdict == BENCH_FASTER);
}

static double least_interest_drawn(BenchArena *arena, const BenchComparison *comparison) {
    const size_t count = comparison->rows.count;
    if (count <= MOST_DRAWN) return 0;
    double *values = arena_new(arena, count, sizeof *values);
    for (size_t k = 0; k < count; k++) values[k] = interest(&comparison->rows.items[k]);
    return fmax(bench_quantile(values, count, 1 - (double)MOST_DRAWN / (double)count), 0);
}

static BenchChart chart_of(BenchArena *arena, const BenchComparison *comparison) {
    static const BenchVerdict by_colour[] = {BENCH_SAME, BENCH_UNCLEAR, BENCH_FASTER, BENCH_SLOWER};
    const double least = least_interest_drawn(arena, comparison), widest = 4;
    const char *part = comparison->rows.count > MOST_DRAWN ? ": the largest changes" : "";
    BenchChart chart = {arena_format(arena, "The second run against the first%s", part),
                        "",
                        "speed after ÷ speed before",
                        "",
                        .style = BENCH_POINTS,
                        .log_y = true,
                        .ratios = true,
                        .target = 1,
                        .target_name = "no change"};
    names_add(arena, &chart.panels, "");
    for (size_t k = 0; k < GULLY_COUNT(by_colour); k++) {
        const int32_t series = names_add(arena, &chart.series, bench_verdict_names[by_colour[k]]);
        double place = 0;
        BENCH_EACH(row, comparison->rows) {
            if (interest(row) < least || place >= MOST_DRAWN) continue;
            const BenchInterval ratio = row->ratio;
            if (series == 0) *BENCH_ADD(arena, chart.categories) = row->configuration;
            if (row->verdict == by_colour[k])
                *BENCH_ADD(arena, chart.points) =
                    (BenchPoint){.series = series,
                                 .x = place,
                                 .y = ratio.middle,
                                 .low = fmax(ratio.low, ratio.middle / widest),
                                 .high = fmin(ratio.high, ratio.middle * widest)};
            place++;
        }
    }
    return chart;
}

BenchNames bench_comparison_names(BenchArena *arena) {
    return names_split(arena, "comparison.csv comparison.png comparison.svg", " ");
}

bool bench_write_comparison(BenchArena *arena, const BenchComparison *comparison,
                            const char *folder, GullyError *error) {
    static const char header[] = "configuration,before,after,ratio,low,high,verdict,hash,id";
    const char *stem = arena_format(arena, "%s/comparison", folder);
    GullyFiles files = {0};
    GullyCsv csv = {0};
    if (bench_claim(arena, &files, folder, bench_comparison_names(arena), error) &&
        gully_files_make_folder(&files, folder, error))
        csv.file = gully_files_add(&files, text_join(arena, stem, ".", "csv"), error);
    if (!csv.file) return gully_files_finish(&files, false, error);
    const BenchNames columns = names_split(arena, header, ",");
    gully_csv_header(&csv, header);
    BENCH_EACH(row, comparison->rows) {
        BenchCells cells = bench_change_cells(arena, row);
        cells_set_text(arena, &cells, "id", row->id);
        bench_csv_row(&csv, columns, cells);
    }
    const BenchChart chart = chart_of(arena, comparison);
    return gully_files_finish(
        &files, bench_chart_stage_as(arena, &files, &chart, stem, ".png .svg", error), error);
}
