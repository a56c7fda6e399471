/* On a hillside, and in noise, few slopes are far under their mean. Between the cliffs of a mesa or
 * the craters of a moon, most are. Such shapes are the user's own, so rivers only carve into them.
 */
#include "kernels/landscape/tableland.h"

enum { MOST_SIDE = 9, MEAN_BLURS = 2, SHARE_BLURS = 8 };

/* Ground is level if its slope is under this share of the mean round it. */
static const float level_share = 0.3F;
/* Noise has up to the first share of level ground, and tableland the second or more. */
static const float usual_share = 0.12F, table_share = 0.2F;

typedef struct Survey {
    const GullyLevel *fine;
    const GullySurface *base;
    int32_t doublings;
    float sea_level;
} Survey;

/* The rises over a cell on the land round a base vertex. Returns how many. */
static int32_t read_slopes(const Survey *survey, uint32_t vertex, float *slopes) {
    const GullyChartPoint point = gully_chart_point(survey->base, vertex);
    const int32_t cells = 1 << survey->doublings, side = cells + 1;
    const int32_t i = (int32_t)point.i * cells - cells / 2,
                  j = (int32_t)point.j * cells - cells / 2;
    float heights[MOST_SIDE * MOST_SIDE], mask[MOST_SIDE * MOST_SIDE];
    const GullySea sea = {heights, survey->fine->inputs[GULLY_INPUT_SEA] ? mask : NULL,
                          survey->sea_level};
    gully_chart_read(survey->fine->surface, survey->fine->inputs[GULLY_INPUT_HEIGHT], point.chart,
                     i, j, side, side, heights, (size_t)side);
    if (sea.mask)
        gully_chart_read(survey->fine->surface, survey->fine->inputs[GULLY_INPUT_SEA], point.chart,
                         i, j, side, side, mask, (size_t)side);
    int32_t count = 0;
    for (int32_t row = 0; row < cells; row++)
        for (int32_t v = row * side; v < row * side + cells; v++) {
            const float across = heights[v + 1] - heights[v], down = heights[v + side] - heights[v];
            slopes[count] = sqrtf(across * across + down * down);
            count += !gully_is_sea(&sea, (uint32_t)v) && !gully_is_sea(&sea, (uint32_t)v + 1) &&
                     !gully_is_sea(&sea, (uint32_t)(v + side));
        }
    return count;
}

bool gully_find_tableland(const GullyLevel *fine, int32_t doublings, GullyLevel *base,
                          float sea_level, const GullyRun *run, GullyError *error) {
    const Survey survey = {fine, base->surface, doublings, sea_level};
    const uint32_t count = base->surface->vertex_count;
    float *shares = base->states[GULLY_STATE_REGION];
    /* These are free until the base is solved. */
    float *means = base->states[GULLY_STATE_FLOOR], *scratch = base->states[GULLY_STATE_CHANNEL];
    GullyGraph *graph = gully_graph_create(base->surface, run, error);
    if (!graph) return false;
    for (int32_t pass = 0; pass < 2; pass++) {
#pragma omp parallel for num_threads(run->threads)
        for (uint32_t v = 0; v < count; v++) {
            float slopes[MOST_SIDE * MOST_SIDE], sum = 0;
            const int32_t land = read_slopes(&survey, v, slopes);
            for (int32_t k = 0; k < land; k++)
                sum += pass == 0 ? slopes[k] : (float)(slopes[k] <= level_share * means[v]);
            (pass == 0 ? means : shares)[v] = land ? sum / (float)land : NAN;
        }
        gully_graph_smooth(graph, pass == 0 ? means : shares, pass ? SHARE_BLURS : MEAN_BLURS,
                           scratch);
    }
    for (uint32_t v = 0; v < count; v++)
        shares[v] =
            gully_minf(gully_maxf((shares[v] - usual_share) / (table_share - usual_share), 0), 1);
    gully_graph_destroy(graph);
    return true;
}
