/* Noise looks the same upside down, so it has as many closed hollows as summits. Rivers open the
 * hollows and leave the summits. Both tests count vertices, so no stray height can sway them. */
#include "kernels/landscape/maturity.h"
#include "core/surface/atlas.h"

/* A block is up to BLOCK_SAMPLES a side, and a map at least about this many blocks. */
enum { BLOCK_SAMPLES = 8, BLOCKS_ACROSS = 64, MOST_TESTED = 1 << 15 };

/* Real mountains have about a quarter of their vertices in valleys, at the resolution of their
 * survey. */
static const double least_valley_share = 0.21;
/* A cone or a painted island has a summit or two, and no valleys at all. */
static const double least_summit_share = 0.003;

typedef struct Block {
    float low, high;
    bool wet; /* or wholly void */
} Block;

/* A valley's lowest point drains into the next block however narrow its gorge, which a sample or a
 * mean would miss. */
static void measure_blocks(const GullySurface *surface, const GullySea *sea, int32_t chart,
                           int32_t size, int32_t step, Block *blocks) {
    const int32_t across = surface->columns / size, down = surface->rows / size;
    for (int32_t k = 0; k < across * down; k++) {
        Block block = {INFINITY, -INFINITY, false};
        for (int32_t j = 0; j < size; j += step) {
            const uint32_t first =
                gully_chart_vertex(surface, chart, k % across * size, k / across * size + j);
            for (uint32_t v = first; v < first + (uint32_t)size; v += (uint32_t)step) {
                block.low = gully_minf(sea->heights[v], block.low);
                block.high = gully_maxf(sea->heights[v], block.high);
                block.wet |= gully_is_sea(sea, v);
            }
        }
        block.wet |= block.low > block.high;
        blocks[k] = block;
    }
}

typedef struct Counts {
    double land, hollows, summits;
} Counts;

static void count_extremes(const Block *blocks, int32_t across, int32_t down, Counts *counts) {
    for (int32_t j = 1; j + 1 < down; j++)
        for (int32_t i = 1; i + 1 < across; i++) {
            const Block *here = &blocks[j * across + i];
            bool hollow = true, summit = true, wet = here->wet;
            for (int32_t k = 0; k < 9; k++) {
                const Block *there = here + (k / 3 - 1) * across + k % 3 - 1;
                hollow &= there == here || there->low > here->low;
                summit &= there == here || there->high < here->high;
                wet |= there->wet;
            }
            counts->land += !wet;
            counts->hollows += hollow && !wet;
            counts->summits += summit && !wet;
        }
}

bool gully_is_graded(const GullySurface *surface, const GullySea *sea, bool *graded,
                     GullyError *error) {
    int32_t size = 2;
    while (gully_face_width(surface) / surface->spacing / size > sqrt(2) * BLOCKS_ACROSS) size *= 2;
    const int32_t across = surface->columns / size, down = surface->rows / size;
    Block *blocks = gully_allocate((size_t)across * (size_t)down, sizeof *blocks, error);
    if (!blocks) return false;
    Counts counts = {0};
    for (int32_t chart = 0; chart < surface->chart_count; chart++) {
        measure_blocks(surface, sea, chart, size, gully_maxi(size / BLOCK_SAMPLES, 1), blocks);
        count_extremes(blocks, across, down, &counts);
    }
    gully_free(blocks);
    /* The summits must outnumber twice the hollows by more than chance would give. */
    *graded = counts.summits - 2 * counts.hollows > sqrt(counts.summits + 4 * counts.hollows) &&
              counts.summits > least_summit_share * counts.land;
    return true;
}

/* A vertex in a valley is lower than two opposite neighbours. Each doubling of a smooth map halves
 * their share. */
bool gully_has_fine_valleys(const GullyLevel *level, float sea_level) {
    const GullySurface *surface = level->surface;
    const GullySea sea = {level->inputs[GULLY_INPUT_HEIGHT], level->inputs[GULLY_INPUT_SEA],
                          sea_level};
    const int32_t(*steps)[2];
    const int32_t degree = gully_grid_steps(surface->shape, &steps);
    double land = 0, valleys = 0;
    for (uint64_t k = 0; k < MOST_TESTED; k++) {
        const uint32_t v = (uint32_t)(gully_random(0, k) % surface->vertex_count);
        const GullyChartPoint point = gully_chart_point(surface, v);
        if (point.i < 1 || point.j < 1 || point.i > surface->columns - 2 ||
            point.j > surface->rows - 2 || gully_is_sea(&sea, v))
            continue;
        const float *here = sea.heights + v;
        bool valley = false, level_ground = true;
        for (int32_t n = 0; n < degree / 2; n++) {
            const ptrdiff_t step = (ptrdiff_t)steps[n][1] * surface->columns + steps[n][0];
            valley |= here[step] > *here && here[-step] > *here;
            level_ground &= here[step] == *here;
        }
        land += !level_ground;
        valleys += valley;
    }
    return valleys > least_valley_share * land;
}
