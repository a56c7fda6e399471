#include "core/tin/insert.h"

static inline uint32_t after(uint32_t corner) { return (1U << corner) & 3; }
static inline uint32_t before(uint32_t corner) { return (0x12U >> 2 * corner) & 3; }

static inline bool owns(const GullyInserter *inserter, uint32_t vertex) {
    return vertex - inserter->first < inserter->count;
}

bool gully_insert_owns(const GullyInserter *inserter, const GullyTriangle *triangle) {
    const uint32_t *corners = triangle->corners;
    return owns(inserter, corners[0]) && owns(inserter, corners[1]) && owns(inserter, corners[2]);
}

uint32_t gully_insert_first(GullyTriangulation mesh, uint32_t a, uint32_t b, uint32_t c) {
    const bool anticlockwise = gully_orient(mesh.points[a], mesh.points[b], mesh.points[c]) > 0;
    const uint32_t corners[3] = {a, anticlockwise ? b : c, anticlockwise ? c : b},
                   inner = 2 * a + 1;
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t outer = 2 * corners[k];
        mesh.triangles[inner].corners[k] = corners[k];
        mesh.triangles[inner].twins[k] = 4 * outer;
        mesh.triangles[outer] =
            (GullyTriangle){{corners[after(k)], corners[k], GULLY_FAR_VERTEX},
                            {4 * inner + k, 8 * corners[before(k)] + 2, 8 * corners[after(k)] + 1}};
    }
    return inner;
}

static inline bool is_outer(uint32_t a, uint32_t b, uint32_t c) {
    return (a == GULLY_FAR_VERTEX) | (b == GULLY_FAR_VERTEX) | (c == GULLY_FAR_VERTEX);
}

/* An outer triangle's circle is the half-plane beyond its hull edge, with the open edge itself. */
static bool outer_conflict(const GullyPoint *points, uint32_t a, uint32_t b, uint32_t c,
                           GullyPoint p) {
    const GullyPoint from = points[a == GULLY_FAR_VERTEX ? b : b == GULLY_FAR_VERTEX ? c : a];
    const GullyPoint to = points[a == GULLY_FAR_VERTEX ? c : b == GULLY_FAR_VERTEX ? a : b];
    const double side = gully_orient(from, to, p);
    if (side != 0) return side > 0;
    return (from.x < p.x && p.x < to.x) || (to.x < p.x && p.x < from.x) ||
           (from.y < p.y && p.y < to.y) || (to.y < p.y && p.y < from.y);
}

/* Walks across any edge that has the point beyond it, which always ends in a Delaunay mesh. */
static inline bool seek(GullyTriangulation mesh, GullyInserter *inserter, GullyPoint p) {
    const GullyTriangle *triangle = &mesh.triangles[inserter->triangle];
    const uint32_t *corners = triangle->corners;
    uint32_t edge;
    if (is_outer(corners[0], corners[1], corners[2])) {
        edge = triangle->twins[corners[0] == GULLY_FAR_VERTEX   ? 1
                               : corners[1] == GULLY_FAR_VERTEX ? 2
                                                                : 0];
        if (outer_conflict(mesh.points, corners[0], corners[1], corners[2], p)) return true;
    } else {
        const bool beyond = gully_orient(mesh.points[corners[0]], mesh.points[corners[1]], p) < 0;
        edge = beyond ? triangle->twins[0] : 4 * inserter->triangle;
    }
    for (;;) {
        const uint32_t k = edge & 3;
        triangle = &mesh.triangles[edge / 4];
        const uint32_t apex = triangle->corners[before(k)];
        if (!owns(inserter, apex)) return false;
        inserter->triangle = edge / 4;
        if (apex == GULLY_FAR_VERTEX) return true;
        const GullyPoint top = mesh.points[apex];
        if (gully_orient(mesh.points[triangle->corners[after(k)]], top, p) < 0)
            edge = triangle->twins[after(k)];
        else if (gully_orient(top, mesh.points[triangle->corners[k]], p) < 0)
            edge = triangle->twins[before(k)];
        else
            return true;
    }
}

bool gully_insert_seek(GullyTriangulation mesh, GullyInserter *inserter, GullyPoint point) {
    return seek(mesh, inserter, point);
}

static inline bool is_corner(GullyTriangulation mesh, const GullyTriangle *triangle, GullyPoint p) {
    bool equal = false;
    for (uint32_t k = 0; k < 3; k++) equal |= mesh.points[triangle->corners[k]].x == p.x;
    if (!equal) return false;
    for (uint32_t k = 0; k < 3; k++) {
        const GullyPoint corner = mesh.points[triangle->corners[k]];
        if (triangle->corners[k] != GULLY_FAR_VERTEX && corner.x == p.x && corner.y == p.y)
            return true;
    }
    return false;
}

/* The triangles whose circles hold the point form a tree, and a depth-first search meets the edges
 * round them in anticlockwise order. Returns how many there are, or 0 to give up. */
static inline uint32_t find_cavity(GullyTriangulation mesh, const GullyInserter *inserter,
                                   GullyPoint p) {
    GullyCavityEdge *cavity = inserter->cavity;
    const GullyTriangle *start = &mesh.triangles[inserter->triangle];
    uint32_t edges = 0, slots = 1, pending = 2, edge = start->twins[0];
    cavity[0].slot = inserter->triangle;
    cavity[0].pending = start->twins[2];
    cavity[1].pending = start->twins[1];
    for (;;) {
        const GullyTriangle *triangle = &mesh.triangles[edge / 4];
        const uint32_t k = edge & 3, to = triangle->corners[k];
        const uint32_t from = triangle->corners[after(k)], apex = triangle->corners[before(k)];
        const bool conflict =
            is_outer(to, from, apex)
                ? outer_conflict(mesh.points, to, from, apex, p)
                : gully_in_circle(mesh.points[to], mesh.points[from], mesh.points[apex], p) > 0;
        if (conflict) {
            if (!owns(inserter, apex) || slots + 3 > inserter->capacity) return 0;
            cavity[slots++].slot = edge / 4;
            cavity[pending++].pending = triangle->twins[before(k)];
            edge = triangle->twins[after(k)];
        } else {
            cavity[edges].from = from;
            cavity[edges++].outer = edge;
            if (pending == 0) return edges;
            edge = cavity[--pending].pending;
        }
    }
}

bool gully_insert(GullyTriangulation mesh, GullyInserter *inserter, uint32_t vertex) {
    const GullyPoint p = mesh.points[vertex];
    if (!seek(mesh, inserter, p)) return false;
    if (is_corner(mesh, &mesh.triangles[inserter->triangle], p)) return true;
    const uint32_t edges = find_cavity(mesh, inserter, p);
    if (edges == 0) return false;
    GullyCavityEdge *cavity = inserter->cavity;
    cavity[edges - 2].slot = 2 * vertex;
    cavity[edges - 1].slot = 2 * vertex + 1;
    cavity[edges] = cavity[0];
    for (uint32_t k = 0, previous = 2 * vertex + 1; k < edges; previous = cavity[k++].slot) {
        const GullyCavityEdge edge = cavity[k];
        mesh.triangles[edge.slot] =
            (GullyTriangle){{edge.from, cavity[k + 1].from, vertex},
                            {edge.outer, 4 * cavity[k + 1].slot + 2, 4 * previous + 1}};
        mesh.triangles[edge.outer / 4].twins[edge.outer & 3] = 4 * edge.slot;
    }
    return true;
}
