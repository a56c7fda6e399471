#include "tests/support/support.h"
#include <gully/geojson.h>
#include <locale.h>
#include <string.h>
#include <unistd.h>

TestSuite(geojson, .init = enter_scratch_folder);

/* GDAL's reading of one number from the only feature's geometry. */
static double measured(const char *name, const char *expression) {
    const Outcome *outcome =
        shell("ogrinfo -q -dialect sqlite -sql 'select %s as answer from %s' %s.geojson",
              expression, name, name);
    const char *equals = strstr(outcome->out, ") = ");
    cr_assert(equals, "%s", outcome->err);
    return strtod(equals + 4, NULL);
}

static void write_one(const char *path, GullyGeometry geometry, const double (*places)[2],
                      size_t count) {
    GullyTerrain *planet = hilly_terrain(GULLY_CUBE, 1, 1);
    GullyVec3 points[8];
    for (size_t k = 0; k < count; k++) points[k] = gully_direction(places[k][1], places[k][0]);
    GullyGeoJson *file = gully_geojson_open(path, planet, NULL);
    gully_geojson_add(file, geometry, points, count, &(GullyProperty){"name", "a\"}\n\\", 0}, 1);
    cr_assert(gully_geojson_close(file, NULL));
    gully_terrain_destroy(planet);
}

Test(geojson, splits_lines_and_areas_at_the_date_line) {
    write_one("line.geojson", GULLY_GEOMETRY_LINE, (const double[][2]){{170, 0}, {-160, 40}}, 2);
    cr_assert_float_eq(measured("line", "ST_Length(geometry)"), 50, 1e-4);
    write_one("edge.geojson", GULLY_GEOMETRY_LINE, (const double[][2]){{180, 0}, {-170, 0}}, 2);
    cr_assert_null(strstr(shell("cat edge.geojson")->out, "Multi"));
    write_one("box.geojson", GULLY_GEOMETRY_AREA,
              (const double[][2]){{170, 0}, {-160, 0}, {-160, 10}, {170, 10}}, 4);
    cr_assert_float_eq(measured("box", "ST_Area(geometry)"), 300, 1e-3);
    write_one("cap.geojson", GULLY_GEOMETRY_AREA,
              (const double[][2]){{10, -80}, {-110, -80}, {130, -80}}, 3);
    cr_assert_float_eq(measured("cap", "ST_Area(geometry) * ST_IsValid(geometry)"), 3600, 1e-2);

    char *text = read_whole("cap.geojson", NULL);
    cJSON *json = cJSON_Parse(text);
    const cJSON *feature = cJSON_GetObjectItem(json, "features")->child;
    cr_assert_str_eq(json_text(cJSON_GetObjectItem(feature, "properties"), "name"), "a\"}\n\\");
    cJSON_Delete(json);
    free(text);
}

Test(geojson, is_the_same_where_a_comma_is_the_decimal_point) {
    GullyTerrain *planet = hilly_terrain(GULLY_OCTA, 4, 2);
    cr_assert(gully_write_rivers("point.geojson", planet, NULL, NULL, NULL));
    cr_assert_eq(shell("localedef -i de_DE -f ISO-8859-1 ./comma")->status, 0);
    char here[4096];
    cr_assert(getcwd(here, sizeof here) && setenv("LOCPATH", here, 1) == 0 &&
              setlocale(LC_NUMERIC, "comma"));
    cr_assert_str_eq(localeconv()->decimal_point, ",");
    const bool written = gully_write_rivers("comma.geojson", planet, NULL, NULL, NULL);
    setlocale(LC_NUMERIC, "C");
    cr_assert(
        written &&
        shell("grep -q '[0-9][.][0-9]' point.geojson && cmp point.geojson comma.geojson")->status ==
            0);
    gully_terrain_destroy(planet);
}

/* EPSG:4807 counts in grads, from Paris. */
Test(geojson, is_in_degrees_from_greenwich_whatever_the_maps_unit) {
    const Outcome *outcome = shell("gully generate alpine --level 4 -o a.tif && gdal_translate -q "
                                   "-a_srs EPSG:4807 -a_ullr 1 51 1.01 50.99 a.tif grads.tif && "
                                   "gully convert grads.tif -o rivers.geojson");
    cr_assert_eq(outcome->status, 0, "%s", outcome->err);
    cr_assert_float_eq(measured("rivers", "ST_MinX(geometry)"), 1.005 * 0.9 + 2.3372, 0.006);
    cr_assert_float_eq(measured("rivers", "ST_MinY(geometry)"), 50.995 * 0.9, 0.006);
}

Test(geojson, no_river_of_a_planet_jumps_across_the_map) {
    GullyTerrain *planet = hilly_terrain(GULLY_OCTA, 6, 2);
    cr_assert(gully_write_rivers("rivers.geojson", planet, NULL, NULL, NULL));
    char *text = read_whole("rivers.geojson", NULL);
    cJSON *json = cJSON_Parse(text);
    const cJSON *feature;
    int split = 0;
    cJSON_ArrayForEach(feature, cJSON_GetObjectItem(json, "features")) {
        const cJSON *geometry = cJSON_GetObjectItem(feature, "geometry");
        const cJSON *line = cJSON_GetObjectItem(geometry, "coordinates");
        const bool multi = strcmp(json_text(geometry, "type"), "MultiLineString") == 0;
        split += multi;
        for (line = multi ? line->child : line; line; line = multi ? line->next : NULL)
            for (const cJSON *point = line->child; point->next; point = point->next)
                cr_assert_leq(fabs(point->child->valuedouble - point->next->child->valuedouble),
                              180);
        cr_assert_geq(json_number(cJSON_GetObjectItem(feature, "properties"), "order"), 1);
    }
    cr_assert_gt(split, 0);
    cJSON_Delete(json);
    free(text);
    gully_terrain_destroy(planet);
}
