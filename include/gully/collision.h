/* Collision with a source's ground: the triangles of its finest chunks, and all that is below them.
 * Answers depend on the source alone, not on what is drawn or cached. Positions are metres from the
 * planet's centre. A collider loads what it needs on the calling thread; give each thread its own.
 *
 * Queries return false only on failure: a chunk that will not load, or an argument that is not
 * finite. */
#ifndef GULLY_COLLISION_H
#define GULLY_COLLISION_H

#include <gully/source.h>

GULLY_BEGIN_C

typedef struct GullyCollider GullyCollider;

typedef struct GullyHit {
    bool found;
    double distance;  /* metres; see each query */
    GullyVec3 point;  /* on the ground */
    GullyVec3 normal; /* unit, out of the ground */
} GullyHit;

/* Keeps the `slots` chunks that it used last; 0 gives 1,024. The source must outlive it. */
GullyCollider *gully_collider_create(const GullySource *source, int32_t slots, GullyError *error);
void gully_collider_destroy(GullyCollider *collider);

/* The ground in a direction of any length. `distance` is its height. */
bool gully_collide_ground(GullyCollider *collider, GullyVec3 direction, GullyHit *hit,
                          GullyError *error);
/* The closest ground within `reach` of a point. `distance` is negative underground. */
bool gully_collide_closest(GullyCollider *collider, GullyVec3 point, double reach, GullyHit *hit,
                           GullyError *error);
/* The first ground within `reach`, which may be infinite, along a direction of any length. A ray
 * that starts underground hits at distance 0. */
bool gully_collide_ray(GullyCollider *collider, GullyVec3 origin, GullyVec3 direction, double reach,
                       GullyHit *hit, GullyError *error);
/* The same for a moving sphere: `distance` is how far its centre gets, and `point` is where it
 * touches. One that starts in contact is stopped only by ground that it moves towards. */
bool gully_collide_sphere(GullyCollider *collider, GullyVec3 centre, double radius,
                          GullyVec3 direction, double reach, GullyHit *hit, GullyError *error);
/* Where a sphere at rest overlaps the ground, deepest first: one contact for each place that is
 * closer to the centre than the ground round it. `distance` is the depth along `normal`. Sets
 * `count` to at most `capacity`. */
bool gully_collide_contacts(GullyCollider *collider, GullyVec3 centre, double radius,
                            GullyHit *contacts, int32_t capacity, int32_t *count,
                            GullyError *error);

/* The work done since the collider was made. */
typedef struct GullyColliderWork {
    uint64_t loads, boxes, triangles;
} GullyColliderWork;

GullyColliderWork gully_collider_work(const GullyCollider *collider);

GULLY_END_C
#endif
