#include "tests/planet/planets.h"
#include <stdlib.h>
#include <string.h>

static const Waves rough = {.radius = 1000, .wavelength = 70};
enum { LEVEL = 1, TRIANGLES = 24 * 64 * 64 * 2 };

typedef struct Facet {
    GullyVec3 a, ab, ac;
} Facet;

static GullySource *source;
static GullyCollider *collider;
static Facet *facets, *nearby;

/* Every triangle of the planet, from the height function and not from the collider. */
static void make_planet(void) {
    source = waves_source(&rough, LEVEL);
    collider = gully_collider_create(source, 0, NULL);
    facets = malloc(TRIANGLES * sizeof *facets);
    nearby = malloc(TRIANGLES * sizeof *nearby);
    for (int n = 0, count = 0; n < 24; n++) {
        const GullyChunk chunk = gully_chunk_child(gully_chunk_root(n / 4), n % 4);
        static GullyVec3 points[65][65];
        for (int k = 0; k < 65 * 65; k++) {
            const int a = k % 65, b = k / 65;
            const GullyVec3 d = gully_chunk_direction(chunk, a, b);
            points[b][a] = gully_scale(d, rough.radius + (float)waves_height(&rough, d));
        }
        for (int k = 0; k < 2 * 64 * 64; k++) {
            const int a = k / 2 % 64, b = k / 128;
            facets[count++] = (Facet){points[b][a], gully_sub(points[b + 1][a + 1], points[b][a]),
                                      gully_sub(points[b + k % 2][a + 1 - k % 2], points[b][a])};
        }
    }
}

static void free_planet(void) {
    free(facets);
    free(nearby);
    gully_collider_destroy(collider);
    gully_source_destroy(source);
}

TestSuite(lod_collision, .init = make_planet, .fini = free_planet);

/* Möller and Trumbore 1997, with a hair's tolerance so that it has no seams of its own. */
static double brute_ray(const Facet *list, int count, GullyVec3 origin, GullyVec3 direction) {
    double first = INFINITY;
    for (const Facet *f = list; f < list + count; f++) {
        const GullyVec3 p = gully_cross(direction, f->ac), s = gully_sub(origin, f->a);
        const double inverse = 1 / gully_dot(f->ab, p), u = gully_dot(s, p) * inverse;
        if (!(u > -1e-10 && u < 1 + 1e-10)) continue;
        const GullyVec3 q = gully_cross(s, f->ab);
        const double v = gully_dot(direction, q) * inverse, t = gully_dot(f->ac, q) * inverse;
        if (v > -1e-10 && u + v < 1 + 1e-10 && t >= 0 && t < first) first = t;
    }
    return first;
}

static double to_segment(GullyVec3 p, GullyVec3 from, GullyVec3 along) {
    const GullyVec3 s = gully_sub(p, from);
    const double t = gully_clamp(gully_dot(s, along) / gully_dot(along, along), 0, 1);
    return gully_length(gully_add_scaled(s, along, -t));
}

static double brute_distance(const Facet *list, int count, GullyVec3 p) {
    double least = INFINITY;
    for (const Facet *f = list; f < list + count; f++) {
        const GullyVec3 normal = gully_unit(gully_cross(f->ab, f->ac));
        least = fmin(least,
                     fmin(brute_ray(f, 1, p, normal), brute_ray(f, 1, p, gully_scale(normal, -1))));
        least = fmin(least, fmin(to_segment(p, f->a, f->ab), to_segment(p, f->a, f->ac)));
        least = fmin(least, to_segment(p, gully_add(f->a, f->ab), gully_sub(f->ac, f->ab)));
    }
    return least;
}

/* Copies to `nearby` every triangle that comes within `reach` of a point. */
static int gather(GullyVec3 point, double reach) {
    int count = 0;
    for (const Facet *f = facets; f < facets + TRIANGLES; f++) {
        const GullyVec3 offset = gully_sub(f->a, point);
        if (gully_dot(offset, offset) < (reach + 40) * (reach + 40) &&
            brute_distance(f, 1, point) <= reach)
            nearby[count++] = *f;
    }
    return count;
}

static GullyVec3 above(GullyVec3 direction, double altitude) {
    GullyHit ground;
    cr_assert(gully_collide_ground(collider, direction, &ground, NULL));
    return gully_add_scaled(ground.point, gully_unit(direction), altitude);
}

