/* Erosion by any process: droplets, rivers, talus, or all three over several scales. */
#ifndef GULLY_LANDSCAPE_H
#define GULLY_LANDSCAPE_H

#include <gully/droplets.h>
#include <gully/hydrology.h>

GULLY_BEGIN_C

/* Read, beside the layers in gully/terrain.h: 1 where a river should run, 0 elsewhere. */
#define GULLY_LAYER_GUIDE "guide"
/* Written if `record` is set, in metres. */
#define GULLY_LAYER_EROSION "erosion"       /* ground cut away */
#define GULLY_LAYER_DEPOSITION "deposition" /* sediment and scree that lie on the result */

typedef enum GullyProcess {
    GULLY_PROCESS_LANDSCAPE,
    GULLY_PROCESS_DROPLETS,
    GULLY_PROCESS_RIVERS,
    GULLY_PROCESS_TALUS,
} GullyProcess;

extern const char *const gully_process_names[]; /* by GullyProcess, then NULL */

typedef struct GullyErosionSettings {
    GullyProcess process;
    double strength; /* how long the process runs: 1 is the default, and 0 changes nothing */
    double repose;   /* degrees: the steepest slope that does not slump */
    double sediment; /* how readily rivers drop their load; 0 gives incision alone */
    bool record;     /* writes the erosion and deposition layers */

    /* landscape */
    double valleys;  /* metres between the largest new valleys; 0 chooses from the terrain */
    double maturity; /* 1 keeps the terrain's own valleys, 0 cuts new ones; NaN: gully_maturity */

    /* rivers: dh/dt = uplift - incision * (drained area in m²)^area_exponent * slope */
    int32_t steps;
    double incision; /* for a time of 1 at strength 1; 0 chooses from the surface's size */
    double area_exponent;
    double uplift; /* metres in that time */

    GullyHydrologySettings hydrology; /* has its own schema */
} GullyErosionSettings;

GullyErosionSettings gully_erosion_defaults(void);
extern const GullySchema gully_erosion_schema;

/* Erodes the heights in place, and adds to `ledger` (which may be NULL). The seed and keep_coast of
 * `droplets` hold for every process; landscapes and rivers keep the coast in any case. NULL
 * settings mean the defaults. Layers derived by gully/hydrology.h are brought up to date. If
 * cancelled, the terrain is whole, and the ledger matches it. */
bool gully_erode(GullyTerrain *terrain, const GullyErosionSettings *settings,
                 const GullyDropletSettings *droplets, const GullyRegistry *registry,
                 const GullyRun *run, GullyLedger *ledger, GullyError *error);

/* How far rivers have already shaped a terrain: 0 for noise or a painting, 1 for real mountains. */
bool gully_maturity(const GullyTerrain *terrain, const GullyRun *run, double *maturity,
                    GullyError *error);

/* The steepest slope between two neighbours. After talus, it shows whether the ground has settled.
 */
bool gully_steepest_slope(const GullyTerrain *terrain, const GullyRun *run, double *degrees,
                          GullyError *error);

GULLY_END_C
#endif
