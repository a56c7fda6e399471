/* Output that appears whole or not at all. Files are written aside, synced, and then renamed, so
 * that a full disk or a kill leaves the old ones as they were. */
#ifndef IO_FILES_H
#define IO_FILES_H

#include <gully/io.h>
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
/* Makes a folder and any that are missing above it. */
bool gully_make_folder(const char *path, GullyError *error);

#endif
