/* Delaunay triangles by insertion along a Hilbert curve, in rounds that each make the points
 * denser (Amenta, Choi and Rote 2003). A sphere is projected stereographically from one of its
 * points, which keeps circles as circles and makes that point the vertex at infinity. */
#include "core/resample/camera.h"
#include "core/tin/hilbert.h"
#include "core/tin/insert.h"
#include <assert.h>
#include <gully/tin.h>

enum {
    GROWTH = 4,         /* times the points, from one round to the next */
    MOST_PARTS = 64,    /* the split depends on the points alone, never on the threads */
    PART_POINTS = 8192, /* the fewest in a round that are worth a part */
    PART_CAVITY = 256,
    LEGS = 64, /* of a part: each starts afresh, as a walk can be trapped behind a border */
};

typedef struct Job {
    GullyTriangulation mesh;
    GullyPoint *points;
    uint32_t *order;    /* by vertex: the caller's number for it */
    uint32_t *deferred; /* each part's list starts at its first vertex */
    uint32_t count;     /* with the vertex at infinity */
    GullyInserter whole;
    int32_t threads;
} Job;

/* ---- Points ---- */

static bool check_points(const GullyMesh *mesh, bool round, GullyError *error) {
    if (mesh->vertex_count > 2 * GULLY_MAX_POINTS)
        return GULLY_FAIL(error, GULLY_INVALID, "at most %d points can be triangulated, not %u",
                          2 * GULLY_MAX_POINTS, mesh->vertex_count);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        const GullyVec3 p = gully_mesh_position(mesh, v);
        if (!isfinite(p.x + p.y + (round ? p.z : 0)) || (round && gully_dot(p, p) == 0))
            return GULLY_FAIL(error, GULLY_BAD_DATA, "point %u has no %s", v,
                              round ? "direction" : "finite position");
    }
    return true;
}

static bool place_flat(Job *job, const GullyMesh *mesh, GullyError *error) {
    if (!gully_hilbert_order(mesh->x, mesh->y, mesh->vertex_count, job->order + 1, job->threads,
                             error))
        return false;
#pragma omp parallel for num_threads(job->threads)
    for (uint32_t v = 1; v < job->count; v++)
        job->points[v] =
            (GullyPoint){(double)mesh->x[job->order[v]], (double)mesh->y[job->order[v]]};
    return true;
}

/* Orders directions by their place on an unfolded octahedron. */
static bool order_directions(Job *job, const GullyMesh *mesh, GullyError *error) {
    float *x = gully_allocate(job->count, 2 * sizeof *x, error);
    if (!x) return false;
    float *y = x + job->count;
#pragma omp parallel for num_threads(job->threads)
    for (uint32_t v = 0; v < job->count; v++) {
        const GullyVec3 p = gully_mesh_position(mesh, v);
        const double scale = 1 / (fabs(p.x) + fabs(p.y) + fabs(p.z));
        x[v] = (float)(p.z >= 0 ? p.x * scale : copysign(1 - fabs(p.y) * scale, p.x));
        y[v] = (float)(p.z >= 0 ? p.y * scale : copysign(1 - fabs(p.x) * scale, p.y));
    }
    const bool ok = gully_hilbert_order(x, y, job->count, job->order, job->threads, error);
    gully_free(x);
    return ok;
}

/* NaN for the pole itself. Each hemisphere takes the form that does not cancel. */
static GullyPoint project(const GullyCompass *pole, GullyVec3 p) {
    const double x = gully_dot(p, pole->north), y = gully_dot(p, pole->east),
                 z = gully_dot(p, pole->up);
    const double aside = x * x + y * y, length = sqrt(aside + z * z);
    if (z > 0 && aside < 1e-28 * z * z) return (GullyPoint){(double)NAN, (double)NAN};
    const double scale = z > 0 ? (length + z) / aside : 1 / (length - z);
    return (GullyPoint){x * scale, y * scale};
}

static bool place_round(Job *job, const GullyMesh *mesh, GullyError *error) {
    if (!order_directions(job, mesh, error)) return false;
    const GullyCompass pole =
        gully_compass(gully_mesh_position(mesh, job->order[GULLY_FAR_VERTEX]));
#pragma omp parallel for num_threads(job->threads)
    for (uint32_t v = 1; v < job->count; v++)
        job->points[v] = project(&pole, gully_mesh_position(mesh, job->order[v]));
    return true;
}

