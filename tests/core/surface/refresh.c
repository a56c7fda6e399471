#include "tests/support/support.h"
#include <gully/refresh.h>
#include <gully/terrain.h>
#include <gully/tin.h>
#include <stdlib.h>
#include <string.h>

typedef struct Vertex {
    float normal[3], own, position[3];
} Vertex;

static GullyVertexBuffer buffer_of(Vertex *vertices) {
    return (GullyVertexBuffer){vertices->position, vertices->normal, sizeof *vertices};
}

static GullyVec3 vector_of(const float parts[3]) {
    return gully_vec3(parts[0], parts[1], parts[2]);
}

/* Every shape, with planes of odd sizes and each border, from the tiny to several blocks. */
static GullySurface *make_surface(uint64_t seed) {
    const GullyShape shape = (GullyShape)(seed % 6);
    if (shape == GULLY_TIN) return gully_surface_tin(900, 700, 300, seed, NULL, NULL);
    if (shape == GULLY_TIN_SPHERE) return gully_surface_tin_sphere(900, 300, seed, NULL, NULL);
    if (shape != GULLY_PLANE)
        return gully_surface_create(shape, (int32_t)(seed / 6 % 8), 900, NULL);
    GullySurface *plane =
        gully_surface_plane(3 + (int32_t)(gully_random(seed, 0) % 200),
                            3 + (int32_t)(gully_random(seed, 1) % 90), 7, 11, NULL);
    plane->border = (GullyBorder)(seed / 6 % 3);
    return plane;
}

static GullyTerrain *make_terrain(uint64_t seed) {
    GullyTerrain *terrain = gully_terrain_create(make_surface(seed), NULL);
    cr_assert(terrain);
    const double relief = fmin(terrain->surface->spacing, 100);
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
        terrain->heights[v] = seed % 5 == 0 && gully_random_unit(~seed, v) < 0.01
                                  ? NAN
                                  : (float)(relief * gully_random_unit(seed, v));
    return terrain;
}

static GullyVec3 raised(const GullyTerrain *terrain, uint32_t vertex) {
    const GullyVec3 base = gully_surface_position(terrain->surface, vertex);
    return gully_add_scaled(base, gully_surface_up(terrain->surface, base),
                            terrain->heights[vertex]);
}

/* What the header promises, one triangle at a time. */
static GullyVec3 expected_normal(const GullyTerrain *terrain, uint32_t vertex) {
    const GullySurface *surface = terrain->surface;
    if (isnan(terrain->heights[vertex]))
        return gully_surface_up(surface, gully_surface_position(surface, vertex));
    uint32_t ring[GULLY_MAX_NEIGHBOURS];
    const int32_t count = gully_surface_neighbours(surface, vertex, ring);
    const bool corner =
        surface->atlas && (vertex % (uint32_t)(surface->columns * surface->rows) == 0 ||
                           vertex >= surface->vertex_count - 2);
    GullyVec3 spokes[GULLY_MAX_NEIGHBOURS], sum = {0, 0, 0};
    for (int32_t k = 0; k < count; k++) {
        spokes[k] = gully_sub(raised(terrain, ring[k]), raised(terrain, vertex));
        if (surface->radius > 0) continue;
        spokes[k] = gully_surface_offset(surface, vertex, ring[k]);
        spokes[k].z = terrain->heights[ring[k]] - terrain->heights[vertex];
    }
    for (int32_t k = 0; k < count; k++)
        sum = gully_add(sum, gully_cross(spokes[(k + 1) % count], spokes[k]));
    if (surface->mesh || corner || gully_surface_on_rim(surface, vertex) ||
        isnan(sum.x + sum.y + sum.z))
        return gully_surface_normal(surface, terrain->heights, vertex);
    return gully_unit(sum);
}

