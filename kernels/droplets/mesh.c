/* The mesh kernel: a drop walks from triangle to neighbouring triangle, so it runs on any mesh. */
#include "kernels/droplets/pool/mesh_walk.h"
#include "kernels/droplets/pool/pool.h"

static void place(const void *opened, GullyVec3 point, GullySpot *spot, GullyContact *contact) {
    const GullyMeshWalk *walk = opened;
    gully_walk_start(walk, point, spot);
    spot->triangle = gully_mesh_locate(walk->mesh, point);
    gully_walk_find(walk, spot, true, contact);
}

static bool move(const void *opened, GullySpot *spot, GullyVec2 step, GullyVec2 *heading,
                 GullyContact *contact) {
    (void)heading;
    gully_walk_stride(opened, spot, step);
    return gully_walk_find(opened, spot, false, contact);
}

const GullyWalk gully_mesh_ground = {.open = gully_walk_open,
                                     .close = gully_walk_close,
                                     .place = place,
                                     .move = move,
                                     .position = gully_walk_position,
                                     .brush_all = gully_walk_brush};

static bool erode(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    return gully_pool_erode(job, &gully_mesh_ground, ledger, error);
}

const GullyKernel gully_kernel_mesh = {.name = "mesh",
                                       .summary = "walks the triangles' adjacency",
                                       .erode = erode,
                                       .ground = &gully_mesh_ground};
