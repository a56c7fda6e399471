/* Surfaces: geometry and neighbours, without heights. Lengths are metres.
 *
 * A flat surface lies in z = 0 with +x east, +y north and its south-west corner at the origin. A
 * sphere is centred on the origin with +z north.
 *
 * Planes and regular spheres are made of charts: row-major grids in which, seen from above, i runs
 * right and j runs down. Vertex (chart, i, j) has index (chart * rows + j) * columns + i. A
 * sphere's chart spans 0 to n = 2^level both ways but owns only 0 to n - 1; the two corners that no
 * chart owns come last. All charts of a sphere have the same shape. Each cell is two triangles,
 * split from (i, j) to (i + 1, j + 1); on the octahedron and icosahedron they are nearly
 * equilateral. */
#ifndef GULLY_SURFACE_H
#define GULLY_SURFACE_H

#include <gully/base.h>
#include <gully/maths.h>

GULLY_BEGIN_C

typedef enum GullyShape {
    GULLY_PLANE,
    GULLY_OCTA,
    GULLY_ICOSA,
    GULLY_CUBE,
    GULLY_TIN,
    GULLY_TIN_SPHERE,
} GullyShape;

typedef enum GullyBorder {
    GULLY_BORDER_OPEN,   /* water leaves over the rim */
    GULLY_BORDER_WALLED, /* nothing crosses the rim */
    GULLY_BORDER_WRAP,   /* the last column and row lie next to the first */
} GullyBorder;

extern const char *const gully_shape_names[];  /* by GullyShape, then NULL */
extern const char *const gully_border_names[]; /* by GullyBorder, then NULL */

#define GULLY_NO_VERTEX UINT32_MAX
enum { GULLY_MAX_LEVEL = 14, GULLY_MAX_SIDE = 1 << 20, GULLY_MAX_NEIGHBOURS = 64 };

/* Read-only, apart from `border`. */
typedef struct GullySurface {
    GullyShape shape;
    GullyBorder border; /* flat surfaces only; only a plane can wrap */
    int32_t level;      /* -1 for a mesh, or a plane that is not 2^level + 1 square */
    uint32_t vertex_count;
    uint64_t triangle_count;
    double radius;            /* 0 if flat */
    double width, height;     /* a flat surface's extent along x and y */
    double cell_x, cell_y;    /* a plane's distance between columns and between rows */
    double area;              /* the sum of the vertices' areas */
    double spacing;           /* the side of a square with a vertex's mean area */
    int32_t chart_count;      /* 0 for a mesh */
    int32_t columns, rows;    /* the vertices that each chart owns */
    float *chart_areas;       /* regular spheres: m² of one chart's vertices, row by row */
    struct GullyAtlas *atlas; /* regular spheres: private */
    struct GullyMesh *mesh;   /* GULLY_TIN and GULLY_TIN_SPHERE: see gully/mesh.h */
    double *row_widths;       /* NULL, or see gully_surface_set_row_widths */
} GullySurface;

GullySurface *gully_surface_plane(int32_t columns, int32_t rows, double cell_x, double cell_y,
                                  GullyError *error);
/* Gives a plane's cells their true east-west width, row by row from the north, as a grid in degrees
 * needs. `widths` is copied; NULL makes every row cell_x wide again. Areas, offsets and gradients
 * then use these widths, and so does all that is measured with them. Positions still use cell_x. */
bool gully_surface_set_row_widths(GullySurface *plane, const double *widths, GullyError *error);
static inline double gully_row_width(const GullySurface *plane, uint32_t row) {
    return plane->row_widths ? plane->row_widths[row] : plane->cell_x;
}
/* A regular sphere of radius `size`, or a plane of 2^level + 1 vertices and `size` metres a side.
 */
GullySurface *gully_surface_create(GullyShape shape, int32_t level, double size, GullyError *error);
/* Takes over `mesh`, even on failure. `radius` is 0 for a flat one. */
GullySurface *gully_surface_from_mesh(struct GullyMesh *mesh, double radius, GullyError *error);
GullySurface *gully_surface_clone(const GullySurface *surface, GullyError *error);
void gully_surface_destroy(GullySurface *surface);
/* The vertices that gully_surface_create would give. */
uint64_t gully_shape_vertices(GullyShape shape, int32_t level);

