/* A day's sunlight, with the terrain's shadows. Along a row of the horizon map, the sun stands the
 * same way. */
#include "core/masks/horizon.h"
#include "world/build.h"
#include <gully/lanes.h>
#include <gully/resample.h>

typedef struct Sky {
    const GullyWorldSettings *settings;
    GullyHorizonMap map;
} Sky;

typedef struct Row {
    const GullyHorizonRow *place;
    float *east, *north, *up; /* the ground's normal */
    float *horizon;
} Row;

typedef struct Sun {
    float east, north, up;
} Sun;

static void find_normals(const GullyHorizonMap *map, const Row *row) {
    gully_horizon_gradients(map, row->place, row->east, row->north);
    for (int32_t i = 0; i < map->width; i++) {
        row->up[i] = 1 / sqrtf(1 + row->east[i] * row->east[i] + row->north[i] * row->north[i]);
        row->east[i] *= -row->up[i];
        row->north[i] *= -row->up[i];
    }
}

static void add_direct_light(const Sky *sky, const Row *row, Sun sun, float *light) {
    const float level = gully_maxf(sqrtf(sun.east * sun.east + sun.north * sun.north), 1e-6F);
    /* The sun moves between steps, which softens the shadows' edges. */
    const float rise = sun.up / level, dawn = 0.7F * rise, per_rise = 1 / (0.6F * rise);
    const float diffuse = (float)sky->settings->sunlight.diffuse;
    const GullyHorizonRay ray = {.east = sun.east / level,
                                 .north = sun.north / level,
                                 .first = 1.5F * gully_minf(sky->map.pixel[0], sky->map.pixel[1]),
                                 .farthest = sky->settings->sunlight.shadows ? INFINITY : 0,
                                 .stride = 1.25F,
                                 .lowest = dawn};
    gully_horizon_trace(&sky->map, row->place, ray, row->horizon);
    const float *east = row->east, *north = row->north, *up = row->up, *horizon = row->horizon;
#pragma omp simd
    for (int32_t i = 0; i < sky->map.width; i++) {
        const float facing = sun.east * east[i] + sun.north * north[i] + sun.up * up[i];
        const float hidden = gully_minf(gully_maxf((horizon[i] - dawn) * per_rise, 0), 1);
        light[i] += (1 - diffuse) * gully_maxf(facing, 0) * (1 - hidden) +
                    diffuse * sun.up * (1 + up[i]) / 2;
    }
}

static void light_row(const void *job, const GullyHorizonRow *place, float *scratch, float *light) {
    const Sky *sky = job;
    const GullyHorizonMap *map = &sky->map;
    const size_t stride = (size_t)map->width + GULLY_HORIZON_SLACK;
    const Row row = {place, scratch, scratch + stride, scratch + 2 * stride, scratch + 3 * stride};
    float sine = place->sine, cosine = place->cosine;
    if (!map->round) {
        const GullyVec3 point = {0, map->surface->height * (1 - place->index / (map->height - 1.0)),
                                 0};
        vf_sincos(gully_earth_latitude(map->surface, sky->settings->climate.latitudes, point) *
                      (float)GULLY_DEGREE,
                  &sine, &cosine);
    }
    find_normals(map, &row);

    float sun_north, sun_out, equator = 0;
    vf_sincos((float)(sky->settings->sunlight.declination * GULLY_DEGREE), &sun_north, &sun_out);
    const int32_t hours = 2 * sky->settings->sunlight.steps;
    for (int32_t hour = 0; hour < hours; hour++) {
        float west, noon;
        vf_sincos((float)(2 * GULLY_PI * (hour + 0.5) / hours), &west, &noon);
        equator += gully_maxf(noon, 0);
        const Sun sun = {-sun_out * west, cosine * sun_north - sine * sun_out * noon,
                         sine * sun_north + cosine * sun_out * noon};
        if (sun.up > 1e-4F) add_direct_light(sky, &row, sun, light);
    }
    for (int32_t i = 0; i < map->width; i++) light[i] /= equator;
}

bool gully_pass_sunlight(GullyBuild *build, GullyError *error) {
    const GullySurface *surface = build->surface;
    float *light = build->sunlight = gully_build_layer(build, "", GULLY_LAYER_SUNLIGHT, error);
    if (!light) return false;
    /* Until the light is known, its layer holds what the light falls on. */
    for (uint32_t v = 0; v < surface->vertex_count; v++)
        light[v] = gully_is_sea(&build->sea, v) ? build->shore : build->sea.heights[v];
    /* A sphere's map has about a pixel for each vertex. */
    const int32_t width =
        surface->radius > 0 ? 2 * (int32_t)sqrt(surface->vertex_count / 2.0) + 16 : 0;
    Sky sky = {.settings = build->settings};
    float *pixels = gully_horizon_open(&sky.map, surface, light, 1, width, build->run, error)
                        ? gully_horizon_sweep(&sky.map, light_row, &sky, 4, build->run, error)
                        : NULL;
    const bool ok = pixels && gully_wrap(pixels, sky.map.width, sky.map.height, GULLY_FILTER_SMOOTH,
                                         surface, light, build->run, error);
    gully_free(pixels);
    gully_horizon_close(&sky.map);
    for (uint32_t v = 0; ok && v < surface->vertex_count; v++)
        if (isnan(build->sea.heights[v])) light[v] = NAN;
    gully_build_paint(build, build->maps.sunlight, light);
    return ok;
}
