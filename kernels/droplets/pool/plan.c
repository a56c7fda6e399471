#include "kernels/droplets/pool/plan.h"
#include "core/surface/atlas.h"
#include "kernels/droplets/job.h"
#include "kernels/droplets/pool/fall.h"

/* Drops in one pass do not see each other's changes. With 4 cells each, crowds in the hollows lose
 * a fifteenth of all that is eroded. */
enum { LEAST_CELLS_PER_DROP = 6 };

static int32_t divided_up(int32_t count, int32_t by) { return (count + by - 1) / by; }

static int32_t log2_up(int32_t count) {
    int32_t bits = 0;
    while (1 << bits < count) bits++;
    return bits;
}

static void set_constants(GullyPoolPlan *plan) {
    const GullyJob *job = &plan->job;
    const GullyGuard *guard = &plan->guard;
    const GullySurface *surface = job->terrain->surface;
    static const GullyPoolEdge edges[] = {[GULLY_BORDER_OPEN] = GULLY_POOL_OPEN,
                                          [GULLY_BORDER_WALLED] = GULLY_POOL_WALLED,
                                          [GULLY_BORDER_WRAP] = GULLY_POOL_WRAPS};
    /* As fine as a float's last bit at the summit, and a sum can hold 128 times the relief. */
    const float unit = fmaxf(job->physics.relief, job->highest - job->lowest) * 0x1p-24F;
    plan->pool.is = (GullyPoolConstants){
        .vertex_count = surface->vertex_count,
        .edge = (int32_t)(surface->atlas ? GULLY_POOL_SEAMS : edges[surface->border]),
        .chart_count = surface->chart_count,
        .columns = surface->columns,
        .rows = surface->rows,
        .cell_columns = gully_chart_cells(surface, surface->columns),
        .cell_rows = gully_chart_cells(surface, surface->rows),
        .point = gully_mini(16, 30 - log2_up(gully_maxi(surface->columns, surface->rows))),
        .even_cells = surface->row_widths != NULL,
        .brushed = job->rule->brushed,
        .settle = job->physics.settings.settle,
        .lifetime = job->physics.settings.lifetime,
        .unit = unit,
        .per_unit = 1 / unit,
        .rounding =
            2 + (int32_t)fminf(fmaxf(-job->lowest, job->highest) * 0x1p-23F / unit, 0x1p24F),
        .widest_cell = 1,
        .per_area = 1 / guard->mean_area,
        .least_held = nextafterf(guard->base, INFINITY),
        .lowest = job->lowest,
        .base = guard->base,
        .shore = guard->shore,
        .slack = guard->slack,
        .wettest = guard->wettest,
        .kept_from = guard->ceiling.kept_from,
        .sea_level = guard->ceiling.sea_level,
        .summit = guard->ceiling.summit,
    };
}

static void borrow_layers(GullyPoolPlan *plan) {
    const size_t layer = plan->pool.is.vertex_count * sizeof(float);
#define BORROW(name) plan->sizes.name = (plan->pool.name = plan->guard.name) ? layer : 0
    BORROW(heights);
    BORROW(floors);
    BORROW(softness);
    BORROW(protect);
    BORROW(rain);
#undef BORROW
    plan->sizes.due = plan->sizes.crowds = layer;
}

/* ---- The surface ---- */

static bool describe_sphere(GullyPoolPlan *plan, GullyError *error) {
    const GullySurface *surface = plan->job.terrain->surface;
    GullyPool *pool = &plan->pool;
    pool->areas = surface->chart_areas;
    plan->sizes.areas = (size_t)surface->columns * (size_t)surface->rows * sizeof(float);
    pool->is.metric_shift = log2_up(surface->columns / plan->metrics.side);
    pool->is.least_determinant = INFINITY;
    for (int32_t k = 0; k < plan->metrics.side * plan->metrics.side; k++)
        pool->is.least_determinant =
            fminf(pool->is.least_determinant, metric_determinant(pool->metrics + 4 * k));

    const int32_t count = surface->chart_count * GULLY_EDGES;
    plan->sizes.seams = (size_t)count * sizeof *pool->seams;
    GullyPoolSeam *seams = gully_allocate(1, plan->sizes.seams, error);
    pool->seams = seams;
    for (int32_t k = 0; seams && k < count; k++) {
        const GullySeam seam = surface->atlas->seams[k / GULLY_EDGES][k % GULLY_EDGES];
        seams[k] = (GullyPoolSeam){seam.chart,
                                   seam.turn.ii,
                                   seam.turn.ij,
                                   seam.turn.ji,
                                   seam.turn.jj,
                                   (uint32_t)seam.shift_i << pool->is.point,
                                   (uint32_t)seam.shift_j << pool->is.point};
    }
    return seams;
}

