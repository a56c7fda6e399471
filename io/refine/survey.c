#define XXH_INLINE_ALL
#include "io/refine/state.h"
#include <xxhash.h>

enum { BATCH = 1 << 20 /* samples, which is one row or more */ };

typedef struct Survey {
    XXH3_state_t hash;
    double sum;
    int64_t count, voids;
} Survey;

static void tally(Survey *survey, const float *values, size_t count) {
    XXH3_64bits_update(&survey->hash, values, count * sizeof *values);
    double sum = 0;
    int64_t voids = 0;
#pragma omp simd reduction(+ : sum, voids)
    for (size_t k = 0; k < count; k++) {
        sum += isnan(values[k]) ? 0 : (double)values[k];
        voids += isnan(values[k]) != 0;
    }
    survey->sum += sum;
    survey->voids += voids;
    survey->count += (int64_t)count - voids;
}

static bool survey_window(GullyRefineJob *job, int32_t sheet, GullyWindow window, float *values,
                          Survey *survey, GullyError *error) {
    const size_t count = (size_t)window.columns * (size_t)window.rows;
    if (!gully_store_get(&job->store, sheet, window, 1, values, (size_t)window.columns, error))
        return false;
    for (size_t k = 0; job->unit != 1 && k < count; k++)
        values[k] = (float)((double)values[k] * job->unit);
    const GullyExtremes found = gully_extremes(values, count, &(GullyRun){.threads = 1});
    GullyExtremes *all = &job->extremes[sheet];
    *all = (GullyExtremes){fminf(all->low, found.low), fmaxf(all->high, found.high),
                           all->voids || found.voids};
    if (sheet == 0) tally(survey, values, count);
    return true;
}

bool gully_refine_job_survey(GullyRefineJob *job, const GullyRun *run, GullyFigures *figures,
                             GullyError *error) {
    const int32_t columns = job->window.columns, rows = job->window.rows;
    const int32_t batch = BATCH / columns, sheets = job->store.sheets;
    float *values = gully_allocate(BATCH, sizeof *values, error);
    Survey survey = {.sum = 0};
    XXH3_64bits_reset(&survey.hash);
    for (int32_t k = 0; k < job->layer_count; k++)
        job->extremes[k] = (GullyExtremes){NAN, NAN, false};
    bool ok = values != NULL;
    for (int32_t sheet = 0; sheet < sheets; sheet++)
        for (int32_t row = 0; ok && row < rows; row += batch)
            ok = gully_run_report(run, "summarising", (sheet + (double)row / rows) / sheets,
                                  error) &&
                 survey_window(job, sheet,
                               (GullyWindow){0, row, columns, gully_mini(batch, rows - row)},
                               values, &survey, error);
    gully_free(values);
    const bool has_level = columns == rows && rows > 1 && ((rows - 1) & (rows - 2)) == 0;
    *figures = (GullyFigures){
        .outline = {.shape = GULLY_PLANE,
                    .level = has_level ? ilogb(rows - 1) : -1,
                    .columns = columns,
                    .rows = rows,
                    .triangle_count = 2 * (uint64_t)(columns - 1) * (uint64_t)(rows - 1)},
        .vertices = (uint64_t)columns * (uint64_t)rows,
        .voids = (uint64_t)survey.voids,
        .min = (double)job->extremes[0].low,
        .max = (double)job->extremes[0].high,
        .mean = survey.sum / (double)survey.count,
        .hash = XXH3_64bits_digest(&survey.hash)};
    return ok;
}
