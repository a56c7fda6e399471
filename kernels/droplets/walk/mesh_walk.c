#include "kernels/droplets/walk/mesh_walk.h"
#include "core/base/prefetch.h"
#include "kernels/droplets/job.h"

void gully_walk_close(void *opened) {
    GullyMeshWalk *walk = opened;
    gully_mesh_destroy(walk->made);
    gully_free(walk->giving);
    gully_free(walk->normals);
    gully_free(walk);
}

void *gully_walk_open(const GullyJob *job, GullyError *error) {
    const GullySurface *surface = job->terrain->surface;
    const double bytes_per_vertex = 120; /* triangles, adjacency and pending volumes */
    if (!gully_require_memory(bytes_per_vertex * surface->vertex_count,
                              "a kernel that walks triangles", error))
        return NULL;
    GullyMeshWalk *walk = gully_allocate(1, sizeof *walk, error);
    if (!walk) return NULL;
    *walk = (GullyMeshWalk){.terrain = job->terrain,
                            .mesh = surface->mesh,
                            .cell = gully_cell_length(surface),
                            .curvature = surface->radius > 0 ? 1 / surface->radius : 0,
                            .spread = gully_job_spread(job)};
    if (!walk->mesh) {
        walk->made = gully_mesh_from_surface(surface, &job->run, error);
        if (walk->made && gully_mesh_connect(walk->made, surface->radius, error))
            walk->mesh = walk->made;
    }
    if (walk->mesh && (walk->giving = gully_allocate(surface->vertex_count, sizeof(float), error)))
        return walk;
    gully_walk_close(walk);
    return NULL;
}

void gully_walk_start(const GullyMeshWalk *walk, GullyVec3 point, GullySpot *spot) {
    const GullyVec3 up = gully_walk_up(walk, point);
    const GullyVec3 aside = fabs(up.z) < 0.9 ? gully_vec3(0, 0, 1) : gully_vec3(0, 1, 0);
    spot->position = point;
    spot->x_axis = gully_unit(gully_cross(aside, up));
}

void gully_walk_stride(const GullyMeshWalk *walk, GullySpot *spot, GullyVec2 move) {
    const double radius = walk->terrain->surface->radius;
    const GullyVec3 old_up = gully_walk_up(walk, spot->position);
    const GullyVec3 y_axis = gully_cross(old_up, spot->x_axis);
    spot->position = gully_add_scaled(spot->position, spot->x_axis, (double)move.x * walk->cell);
    spot->position = gully_add_scaled(spot->position, y_axis, (double)move.y * walk->cell);
    if (radius == 0) return;
    const GullyVec3 up = gully_unit(spot->position);
    spot->position = gully_scale(up, radius);
    /* The shortest turn from the old up to the new keeps the axis' length, with no square root. */
    spot->x_axis = gully_add_scaled(spot->x_axis, gully_add(old_up, up),
                                    -gully_dot(spot->x_axis, up) / (1 + gully_dot(old_up, up)));
}

/* A corner as seen from the drop, along its axes, and the edge that runs on from it. */
typedef struct Corner {
    double x, y;
    uint32_t vertex, edge;
} Corner;

typedef struct Seen {
    Corner a, b, c; /* anticlockwise */
} Seen;

static inline Corner see_corner(const GullyMesh *mesh, const GullySpot *spot, GullyVec3 y_axis,
                                uint32_t edge) {
    const uint32_t vertex = mesh->corners[edge];
    const GullyVec3 offset = gully_sub(gully_walk_vertex(mesh, vertex), spot->position);
    return (Corner){gully_dot(offset, spot->x_axis), gully_dot(offset, y_axis), vertex, edge};
}

static inline Seen see(const GullyMesh *mesh, const GullySpot *spot, GullyVec3 y_axis) {
    const uint32_t first = 3 * spot->triangle;
    return (Seen){see_corner(mesh, spot, y_axis, first), see_corner(mesh, spot, y_axis, first + 1),
                  see_corner(mesh, spot, y_axis, first + 2)};
}

/* Twice the area between the drop and an edge; negative if the drop is outside it. */
static inline double side(Corner from, Corner to) { return from.x * to.y - from.y * to.x; }

static inline void touch(const GullyMeshWalk *walk, Seen seen, GullyContact *contact) {
    const Corner corners[] = {seen.a, seen.b, seen.c, seen.a, seen.b};
    const double facing[] = {side(seen.b, seen.c), side(seen.c, seen.a), side(seen.a, seen.b)};
    const double scale = walk->cell / (facing[0] + facing[1] + facing[2]);
    double within[3];
    for (size_t k = 0; k < 3; k++) within[k] = facing[k] > 0 ? facing[k] : 0;
    const double share = 1 / (within[0] + within[1] + within[2]);
    for (size_t k = 0; k < 3; k++) {
        const Corner next = corners[k + 1], last = corners[k + 2];
        contact->vertices[k] = corners[k].vertex;
        contact->weights[k] = (float)(within[k] * share);
        contact->slope_weights[k] =
            (GullyVec2){(float)((next.y - last.y) * scale), (float)((last.x - next.x) * scale)};
    }
    contact->vertices[3] = contact->vertices[0];
    contact->weights[3] = 0;
    contact->slope_weights[3] = (GullyVec2){0, 0};
}

