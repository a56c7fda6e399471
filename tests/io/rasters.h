/* What the tests of file formats share. */
#ifndef TESTS_IO_RASTERS_H
#define TESTS_IO_RASTERS_H

#include "tests/support/support.h"
#include <gully/io.h>

/* Every test gets its own process, and so its own copy of these. */
extern GullyNotes file_notes;
extern const GullyRun file_run;

/* Reads with options written as "key=value key=value", and refills file_notes. */
GullyTerrain *read_with(const char *path, const char *options);
void write_with(const GullyTerrain *terrain, const char *path, const char *options);
/* Asserts that reading, or writing, fails with an error that holds `cause`. */
void expect_unreadable(const char *path, const char *options, const char *cause);
void expect_unwritable(const GullyTerrain *terrain, const char *path, const char *options,
                       const char *cause);
bool noted(const char *text);

/* Runs a shell line that must succeed, and returns what it printed. */
#define must_run(...) succeeded(shell(__VA_ARGS__))
const char *succeeded(const Outcome *outcome);
/* Writes a GeoTIFF with gdal_translate, which takes `arguments`, such as -a_srs and -a_ullr. */
void write_gis(const char *path, int32_t columns, int32_t rows,
               double (*height)(int32_t column, int32_t row), const char *arguments);
void write_bytes(const char *path, const void *bytes, size_t size);
/* The largest difference; infinite if the voids differ. */
double worst_difference(const float *a, const float *b, size_t count);
/* Hills of 100 to 1,100 m with no symmetry, on cells of 30 by 20 m. */
GullyTerrain *oblong_hills(int32_t columns, int32_t rows);

#endif
