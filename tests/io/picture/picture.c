#include "tests/support/support.h"
#include <gully/picture.h>

static const uint8_t *pixel(const GullyPicture *picture, int column, int row) {
    return picture->rgb + 3 * (row * picture->width + column);
}
static GullyVec3 normal_at(const GullyPicture *picture, int column, int row) {
    const uint8_t *rgb = pixel(picture, column, row);
    return gully_vec3(rgb[0] / 127.5 - 1, rgb[1] / 127.5 - 1, rgb[2] / 127.5 - 1);
}
static int brightness(const uint8_t *rgb) { return rgb[0] + rgb[1] + rgb[2]; }

/* An island cone in a sea, with oblong cells and one void. */
static GullyTerrain *cone(void) {
    GullyTerrain *terrain = gully_terrain_create(gully_surface_plane(101, 51, 1, 2, NULL), NULL);
    terrain->sea_level = 0;
    for (uint32_t v = 0; v < 101 * 51; v++)
        terrain->heights[v] =
            20 - 0.5 * gully_length(gully_sub(gully_surface_position(terrain->surface, v),
                                              gully_vec3(50, 50, 0)));
    terrain->heights[25 * 101 + 71] = NAN;
    return terrain;
}

Test(picture, relief_is_lit_from_the_north_west_with_a_blue_sea) {
    GullyTerrain *terrain = cone();
    GullyPicture *picture = gully_picture_relief(terrain, NULL, NULL, NULL, NULL);
    cr_assert(picture->width == 101 && picture->height == 51);
    cr_assert_gt(brightness(pixel(picture, 30, 15)), 1.5 * brightness(pixel(picture, 70, 35)));
    cr_assert_gt(pixel(picture, 0, 0)[2], 2 * pixel(picture, 0, 0)[0]);
    cr_assert_gt(pixel(picture, 25, 15)[1], pixel(picture, 25, 15)[2]);
    cr_assert_eq(pixel(picture, 71, 25)[0], pixel(picture, 71, 25)[2], "a void is grey");
    gully_picture_destroy(picture);
    gully_terrain_destroy(terrain);
}

Test(picture, snow_is_on_high_mountains_or_where_the_palette_or_a_layer_puts_it) {
    for (int k = 0; k < 4; k++) {
        GullyTerrain *terrain = cone();
        GullyRelief relief = gully_relief_defaults();
        relief.shading = 0;
        for (int v = 0; k == 1 && v < 101 * 51; v++) terrain->heights[v] += 4000;
        if (k == 2) relief.palette.snow_line = 0.5;
        if (k == 3) gully_terrain_add_layer(terrain, "snow", NULL)[25 * 101 + 53] = 1;
        GullyPicture *picture = gully_picture_relief(terrain, NULL, &relief, NULL, NULL);
        cr_expect_eq(pixel(picture, 53, 25)[2] > 240, k > 0, "case %d", k);
        cr_expect_eq(pixel(picture, 80, 25)[2] > 240, k == 1, "case %d", k);
        gully_picture_destroy(picture);
        gully_terrain_destroy(terrain);
    }
}

Test(picture, normals_are_true_in_each_convention) {
    GullyTerrain *terrain = cone();
    const double lean = 0.5 / sqrt(1.25), up = 1 / sqrt(1.25);
    const GullyVec3 northern[] = {{0, lean, up}, {0, -lean, up}, {0, up, -lean}};
    for (GullyNormals convention = 0; convention <= GULLY_NORMALS_OBJECT; convention++) {
        GullyPicture *picture = gully_picture_normals(terrain, NULL, convention, NULL, NULL);
        cr_assert_lt(gully_length(gully_sub(normal_at(picture, 50, 0), northern[convention])),
                     0.01);
        cr_assert_float_eq(normal_at(picture, 70, 25).x, lean, 0.01, "beside the void");
        gully_picture_destroy(picture);
    }
    gully_terrain_destroy(terrain);
}

/* A sphere that is moved off centre has known normals everywhere, poles and seams included. */
Test(picture, a_planets_normals_have_no_seam_or_pole) {
    const GullyVec3 centre = {2, -1, 1.5};
    GullyTerrain *planet =
        gully_terrain_create(gully_surface_create(GULLY_CUBE, 5, 10, NULL), NULL);
    for (uint32_t v = 0; v < planet->surface->vertex_count; v++) {
        const double along =
            gully_dot(gully_unit(gully_surface_position(planet->surface, v)), centre);
        planet->heights[v] = along + sqrt(100 + along * along - gully_dot(centre, centre)) - 10;
    }
    for (int face = -1; face < 6; face++) {
        GullyView view = gully_view(planet->surface,
                                    face < 0 ? GULLY_PROJECTION_MAP : GULLY_PROJECTION_CUBE_FACE,
                                    face < 0 ? 300 : 75);
        view.face = gully_maxi(face, 0);
        GullyPicture *picture =
            gully_picture_normals(planet, &view, GULLY_NORMALS_OBJECT, NULL, NULL);
        double worst = 0;
        for (int row = 0; row < view.height; row++)
            for (int column = 0; column < view.width; column++) {
                const GullyVec3 d =
                    gully_unit(gully_view_point(planet->surface, &view, column, row));
                const GullyVec3 ground =
                    gully_scale(d, 10 + gully_surface_sample(planet->surface, planet->heights, d));
                worst = fmax(worst, gully_length(gully_sub(
                                        normal_at(picture, column, row),
                                        gully_y_up(gully_unit(gully_sub(ground, centre))))));
            }
        cr_assert_lt(worst, 0.02, "face %d: %g", face, worst);
        gully_picture_destroy(picture);
    }
    gully_terrain_destroy(planet);
}

Test(picture, a_moon_and_a_great_planet_look_alike) {
    GullyTerrain *moon = hilly_terrain(GULLY_OCTA, 5, 3);
    GullyTerrain *giant =
        gully_terrain_resample(moon, gully_surface_create(GULLY_OCTA, 5, 6371e3, NULL), NULL, NULL);
    const GullyView view = gully_view(moon->surface, GULLY_PROJECTION_GLOBE, 64);
    GullyRelief relief = gully_relief_defaults();
    relief.palette.snow_line = 0.86; /* true snow depends on the planet's size */
    GullyPicture *a = gully_picture_relief(moon, &view, &relief, NULL, NULL),
                 *b = gully_picture_relief(giant, &view, &relief, NULL, NULL);
    for (int k = 0; k < 3 * 64 * 64; k++) cr_assert_leq(abs(a->rgb[k] - b->rgb[k]), 1);
    cr_assert_gt(brightness(pixel(a, 32, 32)), 3 * brightness(pixel(a, 0, 0)));
    gully_picture_destroy(a), gully_picture_destroy(b);
    gully_terrain_destroy(moon), gully_terrain_destroy(giant);
}

Test(picture, level_void_and_tiny_terrains_get_a_picture) {
    for (int k = 0; k < 12; k++) {
        GullyTerrain *terrain = gully_terrain_create(
            gully_surface_plane(1 + k % 2 * 4, 1 + k / 2 % 2, 1, 1, NULL), NULL);
        for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
            terrain->heights[v] = (float[]){0, 5, NAN}[k / 4];
        GullyError error;
        GullyPicture *picture = gully_picture_relief(terrain, NULL, NULL, NULL, &error);
        cr_assert(picture, "%s", error.message);
        cr_assert_gt(brightness(picture->rgb), 200, "case %d", k);
        gully_picture_destroy(picture);
        gully_terrain_destroy(terrain);
    }
}
