#include "world/common.h"
#include <gully/lanes.h>
#include <string.h>

bool gully_world_check_surface(const GullySurface *surface, GullyError *error) {
    return surface->radius > 0 || (surface->width > 0 && surface->height > 0) ||
           GULLY_FAIL(error, GULLY_BAD_DATA, "a world needs at least two rows and two columns");
}

GullyBearings gully_world_bearings(const GullySurface *surface, GullyVec3 point) {
    if (surface->radius <= 0) return (GullyBearings){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const GullyVec3 up = gully_unit(point), aside = gully_vec3(-up.y, up.x, 0);
    const GullyVec3 east = gully_length(aside) > 1e-12 ? gully_unit(aside) : gully_vec3(0, 1, 0);
    return (GullyBearings){east, gully_cross(up, east), up};
}

float gully_world_datum(const GullyTerrain *terrain) {
    return isfinite(terrain->sea_level) ? (float)terrain->sea_level : 0;
}

double gully_air_scale(const GullyTerrain *terrain, const GullyClimateSettings *climate) {
    const double smallest_true_planet = 1e6, toy_peaks = 5000, tallest_peaks = 10000;
    if (climate->air_scale > 0) return climate->air_scale;
    const double radius = terrain->surface->radius, relief = gully_terrain_relief(terrain);
    if (!(relief > 0)) return 1;
    if (radius > 0 && radius < smallest_true_planet) return toy_peaks / relief;
    return fmin(1, tallest_peaks / relief);
}

float gully_world_latitude(const GullySurface *surface, const GullyClimateSettings *climate,
                           GullyVec3 point) {
    if (surface->radius > 0) {
        const double across = sqrt(point.x * point.x + point.y * point.y);
        return vf_atan2((float)point.z, (float)across) / (float)GULLY_DEGREE;
    }
    const double temperate = 45, half = surface->height / (2 * GULLY_EARTH_METRES * GULLY_DEGREE);
    const bool given = !isnan(climate->latitudes[0] + climate->latitudes[1]);
    const double south = given ? climate->latitudes[0] : fmax(temperate - half, -90);
    const double north = given ? climate->latitudes[1] : fmin(temperate + half, 90);
    const bool uniform = gully_world_wraps(surface) || surface->height <= 0;
    return (float)(south + (north - south) * (uniform ? 0.5 : point.y / surface->height));
}

GullySurface *gully_world_coarse(const GullySurface *surface, double vertices, GullyError *error) {
    if (surface->radius > 0) {
        int32_t level = 2;
        while ((double)gully_shape_vertices(GULLY_CUBE, level + 1) <= vertices) level++;
        return gully_surface_create(GULLY_CUBE, level, surface->radius, error);
    }
    const GullyVec3 span = gully_world_span(surface);
    const double cell = fmax(sqrt(span.x * span.y / vertices), (span.x + span.y) / vertices);
    const int32_t across = gully_maxi((int32_t)(span.x / cell), 3);
    const int32_t down = gully_maxi((int32_t)(span.y / cell), 3);
    const int32_t rim = gully_world_wraps(surface) ? 0 : 1;
    GullySurface *coarse =
        gully_surface_plane(across + rim, down + rim, span.x / across, span.y / down, error);
    if (coarse) coarse->border = surface->border;
    return coarse;
}

GullyNoise *gully_world_noise(const GullySurface *surface, uint64_t seed, double wavelength,
                              int32_t octaves, GullyNoiseForm form, const GullyRun *run,
                              GullyError *error) {
    GullyNoiseSet *set = gully_allocate(1, sizeof *set, error);
    GullyNoiseSettings *settings =
        set ? gully_noise_add(set, "world", GULLY_NOISE_SIMPLEX, error) : NULL;
    GullyNoise *noise = NULL;
    if (settings) {
        settings->scale = wavelength;
        settings->octaves = octaves;
        settings->form = form;
        const GullyNoiseSpace space = {seed, surface->radius, surface->width, surface->height, 1};
        noise = gully_noise_create(set, "world", &space, run, error);
    }
    gully_free(set);
    return noise;
}

uint32_t gully_block_load(const GullySurface *surface, uint32_t block, GullyPointBlock *points) {
    const uint32_t first = block * GULLY_WORLD_BLOCK, left = surface->vertex_count - first;
    points->count = left < GULLY_WORLD_BLOCK ? left : GULLY_WORLD_BLOCK;
    gully_surface_positions(surface, first, points->count, points->x, points->y, points->z);
    return first;
}

void gully_block_noise(const GullySurface *surface, const GullyNoise *noise,
                       GullyPointBlock *points, float *values) {
    if (gully_world_wraps(surface)) {
        const GullyVec3 span = gully_world_span(surface);
        for (uint32_t k = 0; k < points->count; k++) {
            points->x[k] = fmin(points->x[k], span.x - points->x[k]);
            points->y[k] = fmin(points->y[k], span.y - points->y[k]);
        }
    }
    gully_noise_at(noise, &(GullyNoisePoints){points->count, points->x, points->y, points->z},
                   values);
}

float *gully_world_noise_layer(const GullySurface *surface, uint64_t seed, double wavelength,
                               int32_t octaves, GullyNoiseForm form, const GullyRun *run,
                               GullyError *error) {
    GullyNoise *noise = gully_world_noise(surface, seed, wavelength, octaves, form, run, error);
    float *values = noise ? gully_allocate(surface->vertex_count, sizeof *values, error) : NULL;
    if (values) {
#pragma omp parallel for schedule(dynamic) num_threads(gully_run_threads(run))
        for (uint32_t block = 0; block < gully_world_blocks(surface); block++) {
            GullyPointBlock points;
            const uint32_t first = gully_block_load(surface, block, &points);
            gully_block_noise(surface, noise, &points, values + first);
        }
    }
    gully_noise_destroy(noise);
    return values;
}

static size_t capacity_for(size_t count) {
    size_t capacity = 64;
    while (capacity < count) capacity *= 2;
    return capacity;
}

bool gully_world_grow(void *array_pointer, size_t size, size_t count, size_t more,
                      GullyError *error) {
    void *array;
    memcpy(&array, array_pointer, sizeof array);
    if (array && count + more <= capacity_for(count)) return true;
    void *larger = gully_allocate(capacity_for(count + more), size, error);
    if (!larger) return false;
    if (array) memcpy(larger, array, count * size);
    gully_free(array);
    memcpy(array_pointer, &larger, sizeof larger);
    return true;
}

bool gully_flood_open(GullyFlood *flood, const GullySurface *surface, GullyError *error) {
    *flood = (GullyFlood){.surface = surface};
    flood->stamps = gully_allocate(surface->vertex_count, sizeof *flood->stamps, error);
    flood->queue = gully_allocate(surface->vertex_count, sizeof *flood->queue, error);
    return flood->stamps && flood->queue;
}

void gully_flood_close(GullyFlood *flood) {
    gully_free(flood->stamps);
    gully_free(flood->queue);
}

void gully_flood_from(GullyFlood *flood, uint32_t start, bool (*visit)(void *user, uint32_t vertex),
                      void *user) {
    uint32_t end = 0;
    flood->stamps[start] = ++flood->stamp;
    flood->queue[end++] = start;
    for (uint32_t next = 0; next < end; next++) {
        if (!visit(user, flood->queue[next])) continue;
        uint32_t neighbours[GULLY_MAX_NEIGHBOURS];
        const int32_t count =
            gully_surface_neighbours(flood->surface, flood->queue[next], neighbours);
        for (int32_t k = 0; k < count; k++) {
            if (flood->stamps[neighbours[k]] == flood->stamp) continue;
            flood->stamps[neighbours[k]] = flood->stamp;
            flood->queue[end++] = neighbours[k];
        }
    }
}
