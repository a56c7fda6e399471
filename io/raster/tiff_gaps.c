#include "io/raster/tiff_gaps.h"
#include "io/raster/crs.h"
#include <string.h>

enum { MOST_WORDS = 512, MOST_REALS = 128, KEY_WORDS = 4, VERTICAL_SYSTEM_KEY = 4096 };
enum { TIFF_TEXT = 2, TIFF_SHORT = 3, TIFF_LONG = 4, TIFF_DOUBLE = 12, TAG_COUNT = 8 };
enum { ORIENTATION_TAG = 274, KEYS_TAG = 34735, MOST_TAGS = 4096 };

typedef struct Tag {
    uint16_t id, type;
    uint32_t count, value;
} Tag;

/* GDAL reads keys only from a TIFF, so they go into one of one pixel, in this machine's order. */
typedef struct Tiff {
    uint16_t order, magic;
    uint32_t directory;
    uint16_t unused, tag_count;
    Tag tags[TAG_COUNT];
    uint32_t next_directory;
    double reals[MOST_REALS];
    uint16_t words[MOST_WORDS];
    char text[GULLY_CRS_SIZE];
} Tiff;

/* A number in a TIFF's byte order; 0 past the end of the file. */
static uint64_t tiff_number(const GullyInput *tiff, uint64_t at, uint64_t size) {
    uint64_t value = 0;
    for (uint64_t k = 0; k < size && at < tiff->size && size <= tiff->size - at; k++)
        value = value << 8 | tiff->bytes[at + (*tiff->bytes == 'M' ? k : size - 1 - k)];
    return value;
}

/* Where the values of one of the first image's tags of 16 bits lie, or 0. */
static uint64_t find_shorts(const GullyInput *tiff, uint16_t id, uint64_t *count) {
    const uint64_t word = tiff_number(tiff, 2, 2) == '+' ? 8 : 4, counter = word == 8 ? 8 : 2;
    const uint64_t directory = tiff_number(tiff, word, word);
    for (uint64_t k = 0; k < tiff_number(tiff, directory, counter) && k < MOST_TAGS; k++) {
        const uint64_t at = directory + counter + k * (4 + 2 * word);
        if (tiff_number(tiff, at, 2) != id) continue;
        *count = tiff_number(tiff, at + 4, word);
        return *count <= word / 2 ? at + 4 + word : tiff_number(tiff, at + 4 + word, word);
    }
    return *count = 0;
}

uint64_t gully_tiff_orientation(const GullyInput *tiff) {
    uint64_t count;
    const uint64_t at = find_shorts(tiff, ORIENTATION_TAG, &count);
    return count ? tiff_number(tiff, at, 2) : 0;
}

static void take_system(Tiff *tiff, uint32_t words, GullyPlace *place) {
    /* Width, height, colour model, the strip's offset and size, and then GeoTIFF's three arrays. */
    const Tag tags[TAG_COUNT] = {{256, TIFF_LONG, 1, 1},
                                 {257, TIFF_LONG, 1, 1},
                                 {262, TIFF_LONG, 1, 1},
                                 {273, TIFF_LONG, 1, offsetof(Tiff, unused)},
                                 {279, TIFF_LONG, 1, 1},
                                 {KEYS_TAG, TIFF_SHORT, words, offsetof(Tiff, words)},
                                 {KEYS_TAG + 1, TIFF_DOUBLE, MOST_REALS, offsetof(Tiff, reals)},
                                 {KEYS_TAG + 2, TIFF_TEXT, GULLY_CRS_SIZE, offsetof(Tiff, text)}};
    memcpy(tiff->tags, tags, sizeof tags);
    tiff->order = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 0x4d4d : 0x4949;
    tiff->magic = 42;
    tiff->directory = offsetof(Tiff, tag_count);
    tiff->tag_count = TAG_COUNT;
    GullyGdalScope scope;
    if (!gully_gdal_enter(&scope, NULL)) return;
    const GullyMemoryFile file = gully_gdal_lend(&scope, "keys.tif", tiff, sizeof *tiff);
    GDALDatasetH dataset = gully_gdal_open_as(file.path, "GTiff");
    OGRSpatialReferenceH system = dataset ? gully_gdal.GDALGetSpatialRef(dataset) : NULL;
    GullyPlace taken = *place;
    if (system) gully_crs_take(system, false, &taken);
    taken.invented = place->invented;
    if (*taken.crs) *place = taken;
    if (dataset) gully_gdal.GDALClose(dataset);
    gully_gdal.VSIUnlink(file.path);
    gully_gdal_leave(&scope);
}

void gully_salvage_keys(const GullyInput *tiff, GullyPlace *place) {
    Tiff sound = {.words = {1, 1, 0}};
    uint32_t words = KEY_WORDS;
    uint64_t count;
    const uint64_t at = find_shorts(tiff, KEYS_TAG, &count);
    for (uint64_t k = KEY_WORDS; k + KEY_WORDS <= count && k < MOST_WORDS; k += KEY_WORDS) {
        uint16_t *key = sound.words + words;
        for (uint64_t j = 0; j < KEY_WORDS; j++)
            key[j] = (uint16_t)tiff_number(tiff, at + 2 * (k + j), 2);
        /* Those for the map that hold one code of their own. */
        if (key[0] != 0 && key[0] < VERTICAL_SYSTEM_KEY && key[1] == 0 && key[2] == 1)
            words += KEY_WORDS;
    }
    sound.words[KEY_WORDS - 1] = (uint16_t)(words / KEY_WORDS - 1);
    if (words > KEY_WORDS) take_system(&sound, words, place);
}

void gully_read_released_keys(const cJSON *object, GullyPlace *place) {
    Tiff tiff = {0};
    uint32_t words = 0, reals = 0;
    bool vertical = false;
    const cJSON *item, *keys = cJSON_GetObjectItem(object, "geokeys"),
                       *doubles = cJSON_GetObjectItem(object, "geokey_doubles");
    cJSON_ArrayForEach(item, keys) {
        vertical |= words % KEY_WORDS == 0 && item->valueint == VERTICAL_SYSTEM_KEY;
        if (words < MOST_WORDS) tiff.words[words++] = (uint16_t)item->valueint;
    }
    if (!words || (gully_place_epsg(place) && !vertical)) return;
    cJSON_ArrayForEach(item, doubles) {
        if (reals < MOST_REALS) tiff.reals[reals++] = item->valuedouble;
    }
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, "geokey_text"));
    snprintf(tiff.text, sizeof tiff.text, "%s", text ? text : "");
    take_system(&tiff, words, place);
}
