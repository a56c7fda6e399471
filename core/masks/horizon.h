/* Horizons, on a map whose rows each lie at one latitude. Along such a row, the rays from all the
 * pixels are one ray shifted, so they march together. A sphere's rays are great circles. */
#ifndef CORE_MASKS_HORIZON_H
#define CORE_MASKS_HORIZON_H

#include <gully/dispatch.h>
#include <gully/surface.h>

/* Lanes may run this many floats past a row. */
enum { GULLY_HORIZON_SLACK = 16 };

/* The ground that lies one step along the ray from a run of pixels. */
typedef struct GullyHorizonStep {
    const float *upper, *lower; /* two rows, each with a pixel more than the run */
    float across, down;         /* the place between those four */
    float drop;                 /* metres that the planet curves away */
    float per_metre;            /* 1 over the distance */
} GullyHorizonStep;

/* Raises each pixel's horizon, a rise over run, to that ground. Voids hide nothing. */
typedef void GullyRaiseHorizon(const GullyHorizonStep *step, const float *heights, int32_t count,
                               float *horizon);
GULLY_LANES_DECLARE(GullyRaiseHorizon, gully_raise_horizon);

typedef struct GullyHorizonMap {
    const GullySurface *surface;
    GullyRaiseHorizon *raise;
    int32_t width, height;
    bool round, wraps;
    float pixel[2]; /* metres; on a sphere, at the equator */
    float *heights; /* each row has its first pixel again at its end */
    float highest;
} GullyHorizonMap;

/* Maps `heights` times `gain`. `width` is the map's, or 0 to keep the surface's detail. Close it
 * even after a failure. */
bool gully_horizon_open(GullyHorizonMap *map, const GullySurface *surface, const float *heights,
                        float gain, int32_t width, const GullyRun *run, GullyError *error);
void gully_horizon_close(GullyHorizonMap *map);

typedef struct GullyHorizonRay {
    float east, north;     /* a unit vector */
    float first, farthest; /* metres */
    float stride; /* each step ends this many times further: far ground needs less detail */
    float lowest; /* a rise over run; lower horizons need not be found */
} GullyHorizonRay;

typedef struct GullyHorizonRow {
    int32_t index;
    float sine, cosine; /* of its latitude, on a sphere */
    float pixel_width;  /* metres */
    const float *heights;
    float lowest;
} GullyHorizonRow;

/* The rise per metre at each pixel of the row; 0 on voids. */
void gully_horizon_gradients(const GullyHorizonMap *map, const GullyHorizonRow *row, float *east,
                             float *north);
/* Writes the steepest rise over run along the ray from each pixel of the row, and at least 0. */
void gully_horizon_trace(const GullyHorizonMap *map, const GullyHorizonRow *row,
                         GullyHorizonRay ray, float *horizon);

/* Fills a row of results, which start as 0. `scratch` is the thread's own: some rows of
 * width + GULLY_HORIZON_SLACK floats. */
typedef void GullyHorizonVisit(const void *job, const GullyHorizonRow *row, float *scratch,
                               float *results);
/* Visits every row, on several threads. The results are pixels for gully_wrap, to release with
 * gully_free. */
float *gully_horizon_sweep(const GullyHorizonMap *map, GullyHorizonVisit *visit, const void *job,
                           int32_t scratch_rows, const GullyRun *run, GullyError *error);

#endif
