#include "tests/support/support.h"
#include <gully/geojson.h>
#include <string.h>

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
