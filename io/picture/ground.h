/* Heights and slopes under each pixel of a view. */
#ifndef IO_PICTURE_GROUND_H
#define IO_PICTURE_GROUND_H

#include "core/resample/camera.h"

typedef struct GullyPixelGround {
    GullyCamera camera;
    float *heights; /* with one pixel more on every side */
    ptrdiff_t stride;
} GullyPixelGround;

/* A NULL view is the whole map. Release the heights with gully_free, even after a failure. */
bool gully_ground_create(GullyPixelGround *ground, const GullyTerrain *terrain,
                         const GullyView *view, const GullyRun *run, GullyError *error);

static inline const float *gully_ground_at(const GullyPixelGround *ground, int32_t column,
                                           int32_t row) {
    return ground->heights + (row + 1) * ground->stride + column + 1;
}

/* Rise per metre. On a globe, east and north follow the picture's right and up, so that the pole
 * is a place like any other. */
typedef struct GullySlope {
    double east, north;
} GullySlope;

/* Calls `paint` on threads for runs of at most GULLY_GROUND_RUN pixels that cover the view. */
enum { GULLY_GROUND_RUN = 256 };
typedef void GullyPainter(const void *job, int32_t row, int32_t column, int32_t count,
                          const GullySlope *slopes);
void gully_ground_paint(const GullyPixelGround *ground, GullyPainter *paint, const void *job,
                        const GullyRun *run);

#endif
