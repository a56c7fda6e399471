#include "io/raster/crs.h"
#include "io/text.h"
#include <string.h>

/* PROJ's score for an EPSG system that is the same but for its name. */
enum { SAME_SYSTEM = 70, POINTS_AT_ONCE = 1024 };
/* Survey grids such as UTM are made to be used at face value, and keep their scale this close. */
#define TRUE_ENOUGH 0.005
/* The share of the body's radius over which a projection's scale is measured. */
#define PROBE 1e-5

static void release(OGRSpatialReferenceH system) {
    if (system) gully_gdal.OSRRelease(system);
}

/* GDAL's own guess at a text would also take it for a file's name or an address. */
static OGRErr import_text(OGRSpatialReferenceH system, const char *text) {
    if (strchr(text, '[')) return gully_gdal.OSRImportFromWkt(system, &(char *){(char *)text});
    if (strncmp(text, "EPSG:", 5) == 0 && !text[5 + strspn(text + 5, "0123456789+")])
        return gully_gdal.OSRSetFromUserInput(system, text);
    if (strncmp(text, "+proj=", 6) == 0) return gully_gdal.OSRImportFromProj4(system, text);
    char **lines = gully_gdal.CSLTokenizeString2(text, "\r\n", 0);
    const OGRErr result = gully_gdal.OSRImportFromESRI(system, lines);
    gully_gdal.CSLDestroy(lines);
    return result;
}

OGRSpatialReferenceH gully_crs_parse(const char *text) {
    OGRSpatialReferenceH system = *text ? gully_gdal.OSRNewSpatialReference(NULL) : NULL;
    if (!system || import_text(system, text) != OGRERR_NONE) {
        release(system);
        return NULL;
    }
    gully_gdal.OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    return system;
}

double gully_crs_height_unit(OGRSpatialReferenceH system) {
    if (!gully_gdal.OSRIsCompound(system)) return 0;
    OGRAxisOrientation way = OAO_Up;
    gully_gdal.OSRGetAxis(system, NULL, 2, &way);
    return gully_gdal.OSRGetTargetLinearUnits(system, "VERT_CS", NULL) * (way == OAO_Down ? -1 : 1);
}

OGRSpatialReferenceH gully_crs_create(const GullyPlace *place, double height_unit) {
    OGRSpatialReferenceH system = gully_crs_parse(place->crs);
    if (system && gully_gdal.OSRIsCompound(system) &&
        !(fabs(gully_crs_height_unit(system) / height_unit - 1) < 1e-5))
        gully_gdal.OSRStripVertical(system);
    return system;
}

/* Of the whole system, or of the part that `node` names; 0 if it has none. */
static long epsg_code(OGRSpatialReferenceH system, const char *node) {
    const char *authority = gully_gdal.OSRGetAuthorityName(system, node);
    const char *code = gully_gdal.OSRGetAuthorityCode(system, node);
    return authority && code && strcmp(authority, "EPSG") == 0 ? strtol(code, NULL, 10) : 0;
}

static long find_epsg_code(OGRSpatialReferenceH system) {
    int count = 0, *scores = NULL;
    OGRSpatialReferenceH *matches = gully_gdal.OSRFindMatches(system, NULL, &count, &scores);
    const bool clear =
        count > 0 && scores[0] >= SAME_SYSTEM && (count == 1 || scores[1] < scores[0]);
    const long code = clear ? epsg_code(matches[0], NULL) : 0;
    gully_gdal.OSRFreeSRSArray(matches);
    gully_gdal.VSIFree(scores);
    return code;
}

/* An EPSG code is what every format can hold. */
static void take_text(OGRSpatialReferenceH system, OGRSpatialReferenceH flat, bool identify,
                      GullyPlace *place) {
    long code = epsg_code(flat, NULL);
    if (!code && identify && place->radius == 0) code = find_epsg_code(flat);
    const long vertical = gully_gdal.OSRIsCompound(system) ? epsg_code(system, "VERT_CS") : 0;
    if (code && vertical) {
        snprintf(place->crs, sizeof place->crs, "EPSG:%ld+%ld", code, vertical);
    } else if (code) {
        snprintf(place->crs, sizeof place->crs, "EPSG:%ld", code);
    } else {
        char *wkt = NULL;
        gully_gdal.OSRExportToWktEx(system, &wkt,
                                    (const char *const[]){"FORMAT=WKT2", "MULTILINE=NO", NULL});
        if (wkt && strlen(wkt) < sizeof place->crs) memcpy(place->crs, wkt, strlen(wkt) + 1);
        gully_gdal.VSIFree(wkt);
    }
}

