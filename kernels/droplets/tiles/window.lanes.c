/* Copying a tile's window out of the terrain, and adding its changes back. */
#include "core/base/prefetch.h"
#include "kernels/droplets/shared/change.h"
#include "kernels/droplets/tiles/visit.h"
#include <gully/lanes.h>
#include <string.h>

static size_t window_floats(const GullyTile *tile) {
    return (size_t)tile->stride * (size_t)(tile->window.bottom - tile->window.top);
}

/* Rows lie too far apart for the CPU to see the next one coming. */
static void prefetch_row(const float *row, int32_t width) {
    for (int32_t i = 0; i < width + 15; i += 16) gully_prefetch(row + i);
}

GULLY_LANES_INLINE void copy_row(const float *from, int32_t width, float datum, float *to) {
    if (width < LANES) {
        for (int32_t i = 0; i < width; i++) to[i] = from[i] - datum;
        return;
    }
    for (int32_t i = 0; i + LANES < width; i += LANES)
        vf_store(to + i, vf_sub(vf_load(from + i), vf_set(datum)));
    vf_store(to + width - LANES, vf_sub(vf_load(from + width - LANES), vf_set(datum)));
}

static void copy_in(const GullyVisit *visit, const float *layer, float datum, float *plane) {
    enum { AHEAD = 4 };
    const GullySurface *surface = visit->tiling->job->terrain->surface;
    const GullyTile *tile = visit->tile;
    const GullyGhosts first = gully_own_row(surface, tile, tile->own.top);
    const int32_t width = first.length;
    for (int32_t j = tile->own.top; j < tile->own.bottom; j++) {
        const float *from =
            layer + first.vertex + (ptrdiff_t)(j - tile->own.top) * surface->columns;
        float *to = plane + first.offset + (ptrdiff_t)(j - tile->own.top) * tile->stride;
        if (j + AHEAD < tile->own.bottom) prefetch_row(from + AHEAD * surface->columns, width);
        copy_row(from, width, datum, to);
    }
    for (int32_t k = 0; k < tile->ghost_count; k++) {
        const GullyGhosts line = tile->ghosts[k];
        float *to = plane + line.offset;
        if (line.step == 1) copy_row(layer + line.vertex, line.length, datum, to);
        for (ptrdiff_t i = 0; line.step != 1 && i < line.length; i++)
            to[i] = (layer + line.vertex)[i * line.step] - datum;
    }
}

void GULLY_LANES_NAME(gully_window_open)(GullyVisit *visit) {
    const GullyTiling *tiling = visit->tiling;
    const GullyTile *tile = visit->tile;
    copy_in(visit, tiling->guard.heights, tiling->job->lowest, visit->heights);
    if (visit->softness) copy_in(visit, tiling->guard.softness, 0, visit->softness);
    float *kept = visit->ghost_heights;
    for (int32_t k = 0; k < tile->ghost_count; kept += tile->ghosts[k++].length)
        memcpy(kept, visit->heights + tile->ghosts[k].offset,
               (size_t)tile->ghosts[k].length * sizeof *kept);
}

typedef struct Blur {
    ptrdiff_t step;
    VFloat outer, inner, centre;
} Blur;

GULLY_LANES_INLINE Blur blur_of(const GullyBrushPass *pass, int32_t stride) {
    return (Blur){gully_pass_offset(pass, stride), vf_set(pass->outer), vf_set(pass->inner),
                  vf_set(pass->centre)};
}

GULLY_LANES_INLINE VFloat blurred(const Blur *blur, const float *first) {
    const ptrdiff_t step = blur->step;
    const VFloat far = vf_mul(vf_add(vf_load(first), vf_load(first + 4 * step)), blur->outer);
    const VFloat near =
        vf_mul(vf_add(vf_load(first + step), vf_load(first + 3 * step)), blur->inner);
    return vf_add(vf_add(far, near), vf_mul(vf_load(first + 2 * step), blur->centre));
}

/* The last pass adds to the heights, and leaves the cuts empty. A void takes nothing. */
GULLY_LANES_INLINE void run_pass(GullyVisit *visit, Blur blur, float *cuts, bool last, bool voids) {
    enum { WAYS = 16 };
    float *heights = visit->heights, lost[WAYS] = {0};
    for (const GullySpan *span = visit->spans; span < visit->spans + visit->span_count; span++)
        for (ptrdiff_t k = span->first, end = span->end; k < end; k += LANES) {
            const VFloat cut = blurred(&blur, cuts + k);
            vf_store(cuts + k, last ? vf_set(0) : cut);
            if (!last) continue;
            const VFloat height = vf_load(heights + k);
            vf_store(heights + k, vf_add(height, cut));
            if (voids)
                vf_store(lost + k % WAYS, vf_sub(vf_load(lost + k % WAYS),
                                                 vf_keep(vm_not(vf_eq(height, height)), cut)));
        }
    for (int32_t k = 0; voids && k < WAYS; k++)
        gully_book_shortfall(&visit->tile->ledger, (double)lost[k], 0);
}

/* Each pass reads only ahead of where it writes, so it works in place, and slides the whole plane
 * back. The window's empty margin keeps the rows apart. */
