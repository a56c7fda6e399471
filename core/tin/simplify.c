/* Greedy insertion (Garland and Heckbert 1995), many points at a time: from an even start, each
 * round finds the worst-fitted vertex under every triangle, and adds the worst of those. */
#include <assert.h>
#include <gully/tin.h>
#include <string.h>

enum { SMALL = 100000, SAMPLES_PER_POINT = 6, RANKS = 1 << 15 };
static const double even_share = 0.25;

typedef struct Job {
    const GullyTerrain *terrain;
    GullySelection *selection;
    bool *taken; /* by the terrain's vertex */
    uint32_t count, most;
    bool rim_is_fixed;
    const GullyRun *run;
    GullyError *error;
} Job;

typedef struct WorstFit {
    uint32_t vertex, triangle;
    uint32_t rank; /* 0 for an exact fit; it grows with the error */
} WorstFit;

static void take(Job *job, uint32_t vertex) {
    if (job->taken[vertex] || job->count == job->most) return;
    job->taken[vertex] = true;
    job->count++;
}

static bool is_free(const Job *job, uint32_t vertex) {
    return !job->taken[vertex] &&
           !(job->rim_is_fixed && gully_surface_on_rim(job->terrain->surface, vertex));
}

static void take_rim(Job *job, int32_t step) {
    const GullySurface *plane = job->terrain->surface;
    const int32_t east = plane->columns - 1, south = plane->rows - 1;
    for (int32_t i = 0; i < east + step; i += step) {
        take(job, gully_chart_vertex(plane, 0, gully_mini(i, east), 0));
        take(job, gully_chart_vertex(plane, 0, gully_mini(i, east), south));
    }
    for (int32_t j = step; j < south; j += step) {
        take(job, gully_chart_vertex(plane, 0, 0, j));
        take(job, gully_chart_vertex(plane, 0, east, j));
    }
}

static bool take_evenly(Job *job) {
    const GullySurface *surface = job->terrain->surface;
    const uint32_t count = (uint32_t)(even_share * job->most);
    GullyMesh *even =
        surface->radius > 0
            ? gully_poisson_sphere(surface->radius, count, 0, NULL, job->run, job->error)
            : gully_poisson_rectangle(surface->width, surface->height, count, 0, NULL, job->run,
                                      job->error);
    if (!even) return false;
    for (uint32_t v = 0; v < even->vertex_count; v++) {
        const uint32_t vertex = gully_surface_nearest(surface, gully_mesh_position(even, v));
        if (is_free(job, vertex)) take(job, vertex);
    }
    gully_mesh_destroy(even);
    return true;
}

static GullySurface *join(const Job *job, const uint32_t *vertices) {
    const GullySurface *surface = job->terrain->surface;
    GullyMesh *mesh = gully_mesh_create(job->count, 0, job->error);
    for (uint32_t v = 0; mesh && v < job->count; v++) {
        const GullyVec3 point = gully_surface_position(surface, vertices[v]);
        mesh->x[v] = (float)point.x;
        mesh->y[v] = (float)point.y;
        mesh->z[v] = (float)point.z;
    }
    return gully_surface_delaunay(mesh, surface->radius, job->run, job->error);
}

/* Replaces the selection with all that are taken, in the terrain's order, which suits a cache. */
static bool triangulate(const Job *job) {
    GullySelection next = {NULL, gully_allocate(job->count, sizeof *next.vertices, job->error)};
    for (uint32_t v = 0, count = 0; next.vertices && count < job->count; v++) {
        next.vertices[count] = v;
        count += job->taken[v];
    }
    if (next.vertices) next.surface = join(job, next.vertices);
    const bool ok = next.surface != NULL;
    gully_selection_release(ok ? job->selection : &next);
    if (ok) *job->selection = next;
    return ok;
}

/* The leading bits of a positive float are in its order. */
static uint32_t rank_of(float error) {
    uint32_t bits;
    memcpy(&bits, &error, sizeof bits);
    return bits >> 16 & (RANKS - 1);
}

/* How far the vertex lies off the plane of the triangle under it. Ground under a triangle that
 * touches a void would be lost, which ranks as the worst. */
static WorstFit measure(const Job *job, uint32_t vertex) {
    const GullyTerrain *terrain = job->terrain;
    if (!is_free(job, vertex) || isnan(terrain->heights[vertex])) return (WorstFit){vertex, 0, 0};
    const GullyMesh *mesh = job->selection->surface->mesh;
    const GullyVec3 point = gully_surface_position(terrain->surface, vertex);
    const uint32_t triangle = gully_mesh_locate(mesh, point);
    const double radius = terrain->surface->radius;
    GullyVec3 raised[4];
    for (size_t k = 0; k < 4; k++) {
        const uint32_t corner = k < 3 ? mesh->corners[3 * (size_t)triangle + k] : 0;
        const GullyVec3 at = k < 3 ? gully_mesh_position(mesh, corner) : point;
        const double height =
            (double)terrain->heights[k < 3 ? job->selection->vertices[corner] : vertex];
        raised[k] =
            radius > 0 ? gully_scale(at, 1 + height / radius) : gully_vec3(at.x, at.y, height);
    }
    const GullyVec3 normal =
        gully_cross(gully_sub(raised[1], raised[0]), gully_sub(raised[2], raised[0]));
    const double upright = radius > 0 ? gully_dot(normal, point) / radius : normal.z;
    return (WorstFit){
        vertex, triangle,
        rank_of((float)(gully_dot(normal, gully_sub(raised[3], raised[0])) / upright))};
}

