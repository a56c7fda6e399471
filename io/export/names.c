/* The names of the files that go beside an output. */
#include "io/authorship.h"
#include "io/belongings.h"
#include "io/export/job.h"
#include "io/path.h"
#include <dirent.h>

/* Replaces what could end a word or start a comment or an option in a text file. */
static void make_word(char *text) {
    for (char *c = text; *c; c++)
        if ((unsigned char)*c <= ' ' || strchr("#\\/\"\x7f", *c) || (c == text && *c == '-'))
            *c = '_';
}

GullyPath gully_sibling(const char *path, const char *suffix, const char *extension) {
    char word[GULLY_NAME_SIZE + 1] = "";
    if (suffix) snprintf(word, sizeof word, "_%s", suffix);
    make_word(word);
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

/* These names are written inside the files, where a space or a '#' would end them. */
static GullyPath plain_sibling(const char *path, const char *suffix, const char *extension) {
    GullyPath sibling = gully_sibling(path, suffix, extension);
    make_word(sibling.text + (gully_path_name(path) - path));
    return sibling;
}

GullyObjParts gully_obj_parts(const char *path) {
    /* Not "normal": an engine's normal map of that name is relative to level ground. */
    return (GullyObjParts){plain_sibling(path, NULL, ".mtl"),
                           plain_sibling(path, GULLY_PICTURE_COLOUR, ".png"),
                           plain_sibling(path, "detail", ".png")};
}

bool gully_export_claim(GullyExportJob *job, const char *path, const char *stem_sidecar) {
    const GullyClaim claim =
        strcmp(path, job->given) == 0 ? GULLY_CLAIM_NAMED : GULLY_CLAIM_DERIVED;
    if (gully_is_terrain_path(path))
        return gully_claim_raster(job->files, path, claim, stem_sidecar, job->error);
    if (!gully_files_claim(job->files, path, claim, job->error)) return false;
    if (!gully_has_extension(path, ".obj")) return true;
    const GullyObjParts parts = gully_obj_parts(path);
    return gully_export_claim(job, parts.material.text, NULL) &&
           gully_export_claim(job, parts.colour.text, NULL) &&
           gully_export_claim(job, parts.normal.text, NULL);
}

/* ---- The tiles of an earlier run ---- */

/* Past the prefix and the digits after it, or NULL. */
static const char *skip_number(const char *text, const char *prefix) {
    if (!text || strncmp(text, prefix, strlen(prefix)) != 0) return NULL;
    const char *digits = text + strlen(prefix);
    const size_t count = strspn(digits, "0123456789");
    return count == 1 || (count > 1 && *digits != '0') ? digits + count : NULL;
}

static bool is_tile_of(const char *name, const char *whole) {
    const char *extension = gully_extension(whole);
    const size_t stem = (size_t)(extension - whole);
    const char *rest =
        strncmp(name, whole, stem) == 0 ? skip_number(skip_number(name + stem, "_x"), "_y") : NULL;
    return rest && strcmp(rest, extension) == 0;
}

static bool vouch_for_tile(GullyFiles *files, const char *path, GullyError *error) {
    if (!gully_files_vouch(files, path, NULL, error)) return false;
    if (!gully_has_extension(path, ".obj")) return gully_vouch_for_sidecars(files, path, error);
    const GullyObjParts parts = gully_obj_parts(path);
    const char *const names[] = {parts.material.text, parts.colour.text, parts.normal.text};
    for (size_t k = 0; k < GULLY_COUNT(names); k++)
        if (gully_wrote(names[k]) && !gully_files_vouch(files, names[k], path, error)) return false;
    return true;
}

bool gully_vouch_for_tiles(GullyFiles *files, const char *path, GullyError *error) {
    const char *whole = gully_path_name(path);
    GullyPath tile;
    DIR *folder = opendir(gully_path_folder(path, tile.text, sizeof tile.text));
    bool ok = true;
    for (const struct dirent *entry; ok && folder && (entry = readdir(folder));) {
        if (!is_tile_of(entry->d_name, whole)) continue;
        snprintf(tile.text, sizeof tile.text, "%.*s%s", (int)(whole - path), path, entry->d_name);
        ok = !gully_wrote(tile.text) || vouch_for_tile(files, tile.text, error);
    }
    if (folder) closedir(folder);
    return ok;
}
