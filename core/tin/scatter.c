/* Fills tiles colour by colour (Wei 2008). Each grows on from the points that its neighbours left
 * along its border, so no seam shows. Lengths are in the least distance, until the last step. */
#include "core/tin/scatter.h"
#include "core/tin/tiling.h"

enum { COLOURS = 4, SIDES = 4, WIDEST_VECTOR = 16, WORTH_THREADS = 80000 };

typedef struct Spot {
    float x, y;
} Spot;

typedef struct Job {
    GullyPoissonTiling tiling;
    GullyRing rings[GULLY_RING_TURNS];
    GullyFront model;     /* what all tiles' fronts share */
    uint32_t segments[2]; /* of a rectangle's rim, along x and y */
    Spot *spots;          /* each tile's points, in its own projection */
    uint64_t seed;
    GullyFrontGrow *grow;
} Job;

/* Each ring is in bit-reversed order, so that its first free place lies anywhere along an arc. */
static void make_rings(GullyRing rings[GULLY_RING_TURNS]) {
    for (uint32_t turn = 0; turn < GULLY_RING_TURNS; turn++)
        for (uint32_t k = 0; k < GULLY_RING; k++) {
            const uint32_t reversed = (k & 1) << 3 | (k & 2) << 1 | (k & 4) >> 1 | k >> 3;
            const double golden = 0.6180339887498949;
            const GullyVec3 way =
                gully_unit_turn(fmod(turn * golden + (double)reversed / GULLY_RING, 1));
            rings[turn].x[k] = (float)way.x;
            rings[turn].y[k] = (float)way.y;
        }
}

static GullyFront plan_front(const GullyPoissonTiling *tiling) {
    const double bulge = tiling->radius > 0 ? 0.25 / (tiling->radius * tiling->radius) : 0;
    const double stretch = 1 + bulge * 1.2 * tiling->half * tiling->half;
    const double cells = (double)GULLY_FRONT_CELLS_PER_UNIT;
    const int32_t reach =
        gully_mini((int32_t)ceil(2.001 * stretch * cells), GULLY_FRONT_MOST_REACH);
    const double half = tiling->half + (reach + 1) / cells;
    return (GullyFront){.bulge = (float)bulge,
                        .most_stretch = (float)stretch,
                        .reach = reach,
                        .half = (float)half,
                        .side = (int32_t)(2 * half * cells) + 1,
                        .capacity = tiling->capacity,
                        .left = -INFINITY,
                        .right = INFINITY,
                        .bottom = -INFINITY,
                        .top = INFINITY};
}

static inline GullyVec3 spot_point(const Job *job, const GullyPoissonTile *tile, Spot spot) {
    const double x = (double)spot.x, y = (double)spot.y, radius = job->tiling.radius;
    if (radius == 0) return gully_vec3(tile->middle.x + x, tile->middle.y + y, 0);
    const double shrink = 4 * radius * radius / (4 * radius * radius + x * x + y * y);
    const GullyVec3 aside =
        gully_add_scaled(gully_scale(tile->east, x * shrink), tile->north, y * shrink);
    return gully_add_scaled(aside, tile->middle, 2 * shrink - 1);
}

static void admit(const Job *job, const GullyPoissonTile *tile, GullyVec3 point,
                  GullyFront *front) {
    const double square = job->tiling.radius * job->tiling.radius;
    const double stretch = square > 0 ? 2 * square / (square + gully_dot(point, tile->middle)) : 1;
    const GullyVec3 offset = gully_sub(point, tile->middle);
    const double x = gully_dot(offset, tile->east) * stretch,
                 y = gully_dot(offset, tile->north) * stretch;
    if (fabs(x) < job->tiling.half && fabs(y) < job->tiling.half &&
        front->count < front->capacity &&
        gully_front_depth(front, (float)x, (float)y) > -2.5F * front->most_stretch)
        gully_front_add(front, (float)x, (float)y);
}

/* Sides 0 and 2 run along x, at the bottom and the top. */
static GullyVec3 rim_point(const Job *job, uint32_t side, uint32_t step) {
    const double share = (double)step / job->segments[side % 2], far = side >= 2;
    return side % 2 ? gully_vec3(far * job->tiling.width, share * job->tiling.height, 0)
                    : gully_vec3(share * job->tiling.width, far * job->tiling.height, 0);
}

