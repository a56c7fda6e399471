/* Finds the triangle under a point: a jump through a coarse grid, then a walk (Devillers, Pion and
 * Teillaud 2002, "Walking in a triangulation"). */
#include "core/surface/mesh_parts.h"
#include <assert.h>
#include <string.h>

enum { VERTICES_PER_CELL = 2, CUBE_FACES = 6 };
/* A fixed order of edges can walk in circles on a mesh that is not Delaunay, so a long walk takes
 * them at random. */
enum { ORDERLY_STEPS = 8 };

/* A NaN gives 0. */
static size_t slot(double share, int32_t count) {
    const double place = share * count;
    return place > 0 ? (size_t)(place < count ? (int32_t)place : count - 1) : 0;
}

static size_t cell_of(const GullyMeshIndex *index, GullyVec3 p) {
    size_t face = 0;
    double u, v;
    if (index->round) {
        const double part[3] = {p.x, p.y, p.z};
        size_t axis = fabs(p.x) > fabs(p.y) ? 0U : 1U;
        if (fabs(p.z) > fabs(part[axis])) axis = 2;
        const double scale = 0.5 / part[axis];
        face = 2 * axis + (part[axis] < 0);
        u = 0.5 + part[(axis + 1) % 3] * scale;
        v = 0.5 + part[(axis + 2) % 3] * scale;
    } else {
        u = (p.x - index->low.x) / (index->high.x - index->low.x);
        v = (p.y - index->low.y) / (index->high.y - index->low.y);
    }
    return (face * (size_t)index->rows + slot(v, index->rows)) * (size_t)index->columns +
           slot(u, index->columns);
}

static GullyMeshIndex plan_index(const GullyMesh *mesh, bool round) {
    GullyMeshIndex plan = {.round = round};
    plan.low = plan.high = gully_mesh_position(mesh, 0);
    for (uint32_t v = 0; !round && v < mesh->vertex_count; v++) {
        const GullyVec3 p = gully_mesh_position(mesh, v);
        if (p.x < plan.low.x) plan.low.x = p.x;
        if (p.y < plan.low.y) plan.low.y = p.y;
        if (p.x > plan.high.x) plan.high.x = p.x;
        if (p.y > plan.high.y) plan.high.y = p.y;
    }
    const GullyVec3 size = gully_sub(plan.high, plan.low);
    const double cells =
        1 + (double)mesh->vertex_count / VERTICES_PER_CELL / (round ? CUBE_FACES : 1);
    const double aspect = size.x > 0 && size.y > 0 ? size.x / size.y : 1;
    plan.columns = (int32_t)gully_clamp(sqrt(cells * aspect), 1, cells);
    plan.rows = (int32_t)(cells / plan.columns);
    return plan;
}

GullyMeshIndex *gully_mesh_index(const GullyMesh *mesh, bool round, GullyError *error) {
    GullyMeshIndex plan = plan_index(mesh, round);
    const size_t cells = (size_t)plan.columns * (size_t)plan.rows * (round ? CUBE_FACES : 1);
    plan.bytes = sizeof plan + cells * sizeof(uint32_t);
    GullyMeshIndex *index = gully_allocate(plan.bytes, 1, error);
    if (!index) return NULL;
    *index = plan;
    memset(index->triangles, 0xff, cells * sizeof(uint32_t));
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        index->triangles[cell_of(index, gully_mesh_position(mesh, v))] = mesh->spokes[v] / 3;
    /* An empty cell borrows from the one before it, or at the start of a row, the one above. */
    const size_t columns = (size_t)plan.columns;
    for (size_t k = 0; k < cells; k++)
        if (index->triangles[k] == GULLY_NO_TRIANGLE)
            index->triangles[k] = k == 0 ? 0 : index->triangles[k - (k % columns ? 1 : columns)];
    return index;
}

/* Positive where the point is on the inner side of the edge from a to b. Swapping a and b negates
 * it exactly, so two triangles never both refuse a point. */
static inline double side(const GullyMeshIndex *index, GullyVec3 a, GullyVec3 b, GullyVec3 p) {
    return index->round ? gully_dot(p, gully_cross(a, b))
                        : (a.x - p.x) * (b.y - p.y) - (a.y - p.y) * (b.x - p.x);
}

/* The weights of a point's foot on an edge, and the square of its distance. */
static double project_on_edge(const GullyMesh *mesh, uint32_t edge, GullyVec3 p, double weight[3]) {
    const GullyVec3 a = gully_mesh_position(mesh, mesh->corners[edge]);
    const GullyVec3 along =
        gully_sub(gully_mesh_position(mesh, mesh->corners[gully_edge_next(edge)]), a);
    const double share = gully_dot(gully_sub(p, a), along) / gully_dot(along, along);
    const double held = share > 0 ? gully_clamp(share, 0, 1) : 0;
    weight[edge % 3] = 1 - held;
    weight[(edge + 1) % 3] = held;
    weight[(edge + 2) % 3] = 0;
    const GullyVec3 miss = gully_sub(gully_add_scaled(a, along, held), p);
    return gully_dot(miss, miss);
}

