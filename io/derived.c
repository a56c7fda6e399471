#include "io/derived.h"
#include <gully/hydrology.h>
#include <gully/world.h>

static bool may_have_derived_layers(const GullyTerrain *terrain) {
    return terrain->layer_count > 1 + (gully_terrain_layer(terrain, GULLY_LAYER_SEA) != NULL);
}

GullyDerivedBasis gully_derived_basis(const GullyTerrain *terrain) {
    if (!may_have_derived_layers(terrain)) return (GullyDerivedBasis){0};
    const GullySurface *surface = terrain->surface;
    const float lengths[] = {(float)surface->radius, (float)surface->width, (float)surface->height,
                             (float)terrain->sea_level, (float)surface->shape};
    uint64_t hash = gully_random(gully_hash(lengths, GULLY_COUNT(lengths)),
                                 gully_hash(terrain->heights, surface->vertex_count));
    const float *sea = gully_terrain_layer(terrain, GULLY_LAYER_SEA);
    if (sea) hash = gully_random(hash, gully_hash(sea, surface->vertex_count));
    return (GullyDerivedBasis){hash, surface->border};
}

void gully_drop_outdated(const GullyInput *input, GullyTerrain *terrain, GullyDerivedBasis before) {
    if (gully_derived_basis(terrain).ground == before.ground) return;
    const int32_t dropped = gully_terrain_drop_derived(terrain);
    if (dropped)
        gully_note(input->notes,
                   "%s: %d of its world's layers no longer fit its heights, size or sea, and are "
                   "left out; gully world makes them again",
                   input->path, dropped);
}

bool gully_refresh_outdated(const GullyInput *input, GullyTerrain *terrain,
                            GullyDerivedBasis before, GullyError *error) {
    const GullyDerivedBasis now = gully_derived_basis(terrain);
    return (now.ground == before.ground && now.border == before.border) ||
           (gully_hydrology_refresh(terrain, NULL, input->run, error) &&
            gully_masks_refresh(terrain, NULL, input->run, error));
}
