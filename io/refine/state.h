/* What the parts of a refinement job share. */
#ifndef IO_REFINE_STATE_H
#define IO_REFINE_STATE_H

#include "io/refine/job.h"
#include "io/refine/map.h"
#include "io/refine/store.h"
#include <stdatomic.h>

/* A layer is numbered as a GullyRefinedLayer, or else as GULLY_REFINED_LAYERS plus a mask. */
enum { GULLY_JOB_LAYERS = GULLY_REFINED_LAYERS + GULLY_MASK_COUNT };
/* The pixels round a piece that its masks see: as far as the occlusion looks. */
enum { GULLY_MASK_MARGIN = 128 };

/* A way to write a result that is larger than memory, from its stored pieces. */
typedef struct GullyRefineStream {
    /* Claims its names, and gives the bytes that it will take on the disk beside the pieces. */
    bool (*plan)(GullyRefineJob *job, GullyFiles *files, double *bytes, GullyError *error);
    bool (*stage)(GullyRefineJob *job, GullyFiles *files, const GullyRun *run, GullyNotes *notes,
                  GullyError *error);
} GullyRefineStream;

extern const GullyRefineStream gully_tiff_stream, gully_pyramid_stream, gully_tile_stream;

struct GullyRefineJob {
    GullyRefineRequest request;
    GullyRefinedMap map;
    GullyRefineWindow window; /* the result, on each chart of the map */
    int32_t charts;
    int32_t layers[GULLY_JOB_LAYERS], layer_count; /* that a piece holds, in this order */
    const GullyRefineStream *stream;               /* NULL for a result in memory */
    double unit;                                   /* the metres in one unit of a piece's heights */
    GullySnowLine snow_line;
    int32_t threads;
    uint64_t key;
    GullyRefiner *refiner;

    /* The owner's. */
    GullyTerrain *terrain;
    GullyStore store; /* a sheet for each layer of each chart */
    bool *done;       /* by piece */
    int64_t resumed;
    _Atomic int64_t delivered, samples;
    GullyExtremes extremes[GULLY_JOB_LAYERS]; /* of a streamed result, in the order of `layers` */
};

const char *gully_job_layer_name(int32_t layer);
static inline bool gully_job_has_masks(const GullyRefineJob *job) {
    return job->layers[job->layer_count - 1] >= GULLY_REFINED_LAYERS;
}

/* ---- plan.c ---- */

/* Chooses the map, the layers, and how the result is to fit in memory. */
bool gully_refine_job_plan(GullyRefineJob *job, const GullyRun *run, GullyError *error);

/* ---- masks.c ---- */

GullySnowLine gully_refined_snow_line(const GullyRefineJob *job, const GullyRun *run);
/* Fills every layer of a piece that has masks. */
bool gully_refined_masks(GullyRefineJob *job, GullyRefineWindow piece, float *buffer,
                         GullyError *error);
/* Adds the layer flow-mask, from the layer flow. */
bool gully_refined_flow_mask(GullyTerrain *terrain, double spacing, GullyError *error);

/* ---- survey.c ---- */

/* Reads a stored flat map through, for its figures and the extremes of each layer. */
bool gully_refine_job_survey(GullyRefineJob *job, const GullyRun *run, GullyFigures *figures,
                             GullyError *error);

/* ---- tiles.c ---- */

/* About the most memory that writing one tile takes. */
double gully_tile_stream_bytes(const GullyRefineJob *job);

#endif
