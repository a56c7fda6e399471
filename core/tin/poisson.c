/* Poisson-disk points for a wanted count, and the surfaces made from them. */
#include "core/tin/scatter.h"
#include <float.h>
#include <gully/tin.h>

/* Measured: points per squared distance, and what each distance of a rectangle's rim adds. */
static const double density = 0.8295, rim_density = 0.52;

enum { FEWEST_TO_SCATTER = 320, CANDIDATES = 64 };

static bool check(GullyDomain domain, bool round, uint32_t count, GullyError *error) {
    if (count < GULLY_MIN_POINTS || count > GULLY_MAX_POINTS)
        return GULLY_FAIL(error, GULLY_INVALID, "the points must number %d to %d, not %u",
                          GULLY_MIN_POINTS, GULLY_MAX_POINTS, count);
    const double sizes[] = {round ? domain.radius : domain.width,
                            round ? domain.radius : domain.height};
    for (size_t k = 0; k < GULLY_COUNT(sizes); k++)
        if (!(sizes[k] >= 1e-6 && sizes[k] <= 1e10))
            return GULLY_FAIL(error, GULLY_INVALID, "the %s must be from 1e-06 to 1e+10 m, not %g",
                              round ? "radius" : "extent", sizes[k]);
    return gully_require_memory(28.0 * count, "this many points", error);
}

static double first_guess(GullyDomain domain, double count) {
    const double area = domain.width * domain.height + 4 * GULLY_PI * domain.radius * domain.radius;
    const double rim = 2 * (domain.width + domain.height), linear = rim_density * rim;
    return fmax((linear + sqrt(linear * linear + 4 * count * density * area)) / (2 * count),
                rim / count);
}

/* What is left of a distance once the points have been rounded to floats. */
static double after_rounding(GullyDomain domain, double distance) {
    const double extent = fmax(domain.radius, fmax(domain.width, domain.height));
    if (domain.radius == 0) distance = fmin(distance, fmin(domain.width, domain.height));
    return fmax(0, distance * (1 - 1e-4) - 2 * (double)FLT_EPSILON * extent);
}

/* The first guess serves for large counts. Small ones vary more, and take a few tries; in the end,
 * there are too many and the last are dropped. */
static GullyMesh *scatter_count(GullyDomain domain, uint32_t count, uint64_t seed, double *distance,
                                const GullyRun *run, GullyError *error) {
    const uint32_t patience = count < 10000 ? 24 : 4;
    double guess = first_guess(domain, count);
    for (uint32_t attempt = 0;; attempt++) {
        GullyMesh *mesh = gully_scatter(domain, guess, gully_random(seed, attempt), run, error);
        if (!mesh) return NULL;
        if (attempt >= patience && mesh->vertex_count > count) mesh->vertex_count = count;
        const double ratio = (double)mesh->vertex_count / count;
        if (fabs(ratio - 1) <= 0.015) {
            if (distance) *distance = after_rounding(domain, guess);
            return mesh;
        }
        gully_mesh_destroy(mesh);
        guess *= sqrt(ratio) * (attempt + 1 >= patience ? 0.98 : 1);
    }
}

/* Marsaglia 1972. */
static GullyVec3 random_direction(uint64_t seed, uint64_t *counter) {
    for (;;) {
        const double u = 2 * gully_random_unit(seed, (*counter)++) - 1;
        const double v = 2 * gully_random_unit(seed, (*counter)++) - 1, square = u * u + v * v;
        if (square < 1)
            return gully_vec3(2 * u * sqrt(1 - square), 2 * v * sqrt(1 - square), 1 - 2 * square);
    }
}

/* Too few for tiles: each is the furthest from the rest of some candidates (Mitchell 1991). The
 * first four are a tetrahedron, so that the triangles close round the centre. */
static GullyMesh *few_on_sphere(GullyDomain domain, uint32_t count, uint64_t seed, double *distance,
                                GullyError *error) {
    GullyMesh *mesh = gully_mesh_create(count, 0, error);
    if (!mesh) return NULL;
    GullyVec3 points[FEWEST_TO_SCATTER] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    double closest = -1.0 / 3; /* as a cosine */
    uint64_t counter = 0;
    for (uint32_t v = 0; v < count; v++) {
        double best = v < GULLY_MIN_POINTS ? closest : 1;
        for (int32_t candidate = 0; v >= GULLY_MIN_POINTS && candidate < CANDIDATES; candidate++) {
            const GullyVec3 point = random_direction(seed, &counter);
            double nearest = -1;
            for (uint32_t other = 0; other < v && nearest < best; other++)
                nearest = fmax(nearest, gully_dot(point, points[other]));
            if (nearest < best) {
                best = nearest;
                points[v] = point;
            }
        }
        closest = fmax(closest, best);
        points[v] = gully_unit(points[v]);
        const GullyVec3 point = gully_scale(points[v], domain.radius);
        mesh->x[v] = (float)point.x;
        mesh->y[v] = (float)point.y;
        mesh->z[v] = (float)point.z;
    }
    if (distance) *distance = after_rounding(domain, domain.radius * sqrt(2 - 2 * closest));
    return mesh;
}

GullyMesh *gully_poisson_rectangle(double width, double height, uint32_t count, uint64_t seed,
                                   double *distance, const GullyRun *run, GullyError *error) {
    const GullyDomain domain = {width, height, 0};
    return check(domain, false, count, error)
               ? scatter_count(domain, count, seed, distance, run, error)
               : NULL;
}

GullyMesh *gully_poisson_sphere(double radius, uint32_t count, uint64_t seed, double *distance,
                                const GullyRun *run, GullyError *error) {
    const GullyDomain domain = {0, 0, radius};
    if (!check(domain, true, count, error)) return NULL;
    return count < FEWEST_TO_SCATTER ? few_on_sphere(domain, count, seed, distance, error)
                                     : scatter_count(domain, count, seed, distance, run, error);
}

GullySurface *gully_surface_delaunay(GullyMesh *points, double radius, const GullyRun *run,
                                     GullyError *error) {
    if (points && gully_delaunay(points, radius, run, error))
        return gully_surface_from_mesh(points, radius, error);
    gully_mesh_destroy(points);
    return NULL;
}

GullySurface *gully_surface_tin(double width, double height, uint32_t count, uint64_t seed,
                                const GullyRun *run, GullyError *error) {
    return gully_surface_delaunay(
        gully_poisson_rectangle(width, height, count, seed, NULL, run, error), 0, run, error);
}

GullySurface *gully_surface_tin_sphere(double radius, uint32_t count, uint64_t seed,
                                       const GullyRun *run, GullyError *error) {
    return gully_surface_delaunay(gully_poisson_sphere(radius, count, seed, NULL, run, error),
                                  radius, run, error);
}