static bool describe_plane(GullyPoolPlan *plan, GullyError *error) {
    const GullySurface *surface = plan->job.terrain->surface;
    GullyPool *pool = &plan->pool;
    if (!surface->row_widths) return true;
    plan->sizes.areas = (size_t)surface->rows * sizeof(float);
    float *areas = gully_allocate(1, plan->sizes.areas, error);
    pool->areas = areas;
    for (uint32_t j = 0; areas && j < (uint32_t)surface->rows; j++) {
        areas[j] = (float)gully_surface_area(surface, j * (uint32_t)surface->columns);
        pool->is.widest_cell = fmaxf(pool->is.widest_cell, areas[j] * pool->is.per_area);
    }
    return areas;
}

/* What the brush would take from beyond a rim, it takes from the mirror image inside. */
static int32_t mirrored(int32_t line, int32_t count) {
    return gully_clampi(line < 0       ? -1 - line
                        : line < count ? line
                                       : 2 * count - 1 - line,
                        0, count - 1);
}

static bool list_frames(GullyPoolPlan *plan, GullyError *error) {
    const GullySurface *surface = plan->job.terrain->surface;
    GullyPool *pool = &plan->pool;
    const int32_t depth = pool->is.reach + 1, columns = surface->columns, rows = surface->rows;
    const bool has_rim = pool->is.edge == GULLY_POOL_OPEN || pool->is.edge == GULLY_POOL_WALLED;
    plan->sizes.frames = frame_index(pool, surface->chart_count, -depth, -depth) * sizeof(uint32_t);
    uint32_t *frames = gully_allocate(1, plan->sizes.frames, error);
    pool->frames = frames;
    for (int32_t chart = 0; frames && chart < surface->chart_count; chart++)
        for (int32_t j = -depth; j < rows + depth; j++)
            for (int32_t i = -depth; i < columns + depth; i++) {
                if (i == 0 && j >= 0 && j < rows) i = columns;
                frames[frame_index(pool, chart, i, j)] =
                    has_rim
                        ? gully_chart_vertex(surface, 0, mirrored(i, columns), mirrored(j, rows))
                        : gully_chart_vertex(surface, chart, i, j);
            }
    return frames;
}

static bool list_held(GullyPoolPlan *plan, GullyError *error) {
    const GullyGuard *guard = &plan->guard;
    if (!guard->floors) return true;
    const uint32_t count = guard->surface->vertex_count;
    for (uint32_t v = 0; v < count; v++) plan->held_count += gully_guard_holds(guard, v);
    plan->sizes.held = (size_t)plan->held_count * sizeof(GullyHeld);
    GullyHeld *held = gully_allocate(1, plan->sizes.held, error);
    plan->pool.held = held;
    if (!held) return false;
    for (uint32_t v = 0; v < count; v++) {
        if (!gully_guard_holds(guard, v)) continue;
        uint32_t near[GULLY_MAX_NEIGHBOURS];
        held->vertex = v;
        for (int32_t k = gully_surface_neighbours(guard->surface, v, near); k-- > 0;)
            if (!gully_guard_holds(guard, near[k])) held->inner[held->inner_count++] = near[k];
        held++;
    }
    return true;
}

/* ---- The slots ---- */

/* The steps for each cell after which cuts must have been brushed. */
static double steps_per_round(const GullyJob *job) {
    return gully_job_round(job) * job->physics.settings.lifetime;
}

/* So many that a round lasts a pass for each colour. */
static double cells_per_drop(const GullyJob *job) {
    return fmax(LEAST_CELLS_PER_DROP,
                job->rule->brushed ? GULLY_PANEL_COLOURS / steps_per_round(job) : 0);
}

/* The cells that live rain falls on, each counted by how wet it is. */
static double wet_cells(const GullyGuard *guard) {
    uint32_t land = 0;
    double wet = 0;
    for (uint32_t v = 0; v < guard->surface->vertex_count; v++) {
        const bool is_land = gully_guard_is_land(guard, v);
        land += is_land;
        if (guard->rain && is_land && guard->rain[v] > 0)
            wet += (double)(guard->rain[v] / guard->wettest);
    }
    return guard->rain ? wet : land;
}

