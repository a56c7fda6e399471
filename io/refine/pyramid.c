/* A cube's stored charts, as a source of chunks for the pyramid's writer. */
#include "io/pyramid/format.h"
#include "io/pyramid/write.h"
#include "io/refine/state.h"

enum { CELLS = GULLY_CHUNK_CELLS, APRON = GULLY_CHUNK_APRON };

typedef struct StoredSource {
    GullySource source;
    const GullyRefineJob *job;
} StoredSource;

/* Linear on each triangle, for the part of an apron that is past its face. */
static bool sample(const GullyRefineJob *job, GullyVec3 direction, float *height,
                   GullyError *error) {
    const GullyChartPoint point = gully_chart_locate(job->map.input->surface, direction);
    const double x = ldexp(point.i, job->map.depth), y = ldexp(point.j, job->map.depth);
    const int32_t last = job->map.label.columns - 1;
    const GullyWindow cell = {gully_mini((int32_t)x, last), gully_mini((int32_t)y, last), 2, 2};
    float z[4];
    if (!gully_store_get(&job->store, point.chart, cell, 1, z, 2, error)) return false;
    const float u = (float)(x - cell.column), v = (float)(y - cell.row);
    *height = u > v ? z[0] + u * (z[1] - z[0]) + v * (z[3] - z[1])
                    : z[0] + v * (z[2] - z[0]) + u * (z[3] - z[2]);
    return true;
}

static bool load(const GullySource *source, const GullyChunkData *parent, GullyChunkData *data,
                 void *scratch, GullyError *error) {
    (void)parent, (void)scratch;
    const GullyRefineJob *job = ((const StoredSource *)source)->job;
    const GullyChunk chunk = data->chunk;
    const int32_t step = 1 << (source->max_level - chunk.level), last = (1 << chunk.level) - 1;
    const int32_t west = chunk.i ? -APRON : 0, east = CELLS + (chunk.i < last ? APRON : 0);
    const int32_t north = chunk.j ? -APRON : 0, south = CELLS + (chunk.j < last ? APRON : 0);
    const GullyWindow on_face = {(chunk.i * CELLS + west) * step, (chunk.j * CELLS + north) * step,
                                 east - west + 1, south - north + 1};
    bool ok =
        gully_store_get(&job->store, chunk.face, on_face, step,
                        data->heights + gully_chunk_sample(west, north), GULLY_CHUNK_SIDE, error);
    for (int32_t b = -APRON; b <= CELLS + APRON; b++)
        for (int32_t a = -APRON; ok && a <= CELLS + APRON; a++)
            if (a < west || a > east || b < north || b > south)
                ok = sample(job, gully_chunk_direction(chunk, a, b),
                            data->heights + gully_chunk_sample(a, b), error);
    return ok && gully_chunk_measure(source, data, error);
}

static int32_t finest_level(const GullyRefineJob *job) {
    return job->map.input->surface->level + job->map.depth - GULLY_CHUNK_BITS;
}

static bool plan(GullyRefineJob *job, GullyFiles *files, double *bytes, GullyError *error) {
    /* The limit on a side keeps it within the format's levels. */
    assert(finest_level(job) >= 0 && finest_level(job) <= PYRAMID_MAX_LEVEL);
    *bytes = (double)level_offset(finest_level(job) + 1);
    return gully_files_check(files, error);
}

static bool stage(GullyRefineJob *job, GullyFiles *files, const GullyRun *run, GullyNotes *notes,
                  GullyError *error) {
    (void)notes;
    const StoredSource stored = {{.radius = job->map.input->surface->radius,
                                  .sea_level = job->map.input->sea_level,
                                  .max_level = finest_level(job),
                                  .load = load},
                                 job};
    return gully_pyramid_stage(files, &stored.source, job->request.path, run, error);
}

const GullyRefineStream gully_pyramid_stream = {plan, stage};
