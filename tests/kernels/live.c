#include "tests/kernels/trial.h"
#include <stdlib.h>
#include <string.h>

static Trial rain_for(const GullyTerrain *terrain, GullyDropletSettings settings, int drops,
                      int ticks, GullyRun run) {
    GullyError error;
    GullyTerrain *copy = gully_terrain_clone(terrain, NULL);
    GullyRain *rain = gully_rain_create(copy, &settings, drops, NULL, &run, &error);
    cr_assert(rain, "%s", error.message);
    GullyTick tick = {0};
    while (!tick.finished && ticks-- > 0) tick = gully_rain_tick(rain);
    gully_rain_destroy(rain);
    return judge_trial(terrain, copy, tick.ledger);
}

Test(live, erodes_as_the_batch_does) {
    for (GullyShape shape = GULLY_PLANE; shape <= GULLY_CUBE; shape++) {
        GullyTerrain *terrain = hilly_terrain(shape, shape == GULLY_PLANE ? 6 : 5, 4);
        GullyDropletSettings settings = gully_droplet_defaults();
        settings.droplets = (int32_t)terrain->surface->vertex_count;
        const Trial live = rain_for(terrain, settings, 300, 100000, (GullyRun){0});
        const Trial batch = try_droplets(terrain, settings, (GullyRun){0});
        cr_expect_eq(live.ledger.droplets, batch.ledger.droplets);
        assert_alike(&live, &batch, "live against batch");
        gully_terrain_destroy(live.terrain), gully_terrain_destroy(batch.terrain),
            gully_terrain_destroy(terrain);
    }
}

Test(live, chart_kernels_give_the_same_bits) {
    /* Large enough that the drops go to threads. */
    GullyTerrain *terrain =
        gully_terrain_create(gully_surface_create(GULLY_CUBE, 8, 1e4, NULL), NULL);
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
        terrain->heights[v] = 1 + gully_random_unit(1, v / 3);
    const Trial first =
        rain_for(terrain, droplets_of("beyer", "scalar", 1), 3000, 8, (GullyRun){0});
    for (GullyIsa isa = GULLY_ISA_SSE2; isa < GULLY_ISA_COUNT; isa++) {
        if (!gully_isa_supported(isa)) continue;
        const Trial other = rain_for(terrain, gully_droplet_defaults(), 3000, 8,
                                     (GullyRun){.threads = (int)isa, .isa = isa});
        cr_expect_eq(other.hash, first.hash, "%s", gully_isa_names[isa]);
        gully_terrain_destroy(other.terrain);
    }
    gully_terrain_destroy(first.terrain), gully_terrain_destroy(terrain);
}

Test(live, a_tick_lists_what_changed_and_moves_each_drop_a_cell_at_most) {
    enum { DROPS = 10 };
    const char *const kernels[] = {"naive", "mesh", "simd"}, *const rules[] = {"dropoff-cap",
                                                                               "beyer"};
    for (size_t k = 0; k < 6; k++) {
        GullyTerrain *terrain = hilly_terrain(GULLY_OCTA, 3, 5);
        const uint32_t count = terrain->surface->vertex_count;
        GullyDropletSettings settings = droplets_of(rules[k % 2], kernels[k / 2], 1);
        settings.droplets = 40;
        GullyRain *rain = gully_rain_create(terrain, &settings, DROPS, NULL, NULL, NULL);
        float *copy = memcpy(calloc(count, sizeof *copy), terrain->heights, count * sizeof *copy);
        GullyDrop last[DROPS] = {0};
        GullyTick tick = {0};
        int faults = 0;
        while (!tick.finished) {
            tick = gully_rain_tick(rain);
            for (uint32_t c = 0; c < tick.changed_count; c++)
                copy[tick.changed[c]] = terrain->heights[tick.changed[c]];
            cr_assert_arr_eq(copy, terrain->heights, count * sizeof *copy);
            int live = 0;
            for (int slot = 0; slot < DROPS; slot++) {
                const GullyDrop drop = gully_rain_drop(rain, slot);
                live += drop.age >= 0;
                faults +=
                    drop.age > 1 && gully_length(gully_sub(drop.position, last[slot].position)) >
                                        1.8 * terrain->surface->spacing;
                last[slot] = drop;
            }
            faults += live != tick.live;
        }
        cr_expect(faults == 0 && tick.ledger.droplets == 40 && tick.ledger.eroded > 0, "%s: %d",
                  kernels[k / 2], faults);
        free(copy), gully_rain_destroy(rain), gully_terrain_destroy(terrain);
    }
}

Test(live, a_counted_rain_ends_on_a_world_of_water) {
    GullyTerrain *terrain = hilly_terrain(GULLY_CUBE, 3, 1);
    terrain->sea_level = 5000;
    GullyDropletSettings settings = gully_droplet_defaults();
    settings.droplets = 200;
    GullyRain *rain = gully_rain_create(terrain, &settings, 10, NULL, NULL, NULL);
    const GullyTick tick = gully_rain_tick(rain);
    cr_expect(tick.finished && tick.changed_count == 0);
    gully_rain_destroy(rain), gully_terrain_destroy(terrain);
}

