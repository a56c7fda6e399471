#include "tests/io/export/fixture.h"

double slope_height(double x, double y) { return -20 + 0.1 * x + 0.4 * y + 12 * sin(x / 70); }

GullyTerrain *slope_terrain(void) {
    GullyTerrain *terrain =
        gully_terrain_create(gully_surface_plane(SLOPE_COLUMNS, SLOPE_ROWS, 10, 15, NULL), NULL);
    float *wet = gully_terrain_add_layer(terrain, "wet", NULL);
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++) {
        const GullyVec3 at = gully_surface_position(terrain->surface, v);
        terrain->heights[v] = slope_height(at.x, at.y);
        wet[v] = at.x / SLOPE_WIDTH;
    }
    return terrain;
}

double planet_height(GullyVec3 direction) {
    const GullyVec3 d = gully_unit(direction);
    return 3 * d.x + 5 * d.y + 8 * d.z + 2 * sin(4 * d.x);
}

GullyTerrain *lumpy_planet(GullySurface *sphere) {
    GullyTerrain *planet = gully_terrain_create(sphere, NULL);
    for (uint32_t v = 0; v < sphere->vertex_count; v++)
        planet->heights[v] = planet_height(gully_surface_position(sphere, v));
    return planet;
}

const char *try_export(const GullyTerrain *terrain, const char *path, const char *options) {
    static char text[GULLY_MAX_NOTES * GULLY_NOTE_SIZE];
    GullyOutput output = gully_output_defaults();
    GullyExport settings = gully_export_defaults();
    GullyError error;
    char key[32], value[64];
    for (int used = 0; sscanf(options, " %31[^=]=%63s%n", key, value, &used) == 2;
         options += used) {
        const GullyField *own = gully_schema_find(&gully_export_schema, key);
        cr_assert(own ? gully_field_parse(own, &settings, value, &error)
                      : gully_field_parse(gully_schema_find(&gully_output_schema, key), &output,
                                          value, &error),
                  "%s", error.message);
    }
    GullyNotes notes = {0};
    text[0] = '\0';
    if (!gully_export_check(path, &output, &settings, &error) ||
        !gully_export(terrain, path, &output, &settings, &(GullyRun){.threads = 1}, &notes, &error))
        snprintf(text, sizeof text, "failed: %s", error.message);
    else
        for (int k = 0; k < notes.count; k++)
            snprintf(text + strlen(text), sizeof text - strlen(text), "%s\n", notes.lines[k]);
    return text;
}

const char *export_to(const GullyTerrain *terrain, const char *path, const char *options) {
    const char *text = try_export(terrain, path, options);
    cr_assert(strncmp(text, "failed", 6) != 0, "%s", text);
    return text;
}

double number_after(const char *text, const char *label) {
    const char *at = strstr(text, label);
    cr_assert(at, "no '%s' in %s", label, text);
    return strtod(at + strlen(label), NULL);
}

float *gdal_samples(const char *path, size_t count) {
    cr_assert_eq(
        shell("gdal_translate -q -of ENVI -co INTERLEAVE=BSQ -ot Float32 %s samples.bin", path)
            ->status,
        0, "%s", path);
    size_t size;
    float *samples = (float *)read_whole("samples.bin", &size);
    cr_assert_eq(size, count * sizeof(float), "%s has %zu samples", path, size / sizeof(float));
    return samples;
}
