/* The charts of a regular sphere: how they join, and where they lie. */
#ifndef CORE_SURFACE_ATLAS_H
#define CORE_SURFACE_ATLAS_H

#include <gully/surface.h>

enum { GULLY_MAX_CHARTS = 10 };

/* Edge k runs from corner k to the next; the corners are (0, 0), (n, 0), (n, n) and (0, n). */
typedef enum GullyEdge {
    GULLY_EDGE_TOP,
    GULLY_EDGE_RIGHT,
    GULLY_EDGE_BOTTOM,
    GULLY_EDGE_LEFT,
    GULLY_EDGES,
} GullyEdge;

/* A rotation of the grid: (i, j) becomes (ii * i + ij * j, ji * i + jj * j). */
typedef struct GullyTurn {
    int32_t ii, ij, ji, jj;
} GullyTurn;

/* Past an edge, a point is in `chart` at its turned place plus the shift. */
typedef struct GullySeam {
    int32_t chart;
    GullyTurn turn;
    int32_t shift_i, shift_j;
} GullySeam;

/* A vertex in the chart that owns it. The two that none owns are at (side, 0) in the first chart,
 * and at (0, side) in the last. */
typedef struct GullyOwner {
    int32_t chart, i, j;
} GullyOwner;

typedef struct GullyAtlas {
    GullyShape shape;
    int32_t side, chart_count;
    GullyVec3 corners[GULLY_MAX_CHARTS][GULLY_EDGES]; /* unit vectors */
    GullyOwner corner_owners[GULLY_MAX_CHARTS][GULLY_EDGES];
    GullySeam seams[GULLY_MAX_CHARTS][GULLY_EDGES];

    /* The octahedron and icosahedron, two faces a chart. */
    double warp_a, warp_b;
    GullyVec3 face_centres[2 * GULLY_MAX_CHARTS];
    GullyVec3 face_duals[2 * GULLY_MAX_CHARTS][3]; /* dot products give a corner's weight */
} GullyAtlas;

void gully_atlas_init(GullyAtlas *atlas, GullyShape shape, int32_t side);
/* Fills side² areas, for the given total over the sphere. */
bool gully_atlas_areas(const GullyAtlas *atlas, double total, float *areas, GullyError *error);

/* The steps to a vertex's neighbours, in order round it: 6 on a grid of triangles, else 8. */
int32_t gully_grid_steps(GullyShape shape, const int32_t (**steps)[2]);

/* Carries a point over seams until it is inside a chart or on its edge. `turn`, if not NULL, gets
 * the rotation that takes steps in the first chart to steps in the last. */
GullyChartPoint gully_atlas_fold(const GullyAtlas *atlas, GullyChartPoint point, GullyTurn *turn);
GullyOwner gully_atlas_owner(const GullyAtlas *atlas, int32_t chart, int32_t i, int32_t j);
uint32_t gully_atlas_vertex(const GullyAtlas *atlas, int32_t chart, int32_t i, int32_t j);

/* Points (i, j) to (i + count - 1, j), all inside the chart or on its edge, at `radius`. */
void gully_atlas_row(const GullyAtlas *atlas, GullyChartPoint first, int32_t count, double radius,
                     double *x, double *y, double *z);
GullyChartPoint gully_atlas_locate(const GullyAtlas *atlas, GullyVec3 direction);

#endif
