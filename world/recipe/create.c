/* Settings on the heap, for callers that know them only by name. */
#include <gully/descent.h>
#include <gully/recipe.h>

GullyRecipe *gully_recipe_create(const GullyRegistry *registry, GullyError *error) {
    GullyRecipe *recipe = gully_allocate(1, sizeof *recipe, error);
    if (!recipe) return NULL;
    *recipe = gully_recipe_defaults();
    recipe->registry = registry;
    gully_erosion_extend(registry, &recipe->erosion, &recipe->droplets);
    return recipe;
}

void *gully_settings_create(const char *name, const GullySchema **schema, GullyError *error) {
    const GullyRun run = {0};
    const GullyErosionSettings erosion = gully_erosion_defaults();
    const GullyDropletSettings droplets = gully_droplet_defaults();
    const GullyPalette palette = gully_palette_defaults();
    const GullyLodSettings lod = gully_lod_defaults();
    const GullyDescentSettings descent = gully_descent_defaults();
    const GullySettingsType types[] = {
        {&gully_run_schema, &run, sizeof run},
        {&gully_erosion_schema, &erosion, sizeof erosion},
        {&gully_droplet_schema, &droplets, sizeof droplets},
        {&gully_hydrology_schema, &erosion.hydrology, sizeof erosion.hydrology},
        {&gully_palette_schema, &palette, sizeof palette},
        {&gully_lod_schema, &lod, sizeof lod},
        {&gully_descent_schema, &descent, sizeof descent}};
    return gully_settings_pick(types, GULLY_COUNT(types), name, schema, error);
}
