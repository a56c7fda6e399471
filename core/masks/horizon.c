#include "core/masks/horizon.h"
#include "core/masks/earth.h"
#include <gully/lanes.h>
#include <gully/resample.h>
#include <omp.h>
#include <string.h>

static void measure_pixels(GullyHorizonMap *map) {
    const GullySurface *surface = map->surface;
    if (map->round) {
        map->pixel[0] = (float)(2 * GULLY_PI * surface->radius / map->width);
        map->pixel[1] = (float)(GULLY_PI * surface->radius / map->height);
    } else {
        map->pixel[0] =
            (float)(surface->mesh ? surface->width / (map->width - 1) : surface->cell_x);
        map->pixel[1] =
            (float)(surface->mesh ? surface->height / (map->height - 1) : surface->cell_y);
    }
}

bool gully_horizon_open(GullyHorizonMap *map, const GullySurface *surface, const float *heights,
                        float gain, int32_t width, const GullyRun *run, GullyError *error) {
    static GullyRaiseHorizon *const raisers[] = GULLY_LANES_TABLE(gully_raise_horizon);
    const GullyView view = gully_view(surface, GULLY_PROJECTION_MAP, width);
    const size_t columns = (size_t)view.width, rows = (size_t)view.height;
    *map = (GullyHorizonMap){
        .surface = surface,
        .raise = raisers[gully_run_isa(run)],
        .width = view.width,
        .height = view.height,
        .round = surface->radius > 0,
        .wraps = surface->radius > 0 || surface->border == GULLY_BORDER_WRAP,
        .heights = gully_allocate((columns + 1) * rows + GULLY_HORIZON_SLACK, sizeof(float), error),
        .highest = gain * gully_extremes(heights, surface->vertex_count, run).high};
    measure_pixels(map);
    if (!map->heights ||
        !gully_project(surface, heights, GULLY_FILTER_SMOOTH, &view, map->heights, run, error))
        return false;
    for (size_t row = rows; row-- > 0;) {
        float *spaced = memmove(map->heights + row * (columns + 1), map->heights + row * columns,
                                columns * sizeof(float));
        for (size_t i = 0; i < columns; i++) spaced[i] *= gain;
        spaced[columns] = spaced[0];
    }
    return true;
}

void gully_horizon_close(GullyHorizonMap *map) { gully_free(map->heights); }

/* Beyond the map, the row that it wraps to, or else the nearest. */
static const float *heights_of(const GullyHorizonMap *map, int32_t row) {
    row = map->wraps && !map->round ? (row % map->height + map->height) % map->height
                                    : gully_clampi(row, 0, map->height - 1);
    return map->heights + (size_t)row * (size_t)(map->width + 1);
}

static GullyHorizonRow describe_row(const GullyHorizonMap *map, int32_t index) {
    GullyHorizonRow row = {.index = index, .cosine = 1, .lowest = INFINITY};
    if (map->round)
        vf_sincos((90 - 180 * ((float)index + 0.5F) / (float)map->height) * (float)GULLY_DEGREE,
                  &row.sine, &row.cosine);
    const double *widths = map->surface->row_widths;
    row.pixel_width = widths ? (float)widths[index] : map->pixel[0] * row.cosine;
    const float *heights = row.heights = heights_of(map, index);
    for (int32_t i = 0; i < map->width; i++) row.lowest = gully_minf(heights[i], row.lowest);
    return row;
}

/* Per step, from the values before and after, or from whichever is there. */
static float difference(float before, float here, float after) {
    if (isnan(here)) return 0;
    if (isnan(before)) return isnan(after) ? 0 : after - here;
    return isnan(after) ? here - before : (after - before) / 2;
}

void gully_horizon_gradients(const GullyHorizonMap *map, const GullyHorizonRow *row, float *east,
                             float *north) {
    const bool endless = map->wraps && !map->round;
    const float *here = heights_of(map, row->index);
    const float *above = row->index > 0 || endless ? heights_of(map, row->index - 1) : NULL;
    const float *below =
        row->index + 1 < map->height || endless ? heights_of(map, row->index + 1) : NULL;
    for (int32_t i = 0; i < map->width; i++) {
        const float left = i > 0 ? here[i - 1] : map->wraps ? here[map->width - 1] : NAN;
        const float right = i + 1 < map->width || map->wraps ? here[i + 1] : NAN;
        east[i] = difference(left, here[i], right) / row->pixel_width;
        north[i] =
            difference(below ? below[i] : NAN, here[i], above ? above[i] : NAN) / map->pixel[1];
    }
}

