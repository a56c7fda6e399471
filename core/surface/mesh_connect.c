/* Finds which triangles meet at each edge and vertex. */
#include "core/surface/mesh_parts.h"
#include <assert.h>

/* The edges that leave vertex v are entries starts[v] to starts[v + 1] - 1. */
typedef struct Stars {
    uint32_t *starts, *edges;
} Stars;

static bool check_data(const GullyMesh *mesh, GullyError *error) {
    if (mesh->triangle_count == 0)
        return GULLY_FAIL(error, GULLY_BAD_DATA, "the mesh has no triangles");
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        if (!isfinite(mesh->x[v]) || !isfinite(mesh->y[v]) || !isfinite(mesh->z[v]))
            return GULLY_FAIL(error, GULLY_BAD_DATA, "the mesh's vertex %u is not finite", v);
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *c = mesh->corners + 3 * (size_t)t, n = mesh->vertex_count;
        if (c[0] >= n || c[1] >= n || c[2] >= n || c[0] == c[1] || c[1] == c[2] || c[2] == c[0])
            return GULLY_FAIL(error, GULLY_BAD_DATA,
                              "the mesh's triangle %u does not join three of its vertices", t);
    }
    return true;
}

static bool crowded(uint32_t vertex, GullyError *error) {
    return GULLY_FAIL(error, GULLY_BAD_DATA, "the mesh's vertex %u has more than %d neighbours",
                      vertex, GULLY_MAX_NEIGHBOURS);
}

/* A counting sort. Entry v + 1 is the cursor of vertex v, and so ends as the next one's start. */
static bool gather_stars(const GullyMesh *mesh, Stars stars, GullyError *error) {
    const uint32_t edges = 3 * mesh->triangle_count;
    uint32_t *cursors = stars.starts + 1, total = 0;
    for (uint32_t e = 0; e < edges; e++) cursors[mesh->corners[e]]++;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        const uint32_t count = cursors[v];
        if (count > GULLY_MAX_NEIGHBOURS) return crowded(v, error);
        cursors[v] = total;
        total += count;
    }
    for (uint32_t e = 0; e < edges; e++) stars.edges[cursors[mesh->corners[e]]++] = e;
    return true;
}

enum { NONE = GULLY_MAX_NEIGHBOURS, GROUP = 8 };

/* On a manifold, one path or loop through the links meets all of a vertex's triangles. */
static bool is_one_fan(const uint32_t *links, uint32_t count, uint64_t reached) {
    uint32_t first = 0;
    while (first + 1 < count && reached >> first & 1) first++;
    uint32_t at = first, met = 0;
    do {
        at = links[at];
        met++;
    } while (met < count && at != NONE && at != first);
    return met == count && (at == NONE || at == first);
}

/* An edge's twin comes back to the same vertex, so all that is needed lies in its own triangles. */
static bool link_star(GullyMesh *mesh, uint32_t vertex, const uint32_t *edges, uint32_t count,
                      GullyError *error) {
    if (count == 0)
        return GULLY_FAIL(error, GULLY_BAD_DATA, "the mesh's vertex %u is in no triangle", vertex);
    uint32_t arriving[NONE + 1], links[NONE], spoke = edges[0];
    for (uint32_t k = 0; k < count; k++) arriving[k] = gully_edge_previous(edges[k]);
    arriving[NONE] = GULLY_NO_EDGE;
    /* Groups of a fixed size are compared without branches. */
    for (uint32_t first = 0; first < count; first += GROUP) {
        uint32_t to[GROUP], found[GROUP];
        for (uint32_t k = 0; k < GROUP; k++) {
            to[k] = mesh->corners[gully_edge_next(edges[first + k])];
            found[k] = NONE;
        }
        for (uint32_t other = 0; other < count; other++) {
            const uint32_t from = mesh->corners[arriving[other]];
#pragma omp simd
            for (uint32_t k = 0; k < GROUP; k++) found[k] = to[k] == from ? other : found[k];
        }
        for (uint32_t k = 0; k < GROUP; k++) links[first + k] = found[k];
    }
    uint64_t reached = 0;
    for (uint32_t k = 0; k < count; k++) {
        mesh->twins[edges[k]] = arriving[links[k]];
        if (links[k] == NONE)
            spoke = edges[k];
        else
            reached |= (uint64_t)1 << links[k];
    }
    mesh->spokes[vertex] = spoke;
    if (!is_one_fan(links, count, reached))
        return GULLY_FAIL(error, GULLY_BAD_DATA, "the mesh is not a manifold at vertex %u", vertex);
    return count < GULLY_MAX_NEIGHBOURS || reached == UINT64_MAX || crowded(vertex, error);
}

