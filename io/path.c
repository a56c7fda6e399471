#include "io/path.h"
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

const char *gully_extension(const char *path) {
    const char *dot = strrchr(gully_path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

bool gully_has_extension(const char *path, const char *extension) {
    return strcasecmp(gully_extension(path), extension) == 0;
}
