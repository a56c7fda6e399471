/* A lake loses water from its surface, and gains it from all the ground that drains to it. Where a
 * full lake would cover most of that ground, as in a crater, it never overflows, and so never cuts
 * its rim. The hollows of noise lie in much wider catchments. On tableland every hollow is a shape
 * that the user made, and is kept. */
#include "kernels/landscape/basins.h"
#include <string.h>

/* Whether a vertex lies under the same lake as its receiver. */
static bool shares_lake(const GullyGround *ground, uint32_t v) {
    const uint32_t receiver = ground->router->receivers[v];
    return receiver != v && ground->water[v] == ground->water[receiver] &&
           ground->water[receiver] > ground->heights[receiver];
}

/* A coarse grid counts the ring of cells round a lake as land, though much of it is flooded. */
static float with_shore(float cells) { return (sqrtf(cells) + 1) * (sqrtf(cells) + 1); }

bool gully_close_basins(GullyGround *ground, const float *tableland, GullyError *error) {
    const float most_covered = 0.6F, fewest_cells = 5;
    GullyRouter *router = ground->router;
    const uint32_t count = ground->graph->vertex_count;
    uint32_t *deepest = gully_allocate(count, sizeof *deepest, error);
    if (!deepest || !gully_route(router, ground->heights, (GullyWander){0}, error)) {
        gully_free(deepest);
        return false;
    }
    gully_accumulate(router, NULL, ground->flow);
    gully_fill(router, memcpy(ground->water, ground->heights, count * sizeof(float)));
    const float *heights = ground->heights, *guide = ground->controls[GULLY_CONTROL_GUIDE];
    float *covered = memset(ground->spare, 0, count * sizeof(float));
    for (uint32_t v = 0; v < count; v++) {
        deepest[v] = v;
        /* Land with no way out drains to its lowest vertex, which must stay an outlet beside the
         * new ones. */
        if (router->receivers[v] == v && router->kinds[v] == GULLY_KIND_LAND)
            router->kinds[v] = GULLY_KIND_SEA;
    }
    for (uint32_t n = 0; n < router->order_count; n++) {
        const uint32_t v = router->order[n], receiver = router->receivers[v];
        if (!gully_is_land(router, v) || !(ground->water[v] > heights[v])) continue;
        /* A guide drains any basin that it enters. */
        covered[v] += guide && guide[v] > 0.3F ? -INFINITY : gully_graph_area(ground->graph, v);
        if (shares_lake(ground, v)) {
            covered[receiver] += covered[v];
            if (heights[deepest[v]] < heights[deepest[receiver]]) deepest[receiver] = deepest[v];
        } else if ((covered[v] >= fewest_cells &&
                    with_shore(covered[v]) > most_covered * ground->flow[v]) ||
                   (covered[v] > 0 && tableland[deepest[v]] > 0.5F)) {
            router->kinds[deepest[v]] = GULLY_KIND_SEA;
        }
    }
    gully_free(deepest);
    return true;
}