/* Returns the cells that a group has to itself. */
static double plan_live(GullyPoolPlan *plan, int32_t drops) {
    const double wet = wet_cells(&plan->guard);
    plan->rains = wet > 0;
    const double cells = plan->rains ? wet : plan->pool.is.vertex_count;
    const int32_t most = (int32_t)gully_clamp(cells / cells_per_drop(&plan->job), 1, drops);
    plan->slot_count = drops;
    plan->pool.is.most_started = plan->job.physics.settings.droplets;
    plan->group = divided_up(drops, divided_up(drops, most));
    /* A tick must stay short, even where there is no land to find. */
    plan->pool.is.tries = 32 + 256 / drops;
    return cells;
}

static double patch_area(const GullyPool *pool, int32_t slot) {
    const PoolPatch patch = patch_of(pool, slot);
    const double cells = (double)patch.width * patch.height;
    if (pool->is.edge != GULLY_POOL_SEAMS) return cells;
    const int32_t half = 1 << (pool->is.point - 1);
    const PoolPlace centre = {0, (2 * patch.left + patch.width) * half,
                              (2 * patch.top + patch.height) * half};
    return cells / (double)metric_determinant(metric_at(pool, centre));
}

/* By area. Rounding the running total loses no droplet, and doing so at random leaves no pattern.
 */
static bool share_quotas(GullyPoolPlan *plan, GullyError *error) {
    GullyPool *pool = &plan->pool;
    const int32_t per_chart = pool->is.patches_across * pool->is.patches_down;
    plan->sizes.quotas = (size_t)plan->slot_count * sizeof *pool->quotas;
    pool->quotas = gully_allocate(1, plan->sizes.quotas, error);
    double *before = gully_allocate((size_t)per_chart + 1, sizeof *before, error);
    if (!pool->quotas || !before) {
        gully_free(before);
        return false;
    }
    for (int32_t k = 0; k < per_chart; k++) before[k + 1] = before[k] + patch_area(pool, k);
    const uint64_t total = plan->guard.droplets, seed = gully_random(plan->job.seed, 0);
    const double scale = (double)total / (before[per_chart] * pool->is.chart_count);
    uint64_t given = 0;
    for (int32_t chart = 0, slot = 0; chart < pool->is.chart_count; chart++)
        for (int32_t k = 1; k <= per_chart; k++, slot++) {
            uint64_t due = (uint64_t)((chart * before[per_chart] + before[k]) * scale +
                                      gully_random_unit(seed, (uint64_t)slot));
            if (due > total || slot == plan->slot_count - 1) due = total;
            pool->quotas[slot] = due > given ? (int32_t)(due - given) : 0;
            given += (uint64_t)pool->quotas[slot];
        }
    gully_free(before);
    return true;
}

/* Returns the cells that a group has to itself. */
static double plan_batch(GullyPoolPlan *plan) {
    GullyPoolConstants *is = &plan->pool.is;
    const double cells = (double)is->chart_count * is->cell_columns * is->cell_rows;
    const double least = cells_per_drop(&plan->job);
    /* Light rain needs fewer slots, but a sphere's patch must stay small enough to be even. */
    const double light = fmin(sqrt(cells / fmax((double)plan->guard.droplets, 1)),
                              is->edge == GULLY_POOL_SEAMS ? is->columns / 16 : GULLY_MAX_SIDE);
    is->patch = (int32_t)fmax(ceil(sqrt(least)), light);
    is->patches_across = divided_up(is->cell_columns, is->patch);
    is->patches_down = divided_up(is->cell_rows, is->patch);
    is->tries = 32;
    plan->slot_count = is->chart_count * is->patches_across * is->patches_down;
    const bool whole_patches = is->patch <= gully_mini(is->cell_columns, is->cell_rows);
    plan->group =
        whole_patches ? plan->slot_count : (int32_t)gully_clamp(cells / least, 1, plan->slot_count);
    plan->rains = true;
    return cells;
}

static void plan_passes(GullyPoolPlan *plan, int32_t live_drops) {
    const double cells = live_drops ? plan_live(plan, live_drops) : plan_batch(plan);
    const double density = plan->group / cells;
    plan->group_count = divided_up(plan->slot_count, plan->group);
    /* Live rain brushes a colour in every tick, so that each cut shows within four. */
    const double gap = steps_per_round(&plan->job) / (GULLY_PANEL_COLOURS * density);
    plan->brush_gap = (int32_t)gully_clamp(gap, 1, live_drops ? plan->group_count : INT32_MAX);
    plan->held_slice = (int32_t)ceil(plan->held_count * fmin(density, 1));

    /* A vector may run on past the last slot. */
    const uint32_t packet = GULLY_PACKET_LANES, slots = (uint32_t)plan->slot_count;
    const uint32_t stride = plan->pool.is.slot_stride = (slots + 2 * packet - 1) / packet * packet;
    plan->sizes.drop_ints = (size_t)stride * GULLY_DROP_INTS * sizeof(int32_t);
    plan->sizes.drop_floats = (size_t)stride * GULLY_DROP_FLOATS * sizeof(float);
}

