/* One source's heights, with another's detail below its resolution.
 *
 * Below the base's finest level, a chunk is a smooth surface through its parent's samples, plus a
 * share of what the detail gains over the same step. The share follows the parent's slope.
 *
 * A chunk holds its heights, the base's carry, then the detail's heights and carry. */
#include "planet/grid.h"

enum {
    CELLS = GULLY_CHUNK_CELLS,
    SIDE = GULLY_CHUNK_SIDE,
    SAMPLES = GULLY_CHUNK_SAMPLES,
    SHARES = CELLS / 2 + 3
};

/* Four-point subdivision overshoots its samples' range by at most this share of it. */
static const double OVERSHOOT = 0.3;
/* What is left of a share at the shore itself, so that a coast is not unnaturally smooth. */
static const float SHARE_AT_SHORE = 0.2F;

typedef struct RefinedSource {
    GullySource source;
    GullySource *base, *detail;
    GullyDetailShare shares[GULLY_CHUNK_MAX_LEVEL + 1];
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

/* The detail's share at the parent's samples from -1 to 33 of the child's quarter. Two faces see
 * the same ground along their edge, but not across it, so there only that slope counts. */
static void find_shares(const RefinedSource *self, const GullyChunkData *parent, GullyChunk child,
                        float shares[SHARES][SHARES]) {
    const int32_t last = (1 << child.level) - 1;
    const float *heights = parent->heights + gully_grid_quarter(child, CELLS) + SIDE + 1;
    const double run = 2 * gully_chunk_spacing(self->source.radius, parent->chunk.level);
    const GullyDetailShare share = self->shares[child.level];
    const float gain = (float)(1 / (run * share.full_slope)), least = (float)share.least;
    /* Without a shore, every height is taken to be far from one. */
    const float sea = share.shore > 0 ? (float)self->source.sea_level : -INFINITY;
    const float per_shore = (float)(1 / share.shore);
    float across_gain[SHARES];
    for (int32_t a = 0; a < SHARES; a++)
        across_gain[a] =
            (child.i == 0 && a == 1) || (child.i == last && a == SHARES - 2) ? 0 : gain;
    for (int32_t b = 0; b < SHARES; b++, heights += SIDE) {
        const bool on_edge = (child.j == 0 && b == 1) || (child.j == last && b == SHARES - 2);
        const float down_gain = on_edge ? 0 : gain;
        for (int32_t a = 0; a < SHARES; a++) {
            const float across = (heights[a + 1] - heights[a - 1]) * across_gain[a];
            const float down = (heights[a + SIDE] - heights[a - SIDE]) * down_gain;
            const float by_slope = gully_clampf(sqrtf(across * across + down * down), 0, 1);
            const float most = by_slope * SHARE_AT_SHORE + fabsf(heights[a] - sea) * per_shore;
            shares[b][a] = gully_clampf(by_slope < most ? by_slope : most, least, 1);
        }
    }
}

static void add_row(const float *restrict above, const float *restrict below,
                    const float *restrict gained, float *restrict heights) {
    float shares[SIDE + 1];
    for (int32_t a = 0; a < SHARES - 1; a++) {
        shares[2 * a] = (above[a] + below[a]) / 2;
        shares[2 * a + 1] = ((above[a] + below[a]) + (above[a + 1] + below[a + 1])) / 4;
    }
    shares[SIDE - 1] = (above[SHARES - 1] + below[SHARES - 1]) / 2;
    for (int32_t a = 0; a < SIDE; a++) heights[a] += shares[a] * gained[a];
}

static void subdivide(const RefinedSource *self, const GullyChunkData *parent, GullyChunkData *data,
                      float *gained) {
    const int32_t quarter = gully_grid_quarter(data->chunk, CELLS);
    self->kernels->subdivide(parent->heights + quarter, SIDE, CELLS / 2, data->heights);
    if (!self->detail) return;
    self->kernels->subdivide(detail_of(self, parent).heights + quarter, SIDE, CELLS / 2, gained);
    const float *detail = detail_of(self, data).heights;
    for (int32_t k = 0; k < SAMPLES; k++) gained[k] = detail[k] - gained[k];

    float shares[SHARES][SHARES];
    find_shares(self, parent, data->chunk, shares);
    for (int32_t b = 0; b < SIDE; b++)
        add_row(shares[b / 2], shares[(b + 1) / 2], gained + b * SIDE, data->heights + b * SIDE);
}

/* Linear, so that a lake stays level up to its banks and no flow is negative. */
static void subdivide_layers(const GullySource *source, const GullyChunkData *parent,
                             const GullyChunkData *data) {
    const int32_t first = gully_grid_quarter(data->chunk, CELLS) + SIDE + 1;
    for (GullyChunkLayer layer = 0; layer < GULLY_CHUNK_LAYERS; layer++) {
        const float *coarse = gully_chunk_layer(source, parent, layer) + first;
        float *fine = gully_chunk_layer(source, data, layer);
        for (int32_t b = 0; b < SIDE; b++, fine += SIDE) {
            const float *above = coarse + b / 2 * SIDE, *below = coarse + (b + 1) / 2 * SIDE;
            for (int32_t a = 0; a < SIDE / 2; a++) {
                fine[2 * a] = (above[a] + below[a]) / 2;
                fine[2 * a + 1] = ((above[a] + below[a]) + (above[a + 1] + below[a + 1])) / 4;
            }
            fine[SIDE - 1] = (above[SIDE / 2] + below[SIDE / 2]) / 2;
        }
    }
}

static bool load(const GullySource *source, const GullyChunkData *parent, GullyChunkData *data,
                 void *scratch, GullyError *error) {
    const RefinedSource *self = (const RefinedSource *)source;
    const int32_t below_base = data->chunk.level - self->base->max_level;
    double margin = 0;
    if (below_base <= 0 && !self->base->load(self->base, parent, data, scratch, error))
        return false;
    if (self->detail && !load_detail(self, parent, data, scratch, &margin, error)) return false;
    if (below_base > 0 && parent) subdivide(self, parent, data, scratch);
    if (below_base > 0 && parent && source->has_layers) subdivide_layers(source, parent, data);

    GullyGridFacts facts;
    if (!gully_source_survey(source, self->kernels, data, &facts, error)) return false;
    margin += (double)facts.bend;
    if (below_base < 0) {
        facts.range = (GullyRange){data->low, data->high};
        margin += OVERSHOOT * (double)(data->high - data->low);
    }
    gully_source_bound(source, data, facts, margin);
    const float *water = gully_chunk_layer(source, data, GULLY_CHUNK_WATER);
    if (water) data->high = gully_maxf(data->high, self->kernels->survey(water).range.high);
    return true;
}

static void destroy(GullySource *source) {
    RefinedSource *self = (RefinedSource *)source;
    gully_source_destroy(self->base);
    gully_source_destroy(self->detail);
    gully_free(self);
}

static bool take_shares(RefinedSource *self, const GullyDetailShare *shares, GullyError *error) {
    for (int32_t level = 0; level <= GULLY_CHUNK_MAX_LEVEL; level++) {
        const GullyDetailShare share = shares ? shares[level] : (GullyDetailShare){1, 1, 0};
        if (!(share.full_slope > 0 && share.least >= 0 && share.least <= 1 && share.shore >= 0))
            return GULLY_FAIL(error, GULLY_INVALID,
                              "level %d's share of detail needs a slope above 0, a shore of 0 m or "
                              "more, and a least share from 0 to 1",
                              level);
        self->shares[level] = share;
    }
    return true;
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
    const size_t sizes[] = {detail->scratch_size, SAMPLES * sizeof(float)};
    for (size_t k = 0; k < GULLY_COUNT(sizes); k++)
        if (sizes[k] > self->source.scratch_size) self->source.scratch_size = sizes[k];
    return true;
}

GullySource *gully_source_refine(GullySource *base, GullySource *detail,
                                 const GullyDetailShare *shares, double spacing,
                                 GullyError *error) {
    RefinedSource *self = base ? gully_allocate(1, sizeof *self, error) : NULL;
    if (self) {
        self->base = base;
        self->detail = detail;
        if (take_shares(self, shares, error) && describe(self, spacing, error))
            return &self->source;
    }
    gully_source_destroy(base);
    gully_source_destroy(detail);
    gully_free(self);
    return NULL;
}
