/* The ground that checks and benchmarks erode. */
#include <gully/check.h>
#include <gully/noise.h>

GullyVec3 gully_turn(GullyVec3 point) {
    /* The rotation of the quaternion (7, 2, 3, 5) / sqrt(87). */
    const GullyVec3 axis = gully_vec3(2, 3, 5), across = gully_cross(axis, point);
    return gully_add_scaled(point, gully_add_scaled(gully_cross(axis, across), across, 7),
                            2.0 / 87);
}

static GullyNoise *hills_noise(const GullySurface *surface, uint64_t seed, const GullyRun *run,
                               GullyError *error) {
    const double widest = 256, narrowest = 4; /* cells, as in the textbook droplet benchmark */
    const double unit =
        surface->radius > 0 ? surface->radius : fmax(surface->width, surface->height);
    GullyNoiseSet *set = gully_allocate(1, sizeof *set, error);
    GullyNoiseSettings *hills =
        set ? gully_noise_add(set, "hills", GULLY_NOISE_PERLIN, error) : NULL;
    GullyNoise *noise = NULL;
    if (hills) {
        hills->scale = fmin(widest * surface->spacing, unit / 1.7);
        hills->octaves = 1;
        while (ldexp(hills->scale, -hills->octaves) >= 0.99 * narrowest * surface->spacing)
            hills->octaves++;
        hills->persistence = 0.48;
        hills->lacunarity = 2;
        const GullyNoiseSpace space = {seed, surface->radius, surface->width, surface->height,
                                       hills->scale / 8};
        noise = gully_noise_create(set, "hills", &space, run, error);
    }
    gully_free(set);
    return noise;
}

static void fill_turned(const GullyNoise *noise, GullyTerrain *terrain) {
    enum { BATCH = 256 };
    const uint32_t vertices = terrain->surface->vertex_count;
    for (uint32_t first = 0; first < vertices; first += BATCH) {
        double x[BATCH], y[BATCH], z[BATCH];
        const uint32_t count = vertices - first < BATCH ? vertices - first : BATCH;
        gully_surface_positions(terrain->surface, first, count, x, y, z);
        for (uint32_t k = 0; k < count; k++) {
            const GullyVec3 point = gully_turn(gully_vec3(x[k], y[k], z[k]));
            x[k] = point.x;
            y[k] = point.y;
            z[k] = point.z;
        }
        gully_noise_at(noise, &(GullyNoisePoints){count, x, y, z}, terrain->heights + first);
    }
}

bool gully_raise_hills(GullyTerrain *terrain, uint64_t seed, bool turned, const GullyRun *run,
                       GullyError *error) {
    GullyNoise *noise = hills_noise(terrain->surface, seed, run, error);
    if (!noise) return false;
    terrain->sea_level = -HUGE_VAL;
    if (turned) fill_turned(noise, terrain);
    const bool ok =
        turned || gully_noise_fill_surface(noise, terrain->surface, terrain->heights, run, error);
    gully_noise_destroy(noise);
    return ok;
}
