/* What the scatter's files share. */
#ifndef WORLD_SCATTER_H
#define WORLD_SCATTER_H

#include "core/base/array.h"
#include "world/build.h"
#include "world/pattern.h"
#include <gully/scatter.h>

/* A straight stretch, or with no length a disc, that plants keep off and props may follow. */
typedef struct GullyStrip {
    GullyVec3 from, along;
    double start, length; /* metres along its line */
    float half_width;     /* 0 if nothing need keep off it */
    float prop_offset;    /* metres to either side; 0 for a single row */
    int32_t prop;         /* a species, or -1 */
    bool houses;          /* a disc's props are strewn, not in rows */
} GullyStrip;

enum { GULLY_STRIPS_PER_BUNDLE = 32 };

/* The species of one kind, which share a lattice. */
typedef struct GullySpeciesGroup {
    int32_t count;
    int32_t species[GULLY_MAX_SPECIES];
    float spacings[GULLY_MAX_SPECIES]; /* in the pattern's units, rising */
    double unit;                       /* the least metres on the ground that one of those spans */
} GullySpeciesGroup;

struct GullyScatter {
    const GullyWorld *world;
    const GullySurface *surface;
    GullySea sea;
    const float *slope, *water, *road, *region, *owned;
    /* A face's coordinates run from 0 to `side`, and a step in them is no longer than on the
     * ground. A flat world uses only `span` of that. */
    double side, span[2];
    GullyPattern pattern;
    GullySpeciesGroup groups[GULLY_KIND_PROP];
    GullyNoise *clumps[GULLY_MAX_SPECIES];
    GullyStrip *strips;
    GullyBall *bundles;
    size_t strip_count, strip_capacity;
};

typedef struct GullyFaceBox {
    int32_t face;
    double low[2], high[2]; /* it holds its low edges only */
} GullyFaceBox;

GullyVec3 gully_face_point(const GullyScatter *scatter, int32_t face, double u, double v);
GullyFaceBox gully_chunk_box(const GullyScatter *scatter, GullyChunk chunk);
GullyBall gully_box_bounds(const GullyScatter *scatter, const GullyFaceBox *box);
bool gully_box_holds(const GullyScatter *scatter, const GullyFaceBox *box, GullyVec3 point);

bool gully_strips_make(GullyScatter *scatter, GullyError *error);

typedef struct GullyNearStrips {
    const GullyStrip **items; /* to release with free() */
    size_t count, capacity;
} GullyNearStrips;

bool gully_strips_near(const GullyScatter *scatter, GullyBall ball, GullyNearStrips *near,
                       GullyError *error);
/* From 0 at the strip's start to 1 at its end, and beyond. */
double gully_strip_share(const GullyScatter *scatter, const GullyStrip *strip, GullyVec3 point);
GullyVec3 gully_strip_point(const GullyScatter *scatter, const GullyStrip *strip, double share);
/* Metres from the strip's edge; negative on it. */
double gully_strip_gap(const GullyScatter *scatter, const GullyStrip *strip, GullyVec3 point);

static inline float gully_interpolate(const GullyWeights *weights, const float *values) {
    return (float)weights->weight[0] * values[weights->vertex[0]] +
           (float)weights->weight[1] * values[weights->vertex[1]] +
           (float)weights->weight[2] * values[weights->vertex[2]];
}

/* Sets the instance's height, unless its ground is wet, owned, paved or too steep for it. */
bool gully_scatter_stand(const GullyScatter *scatter, const GullyWeights *weights,
                         GullyInstance *instance);
/* Metres that a plant keeps from roads, rivers and parcels. */
double gully_instance_clearance(const GullyInstance *instance);
float gully_instance_scale(const GullyWorld *world, int32_t species, double draw);

/* Makes room for `more` after those that are there. */
bool gully_instances_reserve(GullyInstances *instances, size_t more, GullyError *error);

bool gully_scatter_props(const GullyScatter *scatter, GullyChunk chunk, GullyInstances *instances,
                         GullyError *error);

#endif
