#include <gully/resample.h>

/* NaN if no neighbour has a value. */
static float neighbours_mean(const float *values, const uint32_t *neighbours, int32_t count) {
    double sum = 0;
    int32_t known = 0;
    for (int32_t k = 0; k < count; k++)
        if (!isnan(values[neighbours[k]])) sum += (double)values[neighbours[k]], known++;
    return known ? (float)(sum / known) : NAN;
}

bool gully_fill_voids(const GullySurface *surface, float *values, GullyError *error) {
    uint32_t *queue = gully_allocate(surface->vertex_count, sizeof *queue, error);
    bool *queued = gully_allocate(surface->vertex_count, sizeof *queued, error);
    const bool ok = queue && queued;
    uint32_t end = 0, neighbours[GULLY_MAX_NEIGHBOURS];
    for (uint32_t v = 0; ok && v < surface->vertex_count; v++) {
        if (!isnan(values[v])) continue;
        queued[v] = !isnan(
            neighbours_mean(values, neighbours, gully_surface_neighbours(surface, v, neighbours)));
        if (queued[v]) queue[end++] = v;
    }
    for (uint32_t next = 0; next < end; next++) {
        const int32_t count = gully_surface_neighbours(surface, queue[next], neighbours);
        values[queue[next]] = neighbours_mean(values, neighbours, count);
        for (int32_t k = 0; k < count; k++) {
            if (!isnan(values[neighbours[k]]) || queued[neighbours[k]]) continue;
            queued[neighbours[k]] = true;
            queue[end++] = neighbours[k];
        }
    }
    for (uint32_t v = 0; ok && v < surface->vertex_count; v++)
        if (isnan(values[v])) values[v] = 0;
    gully_free(queue);
    gully_free(queued);
    return ok;
}
