/* Each fine level is a pure function of a bounded window. If the margin were too narrow anywhere,
 * moving the windows' edges would change some bits. */
#include "kernels/landscape/pyramid.h"
#include "tests/kernels/landscape/common.h"

/* Four levels have both the first two's wide margin, and the later ones'. */
enum { HALVINGS = 4 };

static uint64_t hash_with_tiles(const GullyTerrain *terrain, int32_t tile) {
    const GullySurface *surface = terrain->surface;
    const GullyRun run = {.threads = 1, .isa = gully_run_isa(NULL)};
    const float width = (float)gully_face_width(surface);
    GullyLandscapeModel model = {.form = {4, 0, 1, 0.7F, 1, 0.35F, 0.024F, 192, 300, 0},
                                 .seed = 7,
                                 .strength = 1,
                                 .blend = 1,
                                 .sediment = 1,
                                 .repose = 0.7F,
                                 .head_area = width * width / 40000,
                                 .strata = {2, 100, {0.6F, 1}, {0.9F, 1}, {0.01, 0.02, 0}},
                                 .sea_level = (float)terrain->sea_level,
                                 .shore = (float)terrain->sea_level + 1e-3F,
                                 .lowest = gully_terrain_land(terrain, &run).lowest};
    GullyPyramid pyramid = {.tile = tile};
    pyramid.levels[0] =
        (GullyLevel){.surface = terrain->surface,
                     .borrowed = true,
                     .inputs = {[GULLY_INPUT_HEIGHT] = terrain->heights,
                                [GULLY_INPUT_GUIDE] = gully_terrain_layer(terrain, "guide")}};
    cr_assert(
        gully_pyramid_build(&pyramid, HALVINGS, &run, NULL) &&
        gully_pyramid_erode(&pyramid, &model, &(double){0}, true, &run, &(GullyLedger){0}, NULL));
    float *const *states = pyramid.levels[0].states;
    cr_assert_neq(gully_hash(states[GULLY_STATE_HEIGHT], surface->vertex_count),
                  gully_hash(terrain->heights, surface->vertex_count));
    const uint64_t hash = gully_hash(states[GULLY_STATE_HEIGHT], surface->vertex_count) ^
                          gully_hash(states[GULLY_STATE_DEPOSIT], surface->vertex_count);
    gully_pyramid_release(&pyramid);
    return hash;
}

Test(landscape_windows, the_result_does_not_depend_on_where_they_end) {
    for (GullyShape shape = GULLY_PLANE; shape <= GULLY_CUBE; shape++) {
        GullyTerrain *terrain = noise_terrain(shape, shape == GULLY_PLANE ? 9 : 7, 3, true);
        if (shape == GULLY_PLANE) {
            float *guide = gully_terrain_add_layer(terrain, "guide", NULL);
            for (int i = 0; i < 400; i++) guide[513 * (i / 2 + 100) + i] = 1;
        }
        cr_expect_eq(hash_with_tiles(terrain, 46), hash_with_tiles(terrain, 320), "%s",
                     gully_shape_names[shape]);
        gully_terrain_destroy(terrain);
    }
}