static double within(double value, double least, double most) {
    return value >= least && value <= most ? value : 0;
}

void gully_crs_take(OGRSpatialReferenceH system, bool identify, GullyPlace *place) {
    OGRSpatialReferenceH flat = gully_gdal.OSRClone(system);
    if (gully_gdal.OSRIsCompound(flat)) gully_gdal.OSRStripVertical(flat);
    GullyPlace taken = {.known = place->known, .degrees = gully_gdal.OSRIsGeographic(flat)};
    memcpy(taken.transform, place->transform, sizeof taken.transform);
    if (taken.degrees) {
        const double angle = gully_gdal.OSRGetAngularUnits(flat, NULL) * 180 / GULLY_PI;
        taken.unit = fabs(angle - 1) < 1e-9 ? 0 : within(angle, 0, 360);
        taken.meridian = within(gully_gdal.OSRGetPrimeMeridian(flat, NULL), -360, 360);
    } else {
        taken.unit = within(gully_gdal.OSRGetLinearUnits(flat, NULL), 0, GULLY_MOST_LENGTH);
    }
    /* Any other system is a site's own grid, which has a unit but lies nowhere. */
    const double radius =
        taken.degrees || gully_gdal.OSRIsProjected(flat)
            ? within(gully_gdal.OSRGetSemiMajor(flat, NULL), GULLY_LEAST_LENGTH, GULLY_MOST_LENGTH)
            : 0;
    if (radius > 0 && !gully_is_earth(radius)) {
        taken.radius = radius;
        taken.flattening = within(1 / gully_gdal.OSRGetInvFlattening(flat, NULL), 0, 0.9);
    }
    if (radius > 0) take_text(system, flat, identify, &taken);
    *place = taken;
    release(flat);
}

bool gully_crs_same(const GullyPlace *a, const GullyPlace *b) {
    if (strcmp(a->crs, b->crs) == 0) return true;
    if (gully_place_epsg(a) && gully_place_epsg(b))
        return gully_place_epsg(a) == gully_place_epsg(b);
    GullyGdalScope scope;
    if (!gully_gdal_enter(&scope, NULL)) return false;
    /* Formats rename a system's parts, and a PROJ string has only its numbers. */
    char *texts[2] = {NULL, NULL};
    for (int32_t k = 0; k < 2; k++) {
        OGRSpatialReferenceH system = gully_crs_create(k ? b : a, (double)NAN);
        if (system) gully_gdal.OSRExportToProj4(system, &texts[k]);
        release(system);
    }
    const bool same = texts[0] && texts[1] && *texts[0] && strcmp(texts[0], texts[1]) == 0;
    gully_gdal.VSIFree(texts[0]);
    gully_gdal.VSIFree(texts[1]);
    gully_gdal_leave(&scope);
    return same;
}

/* ---- Degrees ---- */

/* PROJ shifts no datum to or from a system that has only an ellipsoid. */
static OGRSpatialReferenceH own_degrees(OGRSpatialReferenceH system) {
    const double radius = gully_gdal.OSRGetSemiMajor(system, NULL);
    const double inverse = gully_gdal.OSRGetInvFlattening(system, NULL);
    char text[4 * GULLY_WORD_BYTES];
    snprintf(text, sizeof text, "+proj=longlat +a=%s +b=%s", gully_number_text(radius).text,
             gully_number_text(inverse > 0 ? radius - radius / inverse : radius).text);
    return gully_crs_parse(text);
}

bool gully_projector_open(GullyProjector *projector, const GullyPlace *place, bool wgs84,
                          GullyError *error) {
    *projector = (GullyProjector){.place = place};
    const bool shifts =
        wgs84 && place->radius == 0 && *place->crs && gully_place_epsg(place) != GULLY_EPSG_WGS84;
    if (place->degrees && !shifts) return true;
    if (!*place->crs) return GULLY_FAIL(error, GULLY_BAD_DATA, "it names no coordinate system");
    if (!gully_gdal_enter(&projector->scope, error)) return false;
    OGRSpatialReferenceH map = gully_crs_create(place, (double)NAN);
    OGRSpatialReferenceH degrees = !map     ? NULL
                                   : shifts ? gully_crs_parse("EPSG:4326")
                                            : own_degrees(map);
    if (degrees) projector->to_degrees = gully_gdal.OCTNewCoordinateTransformation(map, degrees);
    if (projector->to_degrees)
        projector->to_map = gully_gdal.OCTNewCoordinateTransformation(degrees, map);
    release(map);
    release(degrees);
    if (projector->to_map) return true;
    if (projector->to_degrees) gully_gdal.OCTDestroyCoordinateTransformation(projector->to_degrees);
    gully_gdal_leave(&projector->scope);
    return GULLY_FAIL(error, GULLY_BAD_DATA,
                      "its coordinate system cannot be turned into degrees: %s",
                      projector->scope.problem);
}

