/* The naive kernel: a re-implementation of ParticlePrince's strategy. Every contact searches all
 * the vertices for the nearest, and every edit rebuilds all the normals that the drops roll on. */
#include "kernels/droplets/walk/mesh_walk.h"
#include "kernels/droplets/walk/walkers.h"

static GullyVec3 ground_point(const GullyMeshWalk *walk, uint32_t vertex) {
    const GullyVec3 base = gully_walk_vertex(walk->mesh, vertex);
    return gully_add_scaled(base, gully_walk_up(walk, base),
                            (double)walk->terrain->heights[vertex]);
}

static void rebuild_normals(void *opened) {
    GullyMeshWalk *walk = opened;
    const GullyMesh *mesh = walk->mesh;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->corners + 3 * t;
        const GullyVec3 first = ground_point(walk, corners[0]);
        walk->normals[t] = gully_cross(gully_sub(ground_point(walk, corners[1]), first),
                                       gully_sub(ground_point(walk, corners[2]), first));
    }
}

static void *open_ground(const GullyJob *job, GullyError *error) {
    GullyMeshWalk *walk = gully_walk_open(job, error);
    if (!walk) return NULL;
    walk->normals = gully_allocate(walk->mesh->triangle_count, sizeof *walk->normals, error);
    if (!walk->normals) {
        gully_walk_close(walk);
        return NULL;
    }
    rebuild_normals(walk);
    return walk;
}

static bool search(const GullyMeshWalk *walk, GullySpot *spot, bool falling,
                   GullyContact *contact) {
    uint32_t nearest = 0;
    double least = HUGE_VAL;
    for (uint32_t v = 0; v < walk->mesh->vertex_count; v++) {
        const GullyVec3 offset = gully_sub(gully_walk_vertex(walk->mesh, v), spot->position);
        const double distance = gully_dot(offset, offset);
        if (distance < least) least = distance, nearest = v;
    }
    spot->triangle = walk->mesh->spokes[nearest] / 3;
    return gully_walk_find(walk, spot, falling, contact);
}

static void place(const void *opened, GullyVec3 point, GullySpot *spot, GullyContact *contact) {
    gully_walk_start(opened, point, spot);
    search(opened, spot, true, contact);
}

static bool move(const void *opened, GullySpot *spot, GullyVec2 step, GullyContact *contact) {
    gully_walk_stride(opened, spot, step);
    return search(opened, spot, false, contact);
}

/* The rise per cell that the triangle's normal implies. */
static GullyVec2 slope(const void *opened, const GullySpot *spot, const GullyContact *contact) {
    const GullyMeshWalk *walk = opened;
    const double radius = walk->terrain->surface->radius;
    double height = 0;
    for (size_t k = 0; k < 3; k++)
        height += (double)(contact->weights[k] * walk->terrain->heights[contact->vertices[k]]);
    const GullyVec3 normal = walk->normals[spot->triangle];
    /* The normal of the same triangle at height 0 is what counts as upright. */
    const uint32_t *corners = contact->vertices;
    const GullyVec3 first = gully_walk_vertex(walk->mesh, corners[0]);
    const GullyVec3 up =
        gully_unit(gully_cross(gully_sub(gully_walk_vertex(walk->mesh, corners[1]), first),
                               gully_sub(gully_walk_vertex(walk->mesh, corners[2]), first)));
    const GullyVec3 gradient = gully_add_scaled(up, normal, -1 / gully_dot(normal, up));
    const GullyVec3 rise =
        gully_scale(gradient, (radius > 0 ? 1 + height / radius : 1) * walk->cell);
    const GullyVec3 y_axis = gully_cross(gully_walk_up(walk, spot->position), spot->x_axis);
    return (GullyVec2){(float)gully_dot(rise, spot->x_axis), (float)gully_dot(rise, y_axis)};
}

static const GullyWalk ground = {.open = open_ground,
                                 .close = gully_walk_close,
                                 .place = place,
                                 .move = move,
                                 .slope = slope,
                                 .edited = rebuild_normals};

static void *open_naive(const GullyJob *job, GullyError *error) {
    return gully_walkers_open(job, &ground, error);
}

static void *open_live(const GullyJob *job, int32_t drops, GullyError *error) {
    return gully_walkers_live_open(job, drops, &ground, error);
}

static const GullyLive live = {.name = "naive",
                               .open = open_live,
                               .tick = gully_walkers_live_tick,
                               .drop = gully_walkers_live_drop,
                               .close = gully_walkers_live_close};

static bool erode(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    return gully_kernel_run(gully_kernel_find(NULL, "naive", NULL), job, ledger, error);
}

const GullyKernel gully_kernel_naive = {.name = "naive",
                                        .summary = "searches every vertex, rebuilds every normal",
                                        .erode = erode,
                                        .open = open_naive,
                                        .step = gully_walkers_step,
                                        .close = gully_walkers_close,
                                        .bytes_per_vertex = 131,
                                        .live = &live};