/* ---- Rounds ---- */

static bool usable(const Job *job, uint32_t vertex) { return !isnan(job->points[vertex].x); }

/* False if all the points are in line. */
static bool start(Job *job) {
    uint32_t found[2] = {0}, count = 0;
    for (uint32_t v = 1; v < job->count; v++) {
        const GullyPoint p = job->points[v], a = job->points[found[0]];
        if (!usable(job, v) || (count == 1 && p.x == a.x && p.y == a.y)) continue;
        if (count < 2) {
            found[count++] = v;
        } else if (gully_orient(a, job->points[found[1]], p) != 0) {
            job->whole.triangle = gully_insert_first(job->mesh, found[0], found[1], v);
            return true;
        }
    }
    return false;
}

static uint32_t share_start(uint32_t first, uint32_t count, uint32_t share, uint32_t shares) {
    return first + (uint32_t)((uint64_t)count * share / shares);
}

typedef struct Part {
    GullyInserter inserter;
    uint32_t entries[LEGS]; /* one of its own triangles near each leg's start, or NO_ENTRY */
    uint32_t left;          /* how many vertices it has deferred */
} Part;

#define NO_ENTRY UINT32_MAX

/* Inserts, or else defers, the vertices from `first` to `end` that are new at this stride. */
static void insert_range(const Job *job, Part *part, uint32_t first, uint32_t end,
                         uint32_t stride) {
    GullyInserter *inserter = &part->inserter;
    for (uint32_t step = (first + stride - 1) / stride; step * stride < end; step++) {
        const uint32_t vertex = step * stride;
        if (step % GROWTH == 0 || !usable(job, vertex)) continue;
        if (inserter->triangle == NO_ENTRY || !gully_insert(job->mesh, inserter, vertex))
            job->deferred[inserter->first + part->left++] = vertex;
    }
}

static uint32_t leg_start(const Part *part, uint32_t leg) {
    return share_start(part->inserter.first, part->inserter.count, leg, LEGS);
}

static void find_entries(Job *job, Part *part) {
    for (uint32_t leg = 0; leg < LEGS; leg++) {
        const uint32_t vertex = leg_start(part, leg);
        if (usable(job, vertex)) gully_insert_seek(job->mesh, &job->whole, job->points[vertex]);
        const bool own =
            gully_insert_owns(&part->inserter, &job->mesh.triangles[job->whole.triangle]);
        part->entries[leg] = own ? job->whole.triangle : NO_ENTRY;
    }
}

static Part insert_part(const Job *job, Part part, uint32_t stride) {
    GullyCavityEdge cavity[PART_CAVITY + 1];
    part.inserter.cavity = cavity;
    for (uint32_t leg = 0; leg < LEGS; leg++) {
        if (part.entries[leg] != NO_ENTRY) part.inserter.triangle = part.entries[leg];
        insert_range(job, &part, leg_start(&part, leg), leg_start(&part, leg + 1), stride);
    }
    part.inserter.cavity = NULL;
    return part;
}

static void insert_in_parts(Job *job, uint32_t stride, uint32_t count) {
    Part parts[MOST_PARTS];
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t first = share_start(0, job->count, k, count),
                       end = share_start(0, job->count, k + 1, count);
        parts[k] = (Part){.inserter = {.first = first,
                                       .count = end - first,
                                       .triangle = NO_ENTRY,
                                       .capacity = PART_CAVITY}};
        find_entries(job, &parts[k]);
    }
#pragma omp parallel for schedule(dynamic) num_threads(job->threads)
    for (uint32_t k = 0; k < count; k++) parts[k] = insert_part(job, parts[k], stride);
    for (uint32_t k = 0; k < count; k++)
        for (uint32_t entry = 0; entry < parts[k].left; entry++)
            gully_insert(job->mesh, &job->whole, job->deferred[parts[k].inserter.first + entry]);
}

