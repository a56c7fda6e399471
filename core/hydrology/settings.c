#include <gully/hydrology.h>

const char *const gully_hydrology_layer_names[] = {GULLY_LAYER_FLOW, GULLY_LAYER_LAKE,
                                                   GULLY_LAYER_BASIN, GULLY_LAYER_ORDER, NULL};

static const char *const void_names[] = {"drain", "block", NULL};

static const GullyField fields[] = {
    GULLY_CHOICE(GullyHydrologySettings, voids, "voids", void_names, "what voids do to water"),
    GULLY_RANGE(GullyHydrologySettings, river_area, "river-area", REAL, 0, 1e12,
                "km² that a river drains at its source; 0 chooses from the surface"),
};
const GullySchema gully_hydrology_schema = {"hydrology", fields, GULLY_COUNT(fields)};

GullyHydrologySettings gully_hydrology_defaults(void) {
    return (GullyHydrologySettings){.voids = GULLY_VOIDS_DRAIN};
}
