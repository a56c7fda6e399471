/* Where water goes, on any surface.
 *
 * Water ends at an outlet: the sea, an open rim, or the void outside the map. Closed depressions
 * fill and spill, and level ground drains towards its exits. Land that no outlet serves, such as a
 * planet without a sea or a walled plane, drains to its lowest vertex.
 *
 * A void is outside the map if it reaches the rim, or is larger than all the ground. Any other is a
 * hole in the data. */
#ifndef GULLY_HYDROLOGY_H
#define GULLY_HYDROLOGY_H

#include <gully/terrain.h>

GULLY_BEGIN_C

/* Derived layers. Each is NaN on voids and 0 on the sea. */
#define GULLY_LAYER_FLOW "flow" /* m² drained, times relative rain if there is a rain layer */
#define GULLY_LAYER_LAKE "lake" /* metres of standing water, with every depression full */
#define GULLY_LAYER_BASIN                                                                          \
    "basin"                       /* 1 for the largest drainage basin, 2 for the next, and so on   \
                                   */
#define GULLY_LAYER_ORDER "order" /* Strahler's river order from 1; 0 off the rivers */

extern const char *const gully_hydrology_layer_names[]; /* those four, then NULL */
bool gully_is_hydrology_layer(const char *name);

typedef enum GullyVoids {
    GULLY_VOIDS_DRAIN, /* water with no way down crosses a hole, or leaves by the outside */
    GULLY_VOIDS_BLOCK, /* every void is a wall */
} GullyVoids;

typedef struct GullyHydrologySettings {
    GullyVoids voids;
    double river_area; /* km² that a river drains at its source; 0 chooses from the surface */
} GullyHydrologySettings;

GullyHydrologySettings gully_hydrology_defaults(void);
extern const GullySchema gully_hydrology_schema;

/* A forest of flow paths. The arrays have one entry a vertex. */
typedef struct GullyDrainage {
    /* The neighbour that a vertex drains to, or a vertex across a hole; itself at an outlet or
     * void. */
    uint32_t *receivers;
    uint32_t *order;   /* every vertex once, each after its receiver */
    float *water;      /* metres: the ground with its depressions filled; NaN on voids */
    float *flow;       /* as the flow layer, but a vertex of the sea holds what reaches it */
    double river_flow; /* the least flow that makes a river, in m² */
} GullyDrainage;

/* The memory that gully_drainage_create takes while it runs. */
double gully_drainage_bytes(const GullySurface *surface);
/* NULL settings mean the defaults, here and below. */
GullyDrainage *gully_drainage_create(const GullyTerrain *terrain,
                                     const GullyHydrologySettings *settings, const GullyRun *run,
                                     GullyError *error);
void gully_drainage_destroy(GullyDrainage *drainage);

/* The outlet at which a vertex's water ends. */
uint32_t gully_drainage_outlet(const GullyDrainage *drainage, uint32_t vertex);
/* Writes the derived layer of that name into `values`, for the terrain that was drained. */
bool gully_drainage_layer(const GullyDrainage *drainage, const GullyTerrain *terrain,
                          const char *name, float *values, GullyError *error);

/* Adds or refreshes the derived layer of that name, or all four if `name` is NULL. */
bool gully_hydrology_add_layers(GullyTerrain *terrain, const char *name,
                                const GullyHydrologySettings *settings, const GullyRun *run,
                                GullyError *error);
/* Brings those of the four that the terrain has up to date. On failure they are removed, as a stale
 * one would mislead. */
bool gully_hydrology_refresh(GullyTerrain *terrain, const GullyHydrologySettings *settings,
                             const GullyRun *run, GullyError *error);

/* A reach of one order, from its source or a confluence down to a larger river or an outlet. */
typedef struct GullyRiver {
    uint32_t first, count; /* its part of GullyRivers.vertices, upstream first; at least 2 */
    int32_t order;
    double flow;   /* m², just above its end */
    double length; /* metres */
} GullyRiver;

typedef struct GullyRivers {
    GullyRiver *rivers;
    uint32_t count;
    uint32_t *vertices;
    uint32_t vertex_count;
} GullyRivers;

GullyRivers *gully_rivers_trace(const GullyDrainage *drainage, const GullyTerrain *terrain,
                                GullyError *error);
void gully_rivers_destroy(GullyRivers *rivers);

GULLY_END_C
#endif
