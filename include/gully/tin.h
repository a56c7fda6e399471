/* Irregular terrain: Poisson-disk points and their Delaunay triangles. The same seed gives the same
 * bits on any number of threads. */
#ifndef GULLY_TIN_H
#define GULLY_TIN_H

#include <gully/mesh.h>
#include <gully/terrain.h>

GULLY_BEGIN_C

enum { GULLY_MIN_POINTS = 4, GULLY_MAX_POINTS = 100000000 };

/* A GULLY_TIN of `count` vertices, to within 2%, that fills the rectangle out to its corners. */
GullySurface *gully_surface_tin(double width, double height, uint32_t count, uint64_t seed,
                                const GullyRun *run, GullyError *error);
/* A GULLY_TIN_SPHERE of `count` vertices, to within 2%. */
GullySurface *gully_surface_tin_sphere(double radius, uint32_t count, uint64_t seed,
                                       const GullyRun *run, GullyError *error);

/* Their points alone, as a mesh without triangles. No two are closer than `*distance` metres, in a
 * straight line; `distance` may be NULL. */
GullyMesh *gully_poisson_rectangle(double width, double height, uint32_t count, uint64_t seed,
                                   double *distance, const GullyRun *run, GullyError *error);
GullyMesh *gully_poisson_sphere(double radius, uint32_t count, uint64_t seed, double *distance,
                                const GullyRun *run, GullyError *error);

/* Replaces the mesh's triangles with the Delaunay triangles of its vertices: of x and y if `radius`
 * is 0, or else of their directions. Decisions are exact, so grids and collinear or cocircular
 * points are safe. Of equal points, only one is used. Collinear points give no triangles. */
bool gully_delaunay(GullyMesh *mesh, double radius, const GullyRun *run, GullyError *error);

/* The same, as a surface; the points must differ. Takes them over, even on failure; NULL gives
 * NULL, with the error left as it is. */
GullySurface *gully_surface_delaunay(GullyMesh *points, double radius, const GullyRun *run,
                                     GullyError *error);

/* A coarser mesh through some of a terrain's own vertices. */
typedef struct GullySelection {
    GullySurface *surface;
    uint32_t *vertices; /* for each of its vertices, the terrain's */
} GullySelection;

enum { GULLY_MIN_TRIANGLES = 100 };

/* Picks the vertices that best keep the terrain's shape within `triangles`, with four to spare on a
 * sphere. With a `rim_step`, a plane's rim has just every such vertex from its north-west, and its
 * corners, so that tiles join. */
bool gully_simplify(const GullyTerrain *terrain, uint32_t triangles, int32_t rim_step,
                    GullySelection *selection, const GullyRun *run, GullyError *error);
void gully_selection_release(GullySelection *selection);

GULLY_END_C
#endif
