#include "tests/io/rasters.h"
#include <stdio.h>
#include <string.h>

GullyNotes file_notes;
const GullyRun file_run = {.threads = 1};

static void apply(const GullySchema *schema, void *settings, const char *options) {
    char copy[512], *rest = NULL;
    snprintf(copy, sizeof copy, "%s", options);
    for (char *key = strtok_r(copy, " ", &rest); key; key = strtok_r(NULL, " ", &rest)) {
        char *value = strchr(key, '=');
        *value++ = '\0';
        const GullyField *field = gully_schema_find(schema, key);
        cr_assert(field && gully_field_parse(field, settings, value, NULL), "bad option %s", key);
    }
    enter_scratch_folder();
    file_notes.count = 0;
}

static GullyTerrain *try_read(const char *path, const char *options, GullyError *error) {
    GullyImport import = gully_import_defaults();
    apply(&gully_import_schema, &import, options);
    return gully_terrain_read(path, &import, &file_run, &file_notes, error);
}

static bool try_write(const GullyTerrain *terrain, const char *path, const char *options,
                      GullyError *error) {
    GullyOutput output = gully_output_defaults();
    apply(&gully_output_schema, &output, options);
    return gully_terrain_write(terrain, path, &output, &file_run, &file_notes, error);
}

GullyTerrain *read_with(const char *path, const char *options) {
    GullyError error;
    GullyTerrain *terrain = try_read(path, options, &error);
    cr_assert(terrain, "%s", error.message);
    return terrain;
}

void write_with(const GullyTerrain *terrain, const char *path, const char *options) {
    GullyError error;
    cr_assert(try_write(terrain, path, options, &error), "%s", error.message);
}

void expect_unreadable(const char *path, const char *options, const char *cause) {
    GullyError error;
    cr_assert_null(try_read(path, options, &error), "%s was read; expected '%s'", path, cause);
    cr_assert(strstr(error.message, cause), "'%s' lacks '%s'", error.message, cause);
}

void expect_unwritable(const GullyTerrain *terrain, const char *path, const char *options,
                       const char *cause) {
    GullyError error;
    cr_assert_not(try_write(terrain, path, options, &error), "%s was written", path);
    cr_assert(strstr(error.message, cause), "'%s' lacks '%s'", error.message, cause);
}

bool noted(const char *text) {
    for (int32_t k = 0; k < file_notes.count; k++)
        if (strstr(file_notes.lines[k], text)) return true;
    return false;
}

void write_bytes(const char *path, const void *bytes, size_t size) {
    enter_scratch_folder();
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

const char *succeeded(const Outcome *outcome) {
    cr_assert_eq(outcome->status, 0, "%s", outcome->err);
    return outcome->out;
}

void write_gis(const char *path, int32_t columns, int32_t rows,
               double (*height)(int32_t column, int32_t row), const char *arguments) {
    enter_scratch_folder();
    FILE *file = fopen("source.asc", "w");
    fprintf(file,
            "ncols %d\nnrows %d\nxllcorner 500000\nyllcorner 4000000\ncellsize 30\nNODATA_value "
            "-32768\n",
            columns, rows);
    for (int32_t k = 0; k < columns * rows; k++) {
        const double value = height(k % columns, k / columns);
        fprintf(file, "%.4f%c", isnan(value) ? -32768 : value, (k + 1) % columns ? ' ' : '\n');
    }
    fclose(file);
    must_run("gdal_translate -q %s source.asc %s", arguments, path);
}

double worst_difference(const float *a, const float *b, size_t count) {
    double worst = 0;
    for (size_t k = 0; k < count; k++) {
        if (!isnan(a[k]) != !isnan(b[k])) return INFINITY;
        worst = fmax(worst, fabs((double)a[k] - b[k]));
    }
    return worst;
}

GullyTerrain *oblong_hills(int32_t columns, int32_t rows) {
    GullyTerrain *terrain =
        gully_terrain_create(gully_surface_plane(columns, rows, 30, 20, NULL), NULL);
    for (uint32_t v = 0; v < terrain->surface->vertex_count; v++)
        terrain->heights[v] =
            100 +
            1000 * hills_at(gully_scale(gully_surface_position(terrain->surface, v), 1e-3), 5, 3);
    return terrain;
}