/* Where a ray is after `distance` metres: columns to the right, and the row. */
static void follow_ray(const GullyHorizonMap *map, const GullyHorizonRow *row, GullyHorizonRay ray,
                       float distance, float place[2]) {
    if (!map->round) {
        place[0] = distance * ray.east / row->pixel_width;
        place[1] = (float)row->index - distance * ray.north / map->pixel[1];
        return;
    }
    const float radius = (float)map->surface->radius;
    float sine, cosine;
    vf_sincos(distance / radius, &sine, &cosine);
    const float x = row->cosine * cosine - row->sine * sine * ray.north;
    const float y = sine * ray.east;
    const float z = row->sine * cosine + row->cosine * sine * ray.north;
    place[0] = vf_atan2(y, x) * radius / map->pixel[0];
    place[1] =
        (float)(map->height - 1) / 2 - vf_atan2(z, sqrtf(x * x + y * y)) * radius / map->pixel[1];
}

static void look_at(const GullyHorizonMap *map, int32_t row, const float place[2],
                    GullyHorizonStep step, float *horizon) {
    const int32_t down = (int32_t)floorf(place[1]), width = map->width;
    int32_t shift = (int32_t)floorf(place[0]);
    step.across = place[0] - (float)shift;
    step.down = place[1] - (float)down;
    if (map->wraps) shift = (shift % width + width) % width;
    const float *upper = heights_of(map, down);
    const float *lower = heights_of(map, down + 1);
    for (int32_t part = 0; part < (map->wraps ? 2 : 1); part++, shift -= width) {
        const int32_t first = gully_maxi(0, -shift);
        const int32_t end = gully_mini(width, width - shift - (map->wraps ? 0 : 1));
        if (end <= first) continue;
        step.upper = upper + first + shift;
        step.lower = lower + first + shift;
        map->raise(&step, heights_of(map, row) + first, end - first, horizon + first);
    }
}

void gully_horizon_trace(const GullyHorizonMap *map, const GullyHorizonRow *row,
                         GullyHorizonRay ray, float *horizon) {
    memset(horizon, 0, (size_t)map->width * sizeof *horizon);
    const float radius = (float)map->surface->radius;
    const float pixel = gully_minf(map->pixel[0], map->pixel[1]);
    const float across = (float)map->width * map->pixel[0] + (float)map->height * map->pixel[1];
    const float farthest = gully_minf(ray.farthest, map->round ? radius : across);
    for (float distance = ray.first; distance < farthest;) {
        const float drop = map->round ? distance * distance / (2 * radius) : 0;
        if (distance * ray.lowest + drop >= map->highest - row->lowest) return;
        float place[2];
        follow_ray(map, row, ray, distance, place);
        if (!map->wraps && (place[1] < -0.01F || place[1] > (float)map->height - 0.99F)) return;
        look_at(map, row->index, place, (GullyHorizonStep){.drop = drop, .per_metre = 1 / distance},
                horizon);
        distance = gully_maxf(distance * ray.stride, distance + pixel);
    }
}

float *gully_horizon_sweep(const GullyHorizonMap *map, GullyHorizonVisit *visit, const void *job,
                           int32_t scratch_rows, const GullyRun *run, GullyError *error) {
    const int32_t threads = gully_run_threads(run);
    const size_t columns = (size_t)map->width;
    const size_t each = (size_t)scratch_rows * (columns + GULLY_HORIZON_SLACK);
    float *scratch = gully_allocate(each * (size_t)threads, sizeof *scratch, error);
    float *pixels =
        scratch ? gully_allocate(columns * (size_t)map->height, sizeof *pixels, error) : NULL;
#pragma omp parallel for schedule(dynamic, 8) num_threads(threads)
    for (int32_t index = 0; index < (pixels ? map->height : 0); index++) {
        const GullyHorizonRow row = describe_row(map, index);
        visit(job, &row, scratch + each * (size_t)omp_get_thread_num(),
              pixels + (size_t)index * columns);
    }
    gully_free(scratch);
    return pixels;
}
