#include "tests/planet/planets.h"
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

static const Waves gentle = {.radius = 10000, .wavelength = 900};

static GullyLodSettings coarse_settings(int32_t slots) {
    GullyLodSettings settings = gully_lod_defaults();
    settings.slots = slots;
    settings.loaders = 1;
    settings.pixel_error = 15;
    settings.cell_pixels = 30;
    return settings;
}

static GullyLodView standing(const Waves *waves, GullyVec3 direction, double altitude) {
    direction = gully_unit(direction);
    return view_from(
        gully_scale(direction, waves->radius + waves_height(waves, direction) + altitude));
}

static int level_at(const GullyLod *lod, GullyVec3 direction) {
    return gully_lod_chunk_at(lod, direction)->chunk.level;
}

static const GullyPatch *patch_at(const GullyLod *lod, const GullyLodFrame *frame,
                                  GullyVec3 direction) {
    const GullyChunkData *data = gully_lod_chunk_at(lod, direction);
    for (int k = 0; k < frame->patch_count; k++)
        if (frame->patches[k].data == data) return &frame->patches[k];
    cr_assert_fail("a hole");
    return NULL;
}

/* The height that a renderer shows, by the rule in gully/lod.h. */
static double drawn_height(const GullyLod *lod, const GullyLodFrame *frame, GullyVec3 direction) {
    const GullyPatch *patch = patch_at(lod, frame, direction);
    const GullyChunkPoint at = gully_chunk_locate(direction, patch->data->chunk.level);
    const double own = gully_chunk_height(patch->data, at.a, at.b);
    if (patch->parent_slot == GULLY_NO_SLOT) return own;
    const GullyChunkPoint above = gully_chunk_locate(direction, at.chunk.level - 1);
    const double parent =
        gully_chunk_height(gully_lod_slot(lod, patch->parent_slot), above.a, above.b);
    double morph = 0;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            morph += patch->morph[3 * row + column] * fmax(1 - fabs(at.a / 32 - column), 0) *
                     fmax(1 - fabs(at.b / 32 - row), 0);
    return parent + (own - parent) * morph;
}

static void assert_whole(const GullyLod *lod, const GullyLodFrame *frame) {
    double faces = 0;
    for (int k = 0; k < frame->patch_count; k++) {
        const GullyChunk chunk = frame->patches[k].data->chunk;
        faces += ldexp(1, -2 * chunk.level);
        if (gully_lod_chunk_at(lod, gully_chunk_direction(chunk, 31, 33)) != frame->patches[k].data)
            cr_assert_fail("patches overlap");
    }
    cr_assert_eq(faces, 6);
    cr_assert_leq(frame->resident, gully_lod_slot_count(lod));
}

static void assert_no_cracks(const GullyLod *lod, const GullyLodFrame *frame, uint64_t seed) {
    for (int k = 0; k < 60; k++) {
        const GullyChunk chunk =
            frame->patches[gully_random(seed, k) % frame->patch_count].data->chunk;
        const double along = k % 3 ? gully_random(seed + 1, k) % 63 + 1 : k & 4 ? 64 - 1e-5 : 1e-5;
        const double edge = k & 1 ? 64 : 0, out = k & 1 ? 1e-7 : -1e-7;
        GullyVec3 sides[2];
        for (int s = 0; s < 2; s++)
            sides[s] = k & 2 ? gully_chunk_direction(chunk, edge + (s ? out : -out), along)
                             : gully_chunk_direction(chunk, along, edge + (s ? out : -out));
        const double gap =
            fabs(drawn_height(lod, frame, sides[0]) - drawn_height(lod, frame, sides[1]));
        if (gap > 1e-3 || abs(level_at(lod, sides[0]) - level_at(lod, sides[1])) > 1)
            cr_assert_fail("a crack of %g m at level %d", gap, chunk.level);
    }
}

