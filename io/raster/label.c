/* The label that Gully puts in its rasters, as JSON. */
#include "io/json.h"
#include "io/raster/crs.h"
#include "io/raster/raster.h"
#include "io/raster/tiff_gaps.h"
#include <string.h>

enum { LABEL_VERSION = 1, MAX_LABEL_BYTES = 1 << 20 };

static const GullyField label_fields[] = {
    GULLY_RANGE(GullyLabel, columns, "width", INT, 1, GULLY_MAX_SIDE, ""),
    GULLY_RANGE(GullyLabel, rows, "height", INT, 1, GULLY_MAX_SIDE, ""),
    GULLY_CHOICE(GullyLabel, sample, "type", gully_sample_names, ""),
    GULLY_CHOICE(GullyLabel, byte_order, "byte_order", gully_byte_order_names, ""),
    GULLY_CHOICE(GullyLabel, row_order, "row_order", gully_row_order_names, ""),
    GULLY_RANGE(GullyLabel, low, "low", REAL, -1e39, 1e39, ""),
    GULLY_RANGE(GullyLabel, high, "high", REAL, -1e39, 1e39, ""),
    GULLY_RANGE(GullyLabel, nodata, "nodata", REAL, -HUGE_VAL, HUGE_VAL, ""),
    GULLY_RANGE(GullyLabel, cell_x, "cell_x", REAL, 1e-30, 1e30, ""),
    GULLY_RANGE(GullyLabel, cell_y, "cell_y", REAL, 1e-30, 1e30, ""),
    GULLY_RANGE(GullyLabel, sea_level, "sea_level", REAL, -HUGE_VAL, 1e39, ""),
    GULLY_RANGE(GullyLabel, planet_radius, "planet_radius", REAL, GULLY_LEAST_LENGTH,
                GULLY_MOST_LENGTH, ""),
    GULLY_RANGE(GullyLabel, height_unit, "height_unit", REAL, -1e6, 1e6, ""),
    GULLY_RANGE(GullyLabel, height_datum, "height_datum", REAL, 0, GULLY_MOST_LENGTH, ""),
    GULLY_CHOICE(GullyLabel, hollows, "hollows", gully_hollows_names, ""),
    GULLY_FIELD(GullyLabel, even_rows, "even_rows", BOOL, ""),
    GULLY_CHOICE(GullyLabel, border, "border", gully_border_names, ""),
};
static const GullySchema label_schema = {"label", label_fields, GULLY_COUNT(label_fields)};

static const GullyField place_fields[] = {
    GULLY_FIELD(GullyLabel, place.invented, "invented", BOOL, ""),
    GULLY_FIELD(GullyLabel, place.degrees, "degrees", BOOL, ""),
    GULLY_RANGE(GullyLabel, place.unit, "unit", REAL, 0, GULLY_MOST_LENGTH, ""),
    GULLY_RANGE(GullyLabel, place.radius, "radius", REAL, 0, GULLY_MOST_LENGTH, ""),
    GULLY_RANGE(GullyLabel, place.flattening, "flattening", REAL, 0, 0.9, ""),
    GULLY_RANGE(GullyLabel, place.meridian, "meridian", REAL, -360, 360, ""),
};
static const GullySchema place_schema = {"georeferencing", place_fields, GULLY_COUNT(place_fields)};

GullyLabel gully_label_blank(void) {
    const double unknown = (double)NAN;
    return (GullyLabel){.low = unknown,
                        .high = unknown,
                        .nodata = unknown,
                        .cell_x = unknown,
                        .cell_y = unknown,
                        .sea_level = unknown,
                        .planet_radius = unknown,
                        .height_unit = unknown};
}

static void add_place(cJSON *object, const GullyLabel *label) {
    const GullyPlace *place = &label->place;
    cJSON *transform = cJSON_AddArrayToObject(object, "transform");
    for (size_t k = 0; k < GULLY_COUNT(place->transform); k++)
        cJSON_AddItemToArray(transform, gully_json_real(place->transform[k]));
    gully_json_add_fields(object, &place_schema, label);
    cJSON_AddStringToObject(object, "crs", place->crs);
}

cJSON *gully_label_to_json(const GullyLabel *label) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "gully", LABEL_VERSION);
    gully_json_add_fields(object, &label_schema, label);
    /* Unreal's name for the bits in a sample. */
    cJSON_AddNumberToObject(object, "bbp", 8 * (double)gully_sample_bytes(label->sample));
    if (label->place.known) add_place(cJSON_AddObjectToObject(object, "place"), label);
    return object;
}

static bool read_place(const cJSON *object, GullyLabel *label, GullyError *error) {
    GullyPlace *place = &label->place;
    if (!gully_json_read_fields(object, &place_schema, label, error)) return false;
    const cJSON *transform = cJSON_GetObjectItem(object, "transform");
    for (size_t k = 0; k < GULLY_COUNT(place->transform); k++)
        place->transform[k] = gully_json_value(cJSON_GetArrayItem(transform, (int)k));
    const char *crs = cJSON_GetStringValue(cJSON_GetObjectItem(object, "crs"));
    snprintf(place->crs, sizeof place->crs, "%s", crs ? crs : "");
    gully_read_released_keys(object, place);
    place->known = true;
    return gully_place_is_sound(place) ||
           GULLY_FAIL(error, GULLY_BAD_DATA, "the transform in its label is damaged");
}

