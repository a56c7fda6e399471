/* A world's trees, grass and props, made on demand. Each has its place on a lattice that is fixed
 * to the ground, so it is the same whichever chunk, level, thread or order it is asked for in.
 *
 * A sphere's chunks are those of gully/chunk.h. A flat world's have face 0, and divide a square
 * that is as wide as its longer side and shares its north-west corner. */
#ifndef GULLY_SCATTER_H
#define GULLY_SCATTER_H

#include <gully/chunk.h>
#include <gully/world.h>

GULLY_BEGIN_C

typedef struct GullyInstance {
    GullyVec3 point; /* at height 0 */
    float height;    /* of the ground */
    float scale;     /* metres tall */
    float rotation;  /* radians anticlockwise from east */
    int32_t species;
} GullyInstance;

/* Start from zeros, and release `items` with gully_free. `count` may be lowered for reuse. */
typedef struct GullyInstances {
    GullyInstance *items;
    size_t count;
} GullyInstances;

/* Any number of threads may share one. */
typedef struct GullyScatter GullyScatter;

/* The world must have been through every pass, and must outlive it. */
GullyScatter *gully_scatter_create(const GullyWorld *world, const GullyRun *run, GullyError *error);
void gully_scatter_destroy(GullyScatter *scatter);

/* The most places that one call may try. */
#define GULLY_MAX_SCATTER 1e8

/* Appends a chunk's instances of one kind. An `apart` of over 0 metres thins trees and detail, for
 * the distance, to an even subset that stand at least that far apart. */
bool gully_scatter_chunk(const GullyScatter *scatter, GullySpeciesKind kind, GullyChunk chunk,
                         double apart, GullyInstances *instances, GullyError *error);

typedef struct GullyBall {
    GullyVec3 centre;
    double radius;
} GullyBall;

/* It holds all of a chunk's ground, at height 0. */
GullyBall gully_scatter_bounds(const GullyScatter *scatter, GullyChunk chunk);
/* The finest level whose chunks are `width` metres wide or more. */
int32_t gully_scatter_level(const GullyScatter *scatter, double width);

/* Metres on a flat world. On a sphere, degrees; `west` is the greater across the date line. */
typedef struct GullyArea {
    double west, south, east, north;
} GullyArea;

bool gully_area_check(const GullySurface *surface, GullyArea area, GullyError *error);
/* Appends the trees and props in an area, and the detail too if asked, in a fixed order. */
bool gully_scatter_area(const GullyScatter *scatter, GullyArea area, bool detail,
                        const GullyRun *run, GullyInstances *instances, GullyError *error);
/* The same for an area of its own choice that holds at most `most`: the whole world, or else the
 * country round the largest settlement. */
bool gully_scatter_sample(const GullyScatter *scatter, size_t most, bool detail,
                          const GullyRun *run, GullyArea *area, GullyInstances *instances,
                          GullyError *error);

/* ---- Models ---- */

typedef struct GullyModelVertex {
    float position[3], normal[3]; /* +z is up, and the model is 1 tall */
    float colour[3];              /* sRGB */
} GullyModelVertex;

enum { GULLY_MODEL_LEVELS = 3, GULLY_MAX_MODEL_VERTICES = 3072 };

/* Writes a species' built-in model, three vertices a triangle, and returns how many. Level 0 is the
 * finest. Leaves and blades are to be drawn from both sides. */
int32_t gully_species_model(const GullySpecies *species, int32_t level,
                            GullyModelVertex vertices[GULLY_MAX_MODEL_VERTICES]);

GULLY_END_C
#endif
