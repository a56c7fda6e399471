/* Poisson-disk points at a given least distance, however many that makes. */
#ifndef CORE_TIN_SCATTER_H
#define CORE_TIN_SCATTER_H

#include <gully/mesh.h>

/* A rectangle, or with a radius a sphere; in metres. */
typedef struct GullyDomain {
    double width, height, radius;
} GullyDomain;

/* A rectangle's corners come first, and then the rest of its rim. A sphere's radius must be at
 * least five times the distance. */
GullyMesh *gully_scatter(GullyDomain domain, double distance, uint64_t seed, const GullyRun *run,
                         GullyError *error);

#endif
