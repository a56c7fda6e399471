#include <gully/hydrology.h>

const char *const gully_hydrology_layer_names[] = {GULLY_LAYER_FLOW, GULLY_LAYER_LAKE,
                                                   GULLY_LAYER_BASIN, GULLY_LAYER_ORDER, NULL};

static const char *const void_names[] = {"drain", "block", NULL};

static const GullyField fields[] = {
    {"voids", GULLY_FIELD_CHOICE, offsetof(GullyHydrologySettings, voids), 0, 0,
     "what voids do to water", void_names},
    {"river-area", GULLY_FIELD_REAL, offsetof(GullyHydrologySettings, river_area), 0, 1e12,
     "km² that a river drains at its source; 0 chooses from the surface", NULL},
};
const GullySchema gully_hydrology_schema = {"hydrology", fields, GULLY_COUNT(fields)};

GullyHydrologySettings gully_hydrology_defaults(void) {
    return (GullyHydrologySettings){.voids = GULLY_VOIDS_DRAIN};
}