/* A wrapping plane has no triangles in its last cell, so there a drop feels the rim beside it. */
static void meet_rim(const GullyMeshWalk *walk, GullySpot *spot, GullyVec3 y_axis,
                     GullyContact *contact) {
    const GullySurface *surface = walk->terrain->surface;
    const bool wraps = surface->shape == GULLY_PLANE && surface->border == GULLY_BORDER_WRAP;
    if (wraps) {
        const double width = surface->width + surface->cell_x;
        const double height = surface->height + surface->cell_y;
        spot->position.x -= floor((spot->position.x + surface->cell_x / 2) / width) * width;
        spot->position.y -= floor((spot->position.y + surface->cell_y / 2) / height) * height;
        spot->triangle = gully_mesh_locate(walk->mesh, spot->position);
    }
    touch(walk, see(walk->mesh, spot, y_axis), contact);
    if (wraps || surface->radius > 0) return;
    spot->position = gully_vec3(0, 0, 0);
    for (size_t k = 0; k < 3; k++)
        spot->position =
            gully_add_scaled(spot->position, gully_walk_vertex(walk->mesh, contact->vertices[k]),
                             (double)contact->weights[k]);
}

/* While the other drops move, the cache can fetch what this one needs for its next step. */
static void look_ahead(const GullyMeshWalk *walk, uint32_t triangle) {
    const GullyMesh *mesh = walk->mesh;
    for (size_t edge = 3 * (size_t)triangle; edge < 3 * (size_t)triangle + 3; edge++) {
        gully_prefetch(walk->terrain->heights + mesh->corners[edge]);
        if (mesh->twins[edge] == GULLY_NO_EDGE) continue;
        gully_prefetch(mesh->corners + mesh->twins[edge]);
        gully_prefetch(mesh->twins + mesh->twins[edge]);
    }
}

bool gully_walk_find(const GullyMeshWalk *walk, GullySpot *spot, bool falling,
                     GullyContact *contact) {
    /* A walk can circle on a mesh that is not Delaunay. */
    enum { LONGEST_WALK = 64 };
    const GullyVec3 y_axis = gully_cross(gully_walk_up(walk, spot->position), spot->x_axis);
    Seen seen = see(walk->mesh, spot, y_axis);
    for (int32_t crossed = 0; crossed < LONGEST_WALK; crossed++) {
        Corner from, to;
        if (side(seen.b, seen.c) < 0)
            from = seen.b, to = seen.c;
        else if (side(seen.c, seen.a) < 0)
            from = seen.c, to = seen.a;
        else if (side(seen.a, seen.b) < 0)
            from = seen.a, to = seen.b;
        else {
            touch(walk, seen, contact);
            look_ahead(walk, spot->triangle);
            return true;
        }
        const uint32_t twin = walk->mesh->twins[from.edge];
        if (twin == GULLY_NO_EDGE) break;
        /* The next triangle shares two corners, so only the third is looked up. */
        spot->triangle = twin / 3;
        const uint32_t first = 3 * spot->triangle, place = twin - first;
        to.edge = twin, from.edge = place == 2 ? first : twin + 1;
        seen = (Seen){to, from,
                      see_corner(walk->mesh, spot, y_axis, place == 0 ? first + 2 : twin - 1)};
    }
    if (!falling && walk->terrain->surface->border == GULLY_BORDER_OPEN) return false;
    meet_rim(walk, spot, y_axis, contact);
    return true;
}

/* A mesh has no rows to blur along, so each pass hands a share of every cut to the neighbours. */
void gully_walk_brush(void *opened, GullyPending *pending) {
    GullyMeshWalk *walk = opened;
    const GullySurface *surface = walk->terrain->surface;
    /* The variance from handing on all of it: to 8 neighbours on squares, or 6 on triangles. */
    const double whole =
        surface->shape == GULLY_PLANE || surface->shape == GULLY_CUBE ? 0.75 : 0.58;
    /* Handing on more than two thirds would give the brush's spectrum negative lobes. */
    const int32_t passes = (int32_t)ceil(walk->spread / (whole * 0.67));
    for (int32_t pass = 0; pass < passes; pass++) {
        const float share = (float)(walk->spread / (whole * passes));
        const uint32_t count = pending->count;
        for (uint32_t k = 0; k < count; k++) {
            float *volume = &pending->volumes[pending->vertices[k]];
            *volume -= walk->giving[k] = *volume * share;
        }
        for (uint32_t k = 0; k < count; k++) {
            uint32_t ring[GULLY_MAX_NEIGHBOURS];
            const int32_t size = gully_surface_neighbours(surface, pending->vertices[k], ring);
            const float each = walk->giving[k] / (float)size;
            for (int32_t m = 0; m < size; m++) gully_pending_add(pending, ring[m], each);
        }
    }
}
