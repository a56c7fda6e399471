/* Coordinate systems, through PROJ. */
#include "io/raster/place.h"
#include <proj.h>
#include <stdio.h>
#include <string.h>

/* PROJ's score for an EPSG system that is the same but for its name. */
enum { SAME_SYSTEM = 70 };

typedef struct Crs {
    PJ_CONTEXT *context;
    PJ *system; /* NULL if the text was not understood */
} Crs;

static void keep_quiet(void *user, int level, const char *message) {
    (void)user, (void)level, (void)message;
}

static Crs crs_open(const char *text) {
    Crs crs = {proj_context_create(), NULL};
    proj_log_func(crs.context, NULL, keep_quiet);
    proj_context_set_enable_network(crs.context, false);
    /* Any other text would start a search of PROJ's database by name. */
    if (strchr(text, '[') || strncmp(text, "EPSG:", 5) == 0 || strncmp(text, "+proj=", 6) == 0)
        crs.system = proj_create(crs.context, text);
    return crs;
}

static void crs_close(Crs *crs) {
    proj_destroy(crs->system);
    proj_context_destroy(crs->context);
}

/* Drops a system's vertical part and its shift to WGS 84. */
static void keep_horizontal(Crs *crs) {
    while (crs->system) {
        const PJ_TYPE type = proj_get_type(crs->system);
        if (type != PJ_TYPE_COMPOUND_CRS && type != PJ_TYPE_BOUND_CRS) return;
        PJ *whole = crs->system;
        crs->system = type == PJ_TYPE_BOUND_CRS ? proj_get_source_crs(crs->context, whole)
                                                : proj_crs_get_sub_crs(crs->context, whole, 0);
        proj_destroy(whole);
    }
}

static double first_axis_unit(const Crs *crs) {
    PJ *axes = crs->system ? proj_crs_get_coordinate_system(crs->context, crs->system) : NULL;
    double unit = 0;
    if (axes)
        proj_cs_get_axis_info(crs->context, axes, 0, NULL, NULL, NULL, &unit, NULL, NULL, NULL);
    proj_destroy(axes);
    return unit;
}

static double radius_unless_earth(const Crs *crs) {
    PJ *ellipsoid = proj_get_ellipsoid(crs->context, crs->system);
    double radius = 0;
    if (ellipsoid)
        proj_ellipsoid_get_parameters(crs->context, ellipsoid, &radius, NULL, NULL, NULL);
    proj_destroy(ellipsoid);
    return fabs(radius / GULLY_EARTH_RADIUS - 1) < GULLY_EARTH_TOLERANCE ? 0 : radius;
}

/* An EPSG code is what every format can hold. */
static void prefer_epsg_code(const Crs *crs, GullyPlace *place) {
    int *scores = NULL;
    PJ_OBJ_LIST *matches = proj_identify(crs->context, crs->system, "EPSG", NULL, &scores);
    const int count = matches ? proj_list_get_count(matches) : 0;
    if (count > 0 && scores[0] >= SAME_SYSTEM && (count == 1 || scores[1] < scores[0])) {
        PJ *match = proj_list_get(crs->context, matches, 0);
        snprintf(place->crs, sizeof place->crs, "EPSG:%s", proj_get_id_code(match, 0));
        proj_destroy(match);
    }
    proj_int_list_destroy(scores);
    proj_list_destroy(matches);
}

bool gully_place_set_crs(GullyPlace *place, const char *text) {
    if (strlen(text) >= sizeof place->crs) return false;
    /* The commonest system does without opening the database. */
    if (strcmp(text, "EPSG:4326") == 0) {
        snprintf(place->crs, sizeof place->crs, "%s", text);
        place->radius = 0;
        return place->degrees = true;
    }
    Crs crs = crs_open(text);
    keep_horizontal(&crs);
    const double unit = first_axis_unit(&crs);
    if (unit > 0) {
        const PJ_TYPE type = proj_get_type(crs.system);
        place->degrees = type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS;
        place->unit = place->degrees ? 0 : unit;
        place->radius = radius_unless_earth(&crs);
        snprintf(place->crs, sizeof place->crs, "%s", text);
        if (strchr(text, '[')) prefer_epsg_code(&crs, place);
    }
    crs_close(&crs);
    return unit > 0;
}

bool gully_place_wkt(const GullyPlace *place, bool esri, char wkt[GULLY_CRS_SIZE]) {
    if (!*place->crs) return false;
    static const char *const one_line[] = {"MULTILINE=NO", NULL};
    Crs crs = crs_open(place->crs);
    const PJ_WKT_TYPE dialect = esri ? PJ_WKT1_ESRI : PJ_WKT1_GDAL;
    const char *text = crs.system ? proj_as_wkt(crs.context, crs.system, dialect, one_line) : NULL;
    if (crs.system && !text) text = proj_as_wkt(crs.context, crs.system, PJ_WKT2_2019, one_line);
    const bool fits = text && snprintf(wkt, GULLY_CRS_SIZE, "%s", text) < GULLY_CRS_SIZE;
    crs_close(&crs);
    return fits;
}

/* Making an operation takes milliseconds, so give many points at once. */
bool gully_place_to_degrees(const GullyPlace *place, double *x, double *y, size_t count) {
    if (place->degrees) return true;
    if (!*place->crs) return false;
    Crs crs = crs_open(place->crs);
    PJ *wgs84 = proj_create(crs.context, "OGC:CRS84");
    PJ *native = crs.system && wgs84
                     ? proj_create_crs_to_crs_from_pj(crs.context, crs.system, wgs84, NULL, NULL)
                     : NULL;
    PJ *east_first = native ? proj_normalize_for_visualization(crs.context, native) : NULL;
    const bool known = east_first != NULL;
    if (known)
        proj_trans_generic(east_first, PJ_FWD, x, sizeof *x, count, y, sizeof *y, count, NULL, 0, 0,
                           NULL, 0, 0);
    proj_destroy(east_first);
    proj_destroy(native);
    proj_destroy(wgs84);
    crs_close(&crs);
    return known;
}

double gully_epsg_unit(int32_t code) {
    char text[GULLY_NAME_SIZE];
    snprintf(text, sizeof text, "EPSG:%d", code);
    Crs crs = crs_open(text);
    const double unit = first_axis_unit(&crs);
    crs_close(&crs);
    return unit;
}
