/* GeoTIFF's key directory (OGC GeoTIFF 1.1): a header of four words, then four for each key. */
#include "io/raster/place.h"
#include <geo_normalize.h>
#include <geo_simpletags.h>
#include <geo_tiffp.h>
#include <geovalues.h>
#include <proj.h>
#include <stdio.h>
#include <string.h>
#include <xtiffio.h>

enum { KEY_ID, KEY_TAG, KEY_COUNT, KEY_VALUE, KEY_WORDS };
enum { HEADER_KEY_COUNT = 3 };
#define LARGEST_PARAMETER 1e9

/* How ArcGIS and GDAL store a system that keys cannot describe. */
static const char wkt_prefix[] = "ESRI PE String = ";

static uint16_t *find_key(GullyGeoKeys *keys, uint16_t id) {
    for (int32_t k = KEY_WORDS; k < keys->word_count; k += KEY_WORDS)
        if (keys->words[k] == id) return &keys->words[k];
    return NULL;
}

static int32_t key_code(GullyGeoKeys *keys, uint16_t id) {
    const uint16_t *key = find_key(keys, id);
    return key && key[KEY_TAG] == 0 ? key[KEY_VALUE] : 0;
}

static bool is_epsg(int32_t code) { return code > 0 && code < KvUserDefined; }

static bool is_sound(const GullyGeoKeys *keys, const uint16_t *key) {
    const int32_t end = key[KEY_VALUE] + key[KEY_COUNT];
    if (key[KEY_ID] == 0 || key[KEY_COUNT] == 0) return false;
    if (key[KEY_TAG] == TIFFTAG_GEODOUBLEPARAMS) return end <= keys->real_count;
    if (key[KEY_TAG] == TIFFTAG_GEOASCIIPARAMS) return end <= (int32_t)strlen(keys->text);
    return key[KEY_TAG] == 0 && key[KEY_COUNT] == 1;
}

static void keep_sound_keys(GullyGeoKeys *keys, bool vertical) {
    const int32_t end =
        gully_mini(keys->word_count, (keys->words[HEADER_KEY_COUNT] + 1) * KEY_WORDS);
    int32_t kept = KEY_WORDS;
    for (int32_t k = KEY_WORDS; k + KEY_WORDS <= end; k += KEY_WORDS) {
        const uint16_t *key = &keys->words[k];
        const bool is_vertical =
            key[KEY_ID] >= VerticalCSTypeGeoKey && key[KEY_ID] <= VerticalUnitsGeoKey;
        if (!is_sound(keys, key) || (is_vertical && !vertical)) continue;
        memmove(&keys->words[kept], key, KEY_WORDS * sizeof *key);
        kept += KEY_WORDS;
    }
    keys->words[HEADER_KEY_COUNT] = (uint16_t)(kept / KEY_WORDS - 1);
    keys->word_count = kept > KEY_WORDS ? kept : 0;
}

static double linear_unit(int32_t code) {
    switch (code) {
    case Linear_Meter: return 1;
    case Linear_Foot: return 0.3048;
    case Linear_Foot_US_Survey: return 1200.0 / 3937;
    default: return 0;
    }
}

static double height_unit(GullyGeoKeys *keys) {
    double unit = linear_unit(key_code(keys, VerticalUnitsGeoKey));
    const int32_t system = key_code(keys, VerticalCSTypeGeoKey);
    if (unit == 0 && is_epsg(system)) unit = gully_epsg_unit(system);
    return unit > 0 ? unit : 1;
}

static bool read_cited_wkt(GullyPlace *place) {
    const char *start = strstr(place->keys.text, wkt_prefix);
    if (!start) return false;
    start += sizeof wkt_prefix - 1;
    char wkt[GULLY_CRS_SIZE];
    snprintf(wkt, sizeof wkt, "%.*s", (int)strcspn(start, "|"), start);
    return gully_place_set_crs(place, wkt);
}

static void ignore_error(GTIF *directory, int level, const char *format, ...) {
    (void)directory, (void)level, (void)format;
}

/* A system that is given parameter by parameter. */
static void read_definition(GullyPlace *place) {
    GullyGeoKeys *keys = &place->keys;
    /* libgeotiff prints the parameters into a buffer that larger ones overrun. */
    for (int32_t k = 0; k < keys->real_count; k++)
        if (!(fabs(keys->reals[k]) < LARGEST_PARAMETER)) return;
    ST_TIFF *tags = ST_Create();
    ST_SetKey(tags, TIFFTAG_GEOKEYDIRECTORY, keys->word_count, STT_SHORT, keys->words);
    if (keys->real_count)
        ST_SetKey(tags, TIFFTAG_GEODOUBLEPARAMS, keys->real_count, STT_DOUBLE, keys->reals);
    if (*keys->text) ST_SetKey(tags, TIFFTAG_GEOASCIIPARAMS, 0, STT_ASCII, keys->text);
    TIFFMethod methods;
    GTIFSetSimpleTagsMethods(&methods);
    GTIF *directory = GTIFNewWithMethodsEx(tags, &methods, ignore_error, NULL);
    GTIFDefn definition;
    if (directory) proj_log_level(GTIFGetPROJContext(directory, true, NULL), PJ_LOG_NONE);
    if (directory && GTIFGetDefn(directory, &definition)) {
        char *parameters = GTIFGetProj4Defn(&definition), text[GULLY_CRS_SIZE];
        /* libgeotiff gives even degrees a length, and names no datum. */
        const char *length = place->degrees ? strstr(parameters, "+to_meter") : NULL;
        snprintf(text, sizeof text, "%.*s %s +type=crs",
                 (int)(length ? (size_t)(length - parameters) : strlen(parameters)), parameters,
                 definition.Datum == Datum_WGS84 ? "+datum=WGS84" : "");
        GTIFFreeMemory(parameters);
        gully_place_set_crs(place, text);
    }
    if (directory) GTIFFree(directory);
    ST_Destroy(tags);
}

