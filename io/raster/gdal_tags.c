#include "io/raster/gdal_tags.h"
#include "io/raster/crs.h"
#include <string.h>
#include <strings.h>

static bool has_item(GDALRasterBandH band, const char *key, const char *start) {
    const char *value = gully_gdal.GDALGetMetadataItem(band, key, NULL);
    return value && strncasecmp(value, start, strlen(start)) == 0;
}

/* A NetCDF grid need not name a system, but its axes have units. */
static bool has_axis_in_degrees(GDALDatasetH dataset) {
    for (CSLConstList item = gully_gdal.GDALGetMetadata(dataset, NULL); item && *item; item++)
        if (strcasestr(*item, "#units=degrees_e") || strcasestr(*item, "#units=degree_e"))
            return true;
    return false;
}

static void get_place(GDALDatasetH dataset, bool identify, GullyRaster *raster) {
    GullyPlace *place = &raster->label.place;
    double t[6] = {0, 1, 0, 0, 0, 1};
    gully_gdal.GDALGetGeoTransform(dataset, t);
    /* Drivers differ in how they say that there is none, but all then give the identity. */
    if (t[0] != 0 || t[1] != 1 || t[2] != 0 || t[3] != 0 || t[4] != 0 || t[5] != 1) {
        memcpy(place->transform, t, sizeof t);
        place->known = true;
    }
    OGRSpatialReferenceH system = gully_gdal.GDALGetSpatialRef(dataset);
    if (!system) {
        place->degrees |= place->known && has_axis_in_degrees(dataset);
        return;
    }
    gully_crs_take(system, identify, place);
    gully_raster_set_unit(raster, gully_crs_height_unit(system));
}

static void get_unit(GDALRasterBandH band, const GullyInput *input, GullyRaster *raster) {
    const char *name = gully_gdal.GDALGetRasterUnitType(band);
    const double unit = name ? gully_length_unit(name) : 0;
    /* GDAL repeats a vertical system's unit here, and that outlives a stretch into shades. */
    raster->measured |= unit > 0 && raster->unit == 0;
    gully_raster_set_unit(raster, unit);
    if (name && *name && unit == 0 && !*input->import->height_unit)
        gully_note(input->notes,
                   "%s: its unit, '%.40s', is not a length that Gully knows, and is set aside; "
                   "--height-unit gives one",
                   input->path, name);
    /* NetCDF's CF conventions. */
    raster->depths |=
        has_item(band, "positive", "down") || has_item(band, "standard_name", "sea_floor_depth");
}

void gully_gdal_get_tags(GDALDatasetH dataset, bool identify, const GullyInput *input,
                         GullyRaster *raster) {
    get_place(dataset, identify, raster);
    GDALRasterBandH band = gully_gdal.GDALGetRasterBand(dataset, 1);
    get_unit(band, input, raster);
    const double scale = gully_gdal.GDALGetRasterScale(band, NULL);
    const double offset = gully_gdal.GDALGetRasterOffset(band, NULL);
    if (isnormal(scale) && isfinite(offset) && (scale != 1 || offset != 0)) {
        raster->scale = scale;
        raster->offset = offset;
        raster->measured = true;
    }
    int has_nodata = 0;
    const double nodata = gully_gdal.GDALGetRasterNoDataValue(band, &has_nodata);
    if (has_nodata && !isnan(nodata)) raster->label.nodata = nodata;
}

void gully_gdal_set_tags(GDALDatasetH dataset, const GullyRaster *raster) {
    const GullyLabel *label = &raster->label;
    GullyPlace place = label->place;
    const double unit = isnan(label->height_unit) ? 1 : label->height_unit;
    if (place.known) gully_gdal.GDALSetGeoTransform(dataset, place.transform);
    OGRSpatialReferenceH system = gully_crs_create(&place, label->height_unit);
    if (system) {
        gully_gdal.GDALSetSpatialRef(dataset, system);
        gully_gdal.OSRRelease(system);
    }
    GDALRasterBandH band = gully_gdal.GDALGetRasterBand(dataset, 1);
    if (!isnan(label->nodata) || label->sample == GULLY_FLOAT32)
        gully_gdal.GDALSetRasterNoDataValue(band, label->nodata);
    const double offset = raster->offset + label->height_datum;
    if (raster->scale != unit || offset != 0) {
        gully_gdal.GDALSetRasterScale(band, raster->scale / unit);
        gully_gdal.GDALSetRasterOffset(band, offset / unit);
    }
    if (isnan(label->height_unit) || (unit == 1 && !*place.crs)) return;
    gully_gdal.GDALSetRasterUnitType(band, gully_length_unit_name(fabs(unit)));
    if (unit < 0) gully_gdal.GDALSetMetadataItem(band, "positive", "down", NULL);
}
