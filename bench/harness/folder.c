#include "bench/harness/folder.h"
#include "io/input.h"
#include "io/path.h"
#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { HEAD_BYTES = 1024, MOST_REPORT_BYTES = 1 << 30 };

/* Matches the file's start against a shell pattern. A NUL is read as a space. */
static bool starts_like(const char *path, const char *pattern) {
    char head[HEAD_BYTES];
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file) return false;
    const size_t size = fread(head, 1, sizeof head - 1, file);
    fclose(file);
    for (size_t k = 0; k < size; k++)
        if (head[k] <= 0 || head[k] > '~') head[k] = ' ';
    head[size] = '\0';
    return fnmatch(pattern, head, 0) == 0;
}

bool bench_is_journal_name(const char *name) {
    return text_is(name, "results.jsonl") ||
           fnmatch("results-[0-9]*-of-[0-9]*.jsonl", name, 0) == 0;
}

static bool is_journal(const char *path) {
    return starts_like(path, "{\"suite\":{*") || starts_like(path, "{\"version\":*,\"suite\":{*");
}

static bool is_table(const char *path) {
    return starts_like(path, "experiment,label,*_low,*_high,status,*") ||
           starts_like(path, "id,build,sample,seconds,rate,*") ||
           starts_like(path, "configuration,before,after,ratio,low,high,verdict,*");
}

static bool is_script(const char *path) {
    return starts_like(path, "set encoding utf8\nset terminal pdfcairo size *noenhanced font*");
}

static bool is_report(const char *path) {
    char *text = gully_file_read(path, MOST_REPORT_BYTES, NULL, NULL);
    const bool marked = text && strstr(text, BENCH_REPORT_MARK);
    gully_free(text);
    return marked;
}

static int is_journal_entry(const struct dirent *entry) {
    return bench_is_journal_name(entry->d_name);
}

static bool is_beside_a_journal(const char *path) {
    char folder[PATH_MAX];
    struct dirent **entries = NULL;
    const int count =
        scandir(gully_path_folder(path, folder, sizeof folder), &entries, is_journal_entry, NULL);
    for (int k = 0; k < count; k++) free(entries[k]);
    free((void *)entries);
    return count > 0;
}

/* Anyone's gnuplot draws alike, so a graph counts only beside the script or table that it shows. */
static bool is_beside_its_data(const char *path) {
    char name[PATH_MAX];
    const int stem = (int)(gully_extension(path) - path);
    const bool comparison =
        strncmp(gully_path_name(path), "comparison.", strlen("comparison.")) == 0;
    snprintf(name, sizeof name, "%.*s.gp", stem, path);
    if (is_script(name)) return true;
    snprintf(name, sizeof name, "%.*s.csv", stem, path);
    return comparison && is_table(name);
}

static bool is_cairo_png(const char *path) {
    return starts_like(path, "?PNG????????IHDR?????????????????????bKGD*");
}

bool bench_wrote(const char *path) {
    const char *extension = gully_extension(path);
    if (text_is(extension, ".jsonl")) return is_journal(path);
    if (text_is(extension, ".csv")) return is_table(path);
    if (text_is(extension, ".gp")) return is_script(path);
    if (text_is(extension, ".png"))
        return is_cairo_png(path) && (is_beside_its_data(path) || is_beside_a_journal(path));
    if (text_is(extension, ".svg"))
        return starts_like(path, "*<desc>Produced by GNUPLOT*") && is_beside_its_data(path);
    if (text_is(extension, ".pdf")) return starts_like(path, "%PDF*") && is_beside_its_data(path);
    return is_report(path);
}

bool bench_vouch(GullyFiles *files, const char *path, GullyError *error) {
    return !bench_wrote(path) || gully_files_vouch(files, path, NULL, error);
}

bool bench_claim(BenchArena *arena, GullyFiles *files, const char *folder, BenchNames names,
                 GullyError *error) {
    BENCH_EACH(name, names) {
        const char *path = arena_format(arena, "%s/%s", folder, *name);
        if (!gully_files_claim(files, path, GULLY_CLAIM_LISTED, error) ||
            !gully_files_search(files, path, bench_vouch, error))
            return false;
    }
    return gully_files_copy_reads(files, error);
}

bool bench_check_names(BenchArena *arena, const char *folder, BenchNames names, GullyError *error) {
    GullyFiles files = {0};
    const bool ok =
        bench_claim(arena, &files, folder, names, error) && gully_files_check(&files, error);
    return gully_files_finish(&files, ok, error);
}
