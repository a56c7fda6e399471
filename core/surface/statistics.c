/* Measures of layers. */
#define XXH_INLINE_ALL
#include <assert.h>
#include <gully/mesh.h>
#include <gully/terrain.h>
#include <string.h>
#include <xxhash.h>

typedef struct Totals {
    double area, integral; /* outside voids */
    uint32_t voids;
} Totals;

/* Totals the values; or, given `sea`, 1 for each that is sea. */
static inline Totals total(const GullySurface *surface, const float *values, const GullySea *sea) {
    /* A running sum for each place in a block lets the compiler use SIMD. */
    enum { BLOCK = 128 };
    const float *table = surface->mesh ? surface->mesh->areas : surface->chart_areas;
    const size_t count = surface->vertex_count;
    /* A sphere's last two vertices are corners, like each chart's first. */
    const size_t columns = (size_t)surface->columns;
    const size_t period = surface->atlas        ? columns * (size_t)surface->rows
                          : surface->row_widths ? columns
                                                : count;
    const size_t end_of_charts = surface->atlas ? count - 2 : count;
    double areas[BLOCK] = {0}, integrals[BLOCK] = {0};
    Totals totals = {0};
    for (size_t first = 0, length; first < count; first += length) {
        const size_t place = first < end_of_charts ? first % period : 0;
        length = first >= end_of_charts ? 1 : period - place < BLOCK ? period - place : BLOCK;
        const float cells = surface->row_widths
                                ? (float)(surface->row_widths[first / columns] / surface->cell_x)
                                : 1;
        for (size_t k = 0; k < length; k++) {
            const float raw = values[first + k], weight = table ? table[place + k] : cells;
            const float value = sea ? (float)gully_is_sea(sea, (uint32_t)(first + k)) : raw;
            const double area = (double)(isnan(raw) ? 0 : weight);
            totals.voids += isnan(raw) ? 1U : 0U;
            areas[k] += area;
            integrals[k] += area * (double)(isnan(raw) ? 0 : value);
        }
    }
    const double unit = table ? 1 : surface->cell_x * surface->cell_y;
    for (size_t k = 0; k < BLOCK; k++) {
        totals.area += areas[k] * unit;
        totals.integral += integrals[k] * unit;
    }
    return totals;
}

double gully_terrain_sea_share(const GullyTerrain *terrain) {
    const GullySea sea = gully_terrain_sea(terrain);
    const Totals totals = total(terrain->surface, terrain->heights, &sea);
    return totals.area > 0 ? totals.integral / totals.area : 0;
}

/* The range of the values, passing over voids and whatever `mask` marks as sea. */
static GullyLandRange range_of(const float *values, const float *mask, size_t count,
                               int32_t threads) {
    /* A running range for each place in a block lets the compiler use SIMD. */
    enum { BLOCK = 256, WORTH_THREADS = 1 << 18 };
    float low = INFINITY, high = -INFINITY;
    int32_t voids = 0;
#pragma omp parallel num_threads(threads) if (count >= WORTH_THREADS) reduction(min                \
                                                                                : low)             \
    reduction(max                                                                                  \
              : high) reduction(|                                                                  \
                                : voids)
    {
        float lows[BLOCK], highs[BLOCK];
        for (size_t k = 0; k < BLOCK; k++) {
            lows[k] = INFINITY;
            highs[k] = -INFINITY;
        }
#pragma omp for schedule(static)
        for (size_t first = 0; first < count; first += BLOCK) {
            const size_t length = count - first < BLOCK ? count - first : BLOCK;
            for (size_t k = 0; k < length; k++) {
                const float raw = values[first + k];
                const float value = mask && mask[first + k] > 0.5F ? NAN : raw;
                voids |= isnan(raw);
                lows[k] = value < lows[k] ? value : lows[k];
                highs[k] = value > highs[k] ? value : highs[k];
            }
        }
        for (size_t k = 0; k < BLOCK; k++) {
            low = fminf(low, lows[k]);
            high = fmaxf(high, highs[k]);
        }
    }
    return (GullyLandRange){low, high, voids != 0};
}

GullyExtremes gully_extremes(const float *values, size_t count, const GullyRun *run) {
    const GullyLandRange range = range_of(values, NULL, count, gully_run_threads(run));
    return range.lowest > range.highest ? (GullyExtremes){NAN, NAN, range.voids}
                                        : (GullyExtremes){range.lowest, range.highest, range.voids};
}

GullyLandRange gully_terrain_land(const GullyTerrain *terrain, const GullyRun *run) {
    const GullySea sea = gully_terrain_sea(terrain);
    GullyLandRange land = range_of(terrain->heights, sea.mask, terrain->surface->vertex_count,
                                   gully_run_threads(run));
    if (!sea.mask) land.lowest = fmaxf(land.lowest, sea.level);
    if (land.highest < land.lowest) land.lowest = land.highest = 0;
    return land;
}

double gully_terrain_relief(const GullyTerrain *terrain) {
    const GullyLandRange land = gully_terrain_land(terrain, &(GullyRun){.threads = 1});
    return (double)land.highest - (double)land.lowest;
}

GullySummary gully_summarise(const GullySurface *surface, const float *values) {
    assert(surface && values);
    const Totals totals = total(surface, values, NULL);
    if (totals.area == 0)
        return (GullySummary){(double)NAN, (double)NAN, (double)NAN, 0, totals.voids};
    const GullyLandRange range = range_of(values, NULL, surface->vertex_count, 1);
    return (GullySummary){(double)range.lowest, (double)range.highest,
                          totals.integral / totals.area, totals.integral, totals.voids};
}

uint64_t gully_hash(const float *values, size_t count) {
    return XXH3_64bits(values, count * sizeof *values);
}

GullyAgreement gully_agreement(const GullySurface *surface, const float *a, const float *b) {
    assert(surface && a && b);
    double total = 0, mean_a = 0, mean_b = 0, aa = 0, ab = 0, bb = 0;
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        if (isnan(a[v]) || isnan(b[v])) continue;
        /* West's (1979) running form, which keeps its digits on high, flat ground. */
        const double area = gully_surface_area(surface, v), before = total;
        const double step_a = (double)a[v] - mean_a, step_b = (double)b[v] - mean_b;
        total += area;
        const double share = area / total, weight = before * share;
        mean_a += share * step_a;
        mean_b += share * step_b;
        aa += weight * step_a * step_a;
        ab += weight * step_a * step_b;
        bb += weight * step_b * step_b;
    }
    return (GullyAgreement){ab / sqrt(aa * bb), sqrt(aa / total + mean_a * mean_a),
                            sqrt(bb / total + mean_b * mean_b)};
}

bool gully_smooth(const GullySurface *surface, float *values, int32_t passes, GullyError *error) {
    assert(surface && values);
    float *old = gully_allocate(surface->vertex_count, sizeof *old, error);
    if (!old) return false;
    for (int32_t pass = 0; pass < passes; pass++) {
        memcpy(old, values, surface->vertex_count * sizeof *old);
        for (uint32_t v = 0; v < surface->vertex_count; v++) {
            uint32_t neighbours[GULLY_MAX_NEIGHBOURS];
            const int32_t count = gully_surface_neighbours(surface, v, neighbours);
            float sum = old[v], total = 1;
            for (int32_t k = 0; k < count; k++)
                if (!isnan(old[neighbours[k]])) {
                    sum += old[neighbours[k]];
                    total++;
                }
            values[v] = sum / total;
        }
    }
    gully_free(old);
    return true;
}
