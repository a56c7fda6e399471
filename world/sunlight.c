/* A day's sunlight, with the terrain's shadows.
 *
 * It is worked out on a map whose rows each lie at one latitude. Along such a row the sun stands
 * the same way, so the rays from all its pixels are one ray shifted, and march together. */
#include "world/sunlight.h"
#include "world/build.h"
#include "world/climate.h"
#include <gully/lanes.h>
#include <gully/resample.h>
#include <omp.h>
#include <string.h>

/* Rays lengthen by this factor at each step: distant ground needs less detail to cast a shadow. */
static const float STRIDE = 1.25F;
/* Lanes may run this far past a row. */
enum { SLACK = 16 };

typedef struct Sky {
    const GullyBuild *build;
    const GullySunlightSettings *settings;
    GullyRaiseHorizon *raise;
    int32_t width, height;
    bool round, wraps;
    float pixel[2]; /* metres; on a sphere, at the equator */
    float *heights; /* each row has its first pixel again at its end */
    float highest;
} Sky;

typedef struct Row {
    int32_t index;
    float sine, cosine; /* of its latitude */
    float lowest;
    float *east, *north, *up; /* the ground's normal */
    float *horizon;
} Row;

typedef struct Sun {
    float east, north, up;
} Sun;

static const float *row_at(const Sky *sky, int32_t row) {
    row = sky->wraps && !sky->round ? (row % sky->height + sky->height) % sky->height
                                    : gully_clampi(row, 0, sky->height - 1);
    return sky->heights + (size_t)row * (size_t)(sky->width + 1);
}

/* Per step, from the values before and after, or from whichever is there. */
static float difference(float before, float here, float after) {
    if (isnan(before)) return isnan(after) ? 0 : after - here;
    return isnan(after) ? here - before : (after - before) / 2;
}

static void find_normals(const Sky *sky, Row *row) {
    const bool endless = sky->wraps && !sky->round;
    const float *here = row_at(sky, row->index);
    const float *above = row->index > 0 || endless ? row_at(sky, row->index - 1) : NULL;
    const float *below =
        row->index + 1 < sky->height || endless ? row_at(sky, row->index + 1) : NULL;
    const float across = sky->pixel[0] * (sky->round ? row->cosine : 1);
    row->lowest = INFINITY;
    for (int32_t i = 0; i < sky->width; i++) {
        const float left = i > 0 ? here[i - 1] : sky->wraps ? here[sky->width - 1] : NAN;
        const float right = i + 1 < sky->width || sky->wraps ? here[i + 1] : NAN;
        const float east = difference(left, here[i], right) / across;
        const float north =
            difference(below ? below[i] : NAN, here[i], above ? above[i] : NAN) / sky->pixel[1];
        row->up[i] = isnan(here[i]) ? 1 : 1 / sqrtf(1 + east * east + north * north);
        row->east[i] = isnan(here[i]) ? 0 : -east * row->up[i];
        row->north[i] = isnan(here[i]) ? 0 : -north * row->up[i];
        row->lowest = gully_smaller(here[i], row->lowest);
    }
}

/* Where a ray is after `distance` metres: columns to the right, and the row. */
static void follow_ray(const Sky *sky, const Row *row, Sun bearing, float distance,
                       float place[2]) {
    if (!sky->round) {
        place[0] = distance * bearing.east / sky->pixel[0];
        place[1] = (float)row->index - distance * bearing.north / sky->pixel[1];
        return;
    }
    const float radius = (float)sky->build->surface->radius;
    float sine, cosine;
    vf_sincos(distance / radius, &sine, &cosine);
    const float x = row->cosine * cosine - row->sine * sine * bearing.north;
    const float y = sine * bearing.east;
    const float z = row->sine * cosine + row->cosine * sine * bearing.north;
    place[0] = vf_atan2(y, x) * radius / sky->pixel[0];
    place[1] =
        (float)(sky->height - 1) / 2 - vf_atan2(z, sqrtf(x * x + y * y)) * radius / sky->pixel[1];
}

