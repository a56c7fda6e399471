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

const GullyWalk gully_mesh_walk = {.open = gully_walk_open,
                                   .close = gully_walk_close,
                                   .place = place,
                                   .move = move,
                                   .position = gully_walk_position,
                                   .brush_all = gully_walk_brush};

static void *open_mesh(const GullyJob *job, GullyError *error) {
    return gully_pool_open(job, &gully_mesh_walk, error);
}

static bool erode(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    return gully_kernel_run(gully_kernel_find(NULL, "mesh", NULL), job, ledger, error);
}

const GullyKernel gully_kernel_mesh = {.name = "mesh",
                                       .summary = "walks the triangles' adjacency",
                                       .erode = erode,
                                       .open = open_mesh,
                                       .step = gully_pool_step,
                                       .close = gully_pool_close,
                                       .bytes_per_vertex = 107,
                                       .walk = &gully_mesh_walk};
