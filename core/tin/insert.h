/* Adds points to a Delaunay triangulation one at a time (Bowyer 1981; Watson 1981). */
#ifndef CORE_TIN_INSERT_H
#define CORE_TIN_INSERT_H

#include "core/tin/predicates.h"
#include <gully/base.h>

/* Vertex 0 is at infinity and is joined to the whole hull, so every edge has two sides. */
enum { GULLY_FAR_VERTEX = 0 };

/* Edge 4t + k runs from corner k of triangle t to the next. Equal corners mark an unused slot. */
typedef struct GullyTriangle {
    uint32_t corners[3], twins[3];
} GullyTriangle;

/* A point adds two triangles, and vertex v keeps slots 2v and 2v + 1 for them. */
typedef struct GullyTriangulation {
    const GullyPoint *points;
    GullyTriangle *triangles;
} GullyTriangulation;

typedef struct GullyCavityEdge {
    uint32_t from, outer; /* its first vertex, and its twin outside the cavity */
    uint32_t slot;        /* where its new triangle goes */
    uint32_t pending;     /* a separate list: the edges still to look across */
} GullyCavityEdge;

/* An inserter changes only triangles whose corners are all among its own vertices, and so reads
 * only those with two or more. Inserters with different vertices can therefore work at once
 * (Marot, Pellerin and Remacle 2019, "One machine, one minute, three billion tetrahedra"). */
typedef struct GullyInserter {
    uint32_t first, count; /* its vertices */
    uint32_t triangle;     /* where the next search starts: one of its own */
    uint32_t capacity;
    GullyCavityEdge *cavity;
} GullyInserter;

/* The first triangle, and the three outside it. Returns its slot. */
uint32_t gully_insert_first(GullyTriangulation mesh, uint32_t a, uint32_t b, uint32_t c);
/* Moves the inserter to the triangle under a point; false if the way leaves its own. */
bool gully_insert_seek(GullyTriangulation mesh, GullyInserter *inserter, GullyPoint point);
bool gully_insert_owns(const GullyInserter *inserter, const GullyTriangle *triangle);
/* False, with nothing changed, if it needs another's triangles or more capacity. A point that
 * equals a vertex is passed over. */
bool gully_insert(GullyTriangulation mesh, GullyInserter *inserter, uint32_t vertex);

#endif