/* Flies down to a cube corner and away, copying arrivals as a renderer would. */
static void fly(int32_t slots) {
    GullySource *source = waves_source(&gentle, 7);
    const GullyLodSettings settings = coarse_settings(slots);
    GullyLod *lod = gully_lod_create(source, &settings, NULL);
    uint64_t *uploaded = calloc(gully_lod_slot_count(lod), sizeof *uploaded);
    const GullyLodFrame *frame = NULL;
    for (int k = 0; k < 160; k++) {
        const double t = k / 80.0 - 1;
        const GullyLodView view =
            standing(&gentle, gully_vec3(1, 1 + t * t * t, 1 - t * t * t / 3), 2 + 3e4 * pow(t, 6));
        frame =
            k % 20 == 0 ? gully_lod_settle(lod, &view, 1) : gully_lod_update(lod, &view, 1, 0.15);
        for (int n = 0; n < frame->arrival_count; n++)
            uploaded[frame->arrivals[n]] =
                gully_chunk_key(gully_lod_slot(lod, frame->arrivals[n])->chunk);
        for (const GullyPatch *patch = frame->patches; patch < frame->patches + frame->patch_count;
             patch++) {
            const uint64_t key = gully_chunk_key(patch->data->chunk);
            if (uploaded[patch->slot] != key ||
                (key >= 32 && uploaded[patch->parent_slot] != key / 4))
                cr_assert_fail("a patch was never uploaded");
        }
        assert_whole(lod, frame);
        assert_no_cracks(lod, frame, k);
        if (k == 80) cr_assert_eq(frame->coarsening > 1, slots < 100);
        if (k == 80) cr_assert_eq(level_at(lod, view.position) == 7, slots >= 100);
    }
    if (slots > 10) cr_assert_gt(frame->evictions, 0);
    free(uploaded);
    gully_lod_destroy(lod);
    gully_source_destroy(source);
}

Test(lod_cache, a_flight_has_no_holes_or_cracks) { fly(260); }

Test(lod_cache, a_short_budget_gives_coarser_ground_and_no_holes) {
    fly(6);
    fly(10);
    fly(62);
}

Test(lod_cache, splits_and_merges_morph_without_pops) {
    GullySource *source = waves_source(&gentle, 4);
    const GullyLodSettings settings = coarse_settings(0);
    GullyLod *lod = gully_lod_create(source, &settings, NULL);
    const GullyLodView views[2] = {standing(&gentle, gully_vec3(1, 1, 0.9), 1e6),
                                   standing(&gentle, gully_vec3(1, 1, 0.9), 5)};
    gully_lod_settle(lod, &views[1], 1);
    const GullyLodFrame *frame = gully_lod_settle(lod, &views[0], 1);
    cr_assert_eq(frame->patch_count, 6);
    enum { PROBES = 40 };
    double last[PROBES], travelled = 0;
    for (int leg = 1, k = 0; leg >= 0; k++) {
        /* With no time passing, whatever splits must leave the ground where it was. */
        frame = gully_lod_update(lod, &views[leg], 1, k % 2 ? (leg ? 0.02 : 0.2) : 0);
        for (int p = 0; p < PROBES; p++) {
            const GullyVec3 probe = gully_add_scaled(views[1].up, random_direction(8, p), 0.01 * p);
            const double height = drawn_height(lod, frame, probe);
            if (k % 2 == 0 && k > 0) cr_assert_float_eq(height, last[p], 1e-3);
            if (k > 0) travelled += fabs(height - last[p]);
            last[p] = height;
        }
        assert_no_cracks(lod, frame, k);
        if (frame->settled) cr_assert_gt(k, 10);
        leg -= frame->settled;
    }
    cr_assert_gt(travelled, 100);
    cr_assert_eq(frame->patch_count, 6);
    gully_lod_destroy(lod);
    gully_source_destroy(source);
}

Test(lod_cache, hysteresis_stops_a_swaying_camera_from_changing_anything) {
    GullySource *source = waves_source(&gentle, 4);
    for (int with = 0; with < 2; with++) {
        GullyLodSettings settings = coarse_settings(0);
        settings.hysteresis = with ? 1.3 : 1;
        GullyLod *lod = gully_lod_create(source, &settings, NULL);
        int changes = 0;
        for (int k = 0; k < 15; k++) {
            const double altitude = 1500 * pow(1.2, k);
            const GullyLodView near = standing(&gentle, gully_vec3(1, 0.3, 0.2), altitude);
            const GullyLodView far = standing(&gentle, gully_vec3(1, 0.3, 0.2), altitude * 1.1);
            GullyLodView views[2] = {near, far};
            views[0].forward = views[1].forward = gully_vec3(0, 0, 0);
            gully_lod_settle(lod, &views[1], 1);
            const int count = gully_lod_settle(lod, &views[0], 1)->patch_count;
            changes += gully_lod_settle(lod, &views[1], 1)->patch_count < count;
        }
        cr_assert_eq(changes == 0, with, "%d changes", changes);
        gully_lod_destroy(lod);
    }
    gully_source_destroy(source);
}