static void look_at(const Sky *sky, const Row *row, const float place[2], GullyHorizonStep step) {
    const int32_t down = (int32_t)floorf(place[1]), width = sky->width;
    int32_t shift = (int32_t)floorf(place[0]);
    step.across = place[0] - (float)shift;
    step.down = place[1] - (float)down;
    if (sky->wraps) shift = (shift % width + width) % width;
    const float *upper = row_at(sky, down), *lower = row_at(sky, down + 1);
    for (int32_t part = 0; part < (sky->wraps ? 2 : 1); part++, shift -= width) {
        const int32_t first = gully_maxi(0, -shift);
        const int32_t end = gully_mini(width, width - shift - (sky->wraps ? 0 : 1));
        if (end <= first) continue;
        step.upper = upper + first + shift;
        step.lower = lower + first + shift;
        sky->raise(&step, row_at(sky, row->index) + first, end - first, row->horizon + first);
    }
}

static void find_horizon(const Sky *sky, const Row *row, Sun bearing, float lowest_ray) {
    const float radius = (float)sky->build->surface->radius;
    const float pixel = gully_smaller(sky->pixel[0], sky->pixel[1]);
    const float farthest =
        sky->round ? radius
                   : (float)sky->width * sky->pixel[0] + (float)sky->height * sky->pixel[1];
    for (float distance = 1.5F * pixel; distance < farthest;) {
        const float drop = sky->round ? distance * distance / (2 * radius) : 0;
        if (distance * lowest_ray + drop >= sky->highest - row->lowest) return;
        float place[2];
        follow_ray(sky, row, bearing, distance, place);
        if (!sky->wraps && (place[1] < -0.01F || place[1] > (float)sky->height - 0.99F)) return;
        look_at(sky, row, place, (GullyHorizonStep){.drop = drop, .per_metre = 1 / distance});
        distance = gully_larger(distance * STRIDE, distance + pixel);
    }
}

static void add_direct_light(const Sky *sky, const Row *row, Sun sun, float *light) {
    const float level = gully_larger(sqrtf(sun.east * sun.east + sun.north * sun.north), 1e-6F);
    /* The sun moves between steps, which softens the shadows' edges. */
    const float rise = sun.up / level, dawn = 0.7F * rise, per_rise = 1 / (0.6F * rise);
    const float diffuse = (float)sky->settings->diffuse;
    memset(row->horizon, 0, (size_t)sky->width * sizeof *row->horizon);
    if (sky->settings->shadows)
        find_horizon(sky, row, (Sun){sun.east / level, sun.north / level, 0}, dawn);
    const float *east = row->east, *north = row->north, *up = row->up, *horizon = row->horizon;
#pragma omp simd
    for (int32_t i = 0; i < sky->width; i++) {
        const float facing = sun.east * east[i] + sun.north * north[i] + sun.up * up[i];
        const float hidden = gully_smaller(gully_larger((horizon[i] - dawn) * per_rise, 0), 1);
        light[i] += (1 - diffuse) * gully_larger(facing, 0) * (1 - hidden) +
                    diffuse * sun.up * (1 + up[i]) / 2;
    }
}

static void light_row(const Sky *sky, int32_t index, float *scratch, float *light) {
    const size_t stride = (size_t)sky->width + SLACK;
    Row row = {
        index, 0, 0, 0, scratch, scratch + stride, scratch + 2 * stride, scratch + 3 * stride};
    const GullySurface *surface = sky->build->surface;
    const GullyVec3 point = {0, surface->height * (1 - index / (sky->height - 1.0)), 0};
    const float latitude =
        sky->round ? 90 - 180 * ((float)index + 0.5F) / (float)sky->height
                   : gully_world_latitude(surface, &sky->build->settings->climate, point);
    vf_sincos(latitude * (float)GULLY_DEGREE, &row.sine, &row.cosine);
    find_normals(sky, &row);

    float sun_north, sun_out, equator = 0;
    vf_sincos((float)(sky->settings->declination * GULLY_DEGREE), &sun_north, &sun_out);
    const int32_t hours = 2 * sky->settings->steps;
    for (int32_t hour = 0; hour < hours; hour++) {
        float west, noon;
        vf_sincos((float)(2 * GULLY_PI * (hour + 0.5) / hours), &west, &noon);
        equator += gully_larger(noon, 0);
        const Sun sun = {-sun_out * west, row.cosine * sun_north - row.sine * sun_out * noon,
                         row.sine * sun_north + row.cosine * sun_out * noon};
        if (sun.up > 1e-4F) add_direct_light(sky, &row, sun, light);
    }
    for (int32_t i = 0; i < sky->width; i++) light[i] /= equator;
}

