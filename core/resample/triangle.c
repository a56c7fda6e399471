#include "core/resample/triangle.h"
#include <string.h>

/* A vertex's slope, and the range of the values round it. */
typedef struct GullyKnot {
    float slope[3], low, high;
} GullyKnot;

static GullyKnot knot_at(const GullySampler *source, uint32_t vertex) {
    const GullyVec3 slope = gully_surface_fitted_gradient(source->surface, source->values, vertex);
    const float own = source->values[vertex];
    GullyKnot knot = {{(float)slope.x, (float)slope.y, (float)slope.z}, own, own};
    uint32_t neighbours[GULLY_MAX_NEIGHBOURS];
    const int32_t count = gully_surface_neighbours(source->surface, vertex, neighbours);
    for (int32_t k = 0; k < count; k++) {
        const float value = source->values[neighbours[k]];
        if (value < knot.low) knot.low = value;
        if (value > knot.high) knot.high = value;
    }
    return knot;
}

bool gully_source_prepare_knots(GullySampler *source, const GullyRun *run, GullyError *error) {
    const uint32_t count = source->surface->vertex_count;
    source->knots = gully_allocate(count, sizeof *source->knots, error);
    if (!source->knots) return false;
#pragma omp parallel for num_threads(gully_run_threads(run)) if (count > 4096)
    for (uint32_t v = 0; v < count; v++) source->knots[v] = knot_at(source, v);
    return true;
}

static float rise_along(const GullyKnot *knot, GullyVec3 edge) {
    return (float)gully_dot(
        gully_vec3((double)knot->slope[0], (double)knot->slope[1], (double)knot->slope[2]), edge);
}

static void make_patch(const GullySampler *source, const uint32_t vertex[3],
                       GullyCubicTriangle *patch) {
    GullyKnot knots[3];
    GullyVec3 corners[3];
    for (int32_t k = 0; k < 3; k++) {
        knots[k] = source->knots ? source->knots[vertex[k]] : knot_at(source, vertex[k]);
        corners[k] = gully_surface_position(source->surface, vertex[k]);
    }
    for (int32_t k = 0; k < 3; k++) {
        const GullyVec3 edge = gully_sub(corners[(k + 1) % 3], corners[k]);
        patch->vertex[k] = vertex[k];
        patch->low[k] = knots[k].low, patch->high[k] = knots[k].high;
        patch->cubic.value[k] = source->values[vertex[k]] - source->values[vertex[0]];
        patch->cubic.leaving[k] = rise_along(&knots[k], edge);
        patch->cubic.arriving[k] = rise_along(&knots[(k + 1) % 3], edge);
        patch->cubic.foot[k] =
            (float)(gully_dot(gully_sub(corners[(k + 2) % 3], corners[k]), edge) /
                    gully_dot(edge, edge));
    }
}

/* Linear among the corners that are not void. */
static float beside_void(const GullySampler *source, GullyWeights under) {
    double sum = 0, total = 0;
    for (int32_t k = 0; k < 3; k++) {
        const float value = source->values[under.vertex[k]];
        if (!isnan(value)) sum += under.weight[k] * (double)value, total += under.weight[k];
    }
    return total >= 0.5 ? (float)(sum / total) : NAN;
}

float gully_source_on_triangle(const GullySampler *source, GullyWeights under,
                               GullyCubicTriangle *patch) {
    const float *values = source->values;
    if (isnan(values[under.vertex[0]] + values[under.vertex[1]] + values[under.vertex[2]]))
        return beside_void(source, under);
    if (memcmp(patch->vertex, under.vertex, sizeof patch->vertex) != 0)
        make_patch(source, under.vertex, patch);
    float weight[3];
    double low = 0, high = 0;
    for (int32_t k = 0; k < 3; k++) {
        weight[k] = (float)under.weight[k];
        low += under.weight[k] * (double)patch->low[k];
        high += under.weight[k] * (double)patch->high[k];
    }
    const float value = values[under.vertex[0]] + gully_hermite(&patch->cubic, weight);
    return isnan(value) ? beside_void(source, under) : gully_clampf(value, (float)low, (float)high);
}
