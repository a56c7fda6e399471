#include "viewer/world/cover.h"
#include <stdio.h>

enum { SPLAT_LOW, SPLAT_HIGH, TURF, CANOPY, BIOME };
enum { TURF_RGB = 0, CANOPY_RGBA = 3, BIOME_RGB = 7, DERIVED_LAYERS = 10 };

/* The pigment, less every ground but the grass. */
static float turf_colour(const GullyWorld *world, uint32_t v, int32_t channel) {
    const float faint = 0.01F;
    float rest = world->pigments[channel][v];
    for (int32_t g = GULLY_GROUND_GRASS + 1; g < GULLY_GROUND_COUNT; g++)
        rest -= world->splats[g][v] * (float)gully_ground_colours[g][channel];
    return (rest + faint * (float)gully_ground_colours[GULLY_GROUND_GRASS][channel]) /
           (world->splats[GULLY_GROUND_GRASS][v] + faint);
}

static void derive(const GullyWorld *world, uint32_t v, bool land, float values[DERIVED_LAYERS]) {
    static const float any_tree[] = {0.22F, 0.36F, 0.16F}, shore[] = {0.8F, 0.8F, 0.65F};
    const float canopy = values[CANOPY_RGBA + 3] =
        gully_world_canopy(world, v, values + CANOPY_RGBA);
    for (int32_t c = 0; c < 3; c++) {
        if (!(canopy > 0)) values[CANOPY_RGBA + c] = any_tree[c];
        values[TURF_RGB + c] = turf_colour(world, v, c);
        values[BIOME_RGB + c] = shore[c];
    }
    if (land) gully_world_biome_colour(world, v, values + BIOME_RGB);
}

bool cover_prepare(Cover *cover, const GullyWorld *world, GullyError *error) {
    const size_t count = world->terrain->surface->vertex_count;
    float *derived = cover->derived =
        gully_allocate(count * (DERIVED_LAYERS + 1), sizeof(float), error);
    if (!derived) return false;
    const float *heaviest = gully_terrain_layer(world->terrain, GULLY_LAYER_BIOME);
    const float *water = gully_terrain_layer(world->terrain, GULLY_LAYER_WATER);
    float *lakes = derived + DERIVED_LAYERS * count;
    for (uint32_t v = 0; v < count; v++) {
        if (isnan(heaviest[v])) continue;
        float values[DERIVED_LAYERS];
        derive(world, v, heaviest[v] > 0, values);
        for (size_t k = 0; k < DERIVED_LAYERS; k++) derived[k * count + v] = values[k];
        lakes[v] = heaviest[v] > 0 ? water[v] : 0;
    }
    for (size_t c = 0; c < FIELD_CHANNELS; c++) {
        cover->layers[SPLAT_LOW][c] = world->splats[c];
        cover->layers[SPLAT_HIGH][c] = world->splats[FIELD_CHANNELS + c];
        cover->layers[CANOPY][c] = derived + (CANOPY_RGBA + c) * count;
        cover->layers[TURF][c] = c < 3 ? derived + (TURF_RGB + c) * count : lakes;
        cover->layers[BIOME][c] = c < 3 ? derived + (BIOME_RGB + c) * count : lakes;
    }
    return true;
}

bool cover_send(Cover *cover, const GullySurface *surface, GullyError *error) {
    for (int32_t k = 0; k < COVER_FIELDS; k++) {
        if (!cover->fields[k]) cover->fields[k] = field_create(surface, GL_RGBA8, error);
        if (!cover->fields[k]) return false;
        if (!field_upload(cover->fields[k], cover->layers[k], FIELD_CHANNELS)) return true;
    }
    gully_free(cover->derived);
    cover->derived = NULL;
    return cover->sent = true;
}

void cover_bind(const Cover *cover, GLuint program) {
    static const char *const names[COVER_FIELDS] = {"u_world_splat_low", "u_world_splat_high",
                                                    "u_world_turf", "u_world_canopy",
                                                    "u_world_biome"};
    for (int32_t k = 0; k < COVER_FIELDS; k++)
        field_bind(cover->fields[k], program, names[k], FIRST_DECORATION_UNIT + k);
    for (int32_t g = 0; g < GULLY_GROUND_COUNT; g++) {
        char name[GULLY_NAME_SIZE];
        snprintf(name, sizeof name, "u_world_grounds[%d]", g);
        const double *rgb = gully_ground_colours[g];
        program_vec3(program, name, gully_vec3(rgb[0], rgb[1], rgb[2]));
    }
}

void cover_release(Cover *cover) {
    for (int32_t k = 0; k < COVER_FIELDS; k++) field_destroy(cover->fields[k]);
    gully_free(cover->derived);
}