static bool insert_all(Job *job, const GullyRun *run, GullyError *error) {
    uint32_t stride = 1;
    while (stride * GROWTH < job->count) stride *= GROWTH;
    for (; stride > 0; stride /= GROWTH) {
        const uint32_t points = job->count / stride;
        if (points > PART_POINTS &&
            !gully_run_report(run, "triangulating", 1.0 / stride / GROWTH, error))
            return false;
        /* More parts keep more threads busy, but leave more points along their borders. */
        uint32_t parts = 1;
        while (parts < MOST_PARTS && (uint64_t)parts * parts * PART_POINTS < points) parts *= 2;
        if (parts > 1)
            insert_in_parts(job, stride, parts);
        else
            insert_range(job, &(Part){.inserter = job->whole}, 0, job->count, stride);
    }
    return true;
}

/* ---- The result ---- */

/* Counts the triangles in one share of the slots, and writes them if there is somewhere to. */
static size_t collect_share(const Job *job, bool round, size_t share, uint32_t *corners) {
    const size_t slots = 2 * (size_t)job->count, end = slots * (share + 1) / MOST_PARTS;
    size_t count = 0;
    for (size_t slot = slots * share / MOST_PARTS; slot < end; slot++) {
        const uint32_t *c = job->mesh.triangles[slot].corners;
        const bool outer =
            c[0] == GULLY_FAR_VERTEX || c[1] == GULLY_FAR_VERTEX || c[2] == GULLY_FAR_VERTEX;
        if (c[0] == c[1] || (outer && !round)) continue;
        for (size_t k = 0; corners && k < 3; k++) corners[3 * count + k] = job->order[c[k]];
        count++;
    }
    return count;
}

static bool collect(const Job *job, bool round, GullyMesh *mesh, GullyError *error) {
    size_t starts[MOST_PARTS + 1] = {0};
#pragma omp parallel for num_threads(job->threads)
    for (size_t k = 0; k < MOST_PARTS; k++) starts[k + 1] = collect_share(job, round, k, NULL);
    for (size_t k = 0; k < MOST_PARTS; k++) starts[k + 1] += starts[k];
    uint32_t *corners = gully_allocate(starts[MOST_PARTS], 3 * sizeof *corners, error);
    if (!corners) return false;
#pragma omp parallel for num_threads(job->threads)
    for (size_t k = 0; k < MOST_PARTS; k++) collect_share(job, round, k, corners + 3 * starts[k]);
    void *const stale[] = {mesh->corners, mesh->twins, mesh->spokes, mesh->areas, mesh->index};
    for (size_t k = 0; k < GULLY_COUNT(stale); k++) gully_free(stale[k]);
    *mesh = (GullyMesh){.vertex_count = mesh->vertex_count,
                        .triangle_count = (uint32_t)starts[MOST_PARTS],
                        .x = mesh->x,
                        .y = mesh->y,
                        .z = mesh->z,
                        .corners = corners};
    return true;
}

bool gully_delaunay(GullyMesh *mesh, double radius, const GullyRun *run, GullyError *error) {
    assert(mesh);
    const bool round = radius > 0 && mesh->vertex_count > 0;
    const uint32_t count = mesh->vertex_count + (round ? 0 : 1);
    if (!check_points(mesh, round, error) ||
        !gully_require_memory(112.0 * count, "this triangulation", error))
        return false;
    Job job = {.points = gully_allocate(count, sizeof *job.points, error),
               .order = gully_allocate(count, sizeof *job.order, error),
               .deferred = gully_allocate(count, sizeof *job.deferred, error),
               .count = count,
               .whole = {.count = count,
                         .capacity = count + 3,
                         .cavity = gully_allocate(count + 4, sizeof(GullyCavityEdge), error)},
               .threads = count > 4 * PART_POINTS ? gully_run_threads(run) : 1};
    job.mesh =
        (GullyTriangulation){job.points, gully_allocate(count, 2 * sizeof(GullyTriangle), error)};
    const bool ok = job.points && job.order && job.deferred && job.whole.cavity &&
                    job.mesh.triangles && (round ? place_round : place_flat)(&job, mesh, error) &&
                    (!start(&job) || insert_all(&job, run, error)) &&
                    collect(&job, round, mesh, error);
    void *const parts[] = {job.points, job.order, job.deferred, job.whole.cavity,
                           job.mesh.triangles};
    for (size_t k = 0; k < GULLY_COUNT(parts); k++) gully_free(parts[k]);
    return ok;
}
