/* Rays. Each block cuts its span of the ray at its middle planes and hands the pieces to its
 * quarters, so every point of the ray belongs to some triangle. The ray hits where it is first on
 * or below that triangle's plane. There is no test for being inside a triangle, and so no seam to
 * slip through. */
#include "planet/collider.h"

typedef struct Ray {
    GullyCollider *collider;
    GullyVec3 origin, direction; /* in the face's frame */
    double nearest;              /* where it comes closest to the planet's centre */
    GullyHit *hit;
    GullyError *error;
} Ray;

/* How far the ray is on the positive side of a plane: start + rate t. */
typedef struct Side {
    double start, rate;
} Side;

static Side side_of(const Ray *ray, GullyVec3 plane) {
    return (Side){gully_dot(plane, ray->origin), gully_dot(plane, ray->direction)};
}

/* Which side the ray is on just after `from`, and where, up to `to`, it leaves that side. */
static int32_t follow(Side side, double from, double *to) {
    if (side.rate == 0) return side.start >= 0;
    const double crossing = -side.start / side.rate;
    if (crossing <= from) return side.rate > 0;
    if (crossing < *to) *to = crossing;
    return side.rate < 0;
}

static GullyVec3 point_at(const Ray *ray, double t) {
    return gully_add_scaled(ray->origin, ray->direction, t);
}

static bool passes_over(const Ray *ray, const Block *block, double from, double to) {
    const GullyVec3 lowest = point_at(ray, gully_clamp(ray->nearest, from, to));
    return gully_dot(lowest, lowest) > block->outer * block->outer;
}

static bool meets(const Ray *ray, const Triangle *triangle, int32_t face, double from, double to) {
    ray->collider->work.triangles++;
    const GullyVec3 normal = triangle_normal(triangle);
    const double before = gully_dot(normal, gully_sub(point_at(ray, from), triangle->a));
    const double after = gully_dot(normal, gully_sub(point_at(ray, to), triangle->a));
    if (before > 0 && after > 0) return false;
    const double t = before <= 0 ? from : from + (to - from) * before / (before - after);
    *ray->hit = (GullyHit){true, t, gully_out_of_face(face, point_at(ray, t)),
                           gully_out_of_face(face, gully_unit(normal))};
    return true;
}

static bool trace_cell(const Ray *ray, const Block *cell, double from, double to) {
    Triangle triangles[2];
    gully_block_triangles(ray->collider, cell, triangles);
    const Side diagonal = side_of(ray, gully_block_diagonal(cell));
    do {
        double end = to;
        const int32_t first = follow(diagonal, from, &end);
        if (meets(ray, &triangles[!first], cell->address.face, from, end)) return true;
        from = end;
    } while (from < to);
    return false;
}

typedef enum Outcome { MISSED, HIT, FAILED } Outcome;

static Outcome trace(const Ray *ray, Block *block, double from, double to) {
    if (passes_over(ray, block, from, to)) return MISSED;
    if (!gully_block_enter(ray->collider, block, ray->error)) return FAILED;
    if (passes_over(ray, block, from, to)) return MISSED;
    if (block->address.level == ray->collider->cell_level)
        return trace_cell(ray, block, from, to) ? HIT : MISSED;

    double across, down;
    block_middle(block, &across, &down);
    const Side right = side_of(ray, gully_vec3(1, 0, -across));
    const Side below = side_of(ray, gully_vec3(0, 1, -down));
    do {
        double end = to;
        const int32_t column = follow(right, from, &end), row = follow(below, from, &end);
        Block quarter = block_quarter(block, column + 2 * row, across, down);
        const Outcome outcome = trace(ray, &quarter, from, end);
        if (outcome != MISSED) return outcome;
        from = end;
    } while (from < to);
    return MISSED;
}

/* Two faces find the same number for the place where the ray passes from one to the other. */
static bool clip_to_face(const Ray *ray, double *from, double *to) {
    static const GullyVec3 walls[4] = {{1, 0, 1}, {-1, 0, 1}, {0, 1, 1}, {0, -1, 1}};
    for (int k = 0; k < 4; k++) {
        const Side side = side_of(ray, walls[k]);
        if (side.rate == 0 && side.start < 0) return false;
        if (side.rate > 0) *from = fmax(*from, -side.start / side.rate);
        if (side.rate < 0) *to = fmin(*to, -side.start / side.rate);
    }
    return *from <= *to;
}

/* The faces in the order in which the ray enters them. */
typedef struct Visit {
    Ray ray;
    int32_t face;
    double from, to;
} Visit;

bool gully_collide_ray(GullyCollider *collider, GullyVec3 origin, GullyVec3 direction, double reach,
                       GullyHit *hit, GullyError *error) {
    *hit = (GullyHit){0};
    if (!gully_collider_check(origin, false, "ray's origin", error) ||
        !gully_collider_check(direction, true, "ray's direction", error) ||
        !gully_collider_check_length(reach, "reach", error))
        return false;
    direction = gully_unit(direction);
    const double nearest = -gully_dot(origin, direction);
    Visit visits[GULLY_FACES];
    int32_t count = 0;
    for (int32_t face = 0; face < GULLY_FACES; face++) {
        const Ray ray = {
            collider, gully_into_face(face, origin), gully_into_face(face, direction), nearest, hit,
            error};
        Visit visit = {ray, face, 0, reach};
        if (!clip_to_face(&ray, &visit.from, &visit.to)) continue;
        int32_t place = count++;
        for (; place > 0 && visits[place - 1].from > visit.from; place--)
            visits[place] = visits[place - 1];
        visits[place] = visit;
    }
    for (const Visit *visit = visits; visit < visits + count; visit++) {
        Block root = gully_block_root(visit->face), entered = root;
        if (!gully_block_enter(collider, &entered, error)) return false;
        /* By then it has left the planet, and a hit in an earlier face may be the first. */
        double to = fmin(visit->to, fmax(nearest, 0) + entered.outer);
        if (hit->found) to = fmin(to, hit->distance);
        if (visit->from <= to && trace(&visit->ray, &root, visit->from, to) == FAILED) return false;
    }
    return true;
}
