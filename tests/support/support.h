/* What many tests share. */
#ifndef TESTS_SUPPORT_SUPPORT_H
#define TESTS_SUPPORT_SUPPORT_H

#include <cjson/cJSON.h>
#include <criterion/criterion.h>
#include <gully/terrain.h>

/* Moves into a new, empty folder that is removed when the test ends. */
void enter_scratch_folder(void);
void write_text(const char *path, const char *text);
/* The whole file with a NUL after it, to free(). `size` may be NULL. */
char *read_whole(const char *path, size_t *size);
/* A real elevation file from the folder that GULLY_SAMPLES names. Skips the test if that is unset.
 */
const char *sample_path(const char *name);

typedef struct Outcome {
    int status;
    char out[1 << 16], err[1 << 12];
} Outcome;

/* Runs a shell line in the scratch folder, with the built programs first on PATH. The outcome
 * lasts until the next call. */
const Outcome *shell(const char *format, ...) GULLY_PRINTF(1, 2);
/* The same, but it must succeed and print JSON, which lasts until the next call. */
const cJSON *shell_json(const char *format, ...) GULLY_PRINTF(1, 2);
double json_number(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key);

/* Fractal hills from 0 to about 1, smooth in three dimensions and independent of Gully's noise. */
double hills_at(GullyVec3 point, uint64_t seed, int octaves);
/* All-land hills from 100 to about 1,100 m, on a sphere of radius 10 km or a plane 20 km wide. */
GullyTerrain *hilly_terrain(GullyShape shape, int level, uint64_t seed);

#endif