static void admit_rim(const Job *job, const GullyPoissonTile *tile, GullyFront *front) {
    const GullyPoissonTiling *tiling = &job->tiling;
    front->left = (float)(0.5 - tile->middle.x),
    front->right = (float)(tiling->width - 0.5 - tile->middle.x);
    front->bottom = (float)(0.5 - tile->middle.y),
    front->top = (float)(tiling->height - 0.5 - tile->middle.y);
    for (uint32_t side = 0; side < SIDES; side++) {
        const uint32_t upright = side % 2, segments = job->segments[upright];
        const double middle = upright ? tile->middle.y : tile->middle.x;
        const double scale = segments / (upright ? tiling->height : tiling->width);
        const uint32_t end =
            (uint32_t)fmin((middle + tiling->half) * scale + 1, segments + 1 - upright);
        for (uint32_t step = (uint32_t)fmax((middle - tiling->half) * scale, upright); step < end;
             step++)
            admit(job, tile, rim_point(job, side, step), front);
    }
}

static void admit_neighbours(const Job *job, const GullyPoissonTile *tile, GullyFront *front) {
    const double range = 2 * job->tiling.spread + 3;
    for (uint32_t k = tile->nearby_first; k < tile->nearby_end; k++) {
        const GullyPoissonTile *other = &job->tiling.tiles[k];
        const GullyVec3 apart = gully_sub(other->middle, tile->middle);
        if (other->colour >= tile->colour || gully_dot(apart, apart) > range * range) continue;
        const Spot *spots = job->spots + (size_t)k * job->tiling.capacity;
        for (uint32_t spot = 0; spot < other->border_count; spot++)
            admit(job, tile, spot_point(job, other, spots[spot]), front);
    }
}

static bool has_live_point(const GullyFront *front) {
    for (uint32_t k = 0; k < front->count; k++)
        if (gully_front_depth(front, front->x[k], front->y[k]) >= 0) return true;
    return false;
}

static bool middle_is_free(const GullyFront *front) {
    for (uint32_t k = 0; k < front->count; k++)
        if (front->x[k] * front->x[k] + front->y[k] * front->y[k] < front->most_stretch)
            return false;
    return true;
}

static size_t grid_floats(const GullyFront *front) {
    return (size_t)front->side * (size_t)front->side + WIDEST_VECTOR;
}

static void fill_tile(const Job *job, uint32_t index, float *room) {
    GullyPoissonTile *tile = &job->tiling.tiles[index];
    GullyFront front = job->model;
    const size_t cells = grid_floats(&front);
    front.cell_x = room, front.cell_y = room + cells;
    front.x = room + 2 * cells, front.y = front.x + front.capacity;
    front.seed = gully_random(job->seed, index);
    for (size_t k = 0; k < cells; k++) front.cell_x[k] = GULLY_FRONT_EMPTY;
    for (int32_t k = 0; k < 4; k++) front.bounds[k] = tile->bounds[k];
    if (job->tiling.radius == 0) admit_rim(job, tile, &front);
    admit_neighbours(job, tile, &front);

    const uint32_t first = front.count;
    if (!has_live_point(&front) && middle_is_free(&front)) gully_front_add(&front, 0, 0);
    job->grow(&front);

    Spot *spots = job->spots + (size_t)index * front.capacity;
    uint32_t border = 0, inner = 0;
    for (uint32_t k = first; k < front.count; k++) {
        const bool deep =
            gully_front_depth(&front, front.x[k], front.y[k]) > 2.5F * front.most_stretch;
        spots[deep ? front.capacity - 1 - inner : border] = (Spot){front.x[k], front.y[k]};
        inner += deep, border += !deep;
    }
    tile->border_count = border, tile->inner_count = inner;
}

static bool fill_colour(const Job *job, int32_t colour, int32_t threads, GullyError *error) {
    bool ok = true;
#pragma omp parallel num_threads(threads) reduction(&& : ok)
    {
        float *room =
            gully_allocate(grid_floats(&job->model) + job->model.capacity, 2 * sizeof *room, NULL);
        ok = room != NULL;
#pragma omp for schedule(dynamic)
        for (uint32_t k = 0; k < job->tiling.count; k++)
            if (room && job->tiling.tiles[k].colour == colour) fill_tile(job, k, room);
        gully_free(room);
    }
    return ok || GULLY_FAIL(error, GULLY_NO_MEMORY, "out of memory while placing points");
}

