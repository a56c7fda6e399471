/* The world's recipe sections. */
#include <gully/maths.h>
#include <gully/world_settings.h>

const char *const gully_pass_names[] = {"exemplar", "island",      "climate",    "regions",
                                        "water",    "settlements", "roads",      "sunlight",
                                        "biomes",   "splat",       "vegetation", NULL};

GullyWorldSettings gully_world_defaults(void) {
    return (GullyWorldSettings){
        .seed = 1,
        .until = GULLY_PASS_VEGETATION,
        .exemplar = {.strength = 1},
        .island = {.roughness = 0.5},
        .climate = {.equator = 27,
                    .pole = -18,
                    .lapse = 5.5,
                    .latitudes = {NAN, NAN},
                    .tilt = 23.4,
                    .wind = NAN,
                    .humidity = 1,
                    .shadow = 1},
        .regions = {.theme = "rural", .landforms = 1},
        .water = {.lakes = true},
        .roads = {.links = 100000, .grade = 0.1, .width = 6, .bank = 0.8, .detour = 1.7},
        .canals = {.links = 2, .grade = 0.005, .width = 10, .depth = 2, .bank = 0.6, .detour = 3},
        .sunlight = {.steps = 12, .diffuse = 0.2, .shadows = true},
        .cover = {.blend = 1, .snow = -13, .trees = 1, .detail = 1},
        .paint = {.temperature_range = {-30, 30}, .rain_range = {0, 3000}},
        .atlas = {.width = 2400},
    };
}

