#include "kernels/landscape/scales.h"
#include <string.h>

/* Coarsens a layer of the top level into the same member of every level below. */
static bool spread_down(GullyScales *scales, const float *values, float *scratch, size_t member,
                        float gain, GullyError *error) {
    const GullyPyramid *pyramid = &scales->pyramid;
    for (int32_t level = pyramid->top; level > pyramid->bottom; level--) {
        const uint32_t count = pyramid->graphs[level - 1]->vertex_count;
        float *coarse = gully_allocate(count, sizeof *coarse, error);
        if (!coarse) return false;
        *(float **)((char *)&scales->levels[level - 1] + member) = coarse;
        const bool samples = level > scales->sampled && member < offsetof(GullyScale, controls);
        gully_restrict(pyramid, level, values, samples ? NULL : scratch, coarse);
        for (uint32_t v = 0; gain > 0 && v < count; v++)
            coarse[v] = gully_clampf(gain * coarse[v], 0, 1);
        values = coarse;
    }
    return true;
}

static bool spread_kind(GullyScales *scales, GullyGround *top, GullyKind kind, size_t member,
                        GullyError *error) {
    const uint8_t *kinds = top->router->kinds;
    if (!memchr(kinds, (int)kind, top->graph->vertex_count)) return true;
    for (uint32_t v = 0; v < top->graph->vertex_count; v++) top->heights[v] = kinds[v] == kind;
    return spread_down(scales, top->heights, top->spare, member, 1, error);
}

static bool spread_layers(GullyScales *scales, GullyGround *top, GullyError *error) {
    /* A thin guide keeps its strength, as its width is halved. Rain has no upper bound. */
    static const float gains[GULLY_CONTROLS] = {
        [GULLY_CONTROL_SOFTNESS] = 1, [GULLY_CONTROL_FREEDOM] = 1, [GULLY_CONTROL_GUIDE] = 2};
    scales->has_voids = memchr(top->router->kinds, GULLY_KIND_VOID, top->graph->vertex_count);
    if (scales->has_voids) gully_cover_voids(top->graph, top->heights, top->router->order);
    bool ok =
        spread_down(scales, top->heights, top->spare, offsetof(GullyScale, heights), 0, error) &&
        spread_kind(scales, top, GULLY_KIND_SEA, offsetof(GullyScale, sea), error) &&
        spread_kind(scales, top, GULLY_KIND_VOID, offsetof(GullyScale, voids), error);
    for (size_t control = 0; ok && control < GULLY_CONTROLS; control++)
        ok = !top->controls[control] ||
             spread_down(scales, top->controls[control], top->spare,
                         offsetof(GullyScale, controls) + control * sizeof(float *), gains[control],
                         error);
    return ok;
}

bool gully_scales_init(GullyScales *scales, const GullyWorkspace *workspace, int32_t bottom,
                       int32_t sampled, GullyError *error) {
    *scales = (GullyScales){.workspace = workspace, .sampled = sampled};
    GullyGround top = {0};
    const bool ok = gully_pyramid_init(&scales->pyramid, workspace->graph, bottom,
                                       &workspace->job->run, error) &&
                    gully_scales_ground(scales, scales->pyramid.top, &top, error) &&
                    spread_layers(scales, &top, error);
    gully_ground_release(&top);
    return ok;
}

void gully_scales_trim(GullyScales *scales, int32_t level) {
    for (GullyScale *scale = scales->levels; scale < scales->levels + level; scale++) {
        gully_free(scale->heights);
        gully_free(scale->sea);
        gully_free(scale->voids);
        for (size_t control = 0; control < GULLY_CONTROLS; control++)
            gully_free(scale->controls[control]);
        *scale = (GullyScale){0};
    }
}

void gully_scales_release(GullyScales *scales) {
    gully_scales_trim(scales, GULLY_PYRAMID_LEVELS);
    gully_pyramid_release(&scales->pyramid);
}

bool gully_scales_ground(const GullyScales *scales, int32_t level, GullyGround *ground,
                         GullyError *error) {
    const GullyWorkspace *workspace = scales->workspace;
    const GullyGraph *graph = scales->pyramid.graphs[level];
    const GullyScale *scale = &scales->levels[level];
    if (!gully_ground_init(ground, graph, error)) return false;
    GullySea sea = gully_terrain_sea(workspace->terrain);
    ground->controls = workspace->controls;
    if (level < scales->pyramid.top) {
        for (uint32_t v = 0; v < graph->vertex_count; v++)
            ground->spare[v] = scale->voids && scale->voids[v] > 0.5F ? NAN : scale->heights[v];
        sea = (GullySea){ground->spare, scale->sea, scale->sea ? sea.level : -INFINITY};
        ground->controls = scale->controls;
    }
    return gully_ground_survey(ground, &sea, workspace->job->settings.hydrology.voids, error);
}

const float *gully_scales_heights(const GullyScales *scales, int32_t level) {
    return level < scales->pyramid.top ? scales->levels[level].heights
                                       : scales->workspace->terrain->heights;
}
