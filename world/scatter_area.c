/* The instances of a rectangle in metres or degrees, chunk by chunk on every thread. */
#include "world/scatter.h"
#include <string.h>

/* Places for each square of a species' spacing, at most. */
static const double STOCKING = 0.62;

typedef struct ChunkJob {
    GullyChunk chunk;
    GullySpeciesKind kind;
    bool cut; /* by the area's edge */
    GullyInstances instances;
} ChunkJob;

typedef struct AreaQuery {
    const GullyScatter *scatter;
    GullyArea area;
    ChunkJob *jobs;
    size_t count, capacity;
} AreaQuery;

static double degrees_wide(GullyArea area) {
    return area.east - area.west + (area.east < area.west ? 360 : 0);
}

static double square_metres(const GullySurface *surface, GullyArea area) {
    if (surface->radius <= 0) {
        const GullyVec3 span = gully_world_span(surface);
        return (fmin(area.east, span.x) - fmax(area.west, 0)) *
               (fmin(area.north, span.y) - fmax(area.south, 0));
    }
    return surface->radius * surface->radius * degrees_wide(area) * GULLY_DEGREE *
           (sin(area.north * GULLY_DEGREE) - sin(area.south * GULLY_DEGREE));
}

bool gully_area_check(const GullySurface *surface, GullyArea area, GullyError *error) {
    if (surface->radius > 0)
        return (fabs(area.west) <= 180 && fabs(area.east) <= 180 && area.west != area.east &&
                area.south >= -90 && area.south < area.north && area.north <= 90) ||
               GULLY_FAIL(error, GULLY_INVALID,
                          "a planet's region is WEST,SOUTH,EAST,NORTH in degrees, within "
                          "-180,-90,180,90");
    return (fmax(area.west, 0) < fmin(area.east, surface->width) && area.west < area.east &&
            fmax(area.south, 0) < fmin(area.north, surface->height) && area.south < area.north) ||
           GULLY_FAIL(
               error, GULLY_INVALID,
               "a region is WEST,SOUTH,EAST,NORTH in metres, and must meet the map: 0,0,%g,%g",
               surface->width, surface->height);
}

typedef enum Overlap { OUTSIDE, CUT, INSIDE } Overlap;

/* A span `off` from the middle of another. */
static Overlap overlap_along(double off, double half, double their_half) {
    return fabs(off) > their_half + half ? OUTSIDE : fabs(off) + half <= their_half ? INSIDE : CUT;
}

static Overlap overlap(const GullySurface *surface, GullyArea area, GullyBall ball) {
    double x = ball.centre.x, y = ball.centre.y, half_x = ball.radius, half_y = ball.radius;
    double wide = area.east - area.west, off = x - area.west - wide / 2;
    if (surface->radius > 0) {
        x = gully_longitude(ball.centre);
        y = gully_latitude(ball.centre);
        half_y = 2 * asin(fmin(ball.radius / (2 * surface->radius), 1)) / GULLY_DEGREE;
        half_x = fabs(y) + half_y >= 90 ? 360 : half_y / cos((fabs(y) + half_y) * GULLY_DEGREE);
        wide = degrees_wide(area);
        off = remainder(x - area.west - wide / 2, 360);
    }
    const Overlap across = overlap_along(off, half_x, wide / 2);
    const Overlap down =
        overlap_along(y - (area.south + area.north) / 2, half_y, (area.north - area.south) / 2);
    return across < down ? across : down;
}

