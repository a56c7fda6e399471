#include "tests/io/export/fixture.h"
#include <gully/tin.h>

TestSuite(export_meshes, .init = enter_scratch_folder);

enum { MOST = 12000 };

/* Corner by corner, in Gully's axes, with v running up. */
typedef struct Soup {
    int count;
    GullyVec3 at[MOST], uv[MOST], normal[MOST];
} Soup;

static GullyVec3 three_numbers(char *text) {
    const double x = strtod(text, &text), y = strtod(text, &text);
    return gully_vec3(x, y, strtod(text, NULL));
}
static GullyVec3 z_up(GullyVec3 v) { return gully_vec3(v.x, -v.z, v.y); }

/* Whatever assimp makes of the file. It lasts until the next call. */
static const Soup *through_assimp(const char *path) {
    static Soup lists, soup;
    const Outcome *outcome = shell("assimp export '%s' back.obj", path);
    cr_assert_eq(outcome->status, 0, "%s", outcome->out);
    char *text = read_whole("back.obj", NULL);
    int positions = 0, uvs = 0, normals = 0;
    soup.count = 0;
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        if (strncmp(line, "v ", 2) == 0) lists.at[positions++] = z_up(three_numbers(line + 2));
        if (strncmp(line, "vt ", 3) == 0) lists.uv[uvs++] = three_numbers(line + 3);
        if (strncmp(line, "vn ", 3) == 0) lists.normal[normals++] = z_up(three_numbers(line + 3));
        char *cursor = line;
        for (int k = 0; line[0] == 'f' && k < 3; k++, soup.count++) {
            cr_assert_lt(soup.count, MOST);
            soup.at[soup.count] = lists.at[strtol(cursor + 1, &cursor, 10) - 1];
            soup.uv[soup.count] = lists.uv[strtol(cursor + 1, &cursor, 10) - 1];
            soup.normal[soup.count] = lists.normal[strtol(cursor + 1, &cursor, 10) - 1];
        }
    }
    free(text);
    return &soup;
}

static GullyVec3 twice_area(const GullyVec3 *corners) {
    return gully_cross(gully_sub(corners[1], corners[0]), gully_sub(corners[2], corners[0]));
}

static GullyVec3 slope_normal(double x) {
    return gully_unit(gully_vec3(-0.1 - 12.0 / 70 * cos(x / 70), -0.4, 1));
}

Test(export_meshes, every_format_holds_the_terrain_the_right_way_round) {
    GullyTerrain *terrain = slope_terrain();
    const char *const paths[] = {"a.glb", "my map #1.obj", "a.ply"};
    for (size_t k = 0; k < GULLY_COUNT(paths); k++) {
        export_to(terrain, paths[k], k ? "triangles=500" : "");
        const Soup *soup = through_assimp(paths[k]);
        cr_assert(k ? soup->count <= 3 * 500 && soup->count > 3 * 400 : soup->count == 6 * 60 * 30);
        double area = 0;
        for (int c = 0; c < soup->count; c++) {
            const GullyVec3 at = soup->at[c];
            cr_assert_float_eq(at.z, slope_height(at.x, at.y), 1e-3);
            cr_assert(fabs(soup->uv[c].x - at.x / SLOPE_WIDTH) < 0.005 &&
                          fabs(soup->uv[c].y - at.y / SLOPE_HEIGHT) < 0.005,
                      "%s", paths[k]);
            cr_assert_gt(gully_dot(soup->normal[c], slope_normal(at.x)), 0.995);
            if (c % 3 == 0) area += twice_area(soup->at + c).z / 2;
        }
        cr_assert_float_eq(area, SLOPE_WIDTH * SLOPE_HEIGHT, 0.1);
    }
    cr_assert(strstr(shell("assimp info 'my map #1.obj'")->out, "my_map__1_colour.png"));
    GullyExport snowy = gully_export_defaults();
    snowy.masks.snow_height = 0.7 * slope_height(SLOPE_WIDTH, SLOPE_HEIGHT);
    cr_assert(gully_export(terrain, "a.glb", NULL, &snowy, NULL, NULL, NULL));
    cr_assert_eq(shell("assimp extract a.glb")->status, 0);
    float *colours = gdal_samples("a_img0.png", 3 * 256 * 130);
    cr_assert_gt(colours[255], 230, "snow in the north-east");
    cr_assert_lt(colours[129 * 256], 100, "sea in the south-west");
    free(colours);
    gully_terrain_destroy(terrain);
}

