/* The sky-view factor of Zakšek, Oštir and Kokalj (2011). Three rows in turn each look along a
 * third of the bearings, and the mean of three by three pixels puts those together. */
#include "core/masks/horizon.h"
#include "core/masks/job.h"
#include <gully/lanes.h>
#include <gully/resample.h>

enum { BEARINGS = 72, TURNS = 3, REACH = 128 /* cells */ };

static void view_sky(const void *context, const GullyHorizonRow *row, float *horizon, float *sky) {
    const GullyHorizonMap *map = context;
    float *east = horizon + map->width + GULLY_HORIZON_SLACK, *north = east + map->width;
    gully_horizon_gradients(map, row, east, north);
    const float cell = (float)map->surface->spacing, stride = 1.5F, golden = 0.618034F;
    for (int32_t k = row->index % TURNS; k < BEARINGS; k += TURNS) {
        /* Each bearing steps at distances of its own, or a wall would cast rings. */
        const float phase = golden * (float)k - floorf(golden * (float)k);
        GullyHorizonRay ray = {
            .first = cell * (1 + phase * (stride - 1)), .farthest = REACH * cell, .stride = stride};
        vf_sincos((float)(2 * GULLY_PI * (k + 0.5) / BEARINGS), &ray.east, &ray.north);
        gully_horizon_trace(map, row, ray, horizon);
        /* The ground underfoot hides sky too, and at the rim it is all that is known. */
#pragma omp simd
        for (int32_t i = 0; i < map->width; i++)
            sky[i] += gully_sine_of_slope(
                gully_maxf(horizon[i], east[i] * ray.east + north[i] * ray.north));
    }
    for (int32_t i = 0; i < map->width; i++)
        sky[i] = isnan(row->heights[i]) ? NAN : 1 - sky[i] * TURNS / BEARINGS;
}

/* Voids are left out, and take the mean of what is beside them. */
static inline float mean_of_three(float a, float b, float c) {
    const float known = (float)(!isnan(a) + !isnan(b) + !isnan(c));
    return ((isnan(a) ? 0 : a) + (isnan(b) ? 0 : b) + (isnan(c) ? 0 : c)) / known;
}

/* Leaves the result in `pixels`, and spoils the map's heights. */
static void average_pixels(const GullyHorizonMap *map, float *pixels, int32_t threads) {
    const int32_t width = map->width, height = map->height;
    const bool endless = map->wraps && !map->round;
#pragma omp parallel for num_threads(threads)
    for (int32_t row = 0; row < height; row++) {
        const float *from = pixels + (ptrdiff_t)row * width;
        float *to = map->heights + (ptrdiff_t)row * width;
        const float first = from[0], last = from[width - 1];
        to[0] = mean_of_three(map->wraps ? last : NAN, first, from[width > 1]);
        for (int32_t i = 1; i < width - 1; i++)
            to[i] = mean_of_three(from[i - 1], from[i], from[i + 1]);
        if (width > 1)
            to[width - 1] = mean_of_three(from[width - 2], last, map->wraps ? first : NAN);
    }
#pragma omp parallel for num_threads(threads)
    for (int32_t row = 0; row < height; row++) {
        const float *rows[TURNS];
        for (int32_t k = 0; k < TURNS; k++) {
            const int32_t other = endless ? (row + k - 1 + height) % height
                                          : gully_clampi(row + k - 1, 0, height - 1);
            rows[k] = map->heights + (ptrdiff_t)other * width;
        }
        float *to = pixels + (ptrdiff_t)row * width;
        for (int32_t i = 0; i < width; i++) {
            const float mean = mean_of_three(rows[0][i], rows[1][i], rows[2][i]);
            to[i] = isnan(mean) ? 1 : mean;
        }
    }
}

bool gully_mask_occlusion(const GullyMaskJob *job, float *values, GullyError *error) {
    const GullySurface *surface = job->surface;
    /* On a sphere, pixels as wide as cells at the equator. */
    const int32_t width =
        surface->radius > 0 ? 2 * (int32_t)(GULLY_PI * surface->radius / surface->spacing) + 16 : 0;
    GullyHorizonMap map;
    float *pixels =
        gully_horizon_open(&map, surface, job->terrain->heights, job->gain, width, job->run, error)
            ? gully_horizon_sweep(&map, view_sky, &map, 3, job->run, error)
            : NULL;
    if (pixels) average_pixels(&map, pixels, job->threads);
    gully_horizon_close(&map);
    const bool ok = pixels && gully_wrap(pixels, map.width, map.height, GULLY_FILTER_SMOOTH,
                                         surface, values, job->run, error);
    gully_free(pixels);
    return ok;
}
