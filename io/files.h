/* Output that appears whole or not at all. Files are written aside, synced, and then renamed, so
 * that a full disk or a kill leaves the old ones as they were. */
#ifndef IO_FILES_H
#define IO_FILES_H

#include <gully/io.h>
#include <gully/resample.h>
#include <stdio.h>

/* Files that appear together. Start from zeros, and always end with gully_files_finish:
 *
 *     GullyFiles files = {0};
 *     FILE *file = gully_files_add(&files, path, error);
 *     if (file) fprintf(file, ...);
 *     return gully_files_finish(&files, file != NULL, error);
 */
typedef struct GullyFiles {
    struct GullyPendingFile *first, *last;
} GullyFiles;

/* A binary stream that can seek and be read back. It lasts until the next call with these files:
 * do not close it. Failed writes need no check, as the next call reports them. */
FILE *gully_files_add(GullyFiles *files, const char *path, GullyError *error);
bool gully_files_put(GullyFiles *files, const char *path, const void *bytes, size_t size,
                     GullyError *error);
/* Deletes `path`, if it is there, when the others appear. */
bool gully_files_remove(GullyFiles *files, const char *path, GullyError *error);
/* Puts every file in place if `ok`; otherwise drops them, leaves the error, and returns false. */
bool gully_files_finish(GullyFiles *files, bool ok, GullyError *error);

/* One file, from memory. */
bool gully_file_write(const char *path, const void *bytes, size_t size, GullyError *error);
/* A whole file with a NUL after it, to release with gully_free. `size` may be NULL. */
char *gully_file_read(const char *path, size_t limit, size_t *size, GullyError *error);
/* Makes a folder and any that are missing above it. */
bool gully_make_folder(const char *path, GullyError *error);

/* The last dot of the file's name and what follows it, or the empty text at the path's end. */
const char *gully_extension(const char *path);
/* Ignores letter case; `extension` starts with its dot. */
bool gully_has_extension(const char *path, const char *extension);

/* The layer, or an error that lists those that there are. */
const float *gully_terrain_require_layer(const GullyTerrain *terrain, const char *name,
                                         GullyError *error);
/* The sea layer; a new one is filled from the sea's level. */
float *gully_terrain_mark_sea(GullyTerrain *terrain, const GullyRun *run, GullyError *error);

/* Fails on what gully_terrain_write would refuse for any terrain. */
bool gully_output_check(const char *path, const GullyOutput *output, GullyError *error);
/* The map that it would write. A planet that was wrapped from a map takes that map's size. */
GullyView gully_output_view(const GullyTerrain *terrain, const GullyOutput *output);
/* gully_terrain_write, as part of a set. */
bool gully_terrain_stage(GullyFiles *files, const GullyTerrain *terrain, const char *path,
                         const GullyOutput *output, const GullyRun *run, GullyNotes *notes,
                         GullyError *error);

#endif