Test(export_meshes, the_normal_map_puts_back_what_the_budget_took) {
    GullyTerrain *terrain = slope_terrain();
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
        terrain->heights[v] += 6 * sin(v % SLOPE_COLUMNS * 0.8);
    export_to(terrain, "a.obj", "triangles=100 texture-size=61");
    const Soup *soup = through_assimp("a.obj");
    float *map = gdal_samples("a_detail.png", 3 * 61 * 31);
    double bare = 0;
    for (int c = 0; c < soup->count; c++) {
        const int pixel = (int)((1 - soup->uv[c].y) * 31) * 61 + (int)(soup->uv[c].x * 61);
        if (gully_surface_on_rim(terrain->surface, pixel)) continue;
        const GullyVec3 up = soup->normal[c],
                        north = gully_unit(gully_cross(up, gully_vec3(1, 0, 0)));
        GullyVec3 shaded = gully_scale(gully_cross(north, up), map[pixel] / 127.5 - 1);
        shaded = gully_add_scaled(shaded, north, map[61 * 31 + pixel] / 127.5 - 1);
        shaded = gully_add_scaled(shaded, up, map[2 * 61 * 31 + pixel] / 127.5 - 1);
        const GullyVec3 truth = gully_surface_normal(terrain->surface, terrain->heights, pixel);
        cr_assert_lt(gully_length(gully_sub(shaded, truth)), 0.01);
        bare = fmax(bare, gully_length(gully_sub(up, truth)));
    }
    cr_assert_gt(bare, 0.1);
    free(map);
    gully_terrain_destroy(terrain);
}

Test(export_meshes, planets_are_closed_and_their_uvs_never_span_the_map) {
    GullySurface *spheres[] = {gully_surface_create(GULLY_CUBE, 0, 100, NULL),
                               gully_surface_create(GULLY_OCTA, 3, 100, NULL),
                               gully_surface_create(GULLY_ICOSA, 4, 100, NULL),
                               gully_surface_tin_sphere(100, 400, 1, NULL, NULL)};
    for (size_t k = 0; k < GULLY_COUNT(spheres); k++) {
        GullyTerrain *planet = lumpy_planet(spheres[k]);
        export_to(planet, "p.glb", "triangles=1000 texture-size=32");
        const Soup *soup = through_assimp("p.glb");
        cr_assert_leq(soup->count, 3 * 1000);
        GullyVec3 total = {0, 0, 0};
        double covered = 0;
        for (int c = 0; c < soup->count; c += 3) {
            total = gully_add(total, twice_area(soup->at + c));
            covered += fabs(twice_area(soup->uv + c).z) / 2;
            cr_assert_gt(gully_dot(twice_area(soup->at + c), soup->at[c]), 0);
        }
        cr_assert_lt(gully_length(total), 0.1, "a closed surface's areas cancel");
        cr_assert(covered < 1.001 && covered > (k ? 0.85 : 0.6), "sphere %zu covers %g", k,
                  covered);
        for (int c = 0; c < soup->count; c++) {
            const GullyVec3 mapped =
                gully_direction(180 * soup->uv[c].y - 90, 360 * soup->uv[c].x - 180);
            cr_assert_lt(gully_length(gully_sub(mapped, gully_unit(soup->at[c]))), 1e-5);
            if (fabs(mapped.z) < 0.9999)
                cr_assert_float_eq(gully_length(soup->at[c]), 100 + planet_height(mapped), 1e-3);
        }
        gully_terrain_destroy(planet);
    }
}

/* Sums what lies along x = 300, each corner once. */
static GullyVec3 border_of(const char *path) {
    const Soup *soup = through_assimp(path);
    bool seen[SLOPE_ROWS] = {0};
    GullyVec3 sum = {0, 0, 0};
    for (int c = 0; c < soup->count; c++) {
        const int row = (int)lround(soup->at[c].y / 15);
        if (soup->at[c].x != 300 || seen[row]) continue;
        seen[row] = true;
        sum = gully_add(sum, gully_vec3(1, 1U << row, soup->at[c].z + soup->normal[c].x));
    }
    return sum;
}

Test(export_meshes, simplified_tiles_meet_vertex_for_vertex) {
    GullyTerrain *terrain = slope_terrain();
    export_to(terrain, "t.ply", "tile=31 triangles=200");
    const GullyVec3 west = border_of("t_x0_y0.ply"), east = border_of("t_x1_y0.ply");
    cr_assert(west.x > 4 && west.x < SLOPE_ROWS && west.y == east.y);
    cr_assert_float_eq(west.z, east.z, 1e-9);
    gully_terrain_destroy(terrain);
}

Test(export_meshes, voids_are_holes) {
    GullyTerrain *terrain = slope_terrain();
    terrain->heights[5 * SLOPE_COLUMNS + 5] = NAN;
    export_to(terrain, "a.glb", "texture-size=16");
    cr_assert_eq(through_assimp("a.glb")->count / 3, 2 * 60 * 30 - 6);
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) terrain->heights[v] = NAN;
    cr_assert(strstr(try_export(terrain, "b.glb", "triangles=100"), "no triangle"));
    gully_terrain_destroy(terrain);
}

Test(export_meshes, an_objs_normal_map_has_the_key_that_blender_reads) {
    GullyTerrain *terrain = slope_terrain();
    export_to(terrain, "land.obj", "texture-size=8");
    cr_assert_eq(
        shell("grep -x 'map_Bump -bm 1 land_detail.png' land.mtl && ls land_detail.png")->status,
        0);
    gully_terrain_destroy(terrain);
}