static void read_system(GullyPlace *place) {
    GullyGeoKeys *keys = &place->keys;
    const int32_t model = key_code(keys, GTModelTypeGeoKey);
    const int32_t projected = key_code(keys, ProjectedCSTypeGeoKey);
    const int32_t geographic = key_code(keys, GeographicTypeGeoKey);
    place->degrees = model == ModelTypeGeographic || (!model && !projected && geographic);
    const double unit = place->degrees ? 0 : linear_unit(key_code(keys, ProjLinearUnitsGeoKey));
    const int32_t code = place->degrees ? geographic : projected;
    if (is_epsg(code)) {
        char text[GULLY_NAME_SIZE];
        snprintf(text, sizeof text, "EPSG:%d", code);
        /* With the unit at hand, the database need not be opened. */
        if (unit > 0 || !gully_place_set_crs(place, text))
            snprintf(place->crs, sizeof place->crs, "%s", text);
    } else if (!read_cited_wkt(place) && (place->degrees || model == ModelTypeProjected)) {
        read_definition(place);
    }
    if (unit > 0) place->unit = unit;
}

GullyKeyFacts gully_place_read_keys(GullyPlace *place) {
    GullyGeoKeys *keys = &place->keys;
    keep_sound_keys(keys, true);
    const GullyKeyFacts facts = {key_code(keys, GTRasterTypeGeoKey) == RasterPixelIsPoint,
                                 key_code(keys, VerticalCSTypeGeoKey) != 0, height_unit(keys)};
    if (facts.points) find_key(keys, GTRasterTypeGeoKey)[KEY_VALUE] = RasterPixelIsArea;
    keep_sound_keys(keys, facts.height_unit == 1);
    read_system(place);
    return facts;
}

/* Keys must be added in rising order. */
static void add_key(GullyGeoKeys *keys, uint16_t id, uint16_t tag, size_t count, int32_t value) {
    const uint16_t key[KEY_WORDS] = {id, tag, (uint16_t)count, (uint16_t)value};
    memcpy(&keys->words[keys->word_count], key, sizeof key);
    keys->words[HEADER_KEY_COUNT] = (uint16_t)(keys->word_count / KEY_WORDS);
    keys->word_count += KEY_WORDS;
}

static void add_code(GullyGeoKeys *keys, uint16_t id, int32_t code) {
    add_key(keys, id, 0, 1, code);
}

static void add_sphere(GullyGeoKeys *keys, double radius) {
    keys->reals[keys->real_count++] = radius;
    add_code(keys, GeographicTypeGeoKey, KvUserDefined);
    add_code(keys, GeogGeodeticDatumGeoKey, KvUserDefined);
    add_code(keys, GeogAngularUnitsGeoKey, Angular_Degree);
    add_code(keys, GeogEllipsoidGeoKey, KvUserDefined);
    add_key(keys, GeogSemiMajorAxisGeoKey, TIFFTAG_GEODOUBLEPARAMS, 1, 0);
    add_key(keys, GeogSemiMinorAxisGeoKey, TIFFTAG_GEODOUBLEPARAMS, 1, 0);
}

void gully_place_make_keys(GullyPlace *place) {
    GullyGeoKeys *keys = &place->keys;
    if (keys->word_count || !*place->crs) return;
    const int32_t code = gully_place_epsg(place);
    const bool sphere = place->degrees && place->radius > 0;
    char wkt[GULLY_CRS_SIZE];
    const bool cited = !is_epsg(code) && !sphere;
    if (cited &&
        !(gully_place_wkt(place, true, wkt) &&
          snprintf(keys->text, sizeof keys->text, "%s%s|", wkt_prefix, wkt) < GULLY_CRS_SIZE))
        return;
    keys->real_count = 0;
    add_key(keys, GvCurrentVersion, GvCurrentRevision, 0, 0);
    add_code(keys, GTModelTypeGeoKey,
             cited            ? KvUserDefined
             : place->degrees ? ModelTypeGeographic
                              : ModelTypeProjected);
    add_code(keys, GTRasterTypeGeoKey, RasterPixelIsArea);
    if (cited)
        add_key(keys, PCSCitationGeoKey, TIFFTAG_GEOASCIIPARAMS, strlen(keys->text), 0);
    else if (is_epsg(code))
        add_code(keys, place->degrees ? GeographicTypeGeoKey : ProjectedCSTypeGeoKey, code);
    else
        add_sphere(keys, place->radius);
}
