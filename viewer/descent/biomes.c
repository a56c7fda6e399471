#include "viewer/descent/biomes.h"
#include <gully/resample.h>
#include <gully/world_io.h>
#include <string.h>

enum { MAP_WIDTH = 1024, MAP_HEIGHT = MAP_WIDTH / 2, PIXELS = MAP_WIDTH * MAP_HEIGHT, RGBA = 4 };

static bool spread_from_land(const GullyTerrain *terrain, float *values, GullyError *error) {
    const GullySea sea = gully_terrain_sea(terrain);
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
        if (gully_is_sea(&sea, v)) values[v] = NAN;
    return gully_fill_voids(terrain->surface, values, error);
}

/* The coarse copy's coasts, lakes and roads are far from the fine ground's. So its land is carried
 * on over its sea, and nothing is kept clear of plants. */
static bool cover_everything(GullyWorld *world, GullyError *error) {
    GullyTerrain *terrain = world->terrain;
    for (int32_t c = 0; c < 3; c++)
        if (!spread_from_land(terrain, world->pigments[c], error)) return false;
    for (int32_t s = 0; s < world->tables.species_count; s++)
        if (world->densities[s] && !spread_from_land(terrain, world->densities[s], error))
            return false;
    const char *const cleared[] = {GULLY_LAYER_SEA, GULLY_LAYER_WATER, GULLY_LAYER_ROAD};
    for (size_t k = 0; k < GULLY_COUNT(cleared); k++) {
        float *values = gully_terrain_add_layer(terrain, cleared[k], error);
        if (!values) return false;
        memset(values, 0, terrain->surface->vertex_count * sizeof *values);
    }
    world->route_count = 0;
    world->settlement_count = 0;
    return true;
}

static void paint_pixel(const GullyWorld *world, GullyVec3 point, uint8_t *ground,
                        uint8_t *crowns) {
    const GullyWeights weights = gully_surface_weights(world->terrain->surface, point);
    float soil[3] = {0}, leaves[3] = {0}, share = 0;
    for (int32_t k = 0; k < 3; k++) {
        const float weight = (float)weights.weight[k];
        float colour[3] = {0};
        const float hidden = weight * gully_world_canopy(world, weights.vertex[k], colour);
        share += hidden;
        for (int32_t c = 0; c < 3; c++) {
            soil[c] += weight * world->pigments[c][weights.vertex[k]];
            leaves[c] += hidden > 0 ? hidden * colour[c] : 0;
        }
    }
    for (int32_t c = 0; c < 3; c++) {
        ground[c] = (uint8_t)(255 * gully_clampf(soil[c], 0, 1));
        crowns[c] = (uint8_t)(255 * gully_clampf(share > 0 ? leaves[c] / share : soil[c], 0, 1));
    }
    crowns[3] = (uint8_t)(255 * gully_clampf(share, 0, 1));
}

bool biomes_build(Biomes *biomes, GullyTerrain *terrain, const GullyWorldSettings *given,
                  const char *data_folder, const GullyRun *run, GullyError *error) {
    biomes->terrain = terrain;
    GullyWorldSettings settings = *given;
    settings.until = GULLY_PASS_VEGETATION;
    /* The ground on screen is not this copy, so the passes that reshape it are turned off. */
    settings.exemplar.map[0] = '\0';
    settings.island.size = 0;
    settings.regions.landforms = 0;
    biomes->world = gully_world_build(terrain, &settings, data_folder, run, error);
    if (!biomes->world || !cover_everything(biomes->world, error)) return false;
    biomes->scatter = gully_scatter_create(biomes->world, run, error);
    biomes->maps =
        biomes->scatter ? gully_allocate(PIXELS, (size_t)BIOME_MAPS * RGBA, error) : NULL;
    if (!biomes->maps) return false;
    const GullyView view = gully_view(terrain->surface, GULLY_PROJECTION_MAP, MAP_WIDTH);
    uint8_t *pixel = biomes->maps;
    for (int32_t row = 0; row < MAP_HEIGHT; row++)
        for (int32_t column = 0; column < MAP_WIDTH; column++, pixel += RGBA)
            paint_pixel(biomes->world, gully_view_point(terrain->surface, &view, column, row),
                        pixel, pixel + (size_t)PIXELS * RGBA);
    return true;
}

bool biomes_send(Biomes *biomes, GullyError *error) {
    if (!biomes->maps) return true;
    for (size_t k = 0; k < BIOME_MAPS; k++) {
        biomes->textures[k] = texture_create(GL_TEXTURE_2D, GL_LINEAR, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, MAP_WIDTH, MAP_HEIGHT, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, biomes->maps + k * PIXELS * RGBA);
    }
    biomes->flora = flora_create(biomes->world, biomes->scatter, error);
    return biomes->flora != NULL;
}

void biomes_bind(const Biomes *biomes, GLuint program, double tree_line) {
    static const char *const names[BIOME_MAPS] = {"u_soil", "u_crowns"};
    for (int32_t k = 0; k < BIOME_MAPS; k++)
        program_texture(program, names[k], FIRST_DECORATION_UNIT + k, GL_TEXTURE_2D,
                        biomes->textures[k]);
    program_float(program, "u_tree_line", tree_line);
    program_float(program, "u_tree_sight",
                  biomes->flora ? flora_sight(biomes->world, GULLY_KIND_TREE) : 0);
}

void biomes_release(Biomes *biomes) {
    flora_destroy(biomes->flora);
    glDeleteTextures(BIOME_MAPS, biomes->textures);
    gully_free(biomes->maps);
    gully_scatter_destroy(biomes->scatter);
    gully_world_destroy(biomes->world);
    gully_terrain_destroy(biomes->terrain);
}
