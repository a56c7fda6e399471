/* A mesh's memory, and meshes made from other surfaces. */
#include "core/surface/mesh_parts.h"
#include <assert.h>
#include <string.h>

/* Edges are numbered in 32 bits. */
static const uint64_t most_triangles = (UINT32_MAX - 1) / 3;

static bool check_size(uint64_t vertices, uint64_t triangles, GullyError *error) {
    if (triangles > most_triangles)
        return GULLY_FAIL(error, GULLY_BAD_DATA, "a mesh holds at most %llu triangles, not %llu",
                          (unsigned long long)most_triangles, (unsigned long long)triangles);
    return gully_require_memory(12.0 * (double)(vertices + triangles), "this mesh", error);
}

GullyMesh *gully_mesh_create(uint32_t vertex_count, uint32_t triangle_count, GullyError *error) {
    if (!check_size(vertex_count, triangle_count, error)) return NULL;
    GullyMesh *mesh = gully_allocate(1, sizeof *mesh, error);
    if (!mesh) return NULL;
    mesh->vertex_count = vertex_count;
    mesh->triangle_count = triangle_count;
    mesh->x = gully_allocate(vertex_count, sizeof(float), error);
    mesh->y = gully_allocate(vertex_count, sizeof(float), error);
    mesh->z = gully_allocate(vertex_count, sizeof(float), error);
    mesh->corners = gully_allocate(triangle_count, 3 * sizeof(uint32_t), error);
    if (mesh->x && mesh->y && mesh->z && mesh->corners) return mesh;
    gully_mesh_destroy(mesh);
    return NULL;
}

void gully_mesh_destroy(GullyMesh *mesh) {
    if (!mesh) return;
    void *const parts[] = {mesh->x,      mesh->y,     mesh->z,     mesh->corners, mesh->twins,
                           mesh->spokes, mesh->areas, mesh->index, mesh};
    for (size_t k = 0; k < GULLY_COUNT(parts); k++) gully_free(parts[k]);
}

static void *duplicate(const void *part, size_t bytes, bool *ok, GullyError *error) {
    if (!part || !*ok) return NULL;
    void *copy = gully_allocate(bytes, 1, error);
    *ok = copy != NULL;
    return copy ? memcpy(copy, part, bytes) : NULL;
}

GullyMesh *gully_mesh_clone(const GullyMesh *mesh, GullyError *error) {
    bool ok = true;
    GullyMesh *copy = duplicate(mesh, sizeof *mesh, &ok, error);
    if (!copy) return NULL;
    const size_t by_vertex = mesh->vertex_count * sizeof(float);
    const size_t by_edge = mesh->triangle_count * (3 * sizeof(uint32_t));
    copy->x = duplicate(mesh->x, by_vertex, &ok, error);
    copy->y = duplicate(mesh->y, by_vertex, &ok, error);
    copy->z = duplicate(mesh->z, by_vertex, &ok, error);
    copy->corners = duplicate(mesh->corners, by_edge, &ok, error);
    copy->twins = duplicate(mesh->twins, by_edge, &ok, error);
    copy->spokes = duplicate(mesh->spokes, by_vertex, &ok, error);
    copy->areas = duplicate(mesh->areas, by_vertex, &ok, error);
    copy->index = duplicate(mesh->index, mesh->index ? mesh->index->bytes : 0, &ok, error);
    if (ok) return copy;
    gully_mesh_destroy(copy);
    return NULL;
}

enum { BATCH = 1024 };

static void copy_positions(const GullySurface *surface, uint32_t first, GullyMesh *mesh) {
    double x[BATCH], y[BATCH], z[BATCH];
    const uint32_t left = mesh->vertex_count - first, count = left < BATCH ? left : BATCH;
    gully_surface_positions(surface, first, count, x, y, z);
    for (size_t k = 0; k < count; k++) {
        mesh->x[first + k] = (float)x[k];
        mesh->y[first + k] = (float)y[k];
        mesh->z[first + k] = (float)z[k];
    }
}

GullyMesh *gully_mesh_from_surface(const GullySurface *surface, const GullyRun *run,
                                   GullyError *error) {
    assert(surface);
    const uint64_t vertices = surface->vertex_count, triangles = surface->triangle_count;
    if (!check_size(vertices, triangles, error)) return NULL;
    GullyMesh *mesh = gully_mesh_create((uint32_t)vertices, (uint32_t)triangles, error);
    if (!mesh) return NULL;
    const uint64_t stride = (uint64_t)16 * BATCH;
#pragma omp parallel num_threads(gully_run_threads(run)) if (triangles > 4 * stride)
    {
#pragma omp for nowait
        for (uint64_t first = 0; first < vertices; first += BATCH)
            copy_positions(surface, (uint32_t)first, mesh);
#pragma omp for
        for (uint64_t first = 0; first < triangles; first += stride)
            gully_surface_triangles(surface, first,
                                    triangles - first < stride ? triangles - first : stride,
                                    mesh->corners + 3 * first);
    }
    return mesh;
}
