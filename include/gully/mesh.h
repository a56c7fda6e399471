/* An explicit triangle mesh with its adjacency, as structure-of-arrays. */
#ifndef GULLY_MESH_H
#define GULLY_MESH_H

#include <gully/surface.h>

GULLY_BEGIN_C

#define GULLY_NO_EDGE UINT32_MAX

typedef struct GullyMesh {
    uint32_t vertex_count, triangle_count;
    float *x, *y, *z;  /* metres, at height 0 */
    uint32_t *corners; /* three vertices a triangle, anticlockwise seen from above */
    /* The rest comes from gully_mesh_connect. Edge 3t + k runs from corner k of triangle t to the
     * next corner. */
    uint32_t *twins;  /* by edge: the same edge in the next triangle, or GULLY_NO_EDGE on the rim */
    uint32_t *spokes; /* by vertex: an edge that leaves it; on the rim, the one without a twin */
    float *areas;     /* by vertex: a third of its triangles, in m² */
    struct GullyMeshIndex *index; /* private: finds the triangle under a point */
} GullyMesh;

static inline GullyVec3 gully_mesh_position(const GullyMesh *mesh, uint32_t vertex) {
    return gully_vec3((double)mesh->x[vertex], (double)mesh->y[vertex], (double)mesh->z[vertex]);
}
/* The edges after and before this one, in its triangle. */
static inline uint32_t gully_edge_next(uint32_t edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}
static inline uint32_t gully_edge_previous(uint32_t edge) {
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

/* Room for positions and corners, for the caller to fill. */
GullyMesh *gully_mesh_create(uint32_t vertex_count, uint32_t triangle_count, GullyError *error);
/* Any surface's positions and corners, with its vertex and triangle numbers; not yet connected. */
GullyMesh *gully_mesh_from_surface(const GullySurface *surface, const GullyRun *run,
                                   GullyError *error);
/* Finds the adjacency, unless it is there. `radius` is 0 for a flat mesh. Fails on a mesh that is
 * not a manifold, or has a vertex with no neighbours or more than GULLY_MAX_NEIGHBOURS. */
bool gully_mesh_connect(GullyMesh *mesh, double radius, GullyError *error);
GullyMesh *gully_mesh_clone(const GullyMesh *mesh, GullyError *error);
void gully_mesh_destroy(GullyMesh *mesh);

/* These need a connected mesh, and behave as their gully_surface_ namesakes. */
int32_t gully_mesh_neighbours(const GullyMesh *mesh, uint32_t vertex,
                              uint32_t neighbours[GULLY_MAX_NEIGHBOURS]);
GullyWeights gully_mesh_weights(const GullyMesh *mesh, GullyVec3 point);
/* The triangle under a point, or the nearest on the rim. */
uint32_t gully_mesh_locate(const GullyMesh *mesh, GullyVec3 point);

GULLY_END_C
#endif
