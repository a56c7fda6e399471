/* Bedrock is the ground less its deposits, and erosion is how far the bedrock has gone down. While
 * a process runs, the erosion layer holds the bedrock before any erosion. Unless the process tracks
 * deposits itself, the deposition layer holds the bedrock at the start, negated. */
#include "kernels/record.h"
#include "kernels/controls.h"

bool gully_is_recorded(const GullyTerrain *terrain) {
    return gully_terrain_layer(terrain, GULLY_LAYER_EROSION) ||
           gully_terrain_layer(terrain, GULLY_LAYER_DEPOSITION);
}

bool gully_record_start(GullyJob *job, const GullyProcessType *process, GullyError *error) {
    GullyTerrain *terrain = job->terrain;
    float *loose = gully_terrain_add_layer(terrain, GULLY_LAYER_DEPOSITION, error);
    float *cut = loose ? gully_terrain_add_layer(terrain, GULLY_LAYER_EROSION, error) : NULL;
    if (!cut) return false;
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) {
        loose[v] = gully_maxf(loose[v], 0);
        const float bedrock = terrain->heights[v] - loose[v];
        cut[v] = gully_maxf(cut[v], 0) + bedrock;
        if (!process->tracks_deposits) loose[v] = -bedrock;
    }
    if (process->tracks_deposits) job->loose = loose;
    return true;
}

void gully_record_finish(const GullyJob *job, const GullyProcessType *process) {
    const GullyTerrain *terrain = job->terrain;
    float *loose = gully_terrain_layer(terrain, GULLY_LAYER_DEPOSITION);
    float *cut = gully_terrain_layer(terrain, GULLY_LAYER_EROSION);
    const float uplift = process->uplift ? (float)process->uplift(&job->settings) : 0;
    const GullySea sea = gully_terrain_sea(terrain);
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) {
        const float height = terrain->heights[v];
        const float rise = gully_is_sea(&sea, v) ? 0 : uplift * gully_control(job->freedom, v);
        if (!process->tracks_deposits) loose[v] = gully_maxf(height + loose[v], 0);
        cut[v] = gully_clampf(cut[v] - height + rise + loose[v], 0, INFINITY);
        if (isnan(height)) loose[v] = NAN;
    }
}
