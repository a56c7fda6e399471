/* What the files behind gully/mesh.h share. */
#ifndef CORE_SURFACE_MESH_PARTS_H
#define CORE_SURFACE_MESH_PARTS_H

#include <gully/mesh.h>

/* A coarse grid of triangles from which to start a walk: over the bounding box of a flat mesh, or
 * over the six faces of a cube round a sphere. */
typedef struct GullyMeshIndex {
    bool round;
    int32_t columns, rows;
    GullyVec3 low, high;
    size_t bytes; /* of this whole block */
    uint32_t triangles[];
} GullyMeshIndex;

GullyMeshIndex *gully_mesh_index(const GullyMesh *mesh, bool round, GullyError *error);

/* gully_surface_weights for a run of points that lie close together. `triangle` remembers where the
 * last one was, and starts as GULLY_NO_TRIANGLE. */
#define GULLY_NO_TRIANGLE UINT32_MAX
GullyWeights gully_weights_near(const GullySurface *surface, GullyVec3 point, uint32_t *triangle);

#endif