static bool map_heights(Sky *sky, const GullyView *view, float *pixels, GullyError *error) {
    const GullyBuild *build = sky->build;
    float *surface_heights = build->sunlight;
    for (uint32_t v = 0; v < build->surface->vertex_count; v++)
        surface_heights[v] = gully_is_sea(&build->sea, v) ? build->shore : build->sea.heights[v];
    if (!gully_project(build->surface, surface_heights, GULLY_FILTER_SMOOTH, view, pixels,
                       build->run, error))
        return false;
    const size_t width = (size_t)sky->width;
    sky->highest = (float)gully_summarise(build->surface, surface_heights).max;
    for (size_t row = 0; row < (size_t)sky->height; row++) {
        memcpy(sky->heights + row * (width + 1), pixels + row * width, width * sizeof *pixels);
        sky->heights[row * (width + 1) + width] = pixels[row * width];
    }
    memset(pixels, 0, width * (size_t)sky->height * sizeof *pixels);
    return true;
}

static Sky describe_sky(const GullyBuild *build, const GullyView *view) {
    static GullyRaiseHorizon *const raisers[] = GULLY_LANES_TABLE(gully_raise_horizon);
    const GullySurface *surface = build->surface;
    const bool round = surface->radius > 0, wraps = round || gully_world_wraps(surface);
    const GullyVec3 span = round ? gully_scale(gully_vec3(2, 1, 0), GULLY_PI * surface->radius)
                                 : gully_world_span(surface);
    return (Sky){.build = build,
                 .settings = &build->settings->sunlight,
                 .raise = raisers[gully_run_isa(build->run)],
                 .width = view->width,
                 .height = view->height,
                 .round = round,
                 .wraps = wraps,
                 .pixel = {(float)(span.x / (view->width - !wraps)),
                           (float)(span.y / (view->height - !wraps))}};
}

bool gully_pass_sunlight(GullyBuild *build, GullyError *error) {
    const GullySurface *surface = build->surface;
    build->sunlight = gully_build_layer(build, "", GULLY_LAYER_SUNLIGHT, error);
    if (!build->sunlight) return false;
    /* A sphere's map has about a pixel for each vertex. */
    const int32_t width =
        surface->radius > 0 ? 2 * (int32_t)sqrt(surface->vertex_count / 2.0) + 16 : 0;
    const GullyView view = gully_view(surface, GULLY_PROJECTION_MAP, width);
    Sky sky = describe_sky(build, &view);
    const size_t columns = (size_t)view.width, rows = (size_t)view.height;
    const size_t each = 4 * (columns + SLACK);
    sky.heights = gully_allocate((columns + 1) * rows + SLACK, sizeof(float), error);
    float *pixels = gully_allocate(columns * rows, sizeof *pixels, error);
    float *scratch = gully_allocate(each * (size_t)build->threads, sizeof *scratch, error);
    bool ok = sky.heights && pixels && scratch && map_heights(&sky, &view, pixels, error);
    if (ok) {
#pragma omp parallel for schedule(dynamic, 4) num_threads(build->threads)
        for (int32_t row = 0; row < view.height; row++)
            light_row(&sky, row, scratch + each * (size_t)omp_get_thread_num(),
                      pixels + (size_t)row * columns);
        ok = gully_wrap(pixels, view.width, view.height, GULLY_FILTER_SMOOTH, surface,
                        build->sunlight, build->run, error);
    }
    for (uint32_t v = 0; ok && v < surface->vertex_count; v++)
        if (isnan(build->sea.heights[v])) build->sunlight[v] = NAN;
    gully_build_paint(build, build->maps.sunlight, build->sunlight);
    gully_free(sky.heights);
    gully_free(pixels);
    gully_free(scratch);
    return ok;
}