bool gully_label_from_json(const cJSON *object, GullyLabel *label, GullyError *error) {
    *label = gully_label_blank();
    if (cJSON_GetNumberValue(cJSON_GetObjectItem(object, "gully")) > LABEL_VERSION)
        return GULLY_FAIL(error, GULLY_UNSUPPORTED, "its label was written by a newer Gully");
    if (!gully_json_read_fields(object, &label_schema, label, error)) return false;
    const bool scale_is_sound = isnan(label->low) ? isnan(label->high) : label->low < label->high;
    if (!label->columns || !label->rows || !scale_is_sound ||
        fabs(label->height_unit) < GULLY_LEAST_LENGTH ||
        isnan(label->cell_x) != isnan(label->cell_y))
        return GULLY_FAIL(error, GULLY_BAD_DATA, "its label lacks part of its size or scale");
    const cJSON *place = cJSON_GetObjectItem(object, "place");
    return !place || read_place(place, label, error);
}

bool gully_raster_keep_label(GullyRaster *raster, const char *text, size_t size,
                             GullyError *error) {
    static const char start[] = "{\"gully\":";
    if (raster->label_text || size < sizeof start || size > MAX_LABEL_BYTES ||
        memcmp(text, start, sizeof start - 1) != 0)
        return true;
    raster->label_text = gully_allocate(size + 1, 1, error);
    if (raster->label_text) memcpy(raster->label_text, text, size);
    return raster->label_text != NULL;
}

static bool same_transform(const GullyPlace *a, const GullyPlace *b) {
    for (size_t k = 0; k < GULLY_COUNT(a->transform); k++)
        if (fabs(a->transform[k] - b->transform[k]) > 1e-9 * fabs(a->transform[k])) return false;
    return true;
}

/* The label says what the file does not. Where they differ, another program has changed the file.
 */
static void apply_geometry(const GullyInput *input, GullyRaster *raster, const GullyLabel *saved) {
    GullyLabel *label = &raster->label;
    GullyPlace *place = &label->place;
    const double shrink = (double)saved->columns / label->columns;
    const bool same_size = label->columns == saved->columns && label->rows == saved->rows;
    const bool resized = fabs(label->rows * shrink - saved->rows) <= shrink;
    const bool same_system = !*place->crs || gully_crs_same(place, &saved->place);
    if (resized) label->border = saved->border;
    if (same_system) label->planet_radius = saved->planet_radius;
    if (place->known && !(same_system && same_size && same_transform(place, &saved->place))) {
        if (saved->place.invented && !saved->place.degrees && !*place->crs) place->unit = 1;
        return;
    }
    /* A sidecar may have only the horizontal part of the label's system. */
    const bool whole = raster->through_gdal || strchr(place->crs, '+');
    if (same_size && place->known && *place->crs && whole)
        place->invented = saved->place.invented;
    else if (same_size && same_system)
        *place = saved->place;
    label->even_rows = saved->even_rows;
    label->cell_x = saved->cell_x * (resized ? shrink : 1);
    label->cell_y = saved->cell_y * (resized ? shrink : 1);
    if (same_size || !isnan(input->import->cell_size)) return;
    gully_note(input->notes,
               "%s was %d x %d when Gully wrote it. It is taken as %s, with cells of %.6g m; if it "
               "was %s, give --cell-size %.6g",
               input->path, saved->columns, saved->rows, resized ? "resized" : "cropped",
               label->cell_x, resized ? "cropped" : "resized",
               saved->cell_x * (resized ? 1 : shrink));
}

bool gully_raster_apply_label(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    if (!raster->label_text) return true;
    cJSON *object = cJSON_Parse(raster->label_text);
    GullyLabel saved, *label = &raster->label;
    const bool sound = gully_label_from_json(object, &saved, error);
    cJSON_Delete(object);
    if (!sound) return false;
    apply_geometry(input, raster, &saved);
    if (label->row_order == GULLY_ROWS_AUTO) label->row_order = saved.row_order;
    /* A picture may change its depth and keep its scale; floats that became integers have none. */
    const bool is_picture = label->sample == GULLY_UINT8 || label->sample == GULLY_UINT16;
    if (is_picture == isnan(saved.low)) return true;
    raster->ours = true;
    label->low = saved.low;
    label->high = saved.high;
    label->sea_level = saved.sea_level;
    label->hollows = saved.hollows;
    label->height_unit = saved.height_unit;
    label->height_datum = saved.height_datum;
    /* A program that knows nothing of GIS may copy a TIFF's description, and not its unit. */
    if (raster->through_gdal && raster->unit == 0) gully_raster_set_unit(raster, saved.height_unit);
    if (isnan(label->nodata) && label->sample == saved.sample) label->nodata = saved.nodata;
    return true;
}
