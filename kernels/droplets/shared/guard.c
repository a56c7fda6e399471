#include "kernels/droplets/shared/guard.h"
#include "kernels/droplets/shared/limit.h"

enum { WORTH_THREADS = 1 << 18 };

static float lowest_nearby(const GullyTerrain *terrain, uint32_t vertex) {
    uint32_t near[GULLY_MAX_NEIGHBOURS];
    float lowest = terrain->heights[vertex];
    for (int32_t k = gully_surface_neighbours(terrain->surface, vertex, near); k-- > 0;)
        if (terrain->heights[near[k]] < lowest) lowest = terrain->heights[near[k]];
    return lowest;
}

/* Nothing refills the last vertex before an open edge, so the brush would dig there without end.
 * This holds an outlet at its height, and lets the rest of the edge follow the ground beside it. */
static void hold_edge(GullyGuard *guard, const GullyTerrain *terrain, uint32_t vertex) {
    guard->floors[vertex] = fmaxf(guard->floors[vertex], lowest_nearby(terrain, vertex));
}

static void hold_rim(GullyGuard *guard, const GullyTerrain *terrain) {
    const GullySurface *surface = terrain->surface;
    const uint32_t columns = (uint32_t)surface->columns;
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        if (gully_surface_on_rim(surface, v))
            hold_edge(guard, terrain, v);
        else if (!surface->mesh)
            v += columns - 3;
    }
}

static void hold_void_edges(GullyGuard *guard, const GullyTerrain *terrain) {
    const float *heights = terrain->heights;
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) {
        if (!isnan(heights[v])) continue;
        uint32_t near[GULLY_MAX_NEIGHBOURS];
        for (int32_t k = gully_surface_neighbours(terrain->surface, v, near); k-- > 0;)
            if (guard->floors[near[k]] <= guard->base && !isnan(heights[near[k]]))
                hold_edge(guard, terrain, near[k]);
    }
}

static bool find_floors(GullyGuard *guard, const GullyJob *job, GullyError *error) {
    const GullyTerrain *terrain = job->terrain;
    const GullySurface *surface = terrain->surface;
    const bool open_rim = surface->radius == 0 && surface->border == GULLY_BORDER_OPEN;
    if (!open_rim && !job->voids && !guard->softness) return true;
    float *floors = guard->floors = gully_allocate(surface->vertex_count, sizeof *floors, error);
    if (!floors) return false;
    const float *softness = guard->softness, *heights = terrain->heights;
    const float base = guard->base, sea_level = guard->sea_level, lowest = job->lowest;
    const size_t count = surface->vertex_count;
#pragma omp parallel for num_threads(job->run.threads) if (count >= WORTH_THREADS)
    for (size_t v = 0; v < count; v++) {
        if (!softness)
            floors[v] = base;
        else if (softness[v] <= 0)
            floors[v] = INFINITY;
        else
            floors[v] = heights[v] <= sea_level ? lowest : base;
    }
    if (open_rim) hold_rim(guard, terrain);
    if (job->voids) hold_void_edges(guard, terrain);
    guard->rim_floors_only = !job->voids && !softness;
    return true;
}

static bool find_softness(GullyGuard *guard, const GullyJob *job, GullyError *error) {
    const float *mask = gully_terrain_layer(job->terrain, GULLY_LAYER_SEA);
    const float *hardness = gully_terrain_layer(job->terrain, GULLY_LAYER_HARDNESS);
    const float *protect = guard->protect;
    if (!mask && !hardness && !protect) return true;
    const size_t count = job->terrain->surface->vertex_count;
    float *softness = guard->softness = gully_allocate(count, sizeof *softness, error);
    if (!softness) return false;
    if (mask) guard->shore = -INFINITY;
#pragma omp parallel for num_threads(job->run.threads) if (count >= WORTH_THREADS)
    for (size_t v = 0; v < count; v++) {
        const float soft =
            (hardness ? unprotected(hardness[v]) : 1) * (protect ? unprotected(protect[v]) : 1);
        softness[v] = mask && mask[v] > 0.5F ? -1 : soft;
    }
    return true;
}

/* The rain keeps its mean, unless that would give the wettest place over four times its share. */
static void weigh_rain(GullyGuard *guard, const GullyJob *job) {
    const GullySummary rain = gully_summarise(job->terrain->surface, guard->rain);
    const bool any = rain.max > 0 && isfinite(rain.max);
    guard->wettest = (float)rain.max;
    guard->droplets =
        any ? (uint64_t)llround((double)job->droplets * gully_clamp(rain.max / rain.mean, 1, 4))
            : 0;
}

bool gully_guard_init(GullyGuard *guard, const GullyJob *job, GullyError *error) {
    const GullyTerrain *terrain = job->terrain;
    const float sea_level = (float)terrain->sea_level;
    /* Running water cannot cut below the sea, nor below the lowest place that it can reach. */
    const float beach = nextafterf(sea_level + 1e-4F * job->physics.relief, INFINITY);
    *guard = (GullyGuard){
        .heights = terrain->heights,
        .datum = job->lowest,
        .base = fmaxf(beach, job->lowest),
        .sea_level = sea_level,
        .shore = sea_level,
        /* A sea with no depth has no room for a delta: a film of land would creep over it. */
        .ceiling = {job->physics.settings.keep_coast ? -INFINITY : sea_level, sea_level,
                    job->highest},
        .slack = 0.005F * job->physics.relief,
        .surface = terrain->surface,
        .mean_area = (float)(terrain->surface->area / terrain->surface->vertex_count),
        .protect = gully_terrain_layer(terrain, GULLY_LAYER_PROTECT),
        .rain = gully_terrain_layer(terrain, GULLY_LAYER_RAIN),
        .droplets = job->droplets,
    };
    if (guard->rain) weigh_rain(guard, job);
    return find_softness(guard, job, error) && find_floors(guard, job, error);
}

void gully_guard_release(GullyGuard *guard) {
    gully_free(guard->floors);
    gully_free(guard->softness);
}

void gully_guard_loosen(const GullyGuard *guard, uint32_t vertex) {
    uint32_t near[GULLY_MAX_NEIGHBOURS];
    float inner = -INFINITY;
    for (int32_t k = gully_surface_neighbours(guard->surface, vertex, near); k-- > 0;)
        if (!gully_guard_holds(guard, near[k]) && guard->heights[near[k]] > inner)
            inner = guard->heights[near[k]];
    guard->floors[vertex] = loosened_floor(guard->floors[vertex], inner, guard->slack,
                                           nextafterf(guard->base, INFINITY));
}

void gully_guard_book(const GullyGuard *guard, const GullyLedger *part, GullyLedger *total) {
    total->eroded += part->eroded * (double)guard->mean_area;
    total->deposited += part->deposited * (double)guard->mean_area;
    total->carried += part->carried * (double)guard->mean_area;
    total->droplets += part->droplets;
    total->steps += part->steps;
}