static bool list_chunks(AreaQuery *query, GullySpeciesKind kind, GullyChunk chunk, int32_t level,
                        GullyError *error) {
    const GullyScatter *scatter = query->scatter;
    const GullyFaceBox box = gully_chunk_box(scatter, chunk);
    if (box.high[0] <= box.low[0] || box.high[1] <= box.low[1]) return true;
    const Overlap part =
        overlap(scatter->surface, query->area, gully_scatter_bounds(scatter, chunk));
    if (part == OUTSIDE) return true;
    if (chunk.level < level) {
        for (int32_t quadrant = 0; quadrant < 4; quadrant++)
            if (!list_chunks(query, kind, gully_chunk_child(chunk, quadrant), level, error))
                return false;
        return true;
    }
    ChunkJob *jobs =
        gully_array_reserve(query->jobs, &query->capacity, query->count + 1, sizeof *jobs, error);
    if (!jobs) return false;
    query->jobs = jobs;
    query->jobs[query->count++] = (ChunkJob){chunk, kind, part == CUT, {NULL, 0}};
    return true;
}

static bool run_job(const AreaQuery *query, ChunkJob *job, GullyError *error) {
    GullyInstances *found = &job->instances;
    if (!gully_scatter_chunk(query->scatter, job->kind, job->chunk, 0, found, error)) return false;
    if (!job->cut) return true;
    size_t kept = 0;
    for (size_t k = 0; k < found->count; k++)
        if (overlap(query->scatter->surface, query->area, (GullyBall){found->items[k].point, 0}))
            found->items[kept++] = found->items[k];
    found->count = kept;
    return true;
}

static bool run_jobs(AreaQuery *query, const GullyRun *run, GullyInstances *instances,
                     GullyError *error) {
    const size_t batch = 1024;
    bool ok = true;
    for (size_t first = 0; ok && first < query->count; first += batch) {
        ok = gully_run_report(run, "scatter", (double)first / (double)query->count, error);
        const size_t end = !ok                            ? first
                           : first + batch < query->count ? first + batch
                                                          : query->count;
#pragma omp parallel for schedule(dynamic) num_threads(gully_run_threads(run))
        for (size_t k = first; k < end; k++) {
            GullyError own;
            if (run_job(query, &query->jobs[k], &own)) continue;
#pragma omp critical
            ok = GULLY_FAIL(error, own.status, "%s", own.message);
        }
    }
    size_t total = 0;
    for (size_t k = 0; k < query->count; k++) total += query->jobs[k].instances.count;
    ok = ok && gully_instances_reserve(instances, total, error);
    for (size_t k = 0; k < query->count; k++) {
        const GullyInstances found = query->jobs[k].instances;
        if (ok && found.count) {
            memcpy(instances->items + instances->count, found.items,
                   found.count * sizeof *found.items);
            instances->count += found.count;
        }
        gully_free(found.items);
    }
    return ok;
}

/* For each m² of ground. */
static double places(const GullyScatter *scatter, double spacing) {
    const double faces = scatter->surface->radius > 0
                             ? GULLY_FACES * scatter->side * scatter->side / scatter->surface->area
                             : 1;
    return STOCKING * faces / (spacing * spacing);
}

static double all_places(const GullyScatter *scatter, bool detail) {
    return places(scatter, scatter->groups[GULLY_KIND_TREE].unit) +
           (detail ? places(scatter, scatter->groups[GULLY_KIND_DETAIL].unit) : 0);
}

bool gully_scatter_area(const GullyScatter *scatter, GullyArea area, bool detail,
                        const GullyRun *run, GullyInstances *instances, GullyError *error) {
    if (!gully_area_check(scatter->surface, area, error)) return false;
    const double tries = square_metres(scatter->surface, area) * all_places(scatter, detail);
    if (tries > GULLY_MAX_SCATTER)
        return GULLY_FAIL(error, GULLY_INVALID,
                          "the region has room for %.3g plants, and the limit is %.3g", tries,
                          GULLY_MAX_SCATTER);
    AreaQuery query = {.scatter = scatter, .area = area};
    bool ok = true;
    for (GullySpeciesKind kind = 0; kind < GULLY_KIND_COUNT; kind++) {
        if (kind == GULLY_KIND_DETAIL && !detail) continue;
        const double unit = scatter->groups[kind == GULLY_KIND_PROP ? GULLY_KIND_TREE : kind].unit;
        const int32_t level = gully_scatter_level(scatter, 2 * unit * scatter->pattern.side);
        for (int32_t face = 0; ok && face < (scatter->surface->radius > 0 ? GULLY_FACES : 1);
             face++)
            ok = list_chunks(&query, kind, gully_chunk_root(face), level, error);
    }
    ok = ok && run_jobs(&query, run, instances, error);
    free(query.jobs);
    return ok;
}

