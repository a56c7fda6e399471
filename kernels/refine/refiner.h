/* The terrain is the base of a pyramid that is never whole. Each finer level exists only as the
 * tiles that windows have lately needed, and the level that is asked for only as that window. */
#ifndef KERNELS_REFINE_REFINER_H
#define KERNELS_REFINE_REFINER_H

#include "core/surface/atlas.h"
#include "kernels/landscape/window.h"
#include "kernels/refine/cache.h"
#include <gully/refine.h>
#include <pthread.h>

enum {
    GULLY_MOST_DEPTH = 28,
    /* A tile also holds the next row and column, where a plane ends or a pole lies. */
    GULLY_TILE_CELLS = 128,
    GULLY_TILE_SIDE = GULLY_TILE_CELLS + 1,
    GULLY_TILE_VERTICES = GULLY_TILE_SIDE * GULLY_TILE_SIDE,
};

/* A surface that has only a grid. Its row widths are the base's. */
typedef struct GullyFineGrid {
    GullySurface surface;
    GullyAtlas atlas;
} GullyFineGrid;

struct GullyRefiner {
    GullyLandscapeModel model;
    GullyIsa isa;
    const struct GullyNoise *noise;
    GullyLevel base; /* with only the states that cannot be told from its inputs */
    float *lakes; /* the level of each vertex's lake; -INFINITY on dry ground and NaN on a void */
    bool has_voids;
    GullyFineGrid grids[GULLY_MOST_DEPTH + 1];
    GullyTileCache *cache; /* each has every state, and then the inputs that the base has */

    pthread_mutex_t lock;
    GullyWindow *idle;
};

/* Makes a rectangle of one chart, of up to GULLY_REFINE_TILE + 1 vertices each way. It is a result
 * if `is_last`, and otherwise has the states for a finer level. Hand the window back afterwards. */
GullyWindow *gully_refine_solve(GullyRefiner *refiner, GullyRefineWindow wanted, bool is_last,
                                GullyError *error);

GullyWindow *gully_refiner_take_window(GullyRefiner *refiner, GullyError *error);
void gully_refiner_hand_back(GullyRefiner *refiner, GullyWindow *window);

#endif