Test(live, every_drop_moves_in_every_tick_and_exactly_the_count_falls) {
    /* More drops than one pass can take. */
    enum { DROPS = 5000, COUNT = 12345 };
    GullyTerrain *terrain = hilly_terrain(GULLY_ICOSA, 5, 2);
    terrain->sea_level = 500;
    GullyDropletSettings settings = gully_droplet_defaults();
    settings.droplets = COUNT;
    GullyRain *rain = gully_rain_create(terrain, &settings, DROPS, NULL, NULL, NULL);
    static int32_t ages[DROPS];
    GullyTick last = {0};
    while (!last.finished) {
        const GullyTick tick = gully_rain_tick(rain);
        cr_assert_eq(tick.ledger.steps - last.ledger.steps, (uint64_t)tick.live);
        const int64_t fallen = (int64_t)(tick.ledger.droplets - last.ledger.droplets);
        cr_assert(tick.ledger.droplets == COUNT || last.live + fallen == DROPS);
        for (int32_t slot = 0; slot < DROPS; slot++) {
            const int32_t age = gully_rain_drop(rain, slot).age;
            cr_assert(age == -1 || age == ages[slot] + 1);
            ages[slot] = gully_maxi(age, 0);
        }
        last = tick;
    }
    cr_expect_eq(last.ledger.droplets, COUNT);
    gully_rain_destroy(rain);
    gully_terrain_destroy(terrain);
}

/* A drop makes its first cut in its second tick. */
Test(live, a_cut_shows_within_four_ticks_wherever_it_is) {
    GullyTerrain *terrain = gully_terrain_create(gully_surface_plane(400, 400, 1, 1, NULL), NULL);
    terrain->surface->border = GULLY_BORDER_WALLED;
    GullyDropletSettings settings = gully_droplet_defaults();
    for (settings.seed = 0; settings.seed < 24; settings.seed++) {
        for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) terrain->heights[v] = v % 400;
        GullyRain *rain = gully_rain_create(terrain, &settings, 1, NULL, NULL, NULL);
        gully_rain_tick(rain);
        const GullyVec3 place = gully_rain_drop(rain, 0).position;
        for (int tick = 0; tick < 4; tick++) gully_rain_tick(rain);
        const uint32_t vertex = gully_surface_nearest(terrain->surface, place);
        cr_expect(place.x < 4 || terrain->heights[vertex] < vertex % 400, "seed %d",
                  (int)settings.seed);
        gully_rain_destroy(rain);
    }
    gully_terrain_destroy(terrain);
}

Test(live, drops_follow_heights_that_are_edited_between_ticks) {
    GullyTerrain *terrain = gully_terrain_create(gully_surface_plane(100, 100, 1, 1, NULL), NULL);
    for (uint32_t v = 0; v < 100 * 100; v++) terrain->heights[v] = v % 100;
    const GullyDropletSettings settings = gully_droplet_defaults();
    GullyRain *rain = gully_rain_create(terrain, &settings, 50, NULL, NULL, NULL);
    for (int tick = 0; tick < 3; tick++) gully_rain_tick(rain);
    GullyDrop before[50];
    for (int32_t slot = 0; slot < 50; slot++) before[slot] = gully_rain_drop(rain, slot);
    for (uint32_t v = 0; v < 100 * 100; v++) terrain->heights[v] = (float)(v - v % 100) / 100;
    for (int tick = 0; tick < 10; tick++) gully_rain_tick(rain);
    int turned = 0;
    for (int32_t slot = 0; slot < 50; slot++)
        turned += gully_rain_drop(rain, slot).position.y > before[slot].position.y + 3;
    cr_expect_gt(turned, 35);
    cr_expect_float_eq(terrain->heights[5010], 50, 3);
    gully_rain_destroy(rain);
    gully_terrain_destroy(terrain);
}

Test(live, rain_falls_evenly_by_area) {
    enum { DROPS = 200000, BANDS = 10 };
    for (GullyShape shape = GULLY_OCTA; shape <= GULLY_CUBE; shape++) {
        GullyTerrain *terrain = hilly_terrain(shape, 7, 1);
        const GullyDropletSettings settings = gully_droplet_defaults();
        GullyRain *rain = gully_rain_create(terrain, &settings, DROPS, NULL, NULL, NULL);
        cr_assert_gt(gully_rain_tick(rain).live, 0.999 * DROPS);
        /* Bands of equal height have equal areas. */
        int counts[BANDS + 1] = {0};
        for (int32_t slot = 0; slot < DROPS; slot++)
            counts[(int)((gully_rain_drop(rain, slot).position.z / terrain->surface->radius + 1) *
                         BANDS / 2)]++;
        for (int band = 0; band < BANDS; band++)
            cr_expect_float_eq(counts[band] * (double)BANDS / DROPS, 1, 0.04, "%s, band %d: %d",
                               gully_shape_names[shape], band, counts[band]);
        gully_rain_destroy(rain);
        gully_terrain_destroy(terrain);
    }
}