/* ---- Any surface ---- */

/* Where a vertex lies at height 0. */
GullyVec3 gully_surface_position(const GullySurface *surface, uint32_t vertex);
/* The same for `count` vertices from `first`, several times faster, with the same bits. */
void gully_surface_positions(const GullySurface *surface, uint32_t first, uint32_t count, double *x,
                             double *y, double *z);
/* The unit vector along which height is measured at a point. */
GullyVec3 gully_surface_up(const GullySurface *surface, GullyVec3 point);
/* The ground that a vertex stands for, in m². On a plane each is a whole cell, like a pixel. */
double gully_surface_area(const GullySurface *surface, uint32_t vertex);
/* The straight line from one vertex to another; the short way round on a wrapping plane. With row
 * widths, a column counts for the mean of the two rows' widths. */
GullyVec3 gully_surface_offset(const GullySurface *surface, uint32_t from, uint32_t to);
/* Lists the vertices round this one, each once, and returns how many: 8 inside a plane or cube, 6
 * inside an octahedron or icosahedron. The relation is symmetric, across seams too. */
int32_t gully_surface_neighbours(const GullySurface *surface, uint32_t vertex,
                                 uint32_t neighbours[GULLY_MAX_NEIGHBOURS]);
/* Whether the vertex is on the edge of a flat surface that does not wrap. */
bool gully_surface_on_rim(const GullySurface *surface, uint32_t vertex);
/* Writes 3 * count indices, anticlockwise seen from above. Charts go cell by cell, row by row. */
void gully_surface_triangles(const GullySurface *surface, uint64_t first, uint64_t count,
                             uint32_t *indices);

/* The triangle under a point, and the point's share of each corner. */
typedef struct GullyWeights {
    uint32_t vertex[3];
    double weight[3];
} GullyWeights;

/* A sphere takes any vector as a direction. A point off a flat surface is moved onto its rim, or
 * wrapped. */
GullyWeights gully_surface_weights(const GullySurface *surface, GullyVec3 point);
uint32_t gully_surface_nearest(const GullySurface *surface, GullyVec3 point);
/* A layer's value at a point, linear on each triangle. NaN if the nearest corner is NaN. */
float gully_surface_sample(const GullySurface *surface, const float *values, GullyVec3 point);
/* A layer's rise per metre at a vertex, as a vector along the surface. NaNs are passed over. */
GullyVec3 gully_surface_gradient(const GullySurface *surface, const float *values, uint32_t vertex);
/* The same from the plane that best fits all the neighbours: slower, but it favours no direction.
 */
GullyVec3 gully_surface_fitted_gradient(const GullySurface *surface, const float *values,
                                        uint32_t vertex);
/* The unit normal of the ground that `heights` raises. */
GullyVec3 gully_surface_normal(const GullySurface *surface, const float *heights, uint32_t vertex);

/* ---- Surfaces with charts ---- */

typedef struct GullyChartPoint {
    int32_t chart;
    double i, j;
} GullyChartPoint;

/* The grid carries on across a sphere's seams, vertex for vertex, so these take i and j beyond a
 * chart's edges. Past a corner, some vertices appear twice. Off a plane that does not wrap, there
 * is GULLY_NO_VERTEX. */
uint32_t gully_chart_vertex(const GullySurface *surface, int32_t chart, int32_t i, int32_t j);
GullyVec3 gully_chart_position(const GullySurface *surface, GullyChartPoint point);
/* Copies a rectangle of a layer into `out`, `stride` floats a row. Off a plane that does not wrap,
 * the nearest rim vertex stands in. */
void gully_chart_read(const GullySurface *surface, const float *values, int32_t chart, int32_t i,
                      int32_t j, int32_t columns, int32_t rows, float *out, size_t stride);

/* The inverse of gully_chart_position, within the chart that holds the point. */
GullyChartPoint gully_chart_locate(const GullySurface *surface, GullyVec3 point);
/* A vertex's place in the chart that owns it; the last two of a sphere get one that they touch. */
GullyChartPoint gully_chart_point(const GullySurface *surface, uint32_t vertex);
/* gully_surface_weights for a point that is already located. */
GullyWeights gully_chart_weights(const GullySurface *surface, GullyChartPoint point);

GULLY_END_C
#endif
