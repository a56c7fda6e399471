/* Keeps a vertex buffer's positions and normals up to date as the heights change. */
#ifndef GULLY_REFRESH_H
#define GULLY_REFRESH_H

#include <gully/surface.h>

GULLY_BEGIN_C

/* The caller's memory, in the order of the surface's vertices. Both arrays have three floats a
 * vertex, and may be interleaved with each other or with anything else. Either may be NULL. */
typedef struct GullyVertexBuffer {
    float *positions, *normals; /* those of vertex 0 */
    size_t stride;              /* bytes from one vertex to the next; 0 means 12 */
} GullyVertexBuffer;

typedef struct GullyRefresher GullyRefresher;

/* The surface must outlive it. */
GullyRefresher *gully_refresher_create(const GullySurface *surface, const GullyRun *run,
                                       GullyError *error);
void gully_refresher_destroy(GullyRefresher *refresher);

/* Writes the `count` vertices in `changed`, and their neighbours, whose normals depend on them. A
 * few others may be written too. A position is the surface's, raised by the height. A unit normal
 * is the mean, by area, of the triangles between the vertex and its ring of neighbours. Where that
 * ring is broken or irregular (on a rim, beside a void, at a sphere's corner, on a Delaunay mesh)
 * it is gully_surface_normal. A void's position holds NaN, and its normal points up. */
void gully_refresh(GullyRefresher *refresher, const float *heights, const uint32_t *changed,
                   uint32_t count, GullyVertexBuffer buffer);
/* The same for every vertex. */
void gully_refresh_all(GullyRefresher *refresher, const float *heights, GullyVertexBuffer buffer);

GULLY_END_C
#endif
