/* Reads what a TIFF says about its place, its scale and its voids. */
#include "io/raster/tiff.h"
#include <string.h>

/* libtiff passes a tag in one of three ways, depending on who has declared it. */
static const void *tag_values(TIFF *handle, uint32_t tag, TIFFDataType type, uint32_t *count) {
    const TIFFField *field = TIFFFindField(handle, tag, TIFF_ANY);
    const void *values = NULL;
    uint16_t short_count = 0;
    *count = 0;
    if (!field || TIFFFieldDataType(field) != type) return NULL;
    if (!TIFFFieldPassCount(field)) {
        if (type == TIFF_ASCII && TIFFGetField(handle, tag, &values))
            *count = (uint32_t)strlen(values);
    } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
        TIFFGetField(handle, tag, count, &values);
    } else if (TIFFGetField(handle, tag, &short_count, &values)) {
        *count = short_count;
    }
    if (!values) *count = 0;
    return values;
}

/* Empty if the tag is absent; released with gully_free. */
static char *tag_text(TIFF *handle, uint32_t tag, GullyError *error) {
    uint32_t count;
    const char *characters = tag_values(handle, tag, TIFF_ASCII, &count);
    char *text = gully_allocate((size_t)count + 1, 1, error);
    if (text && count) memcpy(text, characters, count);
    return text;
}

static int32_t copy_tag(TIFF *handle, uint32_t tag, TIFFDataType type, void *to, uint32_t room) {
    uint32_t count;
    const void *values = tag_values(handle, tag, type, &count);
    if (count > room) count = room;
    if (count) memcpy(to, values, (size_t)count * (size_t)TIFFDataWidth(type));
    return (int32_t)count;
}

static void read_transform(TIFF *handle, GullyPlace *place) {
    double step[2], tie[6] = {0}, m[8];
    if (copy_tag(handle, TIFFTAG_GEOPIXELSCALE, TIFF_DOUBLE, step, 2) == 2 && step[0] != 0) {
        copy_tag(handle, TIFFTAG_GEOTIEPOINTS, TIFF_DOUBLE, tie, 6);
        /* Like GDAL, take a negative scale as a writer's slip, and keep north first. */
        const double down = -fabs(step[1]);
        const double t[] = {tie[3] - tie[0] * step[0], step[0], 0, tie[4] - tie[1] * down, 0, down};
        memcpy(place->transform, t, sizeof t);
        place->known = true;
    } else if (copy_tag(handle, TIFFTAG_GEOTRANSMATRIX, TIFF_DOUBLE, m, 8) == 8) {
        const double t[] = {m[3], m[0], m[1], m[7], m[4], m[5]};
        memcpy(place->transform, t, sizeof t);
        place->known = true;
    }
}

/* With a vertical system, the third axis of the same tags scales the heights. */
static void read_height_scale(TIFF *handle, GullyRaster *raster) {
    double step[3] = {0}, tie[6] = {0};
    copy_tag(handle, TIFFTAG_GEOPIXELSCALE, TIFF_DOUBLE, step, 3);
    copy_tag(handle, TIFFTAG_GEOTIEPOINTS, TIFF_DOUBLE, tie, 6);
    if (!isnormal(step[2])) return;
    raster->offset = (tie[5] - tie[2] * step[2]) * raster->scale;
    raster->scale *= step[2];
}

static void read_place(TIFF *handle, GullyRaster *raster) {
    GullyPlace *place = &raster->label.place;
    GullyGeoKeys *keys = &place->keys;
    read_transform(handle, place);
    keys->word_count =
        copy_tag(handle, TIFFTAG_GEOKEYDIRECTORY, TIFF_SHORT, keys->words, GULLY_MAX_KEY_WORDS);
    keys->real_count =
        copy_tag(handle, TIFFTAG_GEODOUBLEPARAMS, TIFF_DOUBLE, keys->reals, GULLY_MAX_KEY_REALS);
    copy_tag(handle, TIFFTAG_GEOASCIIPARAMS, TIFF_ASCII, keys->text, GULLY_CRS_SIZE - 1);
    const GullyKeyFacts facts = gully_place_read_keys(place);
    raster->scale = facts.height_unit;
    if (facts.vertical) read_height_scale(handle, raster);
    double *t = place->transform;
    if (facts.points) {
        t[0] -= (t[1] + t[2]) / 2;
        t[3] -= (t[4] + t[5]) / 2;
    }
}

bool gully_tiff_read_tags(TIFF *handle, GullyRaster *raster, GullyError *error) {
    read_place(handle, raster);
    char *nodata = tag_text(handle, TIFFTAG_GDAL_NODATA, error);
    char *metadata = tag_text(handle, TIFFTAG_GDAL_METADATA, error);
    char *description = tag_text(handle, TIFFTAG_IMAGEDESCRIPTION, error);
    const bool ok = nodata && metadata && description &&
                    gully_raster_keep_label(raster, description, strlen(description), error);
    if (ok) {
        raster->label.nodata = gully_number_in(nodata, strlen(nodata));
        gully_read_gdal_metadata(metadata, raster);
    }
    gully_free(nodata);
    gully_free(metadata);
    gully_free(description);
    return ok;
}