void gully_projector_close(GullyProjector *projector) {
    if (!projector->to_map) return;
    gully_gdal.OCTDestroyCoordinateTransformation(projector->to_degrees);
    gully_gdal.OCTDestroyCoordinateTransformation(projector->to_map);
    gully_gdal_leave(&projector->scope);
}

static void transform(OGRCoordinateTransformationH operation, double *x, double *y, size_t count) {
    for (size_t first = 0; first < count; first += POINTS_AT_ONCE) {
        const size_t size = count - first < POINTS_AT_ONCE ? count - first : POINTS_AT_ONCE;
        int done[POINTS_AT_ONCE] = {0};
        gully_gdal.OCTTransformEx(operation, (int)size, x + first, y + first, NULL, done);
        for (size_t k = first; k < first + size; k++)
            if (!done[k - first] || !isfinite(x[k] + y[k])) x[k] = y[k] = (double)NAN;
    }
}

void gully_projector_to_degrees(const GullyProjector *projector, double *x, double *y,
                                size_t count) {
    if (projector->to_degrees) transform(projector->to_degrees, x, y, count);
    const double angle = gully_place_angle(projector->place);
    for (size_t k = 0; !projector->to_degrees && k < count; k++) {
        x[k] = x[k] * angle + projector->place->meridian;
        y[k] *= angle;
    }
}

void gully_projector_to_map(const GullyProjector *projector, double *x, double *y, size_t count) {
    if (projector->to_map) transform(projector->to_map, x, y, count);
    const double angle = gully_place_angle(projector->place);
    for (size_t k = 0; !projector->to_map && k < count; k++) {
        x[k] = (x[k] - projector->place->meridian) / angle;
        y[k] /= angle;
    }
}

/* ---- Ground lengths ---- */

/* Metres of ground in a metre of the map, along the raster's rows and along its columns. */
static void measure_scale(const GullyProjector *projector, double column, double row,
                          const double cells[2], double scales[2]) {
    const GullyPlace *place = projector->place;
    const double reach = PROBE * gully_place_radius(place);
    for (int32_t axis = 0; axis < 2; axis++) {
        double x[2], y[2];
        for (int32_t end = 0; end < 2; end++) {
            const double step = (end - 0.5) * reach / cells[axis];
            gully_place_point(place, column + (axis ? 0 : step), row + (axis ? step : 0), &x[end],
                              &y[end]);
        }
        gully_projector_to_degrees(projector, x, y, 2);
        scales[axis] = gully_length(gully_sub(gully_place_in_space(place, x[0], y[0]),
                                              gully_place_in_space(place, x[1], y[1]))) /
                       reach;
    }
}

double gully_ground_cells(const GullyPlace *place, int32_t columns, int32_t rows, double cells[2]) {
    gully_place_cells(place, columns, rows, cells);
    if (place->degrees || !*place->crs) return 0;
    GullyProjector projector;
    if (!gully_projector_open(&projector, place, false, NULL)) return (double)NAN;
    double middle[2], corner[2], spread = 0;
    measure_scale(&projector, columns / 2.0, rows / 2.0, cells, middle);
    for (int32_t k = 0; k < 4; k++) {
        measure_scale(&projector, k % 2 ? columns - 0.5 : 0.5, k / 2 ? rows - 0.5 : 0.5, cells,
                      corner);
        spread =
            fmax(spread, fmax(fabs(corner[0] / middle[0] - 1), fabs(corner[1] / middle[1] - 1)));
    }
    gully_projector_close(&projector);
    if (!(middle[0] > 0 && middle[1] > 0)) return (double)NAN;
    if (fmax(fabs(middle[0] - 1), fabs(middle[1] - 1)) < TRUE_ENOUGH) return spread;
    /* A conformal map's square cells stay square. */
    if (fabs(middle[0] / middle[1] - 1) < TRUE_ENOUGH)
        middle[0] = middle[1] = sqrt(middle[0] * middle[1]);
    /* Rounded, so that the last bits of PROJ's trigonometry do not reach the terrain. */
    for (int32_t k = 0; k < 2; k++) cells[k] *= round(middle[k] * 1e6) / 1e6;
    return spread;
}
