/* Erosion by droplets: all at once (batch), or a tick at a time (live). */
#ifndef GULLY_DROPLETS_H
#define GULLY_DROPLETS_H

#include <gully/device.h>
#include <gully/terrain.h>

GULLY_BEGIN_C

/* The processes, rules and kernels to choose from; see gully/kernel.h. NULL means the built-in
 * ones. */
typedef struct GullyRegistry GullyRegistry;

/* Distances are in cells, and heights in units of the terrain's relief. `kernel`, `seed` and
 * `keep_coast` hold for every process. */
typedef struct GullyDropletSettings {
    char rule[GULLY_NAME_SIZE];
    char kernel[GULLY_NAME_SIZE]; /* empty: simd-openmp on charts, mesh otherwise */
    uint64_t seed;
    double rain;      /* droplets per vertex, spread evenly by area */
    int32_t droplets; /* if not 0, this many in all, in place of `rain` */
    int32_t lifetime; /* steps */
    double brush;     /* the radius that a cut is spread over */
    double relief;    /* metres; 0 measures it from the terrain */
    bool settle;      /* a droplet that dries up on land leaves its load there */
    bool keep_coast;  /* no vertex changes between land and sea */
    double gravity;

    /* beyer */
    double inertia, capacity, min_capacity, erosion, deposition, evaporation;
    /* none, dropoff and dropoff-cap */
    double friction, bite, load_cap;

    /* The batch schedule on charts. They change the bits, but not the statistics. */
    int32_t tile;   /* cells a side; 0 chooses from the surface */
    int32_t packet; /* droplets in lock-step; 0 chooses from the tile */

    GullySettingsStore own; /* those of each rule that has its own */
} GullyDropletSettings;

GullyDropletSettings gully_droplet_defaults(void);
extern const GullySchema gully_droplet_schema;

/* What a job really used. */
typedef struct GullyDropletPlan {
    const char *rule, *kernel; /* they last as long as the registry */
    GullyIsa isa;
    int32_t threads;
    double brush;              /* smaller than asked on charts of a few cells */
    const char *live_kernel;   /* whose code runs its live rain: pool, opencl, mesh or naive */
    const GullyDevice *device; /* NULL on the CPU */
} GullyDropletPlan;

/* Checks the settings, and says how they would run on this surface. */
bool gully_droplet_plan(const GullySurface *surface, const GullyDropletSettings *settings,
                        const GullyRegistry *registry, const GullyRun *run, GullyDropletPlan *plan,
                        GullyError *error);

/* The batch schedule: erodes the heights in place, and adds to `ledger` (which may be NULL). It
 * obeys the surface's border and the layers in gully/terrain.h. If cancelled, the terrain and the
 * ledger hold the work done so far. */
bool gully_erode_droplets(GullyTerrain *terrain, const GullyDropletSettings *settings,
                          const GullyRegistry *registry, const GullyRun *run, GullyLedger *ledger,
                          GullyError *error);

/* The live schedule: a pool of drops that each move one step a tick. */
typedef struct GullyRain GullyRain;

enum { GULLY_MAX_LIVE_DROPS = 1 << 20 };

/* Keeps `live_drops` falling, on land, until settings->droplets have fallen, or for ever if that
 * is 0. The terrain and registry must outlive it; the heights may be edited between ticks. */
GullyRain *gully_rain_create(GullyTerrain *terrain, const GullyDropletSettings *settings,
                             int32_t live_drops, const GullyRegistry *registry, const GullyRun *run,
                             GullyError *error);
void gully_rain_destroy(GullyRain *rain);

typedef struct GullyTick {
    const uint32_t *changed; /* vertices whose height changed, each once; until the next tick */
    uint32_t changed_count;
    int32_t live;            /* drops still moving */
    bool finished;           /* all have fallen and ended */
    GullyLedger ledger;      /* since the start; all that the ground has lost counts as carried */
    const GullyError *error; /* NULL, or why a device has failed; the rain is then finished */
} GullyTick;

/* Moves every drop once. On charts, a cut that is spread by the brush shows within four ticks. */
GullyTick gully_rain_tick(GullyRain *rain);

/* The opencl kernel keeps the heights on its device, and sees edits only after this call. For any
 * other kernel it does nothing. */
bool gully_rain_reload(GullyRain *rain, GullyError *error);

typedef struct GullyDrop {
    GullyVec3 position; /* on the surface, at height 0 */
    float height;       /* of the ground under it */
    float load;         /* m³ */
    int32_t age;        /* steps taken; -1 for an empty slot */
} GullyDrop;

/* A drop keeps its slot, from 0 to live_drops - 1, for life. Neighbouring slots tend to hold drops
 * that are near each other, so spread a sample of them over all the slots. */
GullyDrop gully_rain_drop(const GullyRain *rain, int32_t slot);

GULLY_END_C
#endif
