/* The tables' lists and names, turned into numbers. */
#ifndef WORLD_TABLES_H
#define WORLD_TABLES_H

#include <gully/world_settings.h>

/* Species, or -1. */
typedef struct GullyLandProps {
    int32_t houses, plot, roadside, border;
} GullyLandProps;

typedef struct GullyTableLinks {
    float grounds[GULLY_MAX_BIOMES][GULLY_GROUND_COUNT]; /* each row sums to 1 */
    float plants[GULLY_MAX_BIOMES][GULLY_MAX_SPECIES];
    float lands[GULLY_MAX_LANDS]; /* in the chosen theme */
    GullyLandProps props[GULLY_MAX_LANDS];
} GullyTableLinks;

/* Fails as gully_world_tables_check does. */
bool gully_tables_link(const GullyWorldTables *tables, const char *theme, GullyTableLinks *links,
                       GullyError *error);

#endif
