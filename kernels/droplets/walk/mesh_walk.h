/* Single drops on triangles: what the mesh and naive kernels share. */
#ifndef KERNELS_DROPLETS_WALK_MESH_WALK_H
#define KERNELS_DROPLETS_WALK_MESH_WALK_H

#include "kernels/droplets/walk/ground.h"
#include <gully/mesh.h>

typedef struct GullyMeshWalk {
    const GullyTerrain *terrain;
    const GullyMesh *mesh;
    GullyMesh *made;    /* the same, if the surface had none of its own */
    double cell;        /* metres in a move of 1 */
    double curvature;   /* 1 / radius, or 0 if flat */
    double spread;      /* the brush's variance, in cells² */
    float *giving;      /* room for a volume per vertex */
    GullyVec3 *normals; /* the naive kernel's */
} GullyMeshWalk;

void *gully_walk_open(const GullyJob *job, GullyError *error);
void gully_walk_close(void *opened);

/* Puts the spot at a point, with any axes. Its triangle is still to be found. */
void gully_walk_start(const GullyMeshWalk *walk, GullyVec3 point, GullySpot *spot);
/* Moves the spot and carries its axes along. Its triangle is still to be found. */
void gully_walk_stride(const GullyMeshWalk *walk, GullySpot *spot, GullyVec2 move);
/* Walks from the spot's triangle to the one under it. False if that is over an open rim, unless the
 * drop is `falling`, when the nearest place on the mesh will do. */
bool gully_walk_find(const GullyMeshWalk *walk, GullySpot *spot, bool falling,
                     GullyContact *contact);

void gully_walk_brush(void *opened, GullyPending *pending);

static inline GullyVec3 gully_walk_vertex(const GullyMesh *mesh, uint32_t vertex) {
    return gully_vec3((double)mesh->x[vertex], (double)mesh->y[vertex], (double)mesh->z[vertex]);
}

static inline GullyVec3 gully_walk_up(const GullyMeshWalk *walk, GullyVec3 position) {
    return walk->curvature > 0 ? gully_scale(position, walk->curvature) : gully_vec3(0, 0, 1);
}

#endif
