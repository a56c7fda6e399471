/* One source's heights, with another's detail below its resolution.
 *
 * Below the base's finest level, a height is the detail plus a smooth surface through the
 * difference between base and detail at that level. So the base's samples keep their heights, and
 * only what the detail gains at finer levels is added.
 *
 * A chunk holds its heights, the base's carry, then the detail's heights and carry. */
#include "core/lod/grid.h"

enum { CELLS = GULLY_CHUNK_CELLS, SIDE = GULLY_CHUNK_SIDE, SAMPLES = GULLY_CHUNK_SAMPLES };

/* Four-point subdivision overshoots its samples' range by at most this share of it. */
static const double OVERSHOOT = 0.3;

typedef struct RefinedSource {
    GullySource source;
    GullySource *base, *detail;
    const GullyGridKernels *kernels;
} RefinedSource;

static GullyChunkData detail_of(const RefinedSource *self, const GullyChunkData *data) {
    return (GullyChunkData){.chunk = data->chunk,
                            .heights = data->heights + SAMPLES + self->base->carry};
}

/* Also sets how far the detail's finer levels may reach beyond this one's samples. */
static bool load_detail(const RefinedSource *self, const GullyChunkData *parent,
                        const GullyChunkData *data, void *scratch, double *margin,
                        GullyError *error) {
    const GullyChunkData above = detail_of(self, parent ? parent : data);
    GullyChunkData detail = detail_of(self, data);
    if (!self->detail->load(self->detail, parent ? &above : NULL, &detail, scratch, error))
        return false;
    const GullyRange range = self->kernels->survey(detail.heights).range;
    *margin = fmax((double)(detail.high - range.high), (double)(range.low - detail.low));
    return true;
}

static void subdivide(const RefinedSource *self, const GullyChunkData *parent,
                      GullyChunkData *data) {
    const int32_t quarter = gully_grid_quarter(data->chunk, CELLS);
    if (!self->detail) {
        self->kernels->subdivide(parent->heights + quarter, SIDE, CELLS / 2, data->heights);
        return;
    }
    enum { WINDOW = CELLS / 2 + 1 + 2 * GULLY_CHUNK_APRON };
    float difference[WINDOW * WINDOW];
    const float *whole = parent->heights + quarter,
                *part = detail_of(self, parent).heights + quarter;
    for (int32_t b = 0; b < WINDOW; b++)
        for (int32_t a = 0; a < WINDOW; a++)
            difference[b * WINDOW + a] = whole[b * SIDE + a] - part[b * SIDE + a];
    self->kernels->subdivide(difference, WINDOW, CELLS / 2, data->heights);
    const float *detail = detail_of(self, data).heights;
    for (int32_t k = 0; k < SAMPLES; k++) data->heights[k] += detail[k];
}

static bool load(const GullySource *source, const GullyChunkData *parent, GullyChunkData *data,
                 void *scratch, GullyError *error) {
    const RefinedSource *self = (const RefinedSource *)source;
    const int32_t below_base = data->chunk.level - self->base->max_level;
    double margin = 0;
    if (below_base <= 0 && !self->base->load(self->base, parent, data, scratch, error))
        return false;
    if (self->detail && !load_detail(self, parent, data, scratch, &margin, error)) return false;
    if (below_base > 0 && parent) subdivide(self, parent, data);

    GullyRelief relief;
    if (!gully_source_survey(source, self->kernels, data, &relief, error)) return false;
    margin += (double)relief.bend;
    if (below_base < 0) {
        relief.range = (GullyRange){data->low, data->high};
        margin += OVERSHOOT * (double)(data->high - data->low);
    }
    gully_source_bound(source, data, relief, margin);
    return true;
}

static void destroy(GullySource *source) {
    RefinedSource *self = (RefinedSource *)source;
    gully_source_destroy(self->base);
    gully_source_destroy(self->detail);
    gully_free(self);
}

static bool describe(RefinedSource *self, double spacing, GullyError *error) {
    const GullySource *base = self->base, *detail = self->detail;
    int32_t level;
    if (!gully_source_depth(base->radius, spacing, &level, error)) return false;
    self->source = *base;
    self->source.max_level = gully_maxi(level, base->max_level);
    self->source.load = load;
    self->source.destroy = destroy;
    self->kernels = gully_grid_kernels(GULLY_ISA_BEST);
    if (!detail) return true;
    if (detail->max_level < self->source.max_level)
        return GULLY_FAIL(error, GULLY_INVALID, "the detail stops at level %d, short of level %d",
                          detail->max_level, self->source.max_level);
    self->source.carry += SAMPLES + detail->carry;
    if (detail->scratch_size > base->scratch_size) self->source.scratch_size = detail->scratch_size;
    return true;
}

GullySource *gully_source_refine(GullySource *base, GullySource *detail, double spacing,
                                 GullyError *error) {
    RefinedSource *self = base ? gully_allocate(1, sizeof *self, error) : NULL;
    if (self) {
        self->base = base;
        self->detail = detail;
        if (describe(self, spacing, error)) return &self->source;
    }
    gully_source_destroy(base);
    gully_source_destroy(detail);
    gully_free(self);
    return NULL;
}
