/* The one owner of outputs. A job claims the names that it will write, and checks them before it
 * starts work. Its files are then written aside, and appear together or not at all.
 *
 *     GullyFiles files = {0};
 *     bool ok = gully_files_claim(&files, path, GULLY_CLAIM_NAMED, error) &&
 *               gully_files_check(&files, error) && work(error) &&
 *               gully_files_put(&files, path, bytes, size, error);
 *     return gully_files_finish(&files, ok, error);
 *
 * docs/commands.md gives the rules as users see them. */
#ifndef IO_FILES_H
#define IO_FILES_H

#include <gully/io.h>
#include <limits.h>
#include <stdio.h>

/* Start from zeros, and always end with gully_files_finish. */
typedef struct GullyFiles {
    struct GullyFile *first, *last, *open;
    void *index; /* the same, by path */
    struct GullyOutputFolder *folders;
    struct GullyFileId *reads;
    size_t read_count, read_room;
    bool unchecked; /* something was declared since the last check */
} GullyFiles;

/* ---- Declaring ---- */

/* What an output may replace. Only the first may replace a file that was read. */
typedef enum GullyClaim {
    GULLY_CLAIM_NAMED = 1, /* by -o, or by the library's caller: anything */
    GULLY_CLAIM_CHOSEN,    /* by another option: anything else */
    GULLY_CLAIM_DERIVED,   /* a file that is vouched for, or whose contents show Gully's hand */
    GULLY_CLAIM_LISTED,    /* only a file that is vouched for */
} GullyClaim;

/* A file that is added without a claim counts as GULLY_CLAIM_DERIVED. */
bool gully_files_claim(GullyFiles *files, const char *path, GullyClaim claim, GullyError *error);

/* Looks for what an earlier run left with `path`, and vouches for each such file. It runs at every
 * check and at the commit, while no other run can change the folder. A path has at most one. */
typedef bool GullyFileSearch(GullyFiles *files, const char *path, GullyError *error);
bool gully_files_search(GullyFiles *files, const char *path, GullyFileSearch *search,
                        GullyError *error);
/* The file at `path` is outdated by this job: it may be replaced, and is otherwise removed, unless
 * it was read. If it belongs to the file `owner`, it goes only when that one does. */
bool gully_files_vouch(GullyFiles *files, const char *path, const char *owner, GullyError *error);
/* After vouching: it stays true when its owner is read and rewritten in place, so it is then not
 * removed. */
bool gully_files_spare(GullyFiles *files, const char *path, GullyError *error);

/* Fails if a claim that has been checked would replace the file. */
bool gully_files_read(GullyFiles *files, const char *path, GullyError *error);
/* Until these files are finished, gully_mark_read declares to them. For a program's one job. */
void gully_files_watch_reads(GullyFiles *files);
/* For a job that commits in stages: declares to `files` all that has been marked so far. */
bool gully_files_copy_reads(GullyFiles *files, GullyError *error);
/* Every reader of users' files calls this, from any thread. */
bool gully_mark_read(const char *path, GullyError *error);

/* Settles what a killed run left in the claims' folders. Then fails, naming the file, if a claim
 * would replace what it may not. */
bool gully_files_check(GullyFiles *files, GullyError *error);

/* ---- Writing ---- */

/* Makes a folder and any that are missing above it. They are removed again if the job fails. */
bool gully_files_make_folder(GullyFiles *files, const char *path, GullyError *error);
/* A binary stream that can seek and be read back. It lasts until the next file is added: do not
 * close it. Failed writes need no check, as the next call reports them. */
FILE *gully_files_add(GullyFiles *files, const char *path, GullyError *error);
bool gully_files_put(GullyFiles *files, const char *path, const void *bytes, size_t size,
                     GullyError *error);
/* Adds a finished file on the same disk. It keeps its own name too, where the disk has links. */
bool gully_files_adopt(GullyFiles *files, const char *path, const char *finished,
                       GullyError *error);
/* Where the file that will be at `path` can be read now. It must not be the last one added. */
bool gully_files_locate(GullyFiles *files, const char *path, char now[PATH_MAX], GullyError *error);
/* Checks again and puts every file in place, if `ok`; otherwise drops them, leaves the error, and
 * returns false. */
bool gully_files_finish(GullyFiles *files, bool ok, GullyError *error);

/* One named file, from memory. */
bool gully_file_write(const char *path, const void *bytes, size_t size, GullyError *error);

#endif
