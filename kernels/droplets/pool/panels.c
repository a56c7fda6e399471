/* A pool's panels, and the brush of each as a list of weights. */
#include "kernels/droplets/job.h"
#include "kernels/droplets/pool/plan.h"
#include "kernels/droplets/tiles/tiling.h"
#include <assert.h>
#include <string.h>

/* Weights on a square of vertices, round a cell in its middle. */
typedef struct Stencil {
    int32_t side;
    double *weights, *spare;
} Stencil;

/* The tiles' brush, applied to a single cut. */
static void blur_one_cut(Stencil *stencil, const GullyBrush *brush) {
    const int32_t reach = brush->reach, side = stencil->side = 2 * reach + 2, count = side * side;
    memset(stencil->weights, 0, (size_t)count * sizeof(double));
    for (int32_t c = 0; c < 4; c++) stencil->weights[(reach + c / 2) * side + reach + c % 2] = 0.25;
    for (const GullyBrushPass *pass = brush->passes; pass < brush->passes + brush->pass_count;
         pass++) {
        const float shares[] = {pass->outer, pass->inner, pass->centre, pass->inner, pass->outer};
        double *from = stencil->weights,
               *to = memset(stencil->spare, 0, (size_t)count * sizeof(double));
        for (int32_t at = 0; at < count; at++)
            for (int32_t k = 0; k < 5 && from[at] > 0; k++)
                to[at + (k - 2) * (pass->step_j * side + pass->step_i)] +=
                    from[at] * (double)shares[k];
        stencil->weights = to;
        stencil->spare = from;
    }
}

/* The stencil is symmetric, so its second half serves for both. Its faint fringe is left out, and
 * the rest scaled to make up for that. Returns how many taps there are; `taps` may be NULL. */
static int32_t list_taps(const Stencil *stencil, int32_t stride, GullyTap *taps, int32_t *reach) {
    const int32_t side = stencil->side, half = side / 2;
    const double faint = stencil->weights[half * side + half] / 64;
    double total = 0;
    for (int32_t at = half * side; at < side * side; at++)
        if (stencil->weights[at] > faint) total += 2 * stencil->weights[at];
    int32_t count = 0;
    for (int32_t at = half * side; at < side * side; at++) {
        if (!(stencil->weights[at] > faint)) continue;
        const int32_t i = at % side - half, j = at / side - half;
        *reach = gully_maxi(*reach, gully_maxi(gully_maxi(i, -1 - i), j));
        if (taps) taps[count] = (GullyTap){j * stride + i, (float)(stencil->weights[at] / total)};
        count++;
    }
    return count;
}

/* `place` counts the panels of one chart. */
static GullyBrush brush_at(const GullyPoolPlan *plan, int32_t place) {
    const GullyPoolConstants *is = &plan->pool.is;
    const int32_t left = place % is->panels_across * GULLY_PANEL_SIDE;
    const int32_t top = place / is->panels_across * GULLY_PANEL_SIDE;
    const GullyRect cells = {left, top, gully_mini(left + GULLY_PANEL_SIDE, is->cell_columns),
                             gully_mini(top + GULLY_PANEL_SIDE, is->cell_rows)};
    return gully_brush_for(&plan->metrics, cells, gully_job_spread(&plan->job));
}

/* Without `taps`, this only counts them and finds their reach. */
static void weigh_brushes(GullyPoolPlan *plan, Stencil *stencil, int32_t count, int32_t *starts,
                          GullyTap *taps) {
    GullyPoolConstants *is = &plan->pool.is;
    for (int32_t place = 0; place < count; place++) {
        const GullyBrush brush = brush_at(plan, place);
        blur_one_cut(stencil, &brush);
        starts[place + 1] =
            starts[place] +
            list_taps(stencil, is->panel_stride, taps ? taps + starts[place] : NULL, &is->reach);
    }
}

/* Every panel of a plane has the first brush. */
static void list_panels(GullyPoolPlan *plan, GullyPanel *panels, const int32_t *starts,
                        int32_t brush_count) {
    const GullyPoolConstants *is = &plan->pool.is;
    const int32_t per_chart = is->panels_across * is->panels_down;
    int32_t listed = 0;
    for (int32_t colour = 0; colour < GULLY_PANEL_COLOURS; colour++) {
        for (int32_t index = 0; index < is->chart_count * per_chart; index++) {
            const int32_t chart = index / per_chart, place = index % per_chart;
            const int32_t column = place % is->panels_across, row = place / is->panels_across;
            const int32_t *taps = starts + place % brush_count;
            if ((column % 2 + 2 * (row % 2) + chart) % GULLY_PANEL_COLOURS == colour)
                panels[listed++] =
                    (GullyPanel){index,   chart,  column * GULLY_PANEL_SIDE, row * GULLY_PANEL_SIDE,
                                 taps[0], taps[1]};
        }
        plan->colour_starts[colour + 1] = listed;
    }
}

static bool lay_out(GullyPoolPlan *plan, Stencil *stencil, int32_t brush_count, int32_t *starts,
                    GullyError *error) {
    GullyPoolConstants *is = &plan->pool.is;
    weigh_brushes(plan, stencil, brush_count, starts, NULL);
    /* Two panels of one colour must not reach the same vector of vertices. */
    assert(2 * is->reach + 1 + 16 <= GULLY_PANEL_SIDE);
    /* The brush of a margin reads on into the next panel's, and one row more keeps them apart. */
    is->panel_rows = gully_mini(is->cell_rows, GULLY_PANEL_SIDE) + 2 * is->reach + 2;
    is->panel_stride =
        (gully_mini(is->cell_columns, GULLY_PANEL_SIDE) + 2 * is->reach + 16) / 16 * 16;

    const int32_t count = is->chart_count * is->panels_across * is->panels_down;
    plan->sizes.cuts = gully_panel_start(&plan->pool, count + 1) * sizeof(int32_t);
    plan->sizes.taps = (size_t)starts[brush_count] * sizeof(GullyTap);
    plan->sizes.panels = (size_t)count * sizeof(GullyPanel);
    GullyTap *taps = gully_allocate(1, plan->sizes.taps, error);
    GullyPanel *panels = gully_allocate(1, plan->sizes.panels, error);
    plan->pool.taps = taps;
    plan->pool.panels = panels;
    if (!taps || !panels) return false;
    weigh_brushes(plan, stencil, brush_count, starts, taps);
    list_panels(plan, panels, starts, brush_count);
    return true;
}

bool gully_pool_plan_panels(GullyPoolPlan *plan, GullyError *error) {
    GullyPoolConstants *is = &plan->pool.is;
    if (!is->brushed) return true;
    is->panels_across = (is->cell_columns + GULLY_PANEL_SIDE - 1) / GULLY_PANEL_SIDE;
    is->panels_down = (is->cell_rows + GULLY_PANEL_SIDE - 1) / GULLY_PANEL_SIDE;
    const int32_t brush_count =
        is->edge == GULLY_POOL_SEAMS ? is->panels_across * is->panels_down : 1;
    size_t side = 0;
    for (int32_t place = 0; place < brush_count; place++)
        side = (size_t)gully_maxi((int32_t)side, 2 * brush_at(plan, place).reach + 2);
    double *room = gully_allocate(2 * side * side, sizeof *room, error);
    int32_t *starts = gully_allocate((size_t)brush_count + 1, sizeof *starts, error);
    const bool ok =
        room && starts &&
        lay_out(plan, &(Stencil){0, room, room + side * side}, brush_count, starts, error);
    gully_free(room);
    gully_free(starts);
    return ok;
}
