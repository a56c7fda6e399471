#include "kernels/tiles/tiling.h"
#include "kernels/job.h"
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_TILE = 128, /* its window's two planes stay in a 512 KB cache */
    WALK_MARGIN = 12, /* wider means fewer hand-overs, but more to copy */
    CORNER_MARGIN = 2, /* past a sphere's corner the grid overlaps itself */
    LONGEST_MOVE = 2,  /* in the most skewed chart's cells, rounded up */
    ROW_ALIGNMENT = 16,
};

static int32_t block_at(const GullyTiling *tiling, int32_t chart, int32_t i, int32_t j) {
    return (chart * tiling->blocks_down + tiling->block_rows[j]) * tiling->blocks_across +
           tiling->block_columns[i];
}

/* Cuts a chart's side into tiles of nearly equal size, and each of those in two. */
static bool divide(int32_t cells, int32_t tile, int32_t *block_count, int32_t **blocks,
                   int32_t **starts, GullyError *error) {
    const int32_t count = (cells + tile - 1) / tile;
    *block_count = 2 * count;
    *blocks = gully_allocate((size_t)cells + 1, sizeof **blocks, error);
    *starts = gully_allocate((size_t)count + 1, sizeof **starts, error);
    if (!*blocks || !*starts) return false;
    for (int32_t k = 0; k <= count; k++) (*starts)[k] = (int32_t)((int64_t)k * cells / count);
    for (int32_t k = 0; k < count; k++) {
        const int32_t start = (*starts)[k], end = (*starts)[k + 1];
        for (int32_t i = start; i <= end; i++) (*blocks)[i] = 2 * k + (2 * i >= start + end);
    }
    return true;
}

static GullyRect grown(GullyRect rect, int32_t by) {
    return (GullyRect){rect.left - by, rect.top - by, rect.right + by, rect.bottom + by};
}

static GullyRect overlap(GullyRect a, GullyRect b) {
    return (GullyRect){gully_maxi(a.left, b.left), gully_maxi(a.top, b.top),
                       gully_mini(a.right, b.right), gully_mini(a.bottom, b.bottom)};
}

static GullyRect walkable(const GullySurface *surface, GullyRect core) {
    const GullyRect chart = {0, 0, gully_chart_cells(surface, surface->columns),
                             gully_chart_cells(surface, surface->rows)};
    const int32_t quarter = gully_mini(chart.right, chart.bottom) / 4;
    const GullyRect walk = grown(core, gully_mini(WALK_MARGIN, quarter));
    if (!surface->atlas) return surface->border == GULLY_BORDER_WRAP ? walk : overlap(walk, chart);
    const bool corner = (walk.left < 0 || walk.right > chart.right) &&
                        (walk.top < 0 || walk.bottom > chart.bottom);
    return corner ? overlap(walk, grown(chart, CORNER_MARGIN)) : walk;
}

