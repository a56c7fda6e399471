/* Which parts of a window a sparse visit has touched. */
#include "kernels/droplets/tiles/visit.h"
#include <string.h>

enum { LINE = 16 }; /* floats; a whole number of vectors at every width */

/* How far from a marked place the ground can change. */
static int32_t reach_of(const GullyTile *tile) { return tile->brush.reach + 1; }

static void add_span(GullyVisit *visit, int32_t first, int32_t end, int32_t limit) {
    first = gully_maxi(first, 0) / LINE * LINE;
    end = gully_mini((end + LINE - 1) / LINE * LINE, limit);
    GullySpan *next = visit->spans + visit->span_count;
    if (visit->span_count > 0 && first <= next[-1].end) {
        next[-1].end = gully_maxi(next[-1].end, end);
        return;
    }
    *next = (GullySpan){first, end};
    visit->span_count++;
}

/* A pass of the brush slides the cuts back, so the spans also cover where they lay before. */
void gully_visit_find_spans(GullyVisit *visit) {
    const GullyTile *tile = visit->tile;
    const int32_t rows = tile->window.bottom - tile->window.top, stride = tile->stride;
    const int32_t reach = reach_of(tile), shift = visit->tiling->mark_shift;
    visit->span_count = 0;
    if (!visit->sparse) {
        add_span(visit, 0, rows * stride, rows * stride);
        return;
    }
    int32_t slide = 0;
    for (int32_t k = 0; k < tile->brush.pass_count; k++) {
        const GullyBrushPass *pass = &tile->brush.passes[k];
        slide = gully_maxi(slide, 2 * gully_maxi(pass->step_i, pass->step_j));
    }
    int32_t top = 0, bottom = rows;
    while (top < bottom && !visit->marks[top]) top++;
    while (top < bottom && !visit->marks[bottom - 1]) bottom--;
    for (int32_t j = gully_maxi(top - reach, 0); j < gully_mini(bottom + reach + slide, rows);
         j++) {
        uint64_t bits = 0;
        const int32_t end = gully_mini(j + reach + 1, rows);
        for (int32_t n = gully_maxi(j - reach - slide, 0); n < end; n++) bits |= visit->marks[n];
        visit->changed[j] |= bits;
        for (uint64_t firsts = bits & ~(bits << 1), lasts = bits & ~(bits >> 1); firsts;
             firsts &= firsts - 1, lasts &= lasts - 1)
            add_span(visit, j * stride + (gully_lowest_bit(firsts) << shift) - reach - slide,
                     j * stride + ((gully_lowest_bit(lasts) + 1) << shift) + reach + slide,
                     rows * stride);
    }
    memset(visit->marks, 0, (size_t)rows * sizeof *visit->marks);
}

GullyGhosts gully_visit_changed(const GullyVisit *visit, GullyGhosts line) {
    if (!visit->sparse) return line;
    const int32_t reach = reach_of(visit->tile), shift = visit->tiling->mark_shift;
    const int32_t row = line.offset / visit->tile->stride, left = line.offset % visit->tile->stride;
    const int32_t first_bit = gully_maxi(left - reach, 0) >> shift;
    const int32_t last_bit = gully_mini((left + line.length + reach) >> shift, 63);
    const uint64_t bits =
        visit->changed[row] & UINT64_MAX << first_bit & UINT64_MAX >> (63 - last_bit);
    if (!bits) return (GullyGhosts){line.offset, 0, line.vertex, line.step};
    const int32_t first =
        gully_clampi((gully_lowest_bit(bits) << shift) - reach - left, 0, line.length);
    const int32_t end = ((gully_highest_bit(bits) + 1) << shift) + reach - left;
    const int32_t length =
        gully_clampi((end - first + LINE - 1) / LINE * LINE, 0, line.length - first);
    return (GullyGhosts){line.offset + first, length, line.vertex + (uint32_t)(first * line.step),
                         line.step};
}

GullyGhosts gully_own_row(const GullySurface *surface, const GullyTile *tile, int32_t j) {
    const GullyRect own = tile->own, window = tile->window;
    return (GullyGhosts){(j - window.top) * tile->stride + own.left - window.left,
                         own.right - own.left,
                         (uint32_t)(tile->chart * surface->rows + j) * (uint32_t)surface->columns +
                             (uint32_t)own.left,
                         1};
}
