/* A kernel for dry planes: droplets move in lock-step over the whole map, with no tiles, and each
 * cut is brushed at once. It runs any rule that has a brush, through job->step. */
#include "example.h"

enum { REACH = 2 };

typedef struct Place {
    float x, y;
} Place;

typedef struct Rain {
    GullyPacket packet;
    Place now[GULLY_PACKET_LANES], last[GULLY_PACKET_LANES];
    bool live[GULLY_PACKET_LANES];
    const GullyJob *job;
    float *heights;
    int32_t columns, rows;
    GullyLedger books; /* in metres over a cell */
} Rain;

/* The rim keeps its height, and nothing is cut below the lowest land: either would run away. */
static float add(Rain *rain, int32_t i, int32_t j, float amount) {
    if (i < 1 || j < 1 || i > rain->columns - 2 || j > rain->rows - 2) return 0;
    float *height = &rain->heights[(size_t)j * (size_t)rain->columns + (size_t)i];
    amount = fmaxf(amount, rain->job->lowest - *height);
    *height += amount;
    return amount;
}

/* Cuts go through binomial weights round the nearest vertex, and deposits onto the cell's corners.
 */
static void exchange(Rain *rain, int32_t lane) {
    static const float weights[] = {1 / 16.0F, 4 / 16.0F, 6 / 16.0F, 4 / 16.0F, 1 / 16.0F};
    const float amount = rain->packet.amount[lane];
    const int32_t i = (int32_t)rain->last[lane].x, j = (int32_t)rain->last[lane].y;
    const float u = rain->last[lane].x - (float)i, v = rain->last[lane].y - (float)j;
    float moved = 0;
    if (amount < 0) {
        for (int32_t down = -REACH; down <= REACH; down++)
            for (int32_t across = -REACH; across <= REACH; across++)
                moved += add(rain, i + (u > 0.5F) + across, j + (v > 0.5F) + down,
                             amount * weights[REACH + across] * weights[REACH + down]);
        rain->books.eroded -= (double)moved;
    } else {
        moved = add(rain, i, j, amount * (1 - u) * (1 - v)) +
                add(rain, i + 1, j, amount * u * (1 - v)) +
                add(rain, i, j + 1, amount * (1 - u) * v) + add(rain, i + 1, j + 1, amount * u * v);
        rain->books.deposited += (double)moved;
    }
    rain->packet.load[lane] += amount - moved;
}

/* Tells the rule what the droplet has found. */
static void sense(Rain *rain, int32_t lane) {
    GullyPacket *p = &rain->packet;
    const int32_t i = (int32_t)rain->now[lane].x, j = (int32_t)rain->now[lane].y;
    const float u = rain->now[lane].x - (float)i, v = rain->now[lane].y - (float)j;
    const float *upper = rain->heights + (size_t)j * (size_t)rain->columns + i;
    const float *lower = upper + rain->columns;
    const float top = upper[0] + (upper[1] - upper[0]) * u,
                bottom = lower[0] + (lower[1] - lower[0]) * u;
    const float height = top + (bottom - top) * v - rain->job->lowest;
    p->rise[lane] = p->age[lane] ? height - p->height[lane] : 0;
    p->height[lane] = height;
    p->slope_x[lane] = (upper[1] - upper[0]) * (1 - v) + (lower[1] - lower[0]) * v;
    p->slope_y[lane] = bottom - top;
    p->landed[lane] = p->age[lane] >= rain->job->physics.settings.lifetime ? -1 : 0;
}

/* Returns whether the droplet lives on. */
static bool move(Rain *rain, int32_t lane) {
    GullyPacket *p = &rain->packet;
    const Place from = rain->last[lane] = rain->now[lane];
    const Place to = rain->now[lane] =
        (Place){from.x + p->heading_x[lane], from.y + p->heading_y[lane]};
    const bool inside = to.x >= 0 && to.y >= 0 && to.x < (float)(rain->columns - 1) &&
                        to.y < (float)(rain->rows - 1);
    if (inside && !p->landed[lane] && (to.x != from.x || to.y != from.y)) {
        p->age[lane]++;
        rain->books.steps++;
        return true;
    }
    rain->books.carried += (double)p->load[lane];
    return false;
}

static void run_packet(Rain *rain, int32_t count) {
    GullyPacket *p = &rain->packet;
    *p = (GullyPacket){0};
    for (int32_t lane = 0; lane < count; lane++) {
        const uint64_t stream =
            gully_random(rain->job->physics.settings.seed, rain->books.droplets++);
        const double short_of_rim = 1.01;
        rain->now[lane] = rain->last[lane] =
            (Place){(float)(gully_random_unit(stream, 0) * (rain->columns - short_of_rim)),
                    (float)(gully_random_unit(stream, 1) * (rain->rows - short_of_rim))};
        p->speed[lane] = p->water[lane] = p->softness[lane] = 1;
        p->chance[lane] = (int32_t)(stream >> 33);
        rain->live[lane] = true;
    }
    for (int32_t live = count; live > 0;) {
        for (int32_t lane = 0; lane < count; lane++)
            if (rain->live[lane]) sense(rain, lane);
        rain->job->step(p, count, &rain->job->physics);
        for (int32_t lane = 0; lane < count; lane++) {
            if (!rain->live[lane]) continue;
            exchange(rain, lane);
            if (!(rain->live[lane] = move(rain, lane))) live--;
        }
    }
}

static bool can_run(const GullyJob *job) {
    const GullyTerrain *terrain = job->terrain;
    const GullySurface *surface = terrain->surface;
    const GullyDropletSettings *settings = &job->physics.settings;
    const bool square_cells =
        surface->shape == GULLY_PLANE && surface->cell_x == surface->cell_y && !surface->row_widths;
    const bool layered = gully_terrain_layer(terrain, GULLY_LAYER_RAIN) ||
                         gully_terrain_layer(terrain, GULLY_LAYER_HARDNESS) ||
                         gully_terrain_layer(terrain, GULLY_LAYER_PROTECT) ||
                         gully_terrain_layer(terrain, GULLY_LAYER_SEA);
    return square_cells && surface->border == GULLY_BORDER_OPEN && !layered && !job->voids &&
           (double)job->lowest > terrain->sea_level && job->rule->brushed && settings->brush == 3 &&
           !settings->settle && !settings->keep_coast;
}

bool lockstep_erode(const GullyJob *job, GullyLedger *ledger, GullyError *error) {
    if (!can_run(job))
        return GULLY_FAIL(error, GULLY_UNSUPPORTED,
                          "lockstep takes only a dry, open plane and a brush of 3");
    const GullySurface *surface = job->terrain->surface;
    Rain rain = {.job = job,
                 .heights = job->terrain->heights,
                 .columns = surface->columns,
                 .rows = surface->rows};
    /* Droplets in one packet do not see each other's cuts, so a small map gets few at a time. */
    const uint64_t packet =
        (uint64_t)gully_clampi((int32_t)(surface->vertex_count / 256), 1, GULLY_PACKET_LANES);
    bool going = true;
    while (going && rain.books.droplets < job->droplets) {
        const uint64_t left = job->droplets - rain.books.droplets;
        run_packet(&rain, (int32_t)(left < packet ? left : packet));
        going = gully_run_report(&job->run, "droplets",
                                 (double)rain.books.droplets / (double)job->droplets, error);
    }
    const double area = surface->cell_x * surface->cell_y;
    ledger->eroded += rain.books.eroded * area;
    ledger->deposited += rain.books.deposited * area;
    ledger->carried += rain.books.carried * area;
    ledger->droplets += rain.books.droplets;
    ledger->steps += rain.books.steps;
    return going;
}
