/* Builds a planet, and erodes it a little each frame. */
#include <gully/recipe.h>
#include <stdio.h>

int main(void) {
    static GullyRecipe recipe;
    recipe = gully_recipe_defaults();
    recipe.terrain.level = 6;

    GullyError error;
    GullyTerrain *planet = gully_generate(&recipe, NULL, &error);
    GullyRain *rain =
        planet ? gully_rain_create(planet, &recipe.droplets, 200, NULL, NULL, &error) : NULL;
    if (!rain) {
        fprintf(stderr, "%s\n", error.message);
        gully_terrain_destroy(planet);
        return 1;
    }

    for (int frame = 1; frame <= 60; frame++) {
        const GullyTick tick = gully_rain_tick(rain);
        double steepest = 1;
        /* A game would write these positions and normals into its vertex buffer. */
        for (uint32_t k = 0; k < tick.changed_count; k++) {
            const uint32_t vertex = tick.changed[k];
            const GullyVec3 up = gully_unit(gully_surface_position(planet->surface, vertex));
            const GullyVec3 normal = gully_surface_normal(planet->surface, planet->heights, vertex);
            steepest = fmin(steepest, gully_dot(normal, up));
        }
        if (frame % 20 == 0)
            printf("frame %d: %u vertices changed, the steepest at %.1f degrees; %.3g m3 eroded\n",
                   frame, tick.changed_count, acos(steepest) * 180 / GULLY_PI, tick.ledger.eroded);
    }

    gully_rain_destroy(rain);
    gully_terrain_destroy(planet);
    return 0;
}
