/* What the host passes to pool.cl, beside the pool itself. */
#ifndef KERNELS_OPENCL_SHARED_H
#define KERNELS_OPENCL_SHARED_H

#include "kernels/droplets/pool/state.h"

/* The members of GullyDropletSettings that the built-in rules read. */
// clang-format off
#define GULLY_RULE_SETTINGS(SETTING) \
    SETTING(gravity) SETTING(inertia) SETTING(capacity) SETTING(min_capacity) \
    SETTING(erosion) SETTING(deposition) SETTING(evaporation) SETTING(friction) SETTING(bite) SETTING(load_cap)
// clang-format on

/* GullyPhysics without doubles, which a device need not have. The rules round each setting to a
 * float before they use it. */
typedef struct GullyClSettings {
#define SETTING(name) float name;
    GULLY_RULE_SETTINGS(SETTING)
#undef SETTING
} GullyClSettings;

typedef struct GullyClPhysics {
    GullyClSettings settings;
    float relief, span, radius;
} GullyClPhysics;

/* While one kernel adds to a total, the other reads a copy that was made before it began. */
typedef struct GullyClBooks {
    GullyTally tally;
    int64_t lost, offered_before; /* copied by step_pool, for change_pool */
    int64_t started, offered;     /* copied by change_pool, for step_pool */
    int32_t draws;                /* of live drops, in this pass */
    uint32_t changed_count;
} GullyClBooks;

/* Live rain's changes: a bit for each vertex that is listed, the list, and its new heights. */
#define GULLY_CL_ARRAYS(ARRAY)                                                                     \
    GULLY_POOL_ARRAYS(ARRAY)                                                                       \
    ARRAY(GullyClBooks, books)                                                                     \
    ARRAY(uint32_t, listed)                                                                        \
    ARRAY(uint32_t, changed)                                                                       \
    ARRAY(float, changed_heights)

#endif
