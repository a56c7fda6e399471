/* Copying a tile's window out of the terrain, and adding its changes back. */
#include "kernels/shared/limit.h"
#include "kernels/tiles/visit.h"
#include <string.h>

static size_t window_floats(const GullyTile *tile) {
    return (size_t)tile->stride * (size_t)(tile->window.bottom - tile->window.top);
}

/* Where row j of the chart's own part begins, in the window and in a layer. */
static size_t window_row(const GullyTile *tile, int32_t j) {
    return (size_t)(j - tile->window.top) * (size_t)tile->stride +
           (size_t)(tile->own.left - tile->window.left);
}

static size_t layer_row(const GullySurface *surface, int32_t chart, const GullyTile *tile,
                        int32_t j) {
    return (size_t)(chart * surface->rows + j) * (size_t)surface->columns + (size_t)tile->own.left;
}

/* Rows lie too far apart for the CPU to see the next one coming. */
static void prefetch_row(const float *row, int32_t width) {
#ifdef __GNUC__
    for (int32_t i = 0; i < width + 15; i += 16) __builtin_prefetch(row + i);
#else
    (void)row, (void)width;
#endif
}

static void copy_in(const GullyVisit *visit, const float *layer, float datum, float *plane) {
    enum { AHEAD = 4 };
    const GullySurface *surface = visit->tiling->job->terrain->surface;
    const GullyTile *tile = visit->tile;
    const int32_t width = tile->own.right - tile->own.left;
    for (int32_t j = tile->own.top; j < tile->own.bottom; j++) {
        const float *from = layer + layer_row(surface, tile->chart, tile, j);
        float *to = plane + window_row(tile, j);
        if (j + AHEAD < tile->own.bottom) prefetch_row(from + AHEAD * surface->columns, width);
        int32_t i = 0;
        for (; i + LANES <= width; i += LANES)
            vf_store(to + i, vf_sub(vf_load(from + i), vf_set(datum)));
        for (; i < width; i++) to[i] = from[i] - datum;
    }
    for (const GullyGhost *g = tile->ghosts; g != tile->ghosts + tile->ghost_count; g++)
        plane[g->offset] = g->vertex == GULLY_NO_VERTEX ? 0 : layer[g->vertex] - datum;
}

void GULLY_LANES_NAME(gully_window_open)(GullyVisit *visit) {
    const GullyTiling *tiling = visit->tiling;
    const GullyTile *tile = visit->tile;
    copy_in(visit, tiling->guard.heights, tiling->job->lowest, visit->heights);
    if (visit->softness) copy_in(visit, tiling->guard.softness, 0, visit->softness);
    for (int32_t k = 0; k < tile->ghost_count; k++)
        visit->ghost_heights[k] = visit->heights[tile->ghosts[k].offset];
    memset(visit->cuts - tiling->brush_shift, 0,
           (window_floats(tile) + 3 * tiling->brush_shift) * sizeof(float));
}

/* Each pass reads only ahead of where it writes, so it works in place, and slides the whole plane
 * back. Returns where the plane ends up. The window's empty margin keeps the rows apart. */
static const float *brush_cuts(const GullyVisit *visit) {
    const GullyTile *tile = visit->tile;
    const ptrdiff_t count = (ptrdiff_t)window_floats(tile);
    float *cuts = visit->cuts;
    for (int32_t k = 0; k < tile->brush.pass_count; k++) {
        const GullyBrushPass *pass = &tile->brush.passes[k];
        const ptrdiff_t step = gully_pass_offset(pass, tile->stride);
        const VFloat outer = vf_set(pass->outer), inner = vf_set(pass->inner);
        const VFloat centre = vf_set(pass->centre);
        cuts -= 2 * step;
        for (float *p = cuts; p < cuts + count; p += LANES) {
            const VFloat far = vf_mul(vf_add(vf_load(p), vf_load(p + 4 * step)), outer);
            const VFloat near = vf_mul(vf_add(vf_load(p + step), vf_load(p + 3 * step)), inner);
            vf_store(p, vf_add(vf_add(far, near), vf_mul(vf_load(p + 2 * step), centre)));
        }
        memset(cuts + count, 0, 2 * (size_t)step * sizeof *cuts);
    }
    return cuts;
}

/* One row of the chart's own part. The layers that a job lacks are NULL. */
typedef struct Row {
    float *heights;
    const float *eroded, *cuts, *areas, *floors, *protect;
    float *cut_sums, *deposit_sums;
} Row;