#define FIELD(name, type, member, low, high, help)                                                 \
    { name, GULLY_FIELD_##type, offsetof(SETTINGS, member), low, high, help, NULL }
#define FILE_FIELD(name, member, help) FIELD(name, PATH, member, 0, 0, help)

#define SETTINGS GullyWorldSettings
static const GullyField world_fields[] = {
    FIELD("seed", SEED, seed, 0, 0, "seed of the regions, names and plants"),
    {"until", GULLY_FIELD_CHOICE, offsetof(SETTINGS, until), 0, 0, "the last pass to run",
     gully_pass_names},
    FIELD("scale", REAL, scale, 0, 1000, "size of plants, roads and houses; 0 chooses"),
    FILE_FIELD("biomes", biomes, "a table of biomes, in place of the one that ships"),
    FILE_FIELD("species", species, "a table of species"),
    FILE_FIELD("themes", themes, "a table of lands and themes"),
};
#undef SETTINGS

#define SETTINGS GullyExemplarSettings
static const GullyField exemplar_fields[] = {
    FILE_FIELD("map", map, "a terrain whose distribution of heights to match"),
    FIELD("strength", REAL, strength, 0, 1, "1 matches it fully"),
};
#undef SETTINGS

#define SETTINGS GullyIslandSettings
static const GullyField island_fields[] = {
    FIELD("size", REAL, size, 0, 1, "share of the map's width that an island spans; 0 for none"),
    FIELD("roughness", REAL, roughness, 0, 1, "depth of its bays; 0 is an ellipse"),
};
#undef SETTINGS

#define SETTINGS GullyClimateSettings
static const GullyField climate_fields[] = {
    FIELD("equator", REAL, equator, -100, 100, "mean °C at sea level on the equator"),
    FIELD("pole", REAL, pole, -100, 100, "mean °C at sea level at the poles"),
    FIELD("lapse", REAL, lapse, 0, 100, "°C colder for each km up"),
    FIELD("air-scale", REAL, air_scale, 0, 1e6,
          "metres of Earth's air that a metre stands for; 0 chooses"),
    FIELD("latitudes", PAIR, latitudes, -90, 90, "of a flat map's south and north edges"),
    FIELD("tilt", REAL, tilt, 0, 45, "degrees of axial tilt, which makes monsoons"),
    FIELD("wind", REAL, wind, 0, 360, "degrees from north that it blows from; else by latitude"),
    FIELD("humidity", REAL, humidity, 0, 10, "multiplies the rain"),
    FIELD("shadow", REAL, shadow, 0, 10, "strength of rain shadows"),
};
#undef SETTINGS

#define SETTINGS GullyRegionSettings
static const GullyField region_fields[] = {
    FIELD("theme", NAME, theme, 0, 0, "a theme from the table, which labels the regions"),
    FIELD("count", INT, count, 0, 2000, "regions on land; 0 chooses"),
    FIELD("landforms", REAL, landforms, 0, 10, "size of cliffs, terraces and crags; 0 for none"),
};
#undef SETTINGS

#define SETTINGS GullyWaterSettings
static const GullyField water_fields[] = {
    FIELD("river-area", REAL, river_area, 0, 1e9, "km² drained at a river's source; 0 chooses"),
    FIELD("lakes", BOOL, lakes, 0, 0, "hollows hold water where there is rain enough"),
};
#undef SETTINGS

#define SETTINGS GullyRouteSettings
static const GullyField route_fields[] = {
    FIELD("waypoints", TEXT, waypoints, 0, 0, "places to join: X,Y X,Y in metres, or LON,LAT"),
    FIELD("links", INT, links, 0, 100000, "the most to build between settlements"),
    FIELD("grade", REAL, grade, 0.0001, 2, "steepest rise over run"),
    FIELD("width", REAL, width, 0.1, 1000, "metres"),
    FIELD("depth", REAL, depth, 0, 100, "metres that the bed lies below the surface"),
    FIELD("bank", REAL, bank, 0.1, 10, "rise over run of cuttings and embankments"),
    FIELD("detour", REAL, detour, 1, 100, "add a link where the way round costs this much more"),
};
#undef SETTINGS

#define SETTINGS GullySunlightSettings
static const GullyField sunlight_fields[] = {
    FIELD("declination", REAL, declination, -90, 90, "the sun's latitude; 0 is an equinox"),
    FIELD("steps", INT, steps, 2, 96, "places of the sun in the day"),
    FIELD("diffuse", REAL, diffuse, 0, 1, "share of the light that comes from the whole sky"),
    FIELD("shadows", BOOL, shadows, 0, 0, "the terrain casts shadows"),
};
#undef SETTINGS

#define SETTINGS GullyCoverSettings
static const GullyField cover_fields[] = {
    FIELD("blend", REAL, blend, 0.05, 10, "width of the borders between biomes"),
    FIELD("cliff", REAL, cliff, 0, 10, "rise over run at which ground is half rock; 0 chooses"),
    FIELD("strata", REAL, strata, 0, 1e5, "metres from one bed of rock to the next; 0 chooses"),
    FIELD("snow", REAL, snow, -100, 100, "mean °C at which ground is half snow"),
    FIELD("trees", REAL, trees, 0, 10, "multiplies the density of trees"),
    FIELD("detail", REAL, detail, 0, 10, "multiplies the density of grass and other detail"),
};
#undef SETTINGS

#define SETTINGS GullyPaintSettings
static const GullyField paint_fields[] = {
    FILE_FIELD("temperature", temperature, "a grey picture, or a raster in °C"),
    FIELD("temperature-range", PAIR, temperature_range, -273, 1000, "°C of black and white"),
    FILE_FIELD("rain", rain, "a grey picture, or a raster in mm a year"),
    FIELD("rain-range", PAIR, rain_range, 0, 1e5, "mm a year of black and white"),
    FILE_FIELD("wetness", wetness, "a grey picture: white is sodden"),
    FILE_FIELD("sunlight", sunlight, "a grey picture: white is full sun"),
    FILE_FIELD("regions", regions, "a picture in the lands' colours"),
    FILE_FIELD("roads", roads, "a grey picture: white is road"),
    FILE_FIELD("biomes", biomes, "a picture in the biomes' colours"),
    FILE_FIELD("splat", splat, "a picture in the grounds' colours"),
    FILE_FIELD("trees", trees, "a grey picture: white is closed forest"),
    FILE_FIELD("detail", detail, "a grey picture: white is thick grass"),
};
#undef SETTINGS

#define SETTINGS GullyAtlasSettings
static const GullyField atlas_fields[] = {
    FIELD("title", TEXT, title, 0, 0, "the page's title; else the input's name"),
    FIELD("width", INT, width, 400, 12000, "pixels"),
    FILE_FIELD("font", font, "a TrueType font; else Liberation Serif"),
    FILE_FIELD("italic", italic, "its italic"),
};
#undef SETTINGS

#define SECTION(member, fields)                                                                    \
    { {#member, fields, GULLY_COUNT(fields)}, offsetof(GullyWorldSettings, member) }

const GullyWorldSection gully_world_sections[GULLY_WORLD_SECTIONS] = {
    {{"world", world_fields, GULLY_COUNT(world_fields)}, 0},
    SECTION(exemplar, exemplar_fields),
    SECTION(island, island_fields),
    SECTION(climate, climate_fields),
    SECTION(regions, region_fields),
    SECTION(water, water_fields),
    SECTION(roads, route_fields),
    SECTION(canals, route_fields),
    SECTION(sunlight, sunlight_fields),
    SECTION(cover, cover_fields),
    SECTION(paint, paint_fields),
    SECTION(atlas, atlas_fields),
};

static bool is_missing(const GullyField *field, size_t offset, const GullyWorldSettings *settings) {
    if (field->type != GULLY_FIELD_REAL && field->type != GULLY_FIELD_PAIR) return false;
    const double *values = (const void *)((const char *)settings + offset + field->offset);
    return isnan(values[0]) || (field->type == GULLY_FIELD_PAIR && isnan(values[1]));
}

bool gully_world_check(const GullyWorldSettings *settings, GullyError *error) {
    const GullyWorldSettings usual = gully_world_defaults();
    for (int32_t k = 0; k < GULLY_WORLD_SECTIONS; k++) {
        const GullyWorldSection *section = &gully_world_sections[k];
        if (!gully_schema_check(&section->schema, (const char *)settings + section->offset, error))
            return false;
        for (size_t f = 0; f < section->schema.count; f++) {
            const GullyField *field = &section->schema.fields[f];
            if (is_missing(field, section->offset, settings) &&
                !is_missing(field, section->offset, &usual))
                return GULLY_FAIL(error, GULLY_INVALID, "[%s] %s needs a value",
                                  section->schema.name, field->name);
        }
    }
    return true;
}