Test(lod_collision, a_million_rays_at_chunk_edges_and_cube_corners_agree_with_brute_force) {
    enum { TARGETS = 100, RAYS = 10000 };
    static GullyVec3 scatter[RAYS];
    for (int k = 0; k < RAYS; k++) scatter[k] = random_direction(1, k);
    int missed = 0, wrong = 0;
    for (int n = 0; n < TARGETS; n++) {
        /* All eight cube corners, then chunk corners, vertices on edges and points between them. */
        const GullyChunk chunk = gully_chunk_child(gully_chunk_root(n % 6), n / 6 % 4);
        const double along = n < 32 ? 0 : n < 64 ? n - 31 : 64 * gully_random_unit(2, n);
        const GullyVec3 up =
            n < 8   ? gully_unit(gully_vec3(n & 1 ? 1 : -1, n & 2 ? 1 : -1, n & 4 ? 1 : -1))
            : n & 1 ? gully_chunk_direction(chunk, along, n & 2 ? 64 : 0)
                    : gully_chunk_direction(chunk, n & 2 ? 64 : 0, along);
        const GullyVec3 target = above(up, 0);
        const int count = gather(target, 3.01);
        for (int k = 0; k < RAYS; k++) {
            /* Steeper than any slope, so each starts above the ground and none only grazes it. */
            const GullyVec3 back = k ? gully_unit(gully_add_scaled(up, scatter[k], 0.55)) : up;
            const GullyVec3 origin = gully_add_scaled(target, back, 3),
                            direction = gully_scale(back, -1);
            GullyHit hit;
            missed += !gully_collide_ray(collider, origin, direction, 10, &hit, NULL) || !hit.found;
            wrong += !(fabs(hit.distance - brute_ray(nearby, count, origin, direction)) < 1e-8);
        }
    }
    cr_assert(missed == 0 && wrong == 0, "%d missed, %d wrong", missed, wrong);
}

Test(lod_collision, long_and_grazing_rays_agree_with_brute_force) {
    int hits = 0;
    for (int k = 0; k < 80; k++) {
        const GullyVec3 up =
            k % 8 ? random_direction(3, k) : gully_unit(gully_vec3(1, 1, k / 40.0 - 1));
        const GullyVec3 origin = above(up, k % 2 ? 4 : 900);
        /* Every eighth runs along a cube edge, in the plane between two faces. */
        const GullyVec3 level =
            k % 8 ? gully_unit(gully_cross(up, random_direction(4, k))) : gully_vec3(0, 0, 1);
        const GullyVec3 direction = gully_unit(gully_add_scaled(level, up, k % 2 ? 0.2 : -1.6));
        const double expected = brute_ray(facets, TRIANGLES, origin, direction);
        GullyHit hit;
        cr_assert(
            gully_collide_ray(collider, origin, gully_scale(direction, 3), INFINITY, &hit, NULL));
        cr_assert_eq(hit.found, isfinite(expected), "ray %d", k);
        if (!hit.found) continue;
        hits++;
        cr_assert_float_eq(hit.distance, expected, 1e-7);
        cr_assert_lt(gully_dot(hit.normal, direction), 0);
        cr_assert(gully_collide_ray(collider, origin, direction, expected - 1e-3, &hit, NULL) &&
                  !hit.found);
    }
    cr_assert(hits > 15 && hits < 70, "%d hits", hits);
}

Test(lod_collision, ground_and_closest_points_agree_with_brute_force) {
    for (int k = 0; k < 60; k++) {
        const GullyVec3 up = gully_chunk_direction(random_chunk(5, k, 8), k, 60 - k);
        const double altitude = 60 * gully_random_unit(6, k) - 20;
        const GullyVec3 point = above(up, altitude);
        const int count = gather(point, fabs(altitude) + 1);
        GullyHit ground, hit;
        cr_assert(gully_collide_ground(collider, up, &ground, NULL));
        cr_assert_float_eq(rough.radius + ground.distance,
                           brute_ray(nearby, count, gully_vec3(0, 0, 0), up), 1e-8);
        cr_assert_gt(gully_dot(ground.normal, up), 0.5);

        const double expected = brute_distance(nearby, count, point);
        cr_assert(gully_collide_closest(collider, point, INFINITY, &hit, NULL) && hit.found);
        cr_assert_float_eq(hit.distance, copysign(expected, altitude), 1e-8);
        cr_assert_lt(
            gully_length(gully_sub(gully_add_scaled(hit.point, hit.normal, hit.distance), point)),
            1e-8);
        cr_assert(gully_collide_closest(collider, point, expected * 0.999, &hit, NULL) &&
                  !hit.found);
    }
}

Test(lod_collision, a_sphere_stops_at_its_first_touch) {
    int hits = 0;
    for (int k = 0; k < 40; k++) {
        const GullyVec3 up = gully_chunk_direction(random_chunk(7, k, 8), k, 40 - k);
        const double radius = 0.1 + 8 * gully_random_unit(8, k), reach = 30;
        const GullyVec3 centre = above(up, 1.6 * radius + 1);
        const GullyVec3 direction = gully_unit(gully_add_scaled(random_direction(9, k), up, -0.5));
        const int count = gather(centre, reach + radius);
        GullyHit hit;
        cr_assert(gully_collide_sphere(collider, centre, radius, direction, reach, &hit, NULL));
        const double travel = hit.found ? hit.distance : reach;
        for (int step = 0; step < 30; step++)
            cr_assert_gt(brute_distance(nearby, count,
                                        gully_add_scaled(centre, direction, travel * step / 30)),
                         radius);
        if (!hit.found) continue;
        hits++;
        const GullyVec3 rest = gully_add_scaled(centre, direction, travel);
        cr_assert_float_eq(brute_distance(nearby, count, rest), radius, 2e-6);
        cr_assert_lt(gully_length(gully_sub(gully_add_scaled(hit.point, hit.normal, radius), rest)),
                     2e-6);
        /* From there it can leave, but go no further. */
        cr_assert(gully_collide_sphere(collider, rest, radius, direction, 1, &hit, NULL));
        cr_assert(hit.found && hit.distance < 1e-4);
        cr_assert(gully_collide_sphere(collider, rest, radius, gully_scale(direction, -1), travel,
                                       &hit, NULL) &&
                  !hit.found);
    }
    cr_assert(hits > 10 && hits < 40, "%d hits", hits);
}

