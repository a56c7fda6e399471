/* Writes GeoTIFF: plain strips, which every program reads and nothing writes faster. */
#include "io/raster/tiff.h"
#include <errno.h>
#include <string.h>

enum { STRIP_BYTES = 1 << 18 };
#define LARGEST_CLASSIC_TIFF 4e9

#define ARRAY_TAG(tag, type)                                                                       \
    { tag, TIFF_VARIABLE, TIFF_VARIABLE, type, FIELD_CUSTOM, true, true, #tag }
#define TEXT_TAG(tag)                                                                              \
    { tag, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII, FIELD_CUSTOM, true, false, #tag }
static const TIFFFieldInfo gis_tags[] = {
    ARRAY_TAG(TIFFTAG_GEOPIXELSCALE, TIFF_DOUBLE),
    ARRAY_TAG(TIFFTAG_GEOTIEPOINTS, TIFF_DOUBLE),
    ARRAY_TAG(TIFFTAG_GEOTRANSMATRIX, TIFF_DOUBLE),
    ARRAY_TAG(TIFFTAG_GEOKEYDIRECTORY, TIFF_SHORT),
    ARRAY_TAG(TIFFTAG_GEODOUBLEPARAMS, TIFF_DOUBLE),
    TEXT_TAG(TIFFTAG_GEOASCIIPARAMS),
    TEXT_TAG(TIFFTAG_GDAL_METADATA),
    TEXT_TAG(TIFFTAG_GDAL_NODATA),
};

static void put_place(TIFF *handle, GullyPlace place) {
    const double *t = place.transform;
    if (t[2] == 0 && t[4] == 0 && t[5] < 0) {
        TIFFSetField(handle, TIFFTAG_GEOPIXELSCALE, 3, (double[]){t[1], -t[5], 0});
        TIFFSetField(handle, TIFFTAG_GEOTIEPOINTS, 6, (double[]){0, 0, 0, t[0], t[3], 0});
    } else {
        const double matrix[16] = {t[1], t[2], 0, t[0], t[4], t[5], 0, t[3], [15] = 1};
        TIFFSetField(handle, TIFFTAG_GEOTRANSMATRIX, 16, matrix);
    }
    gully_place_make_keys(&place);
    const GullyGeoKeys *keys = &place.keys;
    if (!keys->word_count) return;
    TIFFSetField(handle, TIFFTAG_GEOKEYDIRECTORY, keys->word_count, keys->words);
    if (keys->real_count)
        TIFFSetField(handle, TIFFTAG_GEODOUBLEPARAMS, keys->real_count, keys->reals);
    if (*keys->text) TIFFSetField(handle, TIFFTAG_GEOASCIIPARAMS, keys->text);
}

static void put_scale(TIFF *handle, const GullyRaster *raster) {
    char xml[512];
    snprintf(xml, sizeof xml,
             "<GDALMetadata>\n  <Item name=\"OFFSET\" sample=\"0\" role=\"offset\">%s</Item>\n"
             "  <Item name=\"SCALE\" sample=\"0\" role=\"scale\">%s</Item>\n</GDALMetadata>\n",
             gully_number_text(raster->offset).text, gully_number_text(raster->scale).text);
    TIFFSetField(handle, TIFFTAG_GDAL_METADATA, xml);
}

static void put_tags(TIFF *handle, const GullyRaster *raster, int32_t strip_rows) {
    const GullyLabel *label = &raster->label;
    TIFFMergeFieldInfo(handle, gis_tags, GULLY_COUNT(gis_tags));
    TIFFSetField(handle, TIFFTAG_IMAGEWIDTH, label->columns);
    TIFFSetField(handle, TIFFTAG_IMAGELENGTH, label->rows);
    TIFFSetField(handle, TIFFTAG_ROWSPERSTRIP, strip_rows);
    TIFFSetField(handle, TIFFTAG_SAMPLESPERPIXEL, 1);
    TIFFSetField(handle, TIFFTAG_BITSPERSAMPLE, 8 * (int)gully_sample_bytes(label->sample));
    TIFFSetField(handle, TIFFTAG_SAMPLEFORMAT,
                 label->sample == GULLY_FLOAT32 ? SAMPLEFORMAT_IEEEFP
                 : label->sample == GULLY_INT16 ? SAMPLEFORMAT_INT
                                                : SAMPLEFORMAT_UINT);
    TIFFSetField(handle, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(handle, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(handle, TIFFTAG_IMAGEDESCRIPTION, raster->label_text);
    if (label->sample == GULLY_FLOAT32)
        TIFFSetField(handle, TIFFTAG_GDAL_NODATA, "nan");
    else if (!isnan(label->nodata))
        TIFFSetField(handle, TIFFTAG_GDAL_NODATA, gully_number_text(label->nodata).text);
    if (!isnan(label->low)) put_scale(handle, raster);
    if (label->place.known) put_place(handle, label->place);
}

static bool cannot_write(const GullyTiff *tiff, const char *path, GullyError *error) {
    return GULLY_FAIL(error, GULLY_SYSTEM, "cannot write %s: %s", path,
                      ferror(tiff->stream) ? strerror(errno) : tiff->problem);
}

static bool put_image(GullyTiff *tiff, const GullyRasterOutput *output, GullyError *error) {
    const GullyRaster *raster = output->raster;
    const int32_t rows = raster->label.rows;
    const size_t row_bytes = gully_raster_bytes(raster) / (size_t)rows;
    const int32_t strip_rows = gully_clampi((int32_t)(STRIP_BYTES / row_bytes), 1, rows);
    put_tags(tiff->handle, raster, strip_rows);
    for (int32_t row = 0; row < rows; row += strip_rows) {
        if (!gully_run_report(output->run, "writing", (double)row / rows, error)) return false;
        const size_t size = (size_t)gully_mini(strip_rows, rows - row) * row_bytes;
        if (TIFFWriteRawStrip(tiff->handle, (uint32_t)(row / strip_rows),
                              (char *)raster->samples + (size_t)row * row_bytes,
                              (tmsize_t)size) < 0)
            return cannot_write(tiff, output->path, error);
    }
    return TIFFWriteDirectory(tiff->handle) || cannot_write(tiff, output->path, error);
}

bool gully_write_tiff(const GullyRasterOutput *output, GullyError *error) {
    GullyTiff tiff = {.stream = gully_files_add(output->files, output->path, error)};
    if (!tiff.stream) return false;
    const bool big = (double)gully_raster_bytes(output->raster) > LARGEST_CLASSIC_TIFF;
    const bool ok = gully_tiff_open(&tiff, big ? "w8" : "w")
                        ? put_image(&tiff, output, error)
                        : cannot_write(&tiff, output->path, error);
    gully_tiff_close(&tiff);
    return ok;
}