Test(refresh, gives_each_vertex_its_position_and_the_normal_of_its_fan) {
    for (uint64_t seed = 0; seed < 48; seed++) {
        GullyTerrain *terrain = make_terrain(seed);
        const uint32_t count = terrain->surface->vertex_count;
        Vertex *vertices = calloc(count, sizeof *vertices);
        GullyRefresher *refresher = gully_refresher_create(terrain->surface, NULL, NULL);
        gully_refresh_all(refresher, terrain->heights, buffer_of(vertices));
        uint32_t positions = 0, normals = 0, overwritten = 0;
        for (uint32_t v = 0; v < count; v++) {
            const GullyVec3 position = vector_of(vertices[v].position);
            positions += isnan(terrain->heights[v])
                             ? !isnan(position.z)
                             : !(gully_length(gully_sub(position, raised(terrain, v))) < 1e-3);
            normals += !(gully_length(gully_sub(vector_of(vertices[v].normal),
                                                expected_normal(terrain, v))) < 1e-4);
            overwritten += vertices[v].own != 0;
        }
        cr_expect(positions + normals + overwritten == 0,
                  "seed %d: %u positions, %u normals and %u others", (int)seed, positions, normals,
                  overwritten);
        gully_refresher_destroy(refresher);
        gully_terrain_destroy(terrain);
        free(vertices);
    }
}

static uint32_t count_differences(const Vertex *a, const Vertex *b, uint32_t count) {
    uint32_t differences = 0;
    for (uint32_t v = 0; v < count; v++)
        for (int32_t k = 0; k < 3; k++)
            differences += islessgreater(a[v].position[k], b[v].position[k]) ||
                           isnan(a[v].position[k]) != isnan(b[v].position[k]) ||
                           a[v].normal[k] != b[v].normal[k];
    return differences;
}

Test(refresh, changes_alone_give_what_a_whole_refresh_does_on_any_lanes_and_threads) {
    for (uint64_t seed = 0; seed < 48; seed++) {
        GullyTerrain *terrain = make_terrain(seed);
        const uint32_t count = terrain->surface->vertex_count;
        const GullyIsa isa = (GullyIsa)(gully_random(seed, 3) % GULLY_ISA_COUNT);
        const GullyRun run = {.threads = 3, .isa = gully_isa_supported(isa) ? isa : GULLY_ISA_BEST};
        GullyRefresher *refresher = gully_refresher_create(terrain->surface, &run, NULL);
        GullyRefresher *plain = gully_refresher_create(
            terrain->surface, &(GullyRun){.threads = 1, .isa = GULLY_ISA_SCALAR}, NULL);
        Vertex *kept = calloc(count, sizeof *kept), *whole = calloc(count, sizeof *whole);
        uint32_t *changed = calloc(count + 3, sizeof *changed);
        gully_refresh_all(refresher, terrain->heights, buffer_of(kept));
        const uint32_t amounts[] = {0, 3, count / 200, count / 20};
        for (size_t round = 0; round < GULLY_COUNT(amounts); round++) {
            for (uint32_t k = 0; k < amounts[round]; k++) {
                changed[k] = round == 1 ? k * (count - 1) / 2
                                        : (uint32_t)(gully_random(seed + 100 * round, k) % count);
                terrain->heights[changed[k]] += 3;
            }
            gully_refresh(refresher, terrain->heights, changed, amounts[round], buffer_of(kept));
            gully_refresh_all(plain, terrain->heights, buffer_of(whole));
            cr_expect_eq(count_differences(kept, whole, count), 0, "seed %d, round %zu", (int)seed,
                         round);
        }
        gully_refresher_destroy(refresher);
        gully_refresher_destroy(plain);
        gully_terrain_destroy(terrain);
        free(kept);
        free(whole);
        free(changed);
    }
}

Test(refresh, writes_little_beyond_what_changed_and_only_the_arrays_given) {
    GullyTerrain *terrain =
        gully_terrain_create(gully_surface_create(GULLY_CUBE, 6, 900, NULL), NULL);
    const uint32_t count = terrain->surface->vertex_count, vertex = 5000;
    float(*normals)[3] = calloc(count, sizeof *normals);
    GullyRefresher *refresher = gully_refresher_create(terrain->surface, NULL, NULL);
    gully_refresh(refresher, terrain->heights, &vertex, 1,
                  (GullyVertexBuffer){.normals = normals[0]});
    uint32_t written = 0;
    for (uint32_t v = 0; v < count; v++) written += gully_length(vector_of(normals[v])) > 0;
    cr_expect(written >= 9 && written <= 48, "%u", written);
    cr_expect_gt(gully_dot(vector_of(normals[vertex]), gully_unit(raised(terrain, vertex))),
                 0.9999);
    gully_refresher_destroy(refresher);
    gully_terrain_destroy(terrain);
    free(normals);
}