/* Level ground with a V-shaped valley along the cube edge x = y. */
static bool valley(void *user, const double *x, const double *y, const double *z, size_t count,
                   double spacing, float *heights, GullyError *error) {
    (void)user, (void)z, (void)spacing, (void)error;
    for (size_t k = 0; k < count; k++)
        heights[k] = fmin(EARTH_RADIUS * fabs(x[k] - y[k]) * M_SQRT1_2, 50);
    return true;
}

Test(lod_contacts, a_sphere_has_one_contact_on_a_plain_and_two_in_a_valley) {
    const GullyCallbackPlanet planet = {valley, NULL, EARTH_RADIUS, -INFINITY, 0.1, 1.1};
    GullySource *earth = gully_source_callback(&planet, NULL);
    GullyCollider *ground = gully_collider_create(earth, 1, NULL);
    GullyHit contacts[8];
    int32_t count;
    const GullyVec3 plain = gully_vec3(0, 0.6, 0.8), floor = gully_unit(gully_vec3(1, 1, 0.2));
    cr_assert(gully_collide_contacts(ground, gully_scale(plain, EARTH_RADIUS + 50.4), 0.5, contacts,
                                     8, &count, NULL));
    cr_assert_eq(count, 1);
    cr_assert_float_eq(contacts[0].distance, 0.1, 1e-5);
    cr_assert_gt(gully_dot(contacts[0].normal, plain), 1 - 1e-9);
    cr_assert(gully_collide_contacts(ground, gully_scale(plain, EARTH_RADIUS + 50.6), 0.5, contacts,
                                     8, &count, NULL));
    cr_assert_eq(count, 0);
    cr_assert(gully_collide_contacts(ground, gully_scale(plain, EARTH_RADIUS + 49), 0.5, contacts,
                                     8, &count, NULL));
    cr_assert(count == 1 && fabs(contacts[0].distance - 1.5) < 1e-5 &&
              gully_dot(contacts[0].normal, plain) > 0.999);

    cr_assert(gully_collide_contacts(ground, gully_scale(floor, EARTH_RADIUS + 0.6), 0.5, contacts,
                                     8, &count, NULL));
    cr_assert_eq(count, 2);
    for (int k = 0; k < 2; k++)
        cr_assert_float_eq(contacts[k].distance, 0.5 - 0.6 * M_SQRT1_2, 1e-5);
    cr_assert_float_eq(gully_dot(contacts[0].normal, contacts[1].normal), 0, 1e-4);
    gully_collider_destroy(ground);
    gully_source_destroy(earth);
}

Test(lod_rays, a_long_ray_above_the_ground_costs_far_less_than_its_length) {
    const Waves hills = {.radius = EARTH_RADIUS, .wavelength = 2000};
    GullySource *earth = waves_source(&hills, 21);
    GullyCollider *ground = gully_collider_create(earth, 0, NULL);
    const GullyLodView view =
        view_from(gully_scale(gully_unit(gully_vec3(1, 0.99, 0.4)), EARTH_RADIUS + 1100));
    GullyHit hit;
    /* It passes within 100 m of the summits, over 14 million cells. */
    cr_assert(gully_collide_ray(ground, gully_add_scaled(view.position, view.forward, -5e5),
                                view.forward, 1e6, &hit, NULL));
    const GullyColliderWork work = gully_collider_work(ground);
    cr_assert(!hit.found && work.triangles == 0);
    cr_assert_lt(work.boxes, 200, "%d boxes", (int)work.boxes);

    cr_assert(gully_collide_ray(ground, gully_scale(view.up, EARTH_RADIUS - 5), view.up, 1e6, &hit,
                                NULL));
    cr_assert(hit.found && hit.distance == 0);
    GullyError error;
    cr_assert_not(gully_collide_ray(ground, view.position, gully_vec3(0, 0, 0), 1, &hit, &error));
    cr_assert(strstr(error.message, "direction"));
    cr_assert_not(gully_collide_closest(ground, gully_vec3(NAN, 0, 0), 1, &hit, NULL));
    cr_assert_not(gully_collide_sphere(ground, view.position, -1, view.up, 1, &hit, NULL));
    gully_collider_destroy(ground);
    gully_source_destroy(earth);
}