/* Finds the worst fit under each triangle. A large terrain is sampled, differently in each round.
 */
static bool find_worst_fits(const Job *job, WorstFit *worst) {
    const uint32_t vertices = job->terrain->surface->vertex_count;
    const uint32_t stride = 1 + vertices / SAMPLES_PER_POINT / job->count,
                   count = vertices / stride;
    WorstFit *worst_fits = gully_allocate(count, sizeof *worst_fits, job->error);
    if (!worst_fits) return false;
#pragma omp parallel for schedule(dynamic, 4096)                                                   \
    num_threads(gully_run_threads(job->run)) if (count > 4096)
    for (uint32_t k = 0; k < count; k++)
        worst_fits[k] =
            measure(job, k * stride + (uint32_t)(gully_random(job->count, k) >> 32) % stride);
    for (uint32_t k = 0; k < count; k++)
        if (worst_fits[k].rank > worst[worst_fits[k].triangle].rank)
            worst[worst_fits[k].triangle] = worst_fits[k];
    gully_free(worst_fits);
    return true;
}

static bool take_worst(Job *job, uint32_t wanted) {
    const uint64_t triangles = job->selection->surface->triangle_count;
    WorstFit *worst = gully_allocate(triangles, sizeof *worst, job->error);
    uint32_t *tally = gully_allocate(RANKS, sizeof *tally, job->error);
    const bool ok = worst && tally && find_worst_fits(job, worst);
    if (ok) {
        for (uint64_t t = 0; t < triangles; t++) tally[worst[t].rank]++;
        uint32_t least = RANKS - 1;
        for (; least > 1 && tally[least] < wanted; least--) wanted -= tally[least];
        for (uint64_t t = 0; t < triangles; t++) {
            const bool tied = worst[t].rank == least && wanted > 0;
            if (worst[t].rank > least || tied) take(job, worst[t].vertex);
            wanted -= tied;
        }
    }
    gully_free(worst);
    gully_free(tally);
    return ok;
}

/* Smaller steps place points better, and a small mesh can afford them. */
static bool refine(Job *job) {
    const int32_t rounds = job->most < SMALL ? 16 : 5;
    const double growth = job->most < SMALL ? 1.1 : 1.42;
    for (int32_t round = 0; round < rounds && job->count < job->most; round++) {
        const uint32_t before = job->count, room = job->most - before;
        const uint32_t wanted =
            round == rounds - 1 ? room : (uint32_t)fmin((growth - 1) * before + 1, room);
        if (!gully_run_report(job->run, "simplifying", (double)before / job->most, job->error) ||
            !take_worst(job, wanted))
            return false;
        if (job->count == before) break;
        /* A vertex on a plain may gain too many neighbours from a cliff; the last mesh then stands.
         */
        if (!triangulate(job)) return job->error->status == GULLY_BAD_DATA;
    }
    return true;
}

bool gully_simplify(const GullyTerrain *terrain, uint32_t triangles, int32_t rim_step,
                    GullySelection *selection, const GullyRun *run, GullyError *error) {
    assert(terrain && selection);
    const GullySurface *surface = terrain->surface;
    *selection = (GullySelection){NULL, NULL};
    if (triangles < GULLY_MIN_TRIANGLES)
        return GULLY_FAIL(error, GULLY_INVALID, "a mesh needs a budget of %d triangles or more",
                          GULLY_MIN_TRIANGLES);
    GullyError own;
    /* Its triangles reach from the first vertex to the last, and no further. */
    GullySurface unwrapped = *surface;
    unwrapped.border = GULLY_BORDER_OPEN;
    GullyTerrain ground = {.surface = &unwrapped, .heights = terrain->heights};
    Job job = {.terrain = &ground,
               .selection = selection,
               .most = triangles / 2,
               .rim_is_fixed = rim_step > 0 && surface->shape == GULLY_PLANE,
               .run = run,
               .error = error ? error : &own};
    job.taken = gully_allocate(surface->vertex_count, sizeof *job.taken, error);
    bool ok = job.taken != NULL;
    if (ok && job.rim_is_fixed) take_rim(&job, rim_step);
    ok = ok && take_evenly(&job) && triangulate(&job) && refine(&job);
    gully_free(job.taken);
    if (!ok) gully_selection_release(selection);
    return ok;
}

void gully_selection_release(GullySelection *selection) {
    gully_surface_destroy(selection->surface);
    gully_free(selection->vertices);
    *selection = (GullySelection){NULL, NULL};
}
