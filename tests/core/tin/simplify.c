#include "tests/support/support.h"
#include <gully/resample.h>
#include <gully/tin.h>

static double worst_miss(const GullyTerrain *terrain, const GullySurface *coarse,
                         const float *heights) {
    double worst = 0;
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
        worst =
            fmax(worst, fabsf(gully_surface_sample(coarse, heights,
                                                   gully_surface_position(terrain->surface, v)) -
                              terrain->heights[v]));
    return worst;
}

Test(simplify, a_budget_goes_where_the_detail_is) {
    GullyTerrain *terrain = hilly_terrain(GULLY_PLANE, 7, 2);
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
        terrain->heights[v] = fmaxf(terrain->heights[v], 680);
    GullySelection chosen;
    cr_assert(gully_simplify(terrain, 2 * 32 * 32, 0, &chosen, NULL, NULL));
    cr_assert(chosen.surface->triangle_count <= 2 * 32 * 32 &&
              chosen.surface->triangle_count > 1900);
    cr_assert_float_eq(chosen.surface->area, 4e8, 1e3);
    float heights[32 * 32];
    for (uint32_t v = 0; v < chosen.surface->vertex_count; v++)
        heights[v] = terrain->heights[chosen.vertices[v]];
    GullyTerrain *grid = gully_terrain_resample(
        terrain, gully_surface_create(GULLY_PLANE, 5, 20000, NULL), NULL, NULL);
    const double ours = worst_miss(terrain, chosen.surface, heights),
                 even = worst_miss(terrain, grid->surface, grid->heights);
    cr_assert_lt(ours, 0.8 * even, "%g against a grid's %g", ours, even);
    gully_selection_release(&chosen);
    gully_terrain_destroy(grid), gully_terrain_destroy(terrain);
}

Test(simplify, spheres_stay_closed_at_any_budget) {
    for (GullyShape shape = GULLY_OCTA; shape <= GULLY_CUBE; shape++) {
        GullyTerrain *terrain = hilly_terrain(shape, 4, 1);
        for (uint32_t budget = GULLY_MIN_TRIANGLES; budget < 6000; budget *= 3) {
            GullySelection chosen;
            cr_assert(gully_simplify(terrain, budget, 0, &chosen, NULL, NULL));
            cr_assert_leq(chosen.surface->triangle_count + 4, budget);
            cr_assert_eq(chosen.surface->triangle_count, 2 * chosen.surface->vertex_count - 4);
            cr_assert_float_eq(chosen.surface->area / terrain->surface->area, 1, 1e-5);
            gully_selection_release(&chosen);
        }
        gully_terrain_destroy(terrain);
    }
}
