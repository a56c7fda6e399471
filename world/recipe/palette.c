#include <gully/palette.h>

GullyPalette gully_palette_defaults(void) {
    return (GullyPalette){
        .deep = {0.09, 0.23, 0.41},
        .shallow = {0.36, 0.63, 0.72},
        .sand = {0.82, 0.77, 0.58},
        .grass = {0.38, 0.54, 0.33},
        .upland = {0.7, 0.68, 0.47},
        .rock = {0.6, 0.54, 0.48},
        .snow = {0.96, 0.96, 0.97},
        .sand_line = 0.005,
        .grass_line = 0.42,
        .rock_line = 0.72,
        .snow_line = 0.86,
        .cliff_slope = 0.95,
        .air = 1,
    };
}

#define COLOUR(member, help)                                                                       \
    {                                                                                              \
#member, GULLY_FIELD_TRIPLE, offsetof(GullyPalette, member), 0, 1,                         \
            help ": red, green, blue", NULL                                                        \
    }
#define LINE(name, member, help)                                                                   \
    {                                                                                              \
        name, GULLY_FIELD_REAL, offsetof(GullyPalette, member), 0, 2,                              \
            help ", as a share of the relief", NULL                                                \
    }

static const GullyField fields[] = {
    COLOUR(deep, "deep water"),
    COLOUR(shallow, "shallow water"),
    COLOUR(sand, "beaches"),
    COLOUR(grass, "lowland"),
    COLOUR(upland, "dry upland"),
    COLOUR(rock, "cliffs and high ground"),
    COLOUR(snow, "snow"),
    LINE("sand-line", sand_line, "where sand ends"),
    LINE("grass-line", grass_line, "where lowland has become upland"),
    LINE("rock-line", rock_line, "where upland has become rock"),
    LINE("snow-line", snow_line, "where snow lies"),
    {"cliff-slope", GULLY_FIELD_REAL, offsetof(GullyPalette, cliff_slope), 0.01, 4,
     "rise over run at which ground is half bare rock", NULL},
    {"air", GULLY_FIELD_REAL, offsetof(GullyPalette, air), 0, 4,
     "density of the atmosphere round a planet", NULL},
};
const GullySchema gully_palette_schema = {"colours", fields, GULLY_COUNT(fields)};
