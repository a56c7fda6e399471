#include <gully/landscape.h>

const char *const gully_process_names[] = {"landscape", "droplets", "rivers", "talus", NULL};

static const GullyField fields[] = {
    GULLY_CHOICE(GullyErosionSettings, process, "process", gully_process_names,
                 "what erodes the terrain"),
    GULLY_RANGE(GullyErosionSettings, strength, "strength", REAL, 0, 10, "how far erosion goes"),
    GULLY_RANGE(GullyErosionSettings, repose, "repose", REAL, 0, 89,
                "steepest slope that stands, in degrees"),
    GULLY_RANGE(GullyErosionSettings, sediment, "sediment", REAL, 0, 4,
                "how readily rivers drop their load"),
    GULLY_FIELD(GullyErosionSettings, record, "record", BOOL,
                "keep erosion and deposition as layers"),
    GULLY_RANGE(GullyErosionSettings, valleys, "valleys", REAL, 0, 1e9,
                "landscape: metres between the largest new valleys; 0 chooses from the terrain"),
    GULLY_RANGE(
        GullyErosionSettings, maturity, "maturity", REAL, 0, 1,
        "landscape: 1 keeps the terrain's own valleys, 0 cuts new ones; measured unless given"),
    GULLY_RANGE(GullyErosionSettings, steps, "steps", INT, 1, 100000,
                "rivers and talus: time steps"),
    GULLY_RANGE(GullyErosionSettings, incision, "incision", REAL, 0, 1e9,
                "rivers: K in K·area^m·slope, in metres, over the run; 0 chooses from the surface"),
    GULLY_RANGE(GullyErosionSettings, area_exponent, "area-exponent", REAL, 0.1, 1,
                "rivers: m in K·area^m·slope"),
    GULLY_RANGE(GullyErosionSettings, uplift, "uplift", REAL, 0, 1e7,
                "rivers: metres of uplift over the run"),
};
const GullySchema gully_erosion_schema = {"erosion", fields, GULLY_COUNT(fields)};

GullyErosionSettings gully_erosion_defaults(void) {
    return (GullyErosionSettings){.process = GULLY_PROCESS_LANDSCAPE,
                                  .strength = 1,
                                  .repose = 35,
                                  .sediment = 1,
                                  .maturity = (double)NAN,
                                  .steps = 20,
                                  .area_exponent = 0.45,
                                  .hydrology = gully_hydrology_defaults()};
}