Test(lod_cache, each_of_several_views_gets_its_detail_and_its_own_culling) {
    GullySource *source = waves_source(&gentle, 6);
    const GullyLodSettings settings = coarse_settings(0);
    GullyLod *lod = gully_lod_create(source, &settings, NULL);
    const GullyLodView views[2] = {standing(&gentle, gully_vec3(1, 0.2, 0.5), 30),
                                   standing(&gentle, gully_vec3(-1, -0.4, 0), 30)};
    const GullyLodFrame *frame = gully_lod_settle(lod, views, 2);
    GullyCollider *collider = gully_collider_create(source, 0, NULL);
    for (int v = 0; v < 2; v++) {
        cr_assert_eq(level_at(lod, views[v].position), 6);
        cr_assert_eq(patch_at(lod, frame, views[v].position)->views, 1U << v);
        int seen = 0, hits = 0;
        for (int k = 0; k < frame->patch_count; k++) seen += frame->patches[k].views >> v & 1;
        cr_assert_lt(seen, frame->patch_count / 3);
        const GullyVec3 right = gully_cross(views[v].forward, views[v].up);
        for (int k = 0; k < 120; k++) {
            const int column = 128 * (k % 11 - 5), row = 72 * (k / 11 - 5);
            GullyVec3 ray = gully_scale(views[v].forward, 620);
            ray = gully_add_scaled(gully_add_scaled(ray, right, column), views[v].up, row);
            GullyHit hit;
            cr_assert(gully_collide_ray(collider, views[v].position, ray, INFINITY, &hit, NULL));
            if (hit.found) cr_assert(patch_at(lod, frame, hit.point)->views >> v & 1);
            hits += hit.found;
        }
        cr_assert_gt(hits, 20);
    }
    gully_collider_destroy(collider);
    gully_lod_destroy(lod);
    gully_source_destroy(source);
}

Test(lod_cache, the_top_of_a_peak_a_tenth_of_the_radius_high_reaches_the_finest_level) {
    const Waves peaked = {EARTH_RADIUS, 5000, gully_unit(gully_vec3(0.31, 1, -0.57)),
                          EARTH_RADIUS / 10};
    GullySource *source = waves_source(&peaked, 21);
    GullyLodSettings settings = coarse_settings(1000);
    settings.cell_pixels = settings.pixel_error = 100;
    GullyLod *lod = gully_lod_create(source, &settings, NULL);
    const GullyLodView view = standing(&peaked, peaked.peak, 0.3);
    assert_whole(lod, gully_lod_settle(lod, &view, 1));
    cr_assert_eq(level_at(lod, peaked.peak), 21);

    /* A level ray finds the last metres of the tip. */
    GullyCollider *collider = gully_collider_create(source, 0, NULL);
    GullyHit hit;
    const GullyVec3 start =
        gully_add_scaled(gully_add_scaled(view.position, view.up, -3), view.forward, -1e6);
    cr_assert(gully_collide_ray(collider, start, view.forward, INFINITY, &hit, NULL));
    cr_assert(hit.found);
    cr_assert_float_eq(hit.distance, 1e6 - 0.27, 0.1);
    gully_collider_destroy(collider);
    gully_lod_destroy(lod);
    gully_source_destroy(source);
}

