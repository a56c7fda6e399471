#include "kernels/droplets/tiles/tiling.h"
#include "kernels/droplets/job.h"
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_TILE = 128, /* its window's two planes stay in a 512 KB cache */

    WIDEST_MARGIN = 30, /* wider means fewer hand-overs, but more to copy and brush */
    LONGEST_MOVE = 2,   /* in the most skewed chart's cells, rounded up */
    SHOWERS = 3,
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

static void find_walk(const GullyTiling *tiling, GullyTile *tile) {
    const GullySurface *surface = tiling->job->terrain->surface;
    const GullyRect chart = {0, 0, gully_chart_cells(surface, surface->columns),
                             gully_chart_cells(surface, surface->rows)};
    const GullyRect walk = gully_grown(tile->core, tiling->margin);
    const bool has_rim = !surface->atlas && surface->border != GULLY_BORDER_WRAP;
    tile->walk = has_rim ? gully_overlap(walk, chart) : walk;
    tile->has_corner = surface->atlas && (walk.left < 0 || walk.right > chart.right) &&
                       (walk.top < 0 || walk.bottom > chart.bottom);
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

    find_walk(tiling, tile);
    /* A droplet's first exchange here is where it came from, and its last move ends outside. */
    tile->window = gully_grown(tile->walk, tile->brush.reach + LONGEST_MOVE);
    tile->window.right++, tile->window.bottom++;
    tile->own = gully_overlap(tile->window, (GullyRect){0, 0, surface->columns, surface->rows});
    /* An odd number of cache lines a row spreads the rows over the cache's sets. */
    const int32_t width = tile->window.right - tile->window.left;
    tile->stride = ((width + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT | 1) * ROW_ALIGNMENT;
}

static int32_t mirrored(int32_t index, int32_t count) {
    return gully_clampi(index < 0       ? -1 - index
                        : index < count ? index
                                        : 2 * count - 1 - index,
                        0, count - 1);
}

/* What the brush spills over a plane's rim is folded back, or the rim would be left standing. */
static uint32_t ghost_vertex(const GullySurface *surface, int32_t chart, int32_t i, int32_t j) {
    const uint32_t vertex = gully_chart_vertex(surface, chart, i, j);
    if (vertex != GULLY_NO_VERTEX) return vertex;
    return gully_chart_vertex(surface, 0, mirrored(i, surface->columns),
                              mirrored(j, surface->rows));
}

/* How many of the `most` vertices from (i, j) along a row lie in a straight line in one chart. */
static GullyGhosts ghosts_from(const GullySurface *surface, int32_t chart, int32_t i, int32_t j,
                               int32_t most) {
    const uint32_t first = ghost_vertex(surface, chart, i, j);
    const GullyChartPoint start = gully_chart_point(surface, first);
    const GullyChartPoint next = gully_chart_point(surface, ghost_vertex(surface, chart, i + 1, j));
    const int32_t step_i = (int32_t)(next.i - start.i), step_j = (int32_t)(next.j - start.j);
    GullyGhosts line = {.length = 1, .vertex = first};
    if (gully_maxi(abs(step_i), abs(step_j)) != 1 ||
        fmax(start.i - surface->columns, start.j - surface->rows) >= 0)
        return line;
    line.step = step_j * surface->columns + step_i;
    /* Charts are convex, so a line that is still in one at its end never left it; unless the chart
     * is so small that the line may have gone round the planet. */
    const bool bisect = surface->columns >= 32;
    for (int32_t beyond = most + 1; line.length + 1 < beyond;) {
        const int32_t trial = !bisect         ? line.length + 1
                              : beyond > most ? most
                                              : (line.length + beyond) / 2;
        const int32_t end_i = (int32_t)start.i + (trial - 1) * step_i;
        const int32_t end_j = (int32_t)start.j + (trial - 1) * step_j;
        const bool holds = end_i >= 0 && end_j >= 0 && end_i < surface->columns &&
                           end_j < surface->rows &&
                           ghost_vertex(surface, chart, i + trial - 1, j) ==
                               first + (uint32_t)((trial - 1) * line.step);
        *(holds ? &line.length : &beyond) = trial;
    }
    return line;
}

static bool add_ghosts(const GullySurface *surface, GullyTile *tile, int32_t j, int32_t from,
                       int32_t to) {
    for (int32_t i = from; i < to;) {
        const size_t count = (size_t)tile->ghost_count;
        if ((count & (count - 1)) == 0) {
            GullyGhosts *more = realloc(tile->ghosts, (2 * count + 1) * sizeof *more);
            if (!more) return false;
            tile->ghosts = more;
        }
        GullyGhosts line = ghosts_from(surface, tile->chart, i, j, to - i);
        line.offset = (j - tile->window.top) * tile->stride + i - tile->window.left;
        tile->ghosts[tile->ghost_count++] = line;
        i += line.length;
    }
    return true;
}

static bool find_ghosts(const GullySurface *surface, GullyTile *tile) {
    const GullyRect window = tile->window, own = tile->own;
    for (int32_t j = window.top; j < window.bottom; j++) {
        const bool beside = j >= own.top && j < own.bottom;
        if (!add_ghosts(surface, tile, j, window.left, beside ? own.left : window.right) ||
            (beside && !add_ghosts(surface, tile, j, own.right, window.right)))
            return false;
    }
    return true;
}

/* Claims every block in the rectangle between two vertices of one chart. */
static bool claim_between(const GullyTiling *tiling, GullyTile *tile, GullyChartPoint a,
                          GullyChartPoint b) {
    const int32_t *columns = tiling->block_columns, *rows = tiling->block_rows;
    const int32_t left = columns[(int32_t)fmin(a.i, b.i)], right = columns[(int32_t)fmax(a.i, b.i)];
    for (int32_t row = rows[(int32_t)fmin(a.j, b.j)]; row <= rows[(int32_t)fmax(a.j, b.j)]; row++)
        for (int32_t column = left; column <= right; column++) {
            const int32_t block =
                (a.chart * tiling->blocks_down + row) * tiling->blocks_across + column;
            int32_t k = tile->claim_count;
            while (k > 0 && tile->claims[k - 1].block != block) k--;
            if (k > 0) continue;
            GullyClaim *more =
                realloc(tile->claims, (size_t)(tile->claim_count + 1) * sizeof *more);
            if (!more) return false;
            tile->claims = more;
            tile->claims[tile->claim_count++] = (GullyClaim){.block = block};
        }
    return true;
}

static bool find_claims(const GullyTiling *tiling, GullyTile *tile) {
    const GullySurface *surface = tiling->job->terrain->surface;
    const GullyRect own = tile->own;
    /* Its own four blocks too, though a chart of one cell has no vertex in some. */
    bool claimed =
        claim_between(tiling, tile, (GullyChartPoint){tile->chart, own.left, own.top},
                      (GullyChartPoint){tile->chart, gully_maxi(own.right - 1, tile->core.right),
                                        gully_maxi(own.bottom - 1, tile->core.bottom)});
    for (int32_t k = 0; claimed && k < tile->ghost_count; k++) {
        const GullyGhosts line = tile->ghosts[k];

        const uint32_t end = line.vertex + (uint32_t)((line.length - 1) * line.step);
        claimed = claim_between(tiling, tile, gully_chart_point(surface, line.vertex),
                                gully_chart_point(surface, end));
    }
    return claimed;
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
    tile->share = (double)gully_cells_in(core);
    if (!surface->atlas) return;
    enum { SAMPLES = 16 };
    double sum = 0;
    for (int32_t row = 0; row < SAMPLES; row++)
        for (int32_t column = 0; column < SAMPLES; column++) {
            const int32_t i =
                core.left + (2 * column + 1) * (core.right - core.left) / (2 * SAMPLES);
            const int32_t j = core.top + (2 * row + 1) * (core.bottom - core.top) / (2 * SAMPLES);
            const float area =
                surface->chart_areas[(size_t)j * (size_t)surface->columns + (size_t)i];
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
        const size_t ghosts = (size_t)(gully_cells_in(tile->window) - gully_cells_in(tile->own));
        if (ghosts > tiling->ghost_size) tiling->ghost_size = ghosts;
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

/* Where it can, the margin lasts a droplet's life. Otherwise droplets are handed over, and a margin
 * that ended in the same place each time would leave a line in the ground. */
static void choose_margin(GullyTiling *tiling, int32_t cells) {
    const GullySurface *surface = tiling->job->terrain->surface;
    const int32_t lifetime = tiling->job->physics.settings.lifetime;
    /* No vertex may be walked on twice in one window, or a hollow there would be filled twice. */
    const int32_t room = surface->atlas                         ? cells / 4
                         : surface->border == GULLY_BORDER_WRAP ? gully_maxi(cells - 2, 0) / 4
                                                                : WIDEST_MARGIN;
    tiling->margin = gully_mini(gully_mini(lifetime, WIDEST_MARGIN), room);
    tiling->dither = tiling->margin < lifetime ? tiling->margin / 2 : 0;
}

bool gully_tiling_init(GullyTiling *tiling, const GullyJob *job, GullyError *error) {
    const GullySurface *surface = job->terrain->surface;
    const GullyDropletSettings *settings = &job->physics.settings;
    const int32_t columns = gully_chart_cells(surface, surface->columns);
    const int32_t rows = gully_chart_cells(surface, surface->rows);
    const int32_t side = settings->tile > 0 ? gully_maxi(settings->tile, 8) : USUAL_TILE;
    /* On a wrapping plane, one tile's margin must not come round to meet it. */
    const bool wraps = !surface->atlas && surface->border == GULLY_BORDER_WRAP;
    const int32_t width = wraps ? gully_mini(side, (columns + 1) / 2) : side;
    const int32_t height = wraps ? gully_mini(side, (rows + 1) / 2) : side;
    *tiling = (GullyTiling){.job = job, .showers = SHOWERS};
    choose_margin(tiling, gully_mini(columns, rows));
    if (!gully_guard_init(&tiling->guard, job, error) ||
        !gully_metrics_init(&tiling->metrics, job, tiling->margin, error) ||
        !divide(columns, width, &tiling->blocks_across, &tiling->block_columns, &tiling->tile_lefts,
                error) ||
        !divide(rows, height, &tiling->blocks_down, &tiling->block_rows, &tiling->tile_tops,
                error) ||
        !make_tiles(tiling, error))
        return false;
    const int32_t thinly = gully_lock_step_limit(gully_cells_in(tiling->tiles->core));
    tiling->packet =
        gully_mini(settings->packet > 0 ? settings->packet : GULLY_PACKET_LANES, thinly);
    tiling->rounds =
        (uint64_t)ceil((double)tiling->guard.droplets /
                       (SHOWERS * gully_job_round(job) * (surface->vertex_count + 4.0)));
    return true;
}

void gully_tiling_release(GullyTiling *tiling) {
    for (int32_t k = 0; k < tiling->tile_count; k++) {
        free(tiling->tiles[k].ghosts);
        free(tiling->tiles[k].claims);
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
