#include "kernels/droplets/tiles/tiling.h"
#include "core/base/bits.h"
#include "kernels/droplets/job.h"
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_TILE = 128, /* its window's two planes stay in a 512 KB cache */

    WIDEST_MARGIN = 30, /* wider means fewer hand-overs, but more to copy and brush */
    LONGEST_MOVE = 2,   /* in the most skewed chart's cells, rounded up */
    SHOWERS = 6,        /* more save copying, but let a tile get further ahead of its neighbours */
    CELLS_PER_DROPLET = 8,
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

/* Whether there is land on any of these vertices. */
static bool has_land(const GullyGuard *guard, int32_t chart, GullyRect part) {
    const GullySurface *surface = guard->surface;
    for (int32_t j = part.top; j < part.bottom; j++) {
        /* The chart's own vertices lie side by side, and the compiler can vectorise this loop. */
        int32_t i = part.left, land = 0;
        if (j < surface->rows && !guard->softness) {
            const float *row =
                guard->heights + (size_t)(chart * surface->rows + j) * (size_t)surface->columns;
            for (const int32_t end = gully_mini(part.right, surface->columns); i < end; i++)
                land |= row[i] > guard->shore;
        }
        for (; i < part.right && !land; i++)
            land = gully_guard_is_land(guard, gully_chart_vertex(surface, chart, i, j));
        if (land) return true;
    }
    return false;
}

static float land_share(const GullyTiling *tiling, const GullyTile *tile) {
    enum { SAMPLES = 4 };
    const GullyRect core = tile->core;
    int32_t land = 0;
    for (int32_t k = 0; k < SAMPLES * SAMPLES; k++) {
        const int32_t i =
            core.left + (k % SAMPLES * 2 + 1) * (core.right - core.left) / (2 * SAMPLES);
        const int32_t j =
            core.top + (k / SAMPLES * 2 + 1) * (core.bottom - core.top) / (2 * SAMPLES);
        land += gully_guard_is_land(&tiling->guard,
                                    gully_chart_vertex(tiling->guard.surface, tile->chart, i, j));
    }
    const GullyRect vertices = {core.left, core.top, core.right + 1, core.bottom + 1};
    if (land == 0) land = has_land(&tiling->guard, tile->chart, vertices);
    return (float)land / (SAMPLES * SAMPLES);
}

/* Droplets end in the sea, so a side of the tile that has no land needs no margin. */
static GullyRect with_margins(const GullyTiling *tiling, const GullyTile *tile) {
    const GullyRect c = tile->core;
    const GullyRect sides[4] = {{c.left, c.top, c.left + 1, c.bottom + 1},
                                {c.left, c.top, c.right + 1, c.top + 1},
                                {c.right, c.top, c.right + 1, c.bottom + 1},
                                {c.left, c.bottom, c.right + 1, c.bottom + 1}};
    int32_t margins[4];
    for (int32_t k = 0; k < 4; k++)
        margins[k] = tile->land_share > 0 && has_land(&tiling->guard, tile->chart, sides[k])
                         ? tiling->margin
                         : 0;
    return (GullyRect){c.left - margins[0], c.top - margins[1], c.right + margins[2],
                       c.bottom + margins[3]};
}

static void find_walk(const GullyTiling *tiling, GullyTile *tile) {
    const GullySurface *surface = tiling->job->terrain->surface;
    const GullyRect chart = {0, 0, gully_chart_cells(surface, surface->columns),
                             gully_chart_cells(surface, surface->rows)};
    const GullyRect walk = with_margins(tiling, tile);
    const bool has_rim = !surface->atlas && surface->border != GULLY_BORDER_WRAP;
    tile->walk = has_rim ? gully_overlap(walk, chart) : walk;
    tile->has_corner = surface->atlas && (walk.left < 0 || walk.right > chart.right) &&
                       (walk.top < 0 || walk.bottom > chart.bottom);
}

/* The vertices that droplets on these cells may change. A droplet's first exchange is where it came
 * from, and its last move ends outside. */