Test(lod_cache, the_least_recently_used_chunks_go_first) {
    GullySource *source = waves_source(&gentle, 5);
    GullyLodSettings settings = coarse_settings(0);
    GullyLodView views[3];
    for (int v = 0; v < 3; v++)
        views[v] = standing(&gentle,
                            gully_vec3(v == 0   ? 1
                                       : v == 1 ? -1
                                                : 0.01,
                                       0.02, v == 2 ? 1 : 0.01),
                            5);
    GullyLod *lod = gully_lod_create(source, &settings, NULL);
    for (int v = 0; v < 3; v++) settings.slots = gully_lod_settle(lod, &views[v], 1)->resident - 24;
    gully_lod_destroy(lod);

    lod = gully_lod_create(source, &settings, NULL);
    gully_lod_settle(lod, &views[0], 1);
    gully_lod_settle(lod, &views[1], 1);
    gully_lod_settle(lod, &views[0], 1);
    const GullyLodFrame *frame = gully_lod_settle(lod, &views[2], 1);
    cr_assert_gt(frame->evictions, 0);
    const uint64_t loads = frame->loads;
    cr_assert_eq(gully_lod_settle(lod, &views[0], 1)->loads, loads);
    cr_assert_gt(gully_lod_settle(lod, &views[1], 1)->loads, loads);
    gully_lod_destroy(lod);
    gully_source_destroy(source);
}

/* A source whose loads wait at a gate. */
typedef struct Gated {
    GullySource source;
    GullySource *inner;
    sem_t arrived, gate;
    GullyChunk first;
    int count;
} Gated;

static bool gated_load(const GullySource *source, const GullyChunkData *parent,
                       GullyChunkData *data, void *scratch, GullyError *error) {
    Gated *gated = (Gated *)source;
    if (parent && gated->count++ == 0) {
        gated->first = data->chunk;
        sem_post(&gated->arrived);
        sem_wait(&gated->gate);
    }
    return gated->inner->load(gated->inner, parent, data, scratch, error);
}

Test(lod_cache, frames_go_on_while_the_most_needed_chunk_is_stuck, .timeout = 60) {
    Gated gated = {.inner = waves_source(&gentle, 3)};
    gated.source = *gated.inner;
    gated.source.load = gated_load;
    sem_init(&gated.arrived, 0, 0);
    sem_init(&gated.gate, 0, 0);
    GullyLodSettings settings = coarse_settings(0);
    settings.cell_pixels = 2;
    GullyLod *lod = gully_lod_create(&gated.source, &settings, NULL);
    const GullyLodView view = standing(&gentle, gully_vec3(0.1, -1, 0.1), 2000);
    do gully_lod_update(lod, &view, 1, 0.1);
    while (sem_trywait(&gated.arrived) != 0);
    cr_assert_eq(gated.first.face, 4);
    for (int k = 0; k < 20; k++) {
        const GullyLodFrame *frame = gully_lod_update(lod, &view, 1, 0.1);
        cr_assert(frame->patch_count == 6 && frame->pending > 4 && !frame->settled);
    }
    sem_post(&gated.gate);
    while (!gully_lod_update(lod, &view, 1, 0.1)->settled) sched_yield();
    cr_assert_gt(level_at(lod, view.position), 0);

    /* A collider borrows what is resident, and loads the rest. */
    GullyCollider *collider = gully_collider_create(gully_lod_source(lod), 0, NULL);
    const int loaded = gated.count;
    for (int far = 0; far < 2; far++) {
        const GullyVec3 up = gully_scale(view.up, far ? -1 : 1);
        GullyHit hit;
        cr_assert(gully_collide_ground(collider, up, &hit, NULL));
        cr_assert_float_eq(hit.distance, waves_height(&gentle, up), 10);
        cr_assert_eq(gated.count - loaded, 3 * far);
    }
    gully_collider_destroy(collider);
    gully_lod_destroy(lod);
    gully_source_destroy(gated.inner);
}

Test(lod_cache, the_budget_is_kept_or_refused) {
    GullySource *source = waves_source(&gentle, 10);
    GullyLodSettings settings = gully_lod_defaults();
    settings.loaders = 1;
    settings.memory = 3;
    GullyLod *lod = gully_lod_create(source, &settings, NULL);
    cr_assert_leq(gully_lod_bytes(lod), 3e6);
    cr_assert_gt(gully_lod_slot_count(lod) * 4.0 * GULLY_CHUNK_SAMPLES, 2.4e6);
    gully_lod_destroy(lod);
    GullyError error;
    settings.memory = NAN;
    cr_assert_null(gully_lod_create(source, &settings, NULL));
    settings.memory = 0.05;
    cr_assert_null(gully_lod_create(source, &settings, &error));
    cr_assert(strstr(error.message, "six coarsest"), "%s", error.message);
    gully_source_destroy(source);
}
