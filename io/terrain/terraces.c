#include "io/terrain/terraces.h"

/* So that ground which erosion leaves alone rounds back to its own shade. */
#define NEARLY_HALF 0.49F

/* Steps of more shades than the widest gap were painted on purpose. */
enum { SHADES = 256, WIDEST_GAP = 4 };

/* How many shades are used, or more than SHADES. */
static int32_t mark_shades(const float *shades, size_t count, bool used[UINT16_MAX + 1]) {
    int32_t distinct = 0;
    for (size_t k = 0; k < count && distinct <= SHADES; k++) {
        if (!(shades[k] >= 0 && shades[k] <= UINT16_MAX) || used[(int32_t)shades[k]]) continue;
        used[(int32_t)shades[k]] = true;
        distinct++;
    }
    return distinct;
}

double gully_terrace_step(const float *shades, size_t count, double white) {
    bool used[UINT16_MAX + 1] = {false};
    if (mark_shades(shades, count, used) > SHADES) return 0;
    /* A picture may have been saved in 16 bits, or stretched, after it was rounded. */
    const double shade = fmax(white / UINT8_MAX, 1);
    double sum = 0, gaps = 0;
    for (int32_t value = 0, last = -1; value <= (int32_t)white; value++) {
        if (!used[value]) continue;
        const double gap = value - last;
        if (last >= 0 && gap < shade / 2) return 0;
        if (last >= 0 && gap <= WIDEST_GAP * shade) sum += gap, gaps++;
        last = value;
    }
    return gaps > 2 * WIDEST_GAP ? sum / gaps : shade;
}

static void take_membrane(const float *membrane, float half_step, int32_t threads,
                          GullyTerrain *plane, const GullyRun *run) {
    const size_t count = plane->surface->vertex_count;
    const GullyExtremes range = gully_extremes(plane->heights, count, run);
    const float sea = (float)plane->sea_level;
    const float shore = fmaxf(nextafterf(sea, HUGE_VALF), sea + half_step / SHADES);
    float *heights = plane->heights;
#pragma omp parallel for simd num_threads(threads)
    for (size_t k = 0; k < count; k++) {
        const float least = heights[k] > sea ? shore : heights[k] == sea ? sea : range.low;
        const float most = heights[k] > sea ? range.high : sea;
        heights[k] = gully_clampf(gully_clampf(membrane[k], least, most), range.low, range.high);
    }
}

bool gully_smooth_terraces(GullyTerrain *plane, double step, const GullyRun *run,
                           GullyError *error) {
    static GullyStretchMembrane *const stretchers[] = GULLY_LANES_TABLE(gully_stretch_membrane);
    const size_t count = plane->surface->vertex_count;
    const float half_step = (float)step * NEARLY_HALF;
    const int32_t threads = count > GULLY_WORTH_THREADS ? gully_run_threads(run) : 1;
    const GullyGrid pixels = gully_grid(plane, plane->heights);
    float *membrane = gully_allocate(count, sizeof *membrane, error);
    const bool ok =
        membrane && stretchers[gully_run_isa(run)](&pixels, half_step, threads, membrane, error);
    if (ok) take_membrane(membrane, half_step, threads, plane, run);
    gully_free(membrane);
    return ok;
}
