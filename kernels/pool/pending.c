#include "kernels/pool/pool.h"

bool gully_pending_init(GullyPending *pending, uint32_t vertex_count, GullyError *error) {
    *pending = (GullyPending){
        .volumes = gully_allocate(vertex_count, sizeof *pending->volumes, error),
        .listed = gully_allocate(vertex_count, sizeof *pending->listed, error),
        .vertices = gully_allocate((size_t)vertex_count + 1, sizeof *pending->vertices, error),
    };
    return pending->volumes && pending->listed && pending->vertices;
}

void gully_pending_clear(GullyPending *pending) {
    for (uint32_t k = 0; k < pending->count; k++) {
        pending->volumes[pending->vertices[k]] = 0;
        pending->listed[pending->vertices[k]] = 0;
    }
    pending->count = 0;
}

void gully_pending_release(GullyPending *pending) {
    gully_free(pending->volumes);
    gully_free(pending->listed);
    gully_free(pending->vertices);
}