static uint32_t rim_edge_after(const GullyMesh *mesh, uint32_t edge) {
    return mesh->spokes[mesh->corners[gully_edge_next(edge)]];
}

static uint32_t rim_edge_before(const GullyMesh *mesh, uint32_t edge) {
    edge = gully_edge_previous(edge);
    while (mesh->twins[edge] != GULLY_NO_EDGE) edge = gully_edge_previous(mesh->twins[edge]);
    return edge;
}

/* Follows the rim from `edge` for as long as that comes nearer to the point. */
static uint32_t slide_along_rim(const GullyMesh *mesh, uint32_t edge, GullyVec3 p,
                                double weight[3]) {
    double nearest = project_on_edge(mesh, edge, p, weight);
    for (int32_t way = 0; way < 2; way++)
        for (;;) {
            const uint32_t next = way ? rim_edge_before(mesh, edge) : rim_edge_after(mesh, edge);
            const double distance = project_on_edge(mesh, next, p, weight);
            if (!(distance < nearest)) break;
            nearest = distance;
            edge = next;
        }
    project_on_edge(mesh, edge, p, weight);
    return edge / 3;
}

static uint32_t way_out_of(const GullyMesh *mesh, uint32_t triangle, const double sides[3],
                           uint64_t step) {
    const uint32_t first = 3 * triangle + (sides[0] < 0 ? 0U : sides[1] < 0 ? 1U : 2U);
    if (step < ORDERLY_STEPS && mesh->twins[first] != GULLY_NO_EDGE) return first;
    const uint32_t turn = (uint32_t)(gully_random(0, step) >> 40);
    uint32_t way_out = GULLY_NO_EDGE;
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t edge = 3 * triangle + (turn + k) % 3;
        if (sides[edge % 3] < 0 && (way_out == GULLY_NO_EDGE || mesh->twins[edge] != GULLY_NO_EDGE))
            way_out = edge;
    }
    return way_out;
}

static uint32_t walk(const GullyMesh *mesh, uint32_t triangle, GullyVec3 p, double weight[3]) {
    const GullyMeshIndex *index = mesh->index;
    if (!index->round)
        p = gully_vec3(gully_clamp(p.x, index->low.x, index->high.x),
                       gully_clamp(p.y, index->low.y, index->high.y), 0);
    if (triangle == GULLY_NO_TRIANGLE) triangle = index->triangles[cell_of(index, p)];
    /* Only a folded mesh uses up the steps. */
    for (uint64_t step = 0; step < 4 * (uint64_t)mesh->triangle_count; step++) {
        const uint32_t *corner = mesh->corners + 3 * (size_t)triangle;
        const GullyVec3 a = gully_mesh_position(mesh, corner[0]);
        const GullyVec3 b = gully_mesh_position(mesh, corner[1]);
        const GullyVec3 c = gully_mesh_position(mesh, corner[2]);
        const double sides[3] = {side(index, a, b, p), side(index, b, c, p), side(index, c, a, p)};
        if (!((sides[0] < 0) | (sides[1] < 0) | (sides[2] < 0))) {
            const double scale = 1 / (sides[0] + sides[1] + sides[2]);
            if (!isfinite(scale)) break;
            for (int32_t k = 0; k < 3; k++) weight[k] = sides[(k + 1) % 3] * scale;
            return triangle;
        }
        const uint32_t way_out = way_out_of(mesh, triangle, sides, step);
        if (mesh->twins[way_out] == GULLY_NO_EDGE) return slide_along_rim(mesh, way_out, p, weight);
        triangle = mesh->twins[way_out] / 3;
    }
    project_on_edge(mesh, 3 * triangle, p, weight);
    return triangle;
}

uint32_t gully_mesh_locate(const GullyMesh *mesh, GullyVec3 point) {
    assert(mesh->index);
    double weight[3];
    return walk(mesh, GULLY_NO_TRIANGLE, point, weight);
}

static GullyWeights weights_from(const GullyMesh *mesh, GullyVec3 point, uint32_t *triangle) {
    GullyWeights weights;
    *triangle = walk(mesh, *triangle, point, weights.weight);
    memcpy(weights.vertex, mesh->corners + 3 * (size_t)*triangle, sizeof weights.vertex);
    return weights;
}

GullyWeights gully_mesh_weights(const GullyMesh *mesh, GullyVec3 point) {
    assert(mesh->index);
    return weights_from(mesh, point, &(uint32_t){GULLY_NO_TRIANGLE});
}

GullyWeights gully_weights_near(const GullySurface *surface, GullyVec3 point, uint32_t *triangle) {
    return surface->mesh ? weights_from(surface->mesh, point, triangle)
                         : gully_chart_weights(surface, gully_chart_locate(surface, point));
}