/* Returns the new heights from column i on; the sums of columns past the row's end mean nothing. */
GULLY_LANES_INLINE VFloat changed_heights(const Row *row, int32_t i, VFloat old,
                                          const GullyGuard *guard, float datum) {
    const VFloat zero = vf_set(0);
    const VMask solid = vf_eq(old, old);
    const VFloat added = vf_sub(vf_load(row->eroded + i), vf_sub(old, vf_set(datum)));
    const VFloat volume = vf_add(vf_keep(solid, added), vf_load(row->cuts + i));
    const VFloat cells =
        row->areas ? vf_mul(vf_load(row->areas + i), vf_set(1 / guard->mean_area)) : vf_set(1);
    VFloat change = row->areas ? vf_div(volume, cells) : volume;
    if (row->protect) change = vf_mul(change, unprotected(vf_load(row->protect + i)));
    const VFloat floor = row->floors ? vf_load(row->floors + i) : vf_set(guard->base);
    const VFloat height = limited_height(old, change, floor, vf_set(guard->coast));
    const VFloat shortfall = vf_sub(vf_keep(solid, vf_mul(vf_sub(height, old), cells)), volume);
    const VFloat of_cut = vf_keep(vf_lt(volume, zero), shortfall);
    vf_store(row->cut_sums + i, vf_add(vf_load(row->cut_sums + i), of_cut));
    vf_store(row->deposit_sums + i, vf_add(vf_load(row->deposit_sums + i), vf_sub(shortfall, of_cut)));
    return vf_select(solid, height, old);
}

static void change_row(Row row, int32_t width, GullyGuard guard, float datum) {
    int32_t i = 0;
    for (; i + LANES <= width; i += LANES)
        vf_store(row.heights + i, changed_heights(&row, i, vf_load(row.heights + i), &guard, datum));
    if (i == width) return;
    /* The heights after the row may belong to another thread. */
    float tail[LANES] = {0};
    for (int32_t k = 0; i + k < width; k++) tail[k] = row.heights[i + k];
    vf_store(tail, changed_heights(&row, i, vf_load(tail), &guard, datum));
    for (int32_t k = 0; i + k < width; k++) row.heights[i + k] = tail[k];
}

static void change_own_part(GullyVisit *visit, const float *cuts) {
    const GullySurface *surface = visit->tiling->job->terrain->surface;
    const GullyGuard *guard = &visit->tiling->guard;
    GullyTile *tile = visit->tile;
    const GullyRect own = tile->own;
    const int32_t width = own.right - own.left, padded = tile->stride;
    const bool rim = own.left == 0 || own.top == 0 || own.right == surface->columns ||
                     own.bottom == surface->rows;
    const bool floors = guard->floors && (rim || !guard->rim_floors_only);
    float *sums = memset(visit->column_sums, 0, 2 * (size_t)padded * sizeof *sums);
    for (int32_t j = own.top; j < own.bottom; j++) {
        const size_t vertex = layer_row(surface, tile->chart, tile, j), place = window_row(tile, j);
        const Row row = {guard->heights + vertex,
                         visit->heights + place,
                         cuts + place,
                         surface->atlas ? surface->chart_areas + layer_row(surface, 0, tile, j) : NULL,
                         floors ? guard->floors + vertex : NULL,
                         guard->protect ? guard->protect + vertex : NULL,
                         sums,
                         sums + padded};
        change_row(row, width, *guard, visit->tiling->job->lowest);
    }
    double of_cuts = 0, of_deposits = 0;
    for (int32_t i = 0; i < width; i++)
        of_cuts += (double)sums[i], of_deposits += (double)sums[padded + i];
    book_shortfall(&tile->ledger, of_cuts, of_deposits);
}

void GULLY_LANES_NAME(gully_window_close)(GullyVisit *visit) {
    GullyTile *tile = visit->tile;
    const float *cuts = brush_cuts(visit);
    change_own_part(visit, cuts);
    /* A vertex may appear in the window twice, so ghosts add their change, never their height. */
    for (int32_t k = 0; k < tile->ghost_count; k++) {
        const GullyGhost *ghost = &tile->ghosts[k];
        const float added = visit->heights[ghost->offset] - visit->ghost_heights[k];
        const float volume = (isnan(added) ? 0 : added) + cuts[ghost->offset];
        if (volume != 0)
            gully_guard_add(&visit->tiling->guard, ghost->vertex, ghost->area, volume, &tile->ledger);
    }
}
