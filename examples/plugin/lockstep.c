/* A kernel for dry planes: droplets move in lock-step over the whole map, with no tiles, and each
 * cut is brushed at once. It runs any rule that has a brush, through job->step. */
#include "example.h"

enum { REACH = 2 };

typedef struct Place {
    float x, y;
} Place;

typedef struct Shower {
    GullyPacket packet;
    Place now[GULLY_PACKET_LANES], last[GULLY_PACKET_LANES];
    bool live[GULLY_PACKET_LANES];
    const GullyJob *job;
    float *heights;
    int32_t columns, rows;
    GullyLedger books; /* in metres over a cell */
} Shower;

/* The rim keeps its height, and nothing is cut below the lowest land: either would run away. */
static float add(Shower *shower, int32_t i, int32_t j, float amount) {
    if (i < 1 || j < 1 || i > shower->columns - 2 || j > shower->rows - 2) return 0;
    float *height = &shower->heights[(size_t)j * (size_t)shower->columns + (size_t)i];
    amount = fmaxf(amount, shower->job->lowest - *height);
    *height += amount;
    return amount;
}

/* Cuts go through binomial weights round the nearest vertex, and deposits onto the cell's corners.
 */
static void exchange(Shower *shower, int32_t lane) {
    static const float weights[] = {1 / 16.0F, 4 / 16.0F, 6 / 16.0F, 4 / 16.0F, 1 / 16.0F};
    const float amount = shower->packet.amount[lane];
    const int32_t i = (int32_t)shower->last[lane].x, j = (int32_t)shower->last[lane].y;
    const float u = shower->last[lane].x - (float)i, v = shower->last[lane].y - (float)j;
    float moved = 0;
    if (amount < 0) {
        for (int32_t down = -REACH; down <= REACH; down++)
            for (int32_t across = -REACH; across <= REACH; across++)
                moved += add(shower, i + (u > 0.5F) + across, j + (v > 0.5F) + down,
                             amount * weights[REACH + across] * weights[REACH + down]);
        shower->books.eroded -= (double)moved;
    } else {
        moved = add(shower, i, j, amount * (1 - u) * (1 - v)) +
                add(shower, i + 1, j, amount * u * (1 - v)) +
                add(shower, i, j + 1, amount * (1 - u) * v) +
                add(shower, i + 1, j + 1, amount * u * v);
        shower->books.deposited += (double)moved;
    }
    shower->packet.load[lane] += amount - moved;
}

/* Tells the rule what the droplet has found. */
static void sense(Shower *shower, int32_t lane) {
    GullyPacket *p = &shower->packet;
    const int32_t i = (int32_t)shower->now[lane].x, j = (int32_t)shower->now[lane].y;
    const float u = shower->now[lane].x - (float)i, v = shower->now[lane].y - (float)j;
    const float *upper = shower->heights + (size_t)j * (size_t)shower->columns + i;
    const float *lower = upper + shower->columns;
    const float top = upper[0] + (upper[1] - upper[0]) * u,
                bottom = lower[0] + (lower[1] - lower[0]) * u;
    const float height = top + (bottom - top) * v - shower->job->lowest;
    p->rise[lane] = p->age[lane] ? height - p->height[lane] : 0;
    p->height[lane] = height;
    p->slope_x[lane] = (upper[1] - upper[0]) * (1 - v) + (lower[1] - lower[0]) * v;
    p->slope_y[lane] = bottom - top;
    p->landed[lane] = p->age[lane] >= shower->job->physics.settings.lifetime ? -1 : 0;
}

/* Returns whether the droplet lives on. */
static bool move(Shower *shower, int32_t lane) {
    GullyPacket *p = &shower->packet;
    const Place from = shower->last[lane] = shower->now[lane];
    const Place to = shower->now[lane] =
        (Place){from.x + p->heading_x[lane], from.y + p->heading_y[lane]};
    const bool inside = to.x >= 0 && to.y >= 0 && to.x < (float)(shower->columns - 1) &&
                        to.y < (float)(shower->rows - 1);
    if (inside && !p->landed[lane] && (to.x != from.x || to.y != from.y)) {
        p->age[lane]++;
        shower->books.steps++;
        return true;
    }
    shower->books.carried += (double)p->load[lane];
    return false;
}

static void run_packet(Shower *shower, int32_t count) {
    GullyPacket *p = &shower->packet;
    *p = (GullyPacket){0};
    for (int32_t lane = 0; lane < count; lane++) {
        const uint64_t stream =
            gully_random(shower->job->physics.settings.seed, shower->books.droplets++);
        const double short_of_rim = 1.01;
        shower->now[lane] = shower->last[lane] =
            (Place){(float)(gully_random_unit(stream, 0) * (shower->columns - short_of_rim)),
                    (float)(gully_random_unit(stream, 1) * (shower->rows - short_of_rim))};
        p->speed[lane] = p->water[lane] = p->softness[lane] = 1;
        p->chance[lane] = (int32_t)(stream >> 33);
        shower->live[lane] = true;
    }
    for (int32_t live = count; live > 0;) {
        for (int32_t lane = 0; lane < count; lane++)
            if (shower->live[lane]) sense(shower, lane);
        shower->job->step(p, count, &shower->job->physics);
        for (int32_t lane = 0; lane < count; lane++) {
            if (!shower->live[lane]) continue;
            exchange(shower, lane);
            if (!(shower->live[lane] = move(shower, lane))) live--;
        }
    }
}

static bool can_run(const GullyJob *job) {
    const GullyTerrain *terrain = job->terrain;
    const GullySurface *surface = terrain->surface;
    const GullyDropletSettings *settings = &job->physics.settings;
    const bool square_cells = surface->shape == GULLY_PLANE && surface->cell_x == surface->cell_y;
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
    Shower shower = {.job = job,
                     .heights = job->terrain->heights,
                     .columns = surface->columns,
                     .rows = surface->rows};
    /* Droplets in one packet do not see each other's cuts, so a small map gets few at a time. */
    const uint64_t packet =
        (uint64_t)gully_clampi((int32_t)(surface->vertex_count / 256), 1, GULLY_PACKET_LANES);
    bool going = true;
    while (going && shower.books.droplets < job->droplets) {
        const uint64_t left = job->droplets - shower.books.droplets;
        run_packet(&shower, (int32_t)(left < packet ? left : packet));
        going = gully_run_report(&job->run, "droplets",
                                 (double)shower.books.droplets / (double)job->droplets, error);
    }
    const double area = surface->cell_x * surface->cell_y;
    ledger->eroded += shower.books.eroded * area;
    ledger->deposited += shower.books.deposited * area;
    ledger->carried += shower.books.carried * area;
    ledger->droplets += shower.books.droplets;
    ledger->steps += shower.books.steps;
    return going;
}