static void put(GullyMesh *mesh, size_t vertex, GullyVec3 point) {
    mesh->x[vertex] = (float)point.x, mesh->y[vertex] = (float)point.y,
    mesh->z[vertex] = (float)point.z;
}

/* In metres straight from the domain, so that the rim lies exactly on its edges. */
static void put_rim(const Job *job, GullyDomain domain, GullyMesh *mesh) {
    Job metres = {.tiling = {.width = domain.width, .height = domain.height},
                  .segments = {job->segments[0], job->segments[1]}};
    size_t vertex = 0;
    for (uint32_t corner = 0; corner < SIDES; corner++)
        put(mesh, vertex++, rim_point(&metres, corner & 2, corner % 2 * job->segments[0]));
    for (uint32_t side = 0; side < SIDES; side++)
        for (uint32_t step = 1; step < job->segments[side % 2]; step++)
            put(mesh, vertex++, rim_point(&metres, side, step));
}

static GullyMesh *gather(const Job *job, GullyDomain domain, double distance, int32_t threads,
                         GullyError *error) {
    const GullyPoissonTiling *tiling = &job->tiling;
    uint32_t *starts = gully_allocate(tiling->count + 1, sizeof *starts, error);
    if (!starts) return NULL;
    starts[0] = 2 * (job->segments[0] + job->segments[1]);
    for (uint32_t k = 0; k < tiling->count; k++)
        starts[k + 1] = starts[k] + tiling->tiles[k].border_count + tiling->tiles[k].inner_count;
    GullyMesh *mesh = gully_mesh_create(starts[tiling->count], 0, error);
    if (mesh && domain.radius == 0) put_rim(job, domain, mesh);
#pragma omp parallel for num_threads(threads)
    for (uint32_t k = 0; k < tiling->count; k++) {
        const GullyPoissonTile *tile = &tiling->tiles[k];
        const Spot *spots = job->spots + (size_t)k * tiling->capacity;
        const uint32_t count = mesh ? starts[k + 1] - starts[k] : 0, gap = tiling->capacity - count;
        for (uint32_t n = 0; n < count; n++)
            put(mesh, starts[k] + n,
                gully_scale(spot_point(job, tile, spots[n < tile->border_count ? n : n + gap]),
                            distance));
    }
    gully_free(starts);
    return mesh;
}

GullyMesh *gully_scatter(GullyDomain domain, double distance, uint64_t seed, const GullyRun *run,
                         GullyError *error) {
    static GullyFrontGrow *const growers[] = GULLY_LANES_TABLE(gully_front_grow);
    Job job = {.tiling = {.width = domain.width / distance,
                          .height = domain.height / distance,
                          .radius = domain.radius / distance},
               .seed = seed,
               .grow = growers[gully_run_isa(run)]};
    if (!gully_tiling_cut(&job.tiling, error)) return NULL;
    make_rings(job.rings);
    job.model = plan_front(&job.tiling);
    job.model.rings = job.rings;
    if (domain.radius == 0) {
        job.segments[0] = (uint32_t)fmax(job.tiling.width, 1);
        job.segments[1] = (uint32_t)fmax(job.tiling.height, 1);
    }
    const int32_t threads =
        job.tiling.count * job.tiling.capacity > WORTH_THREADS ? gully_run_threads(run) : 1;
    job.spots = gully_allocate(job.tiling.count, job.tiling.capacity * sizeof *job.spots, error);
    bool ok = job.spots != NULL;
    for (int32_t colour = 0; ok && colour < COLOURS; colour++)
        ok = gully_run_report(run, "placing points", (double)colour / COLOURS, error) &&
             fill_colour(&job, colour, threads, error);
    GullyMesh *mesh = ok ? gather(&job, domain, distance, threads, error) : NULL;
    gully_free(job.spots);
    gully_free(job.tiling.tiles);
    return mesh;
}
