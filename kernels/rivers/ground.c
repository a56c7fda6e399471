#include "kernels/rivers/ground.h"

bool gully_ground_init(GullyGround *ground, const GullyGraph *graph, GullyError *error) {
    *ground = (GullyGround){.graph = graph};
    float **arrays[] = {&ground->heights, &ground->flow, &ground->water, &ground->spare};
    for (size_t k = 0; k < GULLY_COUNT(arrays); k++)
        if (!(*arrays[k] = gully_allocate(graph->vertex_count, sizeof(float), error))) return false;
    if (!(ground->router = gully_router_create(graph, true, error))) return false;
    ground->router->land_only = true;
    return true;
}

bool gully_ground_survey(GullyGround *ground, const GullySea *sea, GullyVoids voids,
                         GullyError *error) {
    /* The margin above a sea level of 0 is no subnormal number, as those are slow. */
    ground->shore = fmaxf(nextafterf(sea->level, INFINITY), sea->level + 1e-6F);
    return gully_router_survey(ground->router, sea, voids, ground->heights, error);
}

void gully_ground_release(GullyGround *ground) {
    gully_router_destroy(ground->router);
    gully_free(ground->heights);
    gully_free(ground->flow);
    gully_free(ground->water);
    gully_free(ground->spare);
    *ground = (GullyGround){0};
}

void gully_ground_transport(GullyGround *ground, const float *after) {
    gully_book_transport(
        ground->ledger, ground->graph,
        gully_adopt(ground->graph, ground->router->kinds, after, ground->heights, ground->loose));
}

void gully_ground_reshape(GullyGround *ground, const float *after) {
    gully_book_reshaping(
        ground->ledger, ground->graph,
        gully_adopt(ground->graph, ground->router->kinds, after, ground->heights, NULL));
}
