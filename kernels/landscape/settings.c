#include <gully/landscape.h>

const char *const gully_process_names[] = {"landscape", "droplets", "rivers", "talus", NULL};

#define AT(member) offsetof(GullyErosionSettings, member)

static const GullyField fields[] = {
    {"process", GULLY_FIELD_CHOICE, AT(process), 0, 0, "what erodes the terrain",
     gully_process_names},
    {"strength", GULLY_FIELD_REAL, AT(strength), 0, 10, "how far erosion goes", NULL},
    {"repose", GULLY_FIELD_REAL, AT(repose), 0, 89, "steepest slope that stands, in degrees", NULL},
    {"sediment", GULLY_FIELD_REAL, AT(sediment), 0, 4, "how readily rivers drop their load", NULL},
    {"record", GULLY_FIELD_BOOL, AT(record), 0, 0, "keep erosion and deposition as layers", NULL},
    {"valleys", GULLY_FIELD_REAL, AT(valleys), 0, 1e9,
     "landscape: metres between the largest new valleys; 0 chooses from the terrain", NULL},
    {"maturity", GULLY_FIELD_REAL, AT(maturity), 0, 1,
     "landscape: 1 keeps the terrain's own valleys, 0 cuts new ones; measured unless given", NULL},
    {"steps", GULLY_FIELD_INT, AT(steps), 1, 100000, "rivers and talus: time steps", NULL},
    {"incision", GULLY_FIELD_REAL, AT(incision), 0, 1e9,
     "rivers: K in K·area^m·slope, in metres, over the run; 0 chooses from the surface", NULL},
    {"area-exponent", GULLY_FIELD_REAL, AT(area_exponent), 0.1, 1, "rivers: m in K·area^m·slope",
     NULL},
    {"uplift", GULLY_FIELD_REAL, AT(uplift), 0, 1e7, "rivers: metres of uplift over the run", NULL},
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
