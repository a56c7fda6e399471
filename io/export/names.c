/* The names of the files that go beside an output. */
#include "io/export/job.h"
#include "io/path.h"

void gully_make_word(char *text) {
    for (char *c = text; *c; c++)
        if ((unsigned char)*c <= ' ' || strchr("#\\/\"\x7f", *c) || (c == text && *c == '-'))
            *c = '_';
}

GullyPath gully_sibling(const char *path, const char *suffix, const char *extension) {
    char word[GULLY_NAME_SIZE + 1] = "";
    if (suffix) snprintf(word, sizeof word, "_%s", suffix);
    gully_make_word(word);
    const char *old = gully_extension(path);
    GullyPath sibling;
    snprintf(sibling.text, sizeof sibling.text, "%.*s%s%s", (int)(old - path), path, word,
             extension ? extension : old);
    return sibling;
}

/* The pattern that Unreal's tiled import looks for. */
GullyPath gully_tile_path(const char *path, int32_t x, int32_t y) {
    char suffix[GULLY_NAME_SIZE];
    snprintf(suffix, sizeof suffix, "x%d_y%d", x, y);
    return gully_sibling(path, suffix, NULL);
}