static void lay_out(const GullyTiling *tiling, GullyTile *tile, int32_t index) {
    const GullySurface *surface = tiling->job->terrain->surface;
    const int32_t across = tiling->blocks_across / 2, down = tiling->blocks_down / 2;
    const int32_t column = index % across, row = index / across % down;
    tile->chart = index / (across * down);
    tile->core = (GullyRect){tiling->tile_lefts[column], tiling->tile_tops[row],
                             tiling->tile_lefts[column + 1], tiling->tile_tops[row + 1]};
    for (int32_t k = 0; k < 4; k++)
        tile->blocks[k] =
            (tile->chart * tiling->blocks_down + 2 * row + k / 2) * tiling->blocks_across +
            2 * column + k % 2;
    tile->brush = gully_brush_for(&tiling->metrics, tile->core, gully_job_spread(tiling->job));
    tile->walk = walkable(surface, tile->core);
    /* A droplet's first exchange here is where it came from, and its last move ends outside. */
    tile->window = grown(tile->walk, tile->brush.reach + LONGEST_MOVE);
    tile->window.right++, tile->window.bottom++;
    tile->own = overlap(tile->window, (GullyRect){0, 0, surface->columns, surface->rows});
    /* An odd number of cache lines a row spreads the rows over the cache's sets. */
    const int32_t width = tile->window.right - tile->window.left;
    tile->stride = ((width + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT | 1) * ROW_ALIGNMENT;
}

static int64_t cells_in(GullyRect rect) {
    return (int64_t)(rect.right - rect.left) * (rect.bottom - rect.top);
}

static bool find_ghosts(const GullySurface *surface, GullyTile *tile) {
    const GullyRect window = tile->window, own = tile->own;
    const size_t count = (size_t)(cells_in(window) - cells_in(own));
    if (count == 0) return true;
    if (!(tile->ghosts = gully_allocate(count, sizeof *tile->ghosts, NULL))) return false;
    for (int32_t j = window.top; j < window.bottom; j++)
        for (int32_t i = window.left; i < window.right; i++) {
            if (i == own.left && j >= own.top && j < own.bottom) {
                i = own.right - 1;
                continue;
            }
            const uint32_t vertex = gully_chart_vertex(surface, tile->chart, i, j);
            tile->ghosts[tile->ghost_count++] = (GullyGhost){
                (j - window.top) * tile->stride + i - window.left, vertex,
                vertex == GULLY_NO_VERTEX ? 0 : (float)gully_surface_area(surface, vertex)};
        }
    return true;
}

static void claim(GullyTile *tile, int32_t block) {
    for (int32_t k = tile->claim_count; k-- > 0;)
        if (tile->claims[k].block == block) return;
    tile->claims[tile->claim_count++].block = block;
}

static bool find_claims(const GullyTiling *tiling, GullyTile *tile) {
    const GullyRect own = tile->own;
    const int32_t *columns = tiling->block_columns, *rows = tiling->block_rows;
    const GullyRect blocks = {columns[own.left], rows[own.top], columns[own.right - 1] + 1,
                              rows[own.bottom - 1] + 1};
    const size_t most = (size_t)cells_in(blocks) + (size_t)tile->ghost_count + 4;
    if (!(tile->claims = gully_allocate(most, sizeof *tile->claims, NULL))) return false;
    for (int32_t k = 0; k < 4; k++) claim(tile, tile->blocks[k]);
    for (int32_t row = blocks.top; row < blocks.bottom; row++)
        for (int32_t column = blocks.left; column < blocks.right; column++)
            claim(tile, (tile->chart * tiling->blocks_down + row) * tiling->blocks_across + column);
    for (int32_t k = 0; k < tile->ghost_count; k++) {
        if (tile->ghosts[k].vertex == GULLY_NO_VERTEX) continue;
        const GullyChartPoint at =
            gully_chart_point(tiling->job->terrain->surface, tile->ghosts[k].vertex);
        claim(tile, block_at(tiling, at.chart, (int32_t)at.i, (int32_t)at.j));
    }
    return true;
}

static bool has_land(const GullyTiling *tiling, const GullyTile *tile) {
    const GullySurface *surface = tiling->job->terrain->surface;
    for (int32_t j = tile->core.top; j <= tile->core.bottom; j++)
        for (int32_t i = tile->core.left; i <= tile->core.right; i++)
            if (gully_guard_is_land(&tiling->guard, gully_chart_vertex(surface, tile->chart, i, j)))
                return true;
    return false;
}

/* Areas change slowly, so a few of them stand for the tile. */
static void weigh(const GullySurface *surface, GullyTile *tile) {
    const GullyRect core = tile->core;
    tile->share = (double)cells_in(core);
    if (!surface->atlas) return;
    enum { SAMPLES = 16 };
    double sum = 0;
    for (int32_t row = 0; row < SAMPLES; row++)
        for (int32_t column = 0; column < SAMPLES; column++) {
            const int32_t i = core.left + (2 * column + 1) * (core.right - core.left) / (2 * SAMPLES);
            const int32_t j = core.top + (2 * row + 1) * (core.bottom - core.top) / (2 * SAMPLES);
            const float area = surface->chart_areas[(size_t)j * (size_t)surface->columns + (size_t)i];
            sum += (double)area;
            tile->largest_area = fmaxf(tile->largest_area, area);
        }
    tile->share *= sum;
}

static int by_colour(const void *first, const void *second) {
    const GullyTile *a = first, *b = second;
    return a->colour != b->colour ? a->colour - b->colour : a->blocks[0] - b->blocks[0];
}

/* Tiles of one colour share no block, so threads that take tiles in this order seldom wait. */
static bool order_visits(GullyTiling *tiling, GullyError *error) {
    uint64_t *used = gully_allocate((size_t)tiling->block_count, sizeof *used, error);
    if (!used) return false;
    GullyTile *const end = tiling->tiles + tiling->tile_count;
    double total = 0;
    for (GullyTile *tile = tiling->tiles; tile < end; tile++) {
        uint64_t taken = 0;
        for (int32_t k = 0; k < tile->claim_count; k++) taken |= used[tile->claims[k].block];
        while (tile->colour < 63 && taken >> tile->colour & 1) tile->colour++;
        for (int32_t k = 0; k < tile->claim_count; k++)
            used[tile->claims[k].block] |= (uint64_t)1 << tile->colour;
        total += tile->share;
    }
    gully_free(used);
    qsort(tiling->tiles, (size_t)tiling->tile_count, sizeof *tiling->tiles, by_colour);

    double before = 0;
    for (GullyTile *tile = tiling->tiles; tile < end; tile++) {
        for (int32_t k = 0; k < tile->claim_count; k++)
            tile->claims[k].turn = tiling->blocks[tile->claims[k].block].visitors++;
        tile->share_before = before;
        before += tile->share /= total;
    }
    return true;
}

static void measure_needs(GullyTiling *tiling) {
    for (const GullyTile *tile = tiling->tiles; tile < tiling->tiles + tiling->tile_count; tile++) {
        const size_t size = (size_t)tile->stride * (size_t)(tile->window.bottom - tile->window.top);
        size_t shift = 0;
        for (int32_t k = 0; k < tile->brush.pass_count; k++)
            shift += 2 * (size_t)gully_pass_offset(&tile->brush.passes[k], tile->stride);
        if (size > tiling->window_size) tiling->window_size = size;
        if (shift > tiling->brush_shift) tiling->brush_shift = shift;
        tiling->ghost_count = gully_maxi(tiling->ghost_count, tile->ghost_count);
        tiling->stride = gully_maxi(tiling->stride, tile->stride);
    }
}

static bool make_tiles(GullyTiling *tiling, GullyError *error) {
    const GullySurface *surface = tiling->job->terrain->surface;
    tiling->block_count = surface->chart_count * tiling->blocks_across * tiling->blocks_down;
    tiling->blocks = gully_allocate((size_t)tiling->block_count, sizeof *tiling->blocks, error);
    tiling->tiles = gully_allocate((size_t)tiling->block_count / 4, sizeof *tiling->tiles, error);
    if (!tiling->blocks || !tiling->tiles) return false;
    tiling->tile_count = tiling->block_count / 4;
    int32_t failures = 0;
#pragma omp parallel for num_threads(tiling->job->run.threads) if (tiling->tile_count > 16) schedule(dynamic) reduction(+ : failures)
    for (int32_t k = 0; k < tiling->tile_count; k++) {
        GullyTile *tile = &tiling->tiles[k];
        lay_out(tiling, tile, k);
        weigh(surface, tile);
        tile->has_land = has_land(tiling, tile);
        failures += !find_ghosts(surface, tile) || !find_claims(tiling, tile);
    }
    if (failures) return GULLY_FAIL(error, GULLY_NO_MEMORY, "out of memory for the tiles' margins");
    measure_needs(tiling);
    return order_visits(tiling, error);
}

/* From the surface alone, as the tiles decide the bits. */
static int32_t tile_side(const GullyDropletSettings *settings, int32_t columns, int32_t rows) {
    if (settings->tile > 0) return gully_maxi(settings->tile, 8);
    return gully_clampi(gully_maxi(columns, rows) / 2, USUAL_TILE / 2, USUAL_TILE);
}

bool gully_tiling_init(GullyTiling *tiling, const GullyJob *job, GullyError *error) {
    const GullySurface *surface = job->terrain->surface;
    const GullyDropletSettings *settings = &job->physics.settings;
    const int32_t columns = gully_chart_cells(surface, surface->columns);
    const int32_t rows = gully_chart_cells(surface, surface->rows);
    const int32_t side = tile_side(settings, columns, rows);
    *tiling = (GullyTiling){.job = job};
    if (!gully_guard_init(&tiling->guard, job, error) ||
        !gully_metrics_init(&tiling->metrics, job, WALK_MARGIN, error) ||
        !divide(columns, side, &tiling->blocks_across, &tiling->block_columns, &tiling->tile_lefts,
                error) ||
        !divide(rows, side, &tiling->blocks_down, &tiling->block_rows, &tiling->tile_tops, error) ||
        !make_tiles(tiling, error))
        return false;
    const int32_t thinly = gully_lock_step_limit(cells_in(tiling->tiles->core));
    tiling->packet = gully_mini(settings->packet > 0 ? settings->packet : GULLY_PACKET_LANES, thinly);
    tiling->rounds = (uint64_t)ceil((double)tiling->guard.droplets /
                                    (gully_job_round(job) * (surface->vertex_count + 4.0)));
    return true;
}

void gully_tiling_release(GullyTiling *tiling) {
    for (int32_t k = 0; k < tiling->tile_count; k++) {
        gully_free(tiling->tiles[k].ghosts);
        gully_free(tiling->tiles[k].claims);
    }
    for (int32_t k = 0; k < 4 * tiling->tile_count; k++) free(tiling->blocks[k].inbox);
    gully_free(tiling->tiles), gully_free(tiling->blocks);
    gully_free(tiling->block_columns), gully_free(tiling->block_rows);
    gully_free(tiling->tile_lefts), gully_free(tiling->tile_tops);
    gully_metrics_release(&tiling->metrics);
    gully_guard_release(&tiling->guard);
}

bool gully_tiling_post(const GullyTiling *tiling, GullyChartPoint place, GullyArrival arrival) {
    const int32_t i = (int32_t)place.i, j = (int32_t)place.j;
    GullyBlock *block = &tiling->blocks[block_at(tiling, place.chart, i, j)];
    if (block->inbox_count == block->inbox_size) {
        const size_t size = 2 * block->inbox_size + 16;
        GullyArrival *inbox = realloc(block->inbox, size * sizeof *inbox);
        if (!inbox) return false;
        block->inbox = inbox, block->inbox_size = size;
    }
    const int32_t column = tiling->block_columns[i] / 2, row = tiling->block_rows[j] / 2;
    arrival.place = (GullyVec2){(float)(place.i - tiling->tile_lefts[column]),
                                (float)(place.j - tiling->tile_tops[row])};
    block->inbox[block->inbox_count++] = arrival;
    return true;
}