static GullyRect with_fringe(const GullyTile *tile, GullyRect cells) {
    const GullyRect grown = gully_grown(cells, tile->brush.reach + LONGEST_MOVE);
    return (GullyRect){grown.left, grown.top, grown.right + 1, grown.bottom + 1};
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

    tile->land_share = land_share(tiling, tile);
    find_walk(tiling, tile);
    tile->window = with_fringe(tile, tile->walk);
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
    const GullyRect near = gully_overlap(
        window, with_fringe(tile, (GullyRect){0, 0, surface->columns, surface->rows}));
    for (int32_t j = window.top; j < window.bottom; j++) {
        const bool beside = j >= own.top && j < own.bottom;
        /* No droplet walks diagonally past a sphere's corner, so only the fringe there is needed.
         */
        const bool far = surface->atlas && (j < near.top || j >= near.bottom);
        const int32_t left = far ? near.left : window.left, right = far ? near.right : window.right;
        if (!add_ghosts(surface, tile, j, left, beside ? own.left : right) ||
            (beside && !add_ghosts(surface, tile, j, own.right, right)))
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

/* Areas change slowly, so a few of them stand for the tile. */
static void weigh(const GullySurface *surface, GullyTile *tile) {
    const GullyRect core = tile->core;
    tile->share = (double)gully_cells_in(core);
    if (!surface->atlas) return;
    const int32_t samples = gully_mini(16, core.right - core.left);
    double sum = 0;
    for (int32_t row = 0; row < samples; row++)
        for (int32_t column = 0; column < samples; column++) {
            const int32_t i =
                core.left + (2 * column + 1) * (core.right - core.left) / (2 * samples);
            const int32_t j = core.top + (2 * row + 1) * (core.bottom - core.top) / (2 * samples);
            const float area =
                surface->chart_areas[(size_t)j * (size_t)surface->columns + (size_t)i];
            sum += (double)area;
            tile->largest_area = fmaxf(tile->largest_area, area);
        }
    tile->share *= sum / (samples * samples);
}

static int by_colour(const void *first, const void *second) {
    const GullyTile *a = first, *b = second;
    return a->colour != b->colour ? a->colour - b->colour : a->blocks[0] - b->blocks[0];
}

/* Gives each tile in turn the first colour that it can have. Returns how many there are. */
static int32_t colour_tiles(GullyTiling *tiling, uint64_t *used, int32_t stride) {
    memset(used, 0, (size_t)tiling->block_count * sizeof *used);
    int32_t colours = 0;
    for (int32_t first = 0; first < stride; first++)
        for (int32_t n = first; n < tiling->tile_count; n += stride) {
            GullyTile *tile = &tiling->tiles[n];
            uint64_t taken = 0;
            for (int32_t k = 0; k < tile->claim_count; k++) taken |= used[tile->claims[k].block];
            tile->colour = gully_lowest_bit(~taken | (uint64_t)1 << 63);
            for (int32_t k = 0; k < tile->claim_count; k++)
                used[tile->claims[k].block] |= (uint64_t)1 << tile->colour;
            colours = gully_maxi(colours, tile->colour + 1);
        }
    return colours;
}

/* Tiles of one colour share no block, so threads that take tiles in this order seldom wait. Among
 * a few tiles, one without a partner leaves a thread idle, so several orders are tried. */
static bool order_visits(GullyTiling *tiling, GullyError *error) {
    enum { FEW = 16 };
    uint64_t *used = gully_allocate((size_t)tiling->block_count, sizeof *used, error);
    if (!used) return false;
    int32_t best = 1, fewest = INT32_MAX;
    for (int32_t stride = 1; tiling->tile_count <= FEW && stride < tiling->tile_count; stride++) {
        const int32_t colours = colour_tiles(tiling, used, stride);
        if (colours < fewest) best = stride;
        fewest = gully_mini(fewest, colours);
    }
    colour_tiles(tiling, used, best);
    gully_free(used);
    GullyTile *const end = tiling->tiles + tiling->tile_count;
    double total = 0;
    for (const GullyTile *tile = tiling->tiles; tile < end; tile++) total += tile->share;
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
        tiling->window_rows =
            gully_maxi(tiling->window_rows, tile->window.bottom - tile->window.top);
    }
    while (tiling->stride > 64 << tiling->mark_shift) tiling->mark_shift++;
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

/* Light rain spends its time on the windows, and larger tiles have less margin for their area. */
static int32_t usual_side(const GullyJob *job) {
    enum { LARGE_TILE = 2 * USUAL_TILE, ENOUGH_TILES = 6 };
    const uint32_t vertices = job->terrain->surface->vertex_count;
    const bool light = (double)job->droplets < gully_job_round(job) * vertices;
    return light && vertices >= ENOUGH_TILES * LARGE_TILE * LARGE_TILE ? LARGE_TILE : USUAL_TILE;
}

bool gully_tiling_init(GullyTiling *tiling, const GullyJob *job, GullyError *error) {
    const GullySurface *surface = job->terrain->surface;
    const GullyDropletSettings *settings = &job->physics.settings;
    const int32_t columns = gully_chart_cells(surface, surface->columns);
    const int32_t rows = gully_chart_cells(surface, surface->rows);
    const int32_t side = settings->tile > 0 ? gully_maxi(settings->tile, 8) : usual_side(job);
    /* On a wrapping plane, one tile's margin must not come round to meet it. */
    const bool wraps = !surface->atlas && surface->border == GULLY_BORDER_WRAP;
    const int32_t width = wraps ? gully_mini(side, (columns + 1) / 2) : side;
    const int32_t height = wraps ? gully_mini(side, (rows + 1) / 2) : side;
    /* With no brush a visit costs little beyond its droplets, so it can be half as long. */
    *tiling = (GullyTiling){.job = job, .showers = job->rule->brushed ? SHOWERS : SHOWERS / 2};
    choose_margin(tiling, gully_mini(columns, rows));
    if (!gully_guard_init(&tiling->guard, job, error) ||
        !gully_metrics_init(&tiling->metrics, job, tiling->margin, error) ||
        !divide(columns, width, &tiling->blocks_across, &tiling->block_columns, &tiling->tile_lefts,
                error) ||
        !divide(rows, height, &tiling->blocks_down, &tiling->block_rows, &tiling->tile_tops,
                error) ||
        !make_tiles(tiling, error))
        return false;
    /* Droplets in lock-step do not see each other's deposits, so they must not crowd. */
    const int64_t thinly = gully_cells_in(tiling->tiles->walk) / CELLS_PER_DROPLET + 1;
    const int32_t packet = settings->packet > 0 ? settings->packet : GULLY_PACKET_LANES;
    tiling->packet = thinly < packet ? (int32_t)thinly : packet;
    tiling->rounds =
        (uint64_t)ceil((double)tiling->guard.droplets /
                       (tiling->showers * gully_job_round(job) * (surface->vertex_count + 4.0)));
    return true;
}

void gully_tiling_release(GullyTiling *tiling) {
    for (int32_t k = 0; k < tiling->tile_count; k++) {
        free(tiling->tiles[k].ghosts);
        free(tiling->tiles[k].claims);
    }
    for (int32_t k = 0; k < 4 * tiling->tile_count; k++) free(tiling->blocks[k].inbox);
    gully_free(tiling->tiles);
    gully_free(tiling->blocks);
    gully_free(tiling->block_columns);
    gully_free(tiling->block_rows);
    gully_free(tiling->tile_lefts);
    gully_free(tiling->tile_tops);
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
        block->inbox = inbox;
        block->inbox_size = size;
    }
    const int32_t column = tiling->block_columns[i] / 2, row = tiling->block_rows[j] / 2;
    arrival.place = (GullyVec2){(float)(place.i - tiling->tile_lefts[column]),
                                (float)(place.j - tiling->tile_tops[row])};
    block->inbox[block->inbox_count++] = arrival;
    return true;
}
