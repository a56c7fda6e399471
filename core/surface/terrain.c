/* A terrain's layers. */
#include <gully/terrain.h>
#include <string.h>

GullyTerrain *gully_terrain_create(GullySurface *surface, GullyError *error) {
    if (!surface) return NULL;
    GullyTerrain *terrain = gully_allocate(1, sizeof *terrain, error);
    if (!terrain) {
        gully_surface_destroy(surface);
        return NULL;
    }
    terrain->surface = surface;
    terrain->heights = gully_terrain_add_layer(terrain, GULLY_LAYER_HEIGHT, error);
    if (terrain->heights) return terrain;
    gully_terrain_destroy(terrain);
    return NULL;
}

static bool copy_contents(GullyTerrain *clone, const GullyTerrain *terrain, GullyError *error) {
    clone->sea_level = terrain->sea_level;
    clone->surveyed = terrain->surveyed;
    for (int32_t k = 0; k < terrain->layer_count; k++) {
        float *values = gully_terrain_add_layer(clone, terrain->layers[k].name, error);
        if (!values) return false;
        memcpy(values, terrain->layers[k].values, terrain->surface->vertex_count * sizeof *values);
    }
    if (!terrain->origin) return true;
    clone->origin = gully_allocate(1, terrain->origin_size, error);
    if (!clone->origin) return false;
    memcpy(clone->origin, terrain->origin, terrain->origin_size);
    clone->origin_size = terrain->origin_size;
    return true;
}

GullyTerrain *gully_terrain_clone(const GullyTerrain *terrain, GullyError *error) {
    GullyTerrain *clone = gully_terrain_create(gully_surface_clone(terrain->surface, error), error);
    if (clone && copy_contents(clone, terrain, error)) return clone;
    gully_terrain_destroy(clone);
    return NULL;
}

void gully_terrain_destroy(GullyTerrain *terrain) {
    if (!terrain) return;
    for (int32_t k = 0; k < terrain->layer_count; k++) gully_free(terrain->layers[k].values);
    gully_free(terrain->origin);
    gully_surface_destroy(terrain->surface);
    gully_free(terrain);
}

static int32_t layer_index(const GullyTerrain *terrain, const char *name) {
    for (int32_t k = 0; k < terrain->layer_count; k++)
        if (strcmp(terrain->layers[k].name, name) == 0) return k;
    return -1;
}

float *gully_terrain_layer(const GullyTerrain *terrain, const char *name) {
    const int32_t index = layer_index(terrain, name);
    return index < 0 ? NULL : terrain->layers[index].values;
}

static bool has_room(const GullyTerrain *terrain, const char *name, GullyError *error) {
    if (!*name || strlen(name) >= GULLY_NAME_SIZE)
        return GULLY_FAIL(error, GULLY_INVALID, "a layer's name must be 1 to %d bytes: '%s'",
                          GULLY_NAME_SIZE - 1, name);
    if (terrain->layer_count == GULLY_MAX_LAYERS)
        return GULLY_FAIL(error, GULLY_BAD_DATA, "no room for layer '%s': the limit is %d layers",
                          name, GULLY_MAX_LAYERS);
    const double layer_bytes = (double)terrain->surface->vertex_count * sizeof(float);
    return gully_require_memory(layer_bytes * (terrain->layer_count + 1), "this terrain", error);
}

float *gully_terrain_add_layer(GullyTerrain *terrain, const char *name, GullyError *error) {
    float *values = gully_terrain_layer(terrain, name);
    if (values || !has_room(terrain, name, error)) return values;
    values = gully_allocate(terrain->surface->vertex_count, sizeof *values, error);
    if (!values) return NULL;
    GullyLayer *layer = &terrain->layers[terrain->layer_count++];
    *layer = (GullyLayer){.values = values};
    memcpy(layer->name, name, strlen(name) + 1);
    return values;
}

void gully_terrain_remove_layer(GullyTerrain *terrain, const char *name) {
    const int32_t index = layer_index(terrain, name);
    if (index < 1) return;
    GullyLayer *layer = &terrain->layers[index];
    gully_free(layer->values);
    memmove(layer, layer + 1, (size_t)(--terrain->layer_count - index) * sizeof *layer);
}

GullySea gully_terrain_sea(const GullyTerrain *terrain) {
    return (GullySea){terrain->heights, gully_terrain_layer(terrain, GULLY_LAYER_SEA),
                      (float)terrain->sea_level};
}
