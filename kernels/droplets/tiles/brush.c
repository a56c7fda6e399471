/* The brush as a few blurs along the grid's lines. Its weights are binomial, not Beyer's cone:
 * the cone's spectrum has negative lobes, which heavy rain amplifies into spikes. */
#include "kernels/droplets/tiles/tiling.h"
#include <stdlib.h>

/* Each pass is [a, 1 - 2a, a] applied twice, so no part of its spectrum is negative. Later passes
 * skip cells, which the earlier ones have smoothed over (the "à trous" scheme). */
static void add_passes(GullyBrush *brush, int32_t step_i, int32_t step_j, double variance) {
    const double negligible = 0.02, most_per_pass = 4.0 / 3;
    for (int32_t skip = 1; variance > negligible && brush->pass_count < GULLY_MAX_BRUSH_PASSES;) {
        const double room = skip * skip;
        const double taken = variance <= most_per_pass * room ? variance : room;
        const double a = taken / (4 * room), b = 1 - 2 * a;
        brush->passes[brush->pass_count++] =
            (GullyBrushPass){step_i * skip, step_j * skip, (float)(a * a), (float)(2 * a * b),
                             (float)(b * b + 2 * a * a)};
        variance -= taken;
        if (variance > most_per_pass * room) skip *= 2;
    }
}

GullyBrush gully_brush_for(const GullyMetrics *metrics, GullyRect cells, double spread) {
    enum { SAMPLES = 4 };
    double ii = 0, ij = 0, jj = 0;
    for (int32_t k = 0; k < SAMPLES * SAMPLES; k++) {
        const int32_t column = k % SAMPLES, row = k / SAMPLES;
        const float u = ((float)column + 0.5F) / SAMPLES, v = ((float)row + 0.5F) / SAMPLES;
        const GullyMetric m =
            gully_metric_at(metrics, (float)cells.left + u * (float)(cells.right - cells.left),
                            (float)cells.top + v * (float)(cells.bottom - cells.top));
        ii += (double)(m.ix * m.ix + m.iy * m.iy);
        ij += (double)(m.ix * m.jx + m.iy * m.jy);
        jj += (double)(m.jx * m.jx + m.jy * m.jy);
    }
    /* A blur along a diagonal supplies the covariance, and the axes supply the rest. */
    const double scale = spread / (SAMPLES * SAMPLES), diagonal = fabs(ij);
    GullyBrush brush = {0};
    add_passes(&brush, 1, 0, (ii - diagonal) * scale);
    add_passes(&brush, 0, 1, (jj - diagonal) * scale);
    add_passes(&brush, ij < 0 ? -1 : 1, 1, diagonal * scale);
    /* The last pass is the one that reaches the ground, so there must be one. */
    if (brush.pass_count == 0) brush.passes[brush.pass_count++].centre = 1;
    int32_t reach_i = 0, reach_j = 0;
    for (int32_t k = 0; k < brush.pass_count; k++) {
        reach_i += 2 * abs(brush.passes[k].step_i);
        reach_j += 2 * brush.passes[k].step_j;
    }
    brush.reach = gully_maxi(reach_i, reach_j);
    return brush;
}