void GULLY_LANES_NAME(gully_window_brush)(GullyVisit *visit) {
    const GullyTile *tile = visit->tile;
    float *cuts = visit->cuts;
    for (int32_t k = 0; k < tile->brush.pass_count; k++) {
        const GullyBrushPass *pass = &tile->brush.passes[k];
        const Blur blur = blur_of(pass, tile->stride);
        const ptrdiff_t slide = 2 * blur.step;
        const bool last = k + 1 == tile->brush.pass_count;
        cuts -= slide;
        if (last && visit->tiling->job->voids)
            run_pass(visit, blur, cuts, true, true);
        else if (last)
            run_pass(visit, blur, cuts, true, false);
        else
            run_pass(visit, blur, cuts, false, false);
        memset(cuts + window_floats(tile), 0, (size_t)slide * sizeof *cuts);
    }
}

/* The areas along a line of a plane, in `to`; NULL if its cells are all alike. */
static const float *plane_areas(const GullySurface *surface, size_t first, ptrdiff_t step,
                                int32_t count, float *to) {
    if (!surface->row_widths) return NULL;
    for (ptrdiff_t i = 0; i < count; i++)
        to[i] = i > 0 && step == 1
                    ? to[0]
                    : (float)gully_surface_area(surface, (uint32_t)((ptrdiff_t)first + i * step));
    return to;
}

/* A sphere's last two vertices are corners, like each chart's first. */
static uint32_t place_in_chart(const GullySurface *surface, uint32_t vertex) {
    return vertex < surface->vertex_count - 2 ? vertex & ((1U << 2 * surface->level) - 1) : 0;
}

static void change_own_part(const GullyVisit *visit, GullyShortfall shortfall) {
    const GullySurface *surface = visit->tiling->job->terrain->surface;
    const GullyGuard *guard = &visit->tiling->guard;
    const GullyTile *tile = visit->tile;
    const GullyRect own = tile->own;
    const bool rim = own.left == 0 || own.top == 0 || own.right == surface->columns ||
                     own.bottom == surface->rows;
    const bool floors = guard->floors && (rim || !guard->rim_floors_only);
    for (int32_t j = own.top; j < own.bottom; j++) {
        const GullyGhosts line = gully_visit_changed(visit, gully_own_row(surface, tile, j));
        if (line.length == 0) continue;
        const size_t vertex = line.vertex;
        const GullyRow row = {
            .heights = guard->heights + vertex,
            .after = visit->heights + line.offset,
            .areas = surface->atlas ? surface->chart_areas + place_in_chart(surface, line.vertex)
                                    : plane_areas(surface, vertex, 1, line.length, visit->line),
            .floors = floors ? guard->floors + vertex : NULL,
            .protect = guard->protect ? guard->protect + vertex : NULL,
            .replaced = visit->heights + line.offset};
        GULLY_LANES_NAME(gully_change_row)(guard, &row, line.length, shortfall);
    }
}

static float *gather(const float *layer, uint32_t first, const GullyGhosts *line, float *to) {
    if (!layer) return NULL;
    for (ptrdiff_t i = 0; i < line->length; i++) to[i] = (layer + first)[i * line->step];
    return to;
}

/* A vertex may appear in the window twice, so ghosts add their change, never their height. */
static void change_ghosts(const GullyVisit *visit, GullyShortfall shortfall,
                          const GullyGhosts *line, const float *before) {
    const GullySurface *surface = visit->tiling->job->terrain->surface;
    const GullyGuard *guard = &visit->tiling->guard;
    float *after = visit->heights + line->offset;
    if (memcmp(after, before, (size_t)line->length * sizeof *after) == 0) {
        for (int32_t i = 0; i < line->length; i++) after[i] = NAN;
        return;
    }
    const int32_t stride = visit->tile->stride;
    const GullyRow row = {
        .heights = gather(guard->heights, line->vertex, line, visit->line),
        .after = after,
        .before = before,
        .areas = surface->atlas
                     ? gather(surface->chart_areas, place_in_chart(surface, line->vertex), line,
                              visit->line + stride)
                     : plane_areas(surface, line->vertex, line->step, line->length,
                                   visit->line + stride),
        .floors = gather(guard->floors, line->vertex, line, visit->line + 2 * stride),
        .protect = gather(guard->protect, line->vertex, line, visit->line + 3 * stride),
        .replaced = after};
    GULLY_LANES_NAME(gully_change_row)(guard, &row, line->length, shortfall);
    for (ptrdiff_t i = 0; i < line->length; i++)
        (guard->heights + line->vertex)[i * line->step] = visit->line[i];
}

void GULLY_LANES_NAME(gully_window_close)(GullyVisit *visit) {
    GullyTile *tile = visit->tile;
    float *sums = memset(visit->column_sums, 0, 2 * (size_t)tile->stride * sizeof *sums);
    const GullyShortfall shortfall = {sums, sums + tile->stride};
    change_own_part(visit, shortfall);
    const float *before = visit->ghost_heights;
    for (int32_t k = 0; k < tile->ghost_count; before += tile->ghosts[k++].length) {
        const GullyGhosts line = gully_visit_changed(visit, tile->ghosts[k]);
        if (line.length > 0)
            change_ghosts(visit, shortfall, &line, before + (line.offset - tile->ghosts[k].offset));
    }
    for (int32_t i = 0; i < tile->stride; i++)
        gully_book_shortfall(&tile->ledger, (double)shortfall.of_cuts[i],
                             (double)shortfall.of_deposits[i]);
}
