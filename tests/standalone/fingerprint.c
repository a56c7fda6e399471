/* Prints the hashes of a few scenes, for comparing one platform with another. It is also the
 * program to run under a race detector, which the test framework does not survive. */
#include <gully/kernel.h>
#include <gully/recipe.h>
#include <inttypes.h>
#include <stdio.h>

static void print(const char *scene, const GullyTerrain *terrain) {
    printf("%s %s %016" PRIx64 "\n", gully_shape_names[terrain->surface->shape], scene,
           gully_hash(terrain->heights, terrain->surface->vertex_count));
}

static bool erode(GullyTerrain *terrain, GullyRecipe *recipe, const GullyRun *run,
                  GullyError *error) {
    print("noise", terrain);
    if (!gully_erode(terrain, NULL, NULL, NULL, run, NULL, error)) return false;
    print("landscape", terrain);
    recipe->droplets.rain = 0.3;
    for (size_t k = 0; gully_rule_at(NULL, k); k++) {
        snprintf(recipe->droplets.rule, GULLY_NAME_SIZE, "%s", gully_rule_at(NULL, k)->name);
        if (!gully_erode_droplets(terrain, &recipe->droplets, NULL, run, NULL, error)) return false;
        print(recipe->droplets.rule, terrain);
    }

    GullyRain *rain = gully_rain_create(terrain, &recipe->droplets, 100, NULL, run, error);
    if (!rain) return false;
    for (int32_t tick = 0; tick < 40; tick++) gully_rain_tick(rain);
    gully_rain_destroy(rain);
    print("live", terrain);
    return true;
}

int main(void) {
    static GullyRecipe recipe;
    const GullyRun run = {.threads = 3};
    for (GullyShape shape = GULLY_PLANE; shape <= GULLY_TIN_SPHERE; shape++) {
        GullyError error;
        recipe = gully_recipe_defaults();
        recipe.terrain.shape = shape;
        recipe.terrain.level = shape == GULLY_PLANE ? 7 : 5;
        recipe.terrain.points = 2000;
        recipe.droplets.tile = 32;
        GullyTerrain *terrain = gully_generate(&recipe, &run, &error);
        const bool done = terrain && erode(terrain, &recipe, &run, &error);
        gully_terrain_destroy(terrain);
        if (!done) return fprintf(stderr, "%s\n", error.message), 1;
    }
    fprintf(stderr, "%s\n", gully_isa_names[gully_run_isa(&run)]);
    return 0;
}
