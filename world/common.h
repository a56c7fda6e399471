/* Small tools for the passes, the scatter and the atlas. */
#ifndef WORLD_COMMON_H
#define WORLD_COMMON_H

#include <gully/noise.h>
#include <gully/world.h>

#define GULLY_DEGREE (GULLY_PI / 180)
#define GULLY_EARTH_METRES 6371000.0

/* Vertices that a thread takes at a time. */
enum { GULLY_WORLD_BLOCK = 1024 };

static inline float gully_larger(float a, float b) { return a > b ? a : b; }
static inline float gully_smaller(float a, float b) { return a < b ? a : b; }
static inline float gully_mix(float a, float b, float share) { return a + (b - a) * share; }

/* Eases from 0 at `from` to 1 at `to`, which may be the lesser. */
static inline float gully_ease(float from, float to, float value) {
    const float t = gully_clampf((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

/* How far a value lies outside a range. */
static inline float gully_outside(const double range[2], float value) {
    return gully_larger(gully_larger((float)range[0] - value, value - (float)range[1]), 0);
}

/* 1 within a range, easing to 0 at `margin` outside it. */
static inline float gully_fit(const double range[2], float margin, float value) {
    return gully_ease(margin, 0, gully_outside(range, value));
}

static inline bool gully_world_wraps(const GullySurface *surface) {
    return surface->shape == GULLY_PLANE && surface->border == GULLY_BORDER_WRAP;
}

/* A flat surface's size along x and y; its period if it wraps. */
static inline GullyVec3 gully_world_span(const GullySurface *surface) {
    if (!gully_world_wraps(surface)) return gully_vec3(surface->width, surface->height, 0);
    return gully_vec3(surface->columns * surface->cell_x, surface->rows * surface->cell_y, 0);
}

/* From one point to another; the short way round on a wrapping plane. */
static inline GullyVec3 gully_world_offset(const GullySurface *surface, GullyVec3 from,
                                           GullyVec3 to) {
    GullyVec3 offset = gully_sub(to, from);
    if (gully_world_wraps(surface)) {
        const GullyVec3 span = gully_world_span(surface);
        offset.x -= span.x * floor(offset.x / span.x + 0.5);
        offset.y -= span.y * floor(offset.y / span.y + 0.5);
    }
    return offset;
}

static inline double gully_world_distance(const GullySurface *surface, GullyVec3 a, GullyVec3 b) {
    return gully_length(gully_world_offset(surface, a, b));
}

/* A point put back on a sphere, or within a wrapping plane's period. */
static inline GullyVec3 gully_world_onto(const GullySurface *surface, GullyVec3 point) {
    if (surface->radius > 0) return gully_scale(point, surface->radius / gully_length(point));
    if (gully_world_wraps(surface)) {
        const GullyVec3 span = gully_world_span(surface);
        point.x -= span.x * floor(point.x / span.x);
        point.y -= span.y * floor(point.y / span.y);
    }
    return point;
}

/* A point of a line, moved towards its neighbours to round the corner. */
static inline GullyVec3 gully_world_ease(const GullySurface *surface, GullyVec3 before,
                                         GullyVec3 here, GullyVec3 after) {
    const GullyVec3 pull = gully_add(gully_world_offset(surface, here, before),
                                     gully_world_offset(surface, here, after));
    return gully_world_onto(surface, gully_add_scaled(here, pull, 0.25));
}

typedef struct GullyBearings {
    GullyVec3 east, north, up;
} GullyBearings;

bool gully_world_check_surface(const GullySurface *surface, GullyError *error);
GullyBearings gully_world_bearings(const GullySurface *surface, GullyVec3 point);
/* The sea's level, or without a sea 0: heights count from here. */
float gully_world_datum(const GullyTerrain *terrain);
/* Metres of Earth's air that a metre of this terrain stands for. */
double gully_air_scale(const GullyTerrain *terrain, const GullyClimateSettings *climate);
/* Degrees. A flat map lies between the climate's latitudes. */
float gully_world_latitude(const GullySurface *surface, const GullyClimateSettings *climate,
                           GullyVec3 point);
/* The surface with about `vertices` vertices that covers the same ground: a plane or a cube. */
GullySurface *gully_world_coarse(const GullySurface *surface, double vertices, GullyError *error);

/* A fractal noise from about -1 to 1, or 0 to 1 if ridged. */
GullyNoise *gully_world_noise(const GullySurface *surface, uint64_t seed, double wavelength,
                              int32_t octaves, GullyNoiseForm form, const GullyRun *run,
                              GullyError *error);

typedef struct GullyPointBlock {
    uint32_t count;
    double x[GULLY_WORLD_BLOCK], y[GULLY_WORLD_BLOCK], z[GULLY_WORLD_BLOCK];
} GullyPointBlock;

static inline uint32_t gully_world_blocks(const GullySurface *surface) {
    return (surface->vertex_count + GULLY_WORLD_BLOCK - 1) / GULLY_WORLD_BLOCK;
}
static inline GullyVec3 gully_block_point(const GullyPointBlock *points, uint32_t k) {
    return gully_vec3(points->x[k], points->y[k], points->z[k]);
}
/* Fills in a block's positions, and returns its first vertex. */
uint32_t gully_block_load(const GullySurface *surface, uint32_t block, GullyPointBlock *points);
/* On a wrapping plane the points are first mirrored, in place, so that the values tile. */
void gully_block_noise(const GullySurface *surface, const GullyNoise *noise,
                       GullyPointBlock *points, float *values);
/* gully_world_noise at every vertex, to release with gully_free. */
float *gully_world_noise_layer(const GullySurface *surface, uint64_t seed, double wavelength,
                               int32_t octaves, GullyNoiseForm form, const GullyRun *run,
                               GullyError *error);

/* Room for `more` items after `count`, in an array that only this function has allocated.
 * On failure the array is as it was. */
bool gully_world_grow(void *array_pointer, size_t size, size_t count, size_t more,
                      GullyError *error);

/* Spreads from a vertex over those for which `visit` is true, and their neighbours, each once. */
typedef struct GullyFlood {
    const GullySurface *surface;
    uint32_t *stamps, *queue;
    uint32_t stamp;
} GullyFlood;

bool gully_flood_open(GullyFlood *flood, const GullySurface *surface, GullyError *error);
void gully_flood_close(GullyFlood *flood);
void gully_flood_from(GullyFlood *flood, uint32_t start, bool (*visit)(void *user, uint32_t vertex),
                      void *user);

#endif
