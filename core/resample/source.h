/* A layer as a smooth function of position. */
#ifndef GULLY_RESAMPLE_SOURCE_H
#define GULLY_RESAMPLE_SOURCE_H

#include <gully/resample.h>

typedef enum GullyBlend { GULLY_BLEND_NEAREST, GULLY_BLEND_LINEAR, GULLY_BLEND_CUBIC } GullyBlend;

typedef struct GullySource {
    const GullySurface *surface;
    const float *values;
    GullyBlend blend;
    bool equirectangular;    /* a flat surface that is asked for directions */
    float *fringe;           /* charted spheres: the values just outside each chart */
    struct GullyKnot *knots; /* meshes: each vertex's slope and the range round it */
} GullySource;

/* Fills the last two members. */
bool gully_source_prepare(GullySource *source, const GullyRun *run, GullyError *error);
void gully_source_release(GullySource *source);

/* NaN at a point that is NaN. */
float gully_source_at(const GullySource *source, GullyVec3 point);
/* How many of the source's cells a short step from a point crosses. */
double gully_source_cells(const GullySource *source, GullyVec3 point, GullyVec3 step);

/* These two need charts. */
GullyChartPoint gully_source_locate(const GullySource *source, GullyVec3 point);

enum { GULLY_SPAN = 32 };

/* Points of one chart, at (i + di[k], j + dj[k]): whole cells apart keep the floats precise. */
typedef struct GullySpan {
    int32_t chart, i, j, count;
    float di[GULLY_SPAN], dj[GULLY_SPAN];
} GullySpan;

void gully_source_span(const GullySource *source, const GullySpan *span, float *out);

#endif
