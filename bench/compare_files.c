/* A comparison as a CSV and a graph. */
#include "bench/chart.h"
#include "bench/compare.h"
#include "bench/statistics.h"
#include "bench/tables.h"

enum { MOST_DRAWN = 48 };

/* Real changes come first, and then the largest. */
static double interest(const cJSON *row) {
    const double size = fabs(log(record_number(row, "ratio")));
    return isnan(size) ? -1
                       : size + 100 * (record_is(row, "verdict", "slower") ||
                                       record_is(row, "verdict", "faster"));
}

static double least_interest_drawn(const cJSON *rows) {
    const size_t count = (size_t)cJSON_GetArraySize(rows);
    double *values = count > MOST_DRAWN ? gully_allocate(count, sizeof *values, NULL) : NULL;
    if (!values) return 0;
    size_t k = 0;
    BENCH_EACH(row, rows) values[k++] = interest(row);
    const double least = bench_quantile(values, count, 1 - (double)MOST_DRAWN / (double)count);
    gully_free(values);
    return fmax(least, 0);
}

static void fill_chart(BenchChart *chart, const cJSON *rows) {
    static const char *const verdicts[] = {"same", "unclear", "faster", "slower"}; /* by colour */
    const double least = least_interest_drawn(rows), widest = 4;
    for (size_t series = 0; series < GULLY_COUNT(verdicts); series++) {
        record_list(chart->series, verdicts[series]);
        double place = 0;
        BENCH_EACH(row, rows) {
            if (interest(row) < least || place >= MOST_DRAWN) continue;
            const double ratio = record_number(row, "ratio");
            if (series == 0)
                cJSON_AddItemToArray(chart->categories,
                                     cJSON_CreateString(record_text(row, "configuration")));
            if (record_is(row, "verdict", verdicts[series]))
                chart->points[chart->count++] =
                    (BenchPoint){0,
                                 (int32_t)series,
                                 place,
                                 ratio,
                                 fmax(record_number(row, "low"), ratio / widest),
                                 fmin(record_number(row, "high"), ratio * widest),
                                 BENCH_UNMARKED};
            place++;
        }
    }
    record_list(chart->panels, "");
    snprintf(chart->title, sizeof chart->title, "The second run against the first%s",
             cJSON_GetArraySize(rows) > MOST_DRAWN ? ": the largest changes" : "");
    snprintf(chart->y_title, sizeof chart->y_title, "speed after ÷ speed before");
    snprintf(chart->target_name, sizeof chart->target_name, "no change");
    chart->style = BENCH_POINTS;
    chart->log_y = chart->ratios = true;
    chart->target = 1;
}

bool bench_write_comparison(const cJSON *comparison, const char *folder, GullyError *error) {
    static const char *const endings[] = {".png", ".svg"};
    const cJSON *rows = record_get(comparison, "rows");
    char path[GULLY_PATH_SIZE];
    GullyFiles files = {0};
    BenchChart *chart = bench_chart_create(MOST_DRAWN, error);
    FILE *table = chart && gully_make_folder(folder, error) &&
                          record_path(path, folder, "comparison", ".csv", error)
                      ? gully_files_add(&files, path, error)
                      : NULL;
    bool ok = table;
    if (ok) {
        cJSON *columns =
            record_split("configuration before after ratio low high verdict hash id", " ");
        bench_print_csv(table, columns, rows);
        cJSON_Delete(columns);
        fill_chart(chart, rows);
    }
    for (size_t k = 0; ok && chart->count && k < GULLY_COUNT(endings); k++)
        ok = record_path(path, folder, "comparison", endings[k], error) &&
             bench_chart_stage(&files, chart, path, error);
    bench_chart_destroy(chart);
    return gully_files_finish(&files, ok, error);
}