/* ---- Choosing an area ---- */

static bool whole_world_may_fit(const GullyScatter *scatter, size_t most, bool detail) {
    const GullyWorld *world = scatter->world;
    if (scatter->surface->area * all_places(scatter, detail) > 20 * (double)most) return false;
    double plants = 0;
    for (int32_t s = 0; s < world->tables.species_count; s++) {
        const GullySpecies *species = &world->tables.species[s];
        if (species->kind == GULLY_KIND_TREE || (detail && species->kind == GULLY_KIND_DETAIL))
            plants += gully_summarise(scatter->surface, world->densities[s]).integral *
                      places(scatter, species->spacing * world->scale);
    }
    return plants <= (double)most;
}

static GullyVec3 sample_centre(const GullyWorld *world) {
    if (world->settlement_count > 0) return world->settlements[0].point;
    const GullySurface *surface = world->terrain->surface;
    uint32_t thickest = 0;
    float most = 0;
    for (int32_t s = 0; s < world->tables.species_count; s++)
        for (uint32_t v = 0; world->densities[s] && v < surface->vertex_count; v++)
            if (world->densities[s][v] > most) {
                most = world->densities[s][v];
                thickest = v;
            }
    return gully_surface_position(surface, thickest);
}

/* Its edges are short decimals, so that a user can ask for it again. */
static GullyArea square_round(const GullySurface *surface, GullyVec3 centre, double side) {
    double half[2] = {side / 2, side / 2}, x = centre.x, y = centre.y;
    if (surface->radius > 0) {
        half[1] = fmin(side / 2 / surface->radius / GULLY_DEGREE, 89);
        x = gully_longitude(centre);
        y = gully_clamp(gully_latitude(centre), half[1] - 89.5, 89.5 - half[1]);
        half[0] = fmin(half[1] / cos(y * GULLY_DEGREE), 170);
    } else {
        half[0] = fmin(half[0], surface->width / 2);
        half[1] = fmin(half[1], surface->height / 2);
        x = gully_clamp(x, half[0], surface->width - half[0]);
        y = gully_clamp(y, half[1], surface->height - half[1]);
    }
    double tens = 1;
    while (half[1] * tens < 100) tens *= 10;
    const double turn = surface->radius > 0 ? 360 : (double)INFINITY;
    return (GullyArea){
        round(remainder(x - half[0], turn) * tens) / tens, round((y - half[1]) * tens) / tens,
        round(remainder(x + half[0], turn) * tens) / tens, round((y + half[1]) * tens) / tens};
}

bool gully_scatter_sample(const GullyScatter *scatter, size_t most, bool detail,
                          const GullyRun *run, GullyArea *area, GullyInstances *instances,
                          GullyError *error) {
    const GullySurface *surface = scatter->surface;
    const GullyVec3 centre = sample_centre(scatter->world);
    const size_t before = instances->count;
    if (most == 0) return GULLY_FAIL(error, GULLY_INVALID, "a sample needs room for an instance");
    double side = sqrt((double)most / all_places(scatter, detail));
    *area = !whole_world_may_fit(scatter, most, detail) ? square_round(surface, centre, side)
            : surface->radius > 0
                ? (GullyArea){-180, -90, 180, 90}
                : (GullyArea){0, 0, ceil(scatter->span[0]), ceil(scatter->span[1])};
    while (gully_scatter_area(scatter, *area, detail, run, instances, error)) {
        if (instances->count - before <= most) return true;
        instances->count = before;
        *area = square_round(surface, centre, side *= 0.9);
    }
    return false;
}
