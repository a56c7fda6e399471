/* The parts of a path. None of these touches the disk. */
#ifndef IO_PATH_H
#define IO_PATH_H

#include <gully/settings.h>

/* What follows the last slash. */
const char *gully_path_name(const char *path);
/* What comes before it: "." if there is none, and "/" for the root. `folder` may be `path`. */
const char *gully_path_folder(const char *path, char *folder, size_t size);
/* FOLDER/NAME. False, with errno set, if that does not fit. */
bool gully_path_join(char *path, size_t size, const char *folder, const char *name);
/* The last dot of the name and what follows it, or the empty text at the path's end. */
const char *gully_extension(const char *path);
/* Ignores letter case; `extension` starts with its dot. */
bool gully_has_extension(const char *path, const char *extension);

#endif
