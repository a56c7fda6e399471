#include "io/path.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const char *gully_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *gully_path_folder(const char *path, char *folder, size_t size) {
    const size_t with_slash = (size_t)(gully_path_name(path) - path);
    size_t length = with_slash > 1 ? with_slash - 1 : 1;
    if (length >= size) length = size - 1;
    memmove(folder, with_slash ? path : ".", length);
    folder[length] = '\0';
    return folder;
}

bool gully_path_join(char *path, size_t size, const char *folder, const char *name) {
    const bool slash = *folder && *gully_path_name(folder);
    if ((size_t)snprintf(path, size, "%s%s%s", folder, slash ? "/" : "", name) < size) return true;
    errno = ENAMETOOLONG;
    return false;
}

const char *gully_extension(const char *path) {
    const char *dot = strrchr(gully_path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

bool gully_has_extension(const char *path, const char *extension) {
    return strcasecmp(gully_extension(path), extension) == 0;
}