bool gully_pool_plan_init(GullyPoolPlan *plan, const GullyJob *job, int32_t live_drops,
                          GullyError *error) {
    *plan = (GullyPoolPlan){.job = *job};
    if (!gully_guard_init(&plan->guard, &plan->job, error) ||
        !gully_metrics_init(&plan->metrics, job, 0, error))
        return false;
    set_constants(plan);
    borrow_layers(plan);
    const size_t side = (size_t)(plan->pool.is.metric_side = plan->metrics.side);
    plan->pool.metrics = &plan->metrics.table->ix;
    plan->sizes.metrics = side * side * sizeof(GullyMetric);
    if (!(job->terrain->surface->atlas ? describe_sphere : describe_plane)(plan, error) ||
        !gully_pool_plan_panels(plan, error) || !list_frames(plan, error) ||
        !list_held(plan, error))
        return false;
    plan_passes(plan, live_drops);
    return live_drops || share_quotas(plan, error);
}

void gully_pool_plan_release(GullyPoolPlan *plan) {
    const GullyPool *pool = &plan->pool;
    const void *const owned[] = {pool->is.even_cells ? pool->areas : NULL,
                                 pool->seams,
                                 pool->frames,
                                 pool->panels,
                                 pool->taps,
                                 pool->held,
                                 pool->quotas};
    for (size_t k = 0; k < GULLY_COUNT(owned); k++) gully_free((void *)owned[k]);
    gully_metrics_release(&plan->metrics);
    gully_guard_release(&plan->guard);
}

GullyPoolPass gully_pool_pass(const GullyPoolPlan *plan, const GullyPoolRun *run, int32_t index) {
    const uint64_t number = run->first + (uint64_t)index;
    const uint64_t key = gully_random(plan->job.seed, number + 1);
    const uint64_t tick = number / (uint64_t)plan->group_count;
    /* Only cuts that have been brushed pay for deposits. So until its first drops have ended, and
     * left some ground to spare, a batch brushes as often as live rain. */
    const bool early = tick < STAGGERED_TICKS + (uint64_t)plan->pool.is.lifetime;
    const uint64_t gap =
        (uint64_t)(early ? gully_mini(plan->brush_gap, plan->group_count) : plan->brush_gap);
    GullyPoolPass pass = {.keys = {(uint32_t)key, (uint32_t)(key >> 32)},
                          .stagger = tick < INT32_MAX ? (int32_t)tick : INT32_MAX};
    if (run->draining || (number + 1) % gap == 0) {
        const uint64_t colour = (run->draining ? number : number / gap) % GULLY_PANEL_COLOURS;
        pass.first_panel = plan->colour_starts[colour];
        pass.end_panel = plan->colour_starts[colour + 1];
    }
    if (run->draining) return pass;
    pass.first_slot = (int32_t)(number % (uint64_t)plan->group_count) * plan->group;
    pass.end_slot = gully_mini(pass.first_slot + plan->group, plan->slot_count);
    if (plan->held_count == 0) return pass;
    const uint64_t slices = (uint64_t)divided_up(plan->held_count, plan->held_slice);
    pass.first_held = (int32_t)(number % slices) * plan->held_slice;
    pass.end_held = gully_mini(pass.first_held + plan->held_slice, plan->held_count);
    return pass;
}

void gully_pool_book(const GullyPoolPlan *plan, const GullyTally *tally, GullyLedger *ledger) {
    const double unit = (double)plan->pool.is.unit;
    const int64_t lowered = tally->of[GULLY_TALLY_LOWERED], raised = tally->of[GULLY_TALLY_RAISED];
    const GullyLedger books = {
        .eroded = (double)lowered * unit,
        .deposited = (double)raised * unit,
        .carried = (double)(lowered - raised) * unit,
        .droplets =
            (uint64_t)tally->of[plan->pool.quotas ? GULLY_TALLY_FALLEN : GULLY_TALLY_STARTED],
        .steps = (uint64_t)tally->of[GULLY_TALLY_STEPS]};
    gully_guard_book(&plan->guard, &books, ledger);
}
