#include "tests/planet/planets.h"

static double zigzag(double x) { return fabs(x - 2 * (double)(int64_t)(x / 2 + 1e9) + 2e9 - 1); }

double waves_height(const Waves *waves, GullyVec3 d) {
    const double k = 2 * waves->radius / waves->wavelength;
    const double height =
        (zigzag(k * (0.8 * d.x + 0.6 * d.y)) * zigzag(k * (0.6 * d.z - 0.4 * d.y)) +
         zigzag(k * (0.3 * d.z - 0.5 * d.x) + 0.3)) *
        waves->wavelength / 4;
    if (waves->peak_height == 0) return height;
    const double distance = waves->radius * gully_length(gully_sub(d, waves->peak));
    return height + fmax(waves->peak_height - 10 * distance, 0);
}

static bool fill(void *user, const double *x, const double *y, const double *z, size_t count,
                 double spacing, float *heights, GullyError *error) {
    (void)spacing, (void)error;
    for (size_t k = 0; k < count; k++)
        heights[k] = waves_height(user, gully_vec3(x[k], y[k], z[k]));
    return true;
}

GullySource *waves_source(const Waves *waves, int32_t max_level) {
    const GullyCallbackPlanet planet = {.heights = fill,
                                        .user = (void *)waves,
                                        .radius = waves->radius,
                                        .sea_level = -INFINITY,
                                        .spacing = gully_chunk_spacing(waves->radius, max_level),
                                        .steepest = waves->peak_height > 0 ? 11.2 : 1.2};
    GullyError error;
    GullySource *source = gully_source_callback(&planet, &error);
    cr_assert(source, "%s", error.message);
    return source;
}

GullyVec3 random_direction(uint64_t seed, uint64_t counter) {
    const double z = 2 * gully_random_unit(seed, 2 * counter) - 1, ring = sqrt(1 - z * z);
    const double angle = 2 * GULLY_PI * gully_random_unit(seed, 2 * counter + 1);
    return gully_vec3(ring * cos(angle), ring * sin(angle), z);
}

/* A third are on a cube edge, and a third at a corner. */
GullyChunk random_chunk(uint64_t seed, uint64_t counter, int32_t level) {
    GullyChunk chunk = gully_chunk_locate(random_direction(seed, counter), level).chunk;
    const uint64_t bits = gully_random(seed + 1, counter);
    const int32_t last = (1 << level) - 1;
    if (counter % 3 == 2 || (counter % 3 == 1 && bits & 4)) chunk.i = bits & 1 ? last : 0;
    if (counter % 3 == 2 || (counter % 3 == 1 && !(bits & 4))) chunk.j = bits & 2 ? last : 0;
    return chunk;
}

GullyVec3 vertex_of(const GullyChunkData *data, double radius, int32_t a, int32_t b) {
    return gully_scale(gully_chunk_direction(data->chunk, a, b),
                       radius + data->heights[gully_chunk_sample(a, b)]);
}

GullyLodView view_from(GullyVec3 position) {
    const GullyVec3 up = gully_unit(position);
    const GullyVec3 forward = gully_unit(gully_cross(up, gully_vec3(0.3, -0.5, 0.8)));
    return (GullyLodView){position, forward, up, 620, 1280, 720};
}

static void assert_edge_agrees(const GullySource *source, const GullyChunkData *data,
                               const GullyChunkData *next, int right, int down) {
    const int planes = 1 + (source->has_layers ? GULLY_CHUNK_LAYERS : 0);
    int shared = 0;
    for (int k = 0; k <= 64; k++) {
        const int a = right ? 32 + 32 * right : k, b = down ? 32 + 32 * down : k;
        const GullyVec3 direction = gully_chunk_direction(data->chunk, a, b);
        for (int place = 0; place < 8; place++) {
            const int along = place & 1 ? 64 - k : k, edge = place & 2 ? 64 : 0;
            const int a2 = place & 4 ? along : edge, b2 = place & 4 ? edge : along;
            if (gully_length(gully_sub(direction, gully_chunk_direction(next->chunk, a2, b2))) > 0)
                continue;
            for (int first = 0; first < planes * GULLY_CHUNK_SAMPLES;
                 first += GULLY_CHUNK_SAMPLES) {
                const float here = data->heights[first + gully_chunk_sample(a, b)];
                const float there = next->heights[first + gully_chunk_sample(a2, b2)];
                if (here != there)
                    cr_assert_fail("level %d: %a and %a", data->chunk.level, here, there);
            }
            shared++;
            break;
        }
    }
    cr_assert_eq(shared, 65);
}

void assert_seamless_and_bounded(const GullySource *source, int paths) {
    GullyChunkReader *reader = gully_chunk_reader_create(source, 0, NULL);
    GullyChunkReader *other = gully_chunk_reader_create(source, 0, NULL);
    for (int path = 0; path < paths; path++) {
        const GullyChunk finest = random_chunk(5, path, source->max_level);
        const GullyChunkData *data = NULL;
        float low = -INFINITY, high = INFINITY;
        for (int level = 0; level <= source->max_level; level++) {
            data = gully_chunk_read(reader, gully_chunk_ancestor(finest, level), NULL);
            cr_assert(data);
            low = fmaxf(low, data->low);
            high = fminf(high, data->high);
            for (int k = 0; k < 65 * 65; k++) {
                const float height = data->heights[gully_chunk_sample(k % 65, k / 65)];
                if (height < low || height > high)
                    cr_assert_fail("level %d: %g is outside %g to %g", level, height, low, high);
            }
        }
        for (int side = 0; side < 4; side++) {
            const int right = side < 2 ? 2 * side - 1 : 0, down = side < 2 ? 0 : 2 * side - 5;
            GullyChunk next;
            cr_assert(gully_chunk_neighbour(finest, right, down, &next));
            assert_edge_agrees(source, data, gully_chunk_read(other, next, NULL), right, down);
        }
    }
    gully_chunk_reader_destroy(reader);
    gully_chunk_reader_destroy(other);
}