static bool link_edges(GullyMesh *mesh, GullyError *error) {
    const Stars stars = {
        gully_allocate((size_t)mesh->vertex_count + 1, sizeof(uint32_t), error),
        gully_allocate(3 * (size_t)mesh->triangle_count + GROUP, sizeof(uint32_t), error)};
    bool ok = stars.starts && stars.edges && gather_stars(mesh, stars, error);
    for (uint32_t v = 0; ok && v < mesh->vertex_count; v++)
        ok = link_star(mesh, v, stars.edges + stars.starts[v],
                       stars.starts[v + 1] - stars.starts[v], error);
    gully_free(stars.starts);
    gully_free(stars.edges);
    return ok;
}

/* The solid angle of Van Oosterom and Strackee 1983, whose arctangent is taken by halving the angle
 * and a series, since libm's last bit varies. */
static double spherical_area(GullyVec3 a, GullyVec3 b, GullyVec3 c, double radius) {
    const double scale = 1 / (radius * radius);
    const double y = fabs(gully_dot(a, gully_cross(gully_sub(b, a), gully_sub(c, a)))) / radius;
    double x = (1 + (gully_dot(a, b) + gully_dot(b, c) + gully_dot(c, a)) * scale) / scale;
    if (!(y > 0)) return 0;
    int32_t factor = 2;
    for (; factor < 1024 && 100 * y > x; factor *= 2) x += sqrt(x * x + y * y);
    const double t = y / x;
    return factor * t * (1 - t * t * (1.0 / 3)) / scale;
}

static void share_areas(GullyMesh *mesh, double radius) {
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corner = mesh->corners + 3 * (size_t)t;
        const GullyVec3 a = gully_mesh_position(mesh, corner[0]);
        const GullyVec3 b = gully_mesh_position(mesh, corner[1]);
        const GullyVec3 c = gully_mesh_position(mesh, corner[2]);
        const double area = radius > 0 ? spherical_area(a, b, c, radius)
                                       : fabs(gully_cross(gully_sub(b, a), gully_sub(c, a)).z) / 2;
        for (int32_t k = 0; k < 3; k++) mesh->areas[corner[k]] += (float)(area * (1.0 / 3));
    }
}

bool gully_mesh_connect(GullyMesh *mesh, double radius, GullyError *error) {
    if (mesh->index) return true;
    if (!check_data(mesh, error)) return false;
    GullyMesh made = *mesh;
    made.twins = gully_allocate(mesh->triangle_count, 3 * sizeof(uint32_t), error);
    made.spokes = gully_allocate(mesh->vertex_count, sizeof(uint32_t), error);
    made.areas = gully_allocate(mesh->vertex_count, sizeof(float), error);
    if (made.twins && made.spokes && made.areas && link_edges(&made, error))
        made.index = gully_mesh_index(&made, radius > 0, error);
    if (!made.index) {
        gully_free(made.twins);
        gully_free(made.spokes);
        gully_free(made.areas);
        return false;
    }
    share_areas(&made, radius);
    *mesh = made;
    return true;
}

int32_t gully_mesh_neighbours(const GullyMesh *mesh, uint32_t vertex,
                              uint32_t neighbours[GULLY_MAX_NEIGHBOURS]) {
    assert(mesh->spokes && vertex < mesh->vertex_count);
    const uint32_t first = mesh->spokes[vertex];
    int32_t count = 0;
    for (uint32_t edge = first; edge != GULLY_NO_EDGE;) {
        const uint32_t arriving = gully_edge_previous(edge);
        neighbours[count++] = mesh->corners[gully_edge_next(edge)];
        edge = mesh->twins[arriving];
        if (edge == first) break;
        if (edge == GULLY_NO_EDGE) neighbours[count++] = mesh->corners[arriving];
    }
    return count;
}
