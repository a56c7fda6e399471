#include "io/files.h"
#include "core/base/array.h"
#include "io/authorship.h"
#include "io/commit.h"
#include "io/path.h"
#include "io/signals.h"
#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 16 };

/* The same for every name of a file: through links, from any folder, and in any letter case. */
typedef struct GullyFileId {
    dev_t device;
    ino_t inode; /* 0 for no file */
} FileId;

typedef struct GullyFile {
    struct GullyFile *next;
    const char *key;    /* the absolute path, without links in its folders */
    const char *path;   /* as it was given */
    const char *target; /* where a write goes: the key, or what a link there points to */
    GullyClaim claim;
    GullyFileSearch *search;
    const struct GullyFile *owner;
    FileId existing; /* at the last check */
    FILE *stream;
    bool vouched, spared, staged, unnamed, unsynced;
    char text[];
} File;

static GullyFiles *watcher;

bool gully_check_writable(const char *path, GullyError *error) {
    struct stat status;
    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return GULLY_FAIL(error, GULLY_SYSTEM, "cannot write %s: it is %s", path,
                              S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
        if (access(path, W_OK) != 0) return gully_cannot("write", path, error);
    } else if (errno != ENOENT || !*path) {
        return gully_cannot("write", path, error);
    }
    char buffer[PATH_MAX];
    const char *folder = gully_path_folder(path, buffer, sizeof buffer);
    if (access(folder, W_OK | X_OK) == 0) return true;
    if (errno != ENOENT) return gully_cannot("write", path, error);
    return GULLY_FAIL(error, GULLY_SYSTEM, "cannot write %s: there is no folder %s", path, folder);
}

/* ---- Declaring ---- */

/* realpath, for a path whose last parts need not exist yet. */
static bool resolve(const char *path, bool follow_last, char real[PATH_MAX]) {
    if (follow_last && realpath(path, real)) return true;
    if (follow_last && (errno != ENOENT || strcmp(path, ".") == 0)) return false;
    char buffer[PATH_MAX], folder[PATH_MAX];
    return resolve(gully_path_folder(path, buffer, sizeof buffer), true, folder) &&
           gully_path_join(real, PATH_MAX, folder, gully_path_name(path));
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const File *)a)->key, ((const File *)b)->key);
}

static File *new_file(const char *key, const char *path, GullyError *error) {
    char real[PATH_MAX];
    const char *target = realpath(key, real) ? real : key;
    File *file =
        gully_allocate(1, sizeof *file + strlen(key) + strlen(path) + strlen(target) + 3, error);
    if (!file) return NULL;
    char *after_key = stpcpy(file->text, key) + 1, *after_path = stpcpy(after_key, path) + 1;
    stpcpy(after_path, target);
    file->key = file->text;
    file->path = after_key;
    file->target = after_path;
    return file;
}

/* The entry for a path, which is made if need be. */
static File *file_at(GullyFiles *files, const char *path, GullyError *error) {
    char key[PATH_MAX];
    if (!resolve(path, false, key)) {
        gully_cannot("write", path, error);
        return NULL;
    }
    File *const *found = tfind(&(File){.key = key}, &files->index, compare_keys);
    if (found) return *found;
    File *file = new_file(key, path, error);
    if (!file) return NULL;
    *(files->last ? &files->last->next : &files->first) = file;
    files->last = file;
    files->unchecked = true;
    if (!tsearch(file, &files->index, compare_keys)) {
        gully_set_error(error, GULLY_NO_MEMORY, "out of memory");
        return NULL;
    }
    return gully_folder_of(&files->folders, file->key, error) &&
                   gully_folder_of(&files->folders, file->target, error)
               ? file
               : NULL;
}

static bool refuse_twice(const char *path, GullyError *error) {
    return GULLY_FAIL(error, GULLY_INVALID, "two of this run's outputs would both be %s", path);
}

bool gully_files_claim(GullyFiles *files, const char *path, GullyClaim claim, GullyError *error) {
    const bool by_user = claim <= GULLY_CLAIM_CHOSEN;
    File *file = !by_user || gully_check_writable(path, error) ? file_at(files, path, error) : NULL;
    if (!file) return false;
    if (file->claim && file->claim != claim) return refuse_twice(path, error);
    files->unchecked |= !file->claim;
    file->claim = claim;
    return true;
}

bool gully_files_search(GullyFiles *files, const char *path, GullyFileSearch *search,
                        GullyError *error) {
    File *file = file_at(files, path, error);
    if (file) file->search = search;
    return file != NULL;
}

bool gully_files_vouch(GullyFiles *files, const char *path, const char *owner, GullyError *error) {
    File *file = file_at(files, path, error);
    if (!file) return false;
    file->vouched = true;
    file->owner = owner ? file_at(files, owner, error) : NULL;
    return !owner || file->owner;
}

bool gully_files_spare(GullyFiles *files, const char *path, GullyError *error) {
    File *file = file_at(files, path, error);
    if (file) file->spared = true;
    return file != NULL;
}

/* ---- Files that were read ---- */

static FileId id_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (FileId){status.st_dev, status.st_ino} : (FileId){0};
}

static bool same_file(FileId a, FileId b) {
    return a.inode && a.inode == b.inode && a.device == b.device;
}

static bool was_read(const GullyFiles *files, FileId id) {
    for (size_t k = 0; id.inode && k < files->read_count; k++)
        if (same_file(files->reads[k], id)) return true;
    return false;
}

/* A raster that is rewritten in place takes its own sidecars with it. */
static bool is_kept_as_input(const GullyFiles *files, const File *file) {
    const File *named = file->vouched && file->owner ? file->owner : file;
    return file->claim != GULLY_CLAIM_NAMED && was_read(files, file->existing) &&
           !(named->claim == GULLY_CLAIM_NAMED && was_read(files, named->existing));
}

static bool refuse_input(const File *file, GullyError *error) {
    return GULLY_FAIL(error, GULLY_INVALID,
                      "this run would replace %s, and so write over the input that it reads from "
                      "there; choose another output",
                      file->path);
}

static bool add_read(GullyFiles *files, FileId id, GullyError *error) {
    if (was_read(files, id)) return true;
    FileId *reads = gully_array_reserve(files->reads, &files->read_room, files->read_count + 1,
                                        sizeof *reads, error);
    if (!reads) return false;
    files->reads = reads;
    reads[files->read_count++] = id;
    return true;
}

bool gully_files_read(GullyFiles *files, const char *path, GullyError *error) {
    const FileId id = id_of(path);
    if (!id.inode) return true;
    if (!add_read(files, id, error)) return false;
    for (const File *file = files->first; file; file = file->next)
        if (file->claim && same_file(file->existing, id) && is_kept_as_input(files, file))
            return refuse_input(file, error);
    return true;
}

void gully_files_watch_reads(GullyFiles *files) { watcher = files; }

bool gully_files_copy_reads(GullyFiles *files, GullyError *error) {
    for (size_t k = 0; watcher && k < watcher->read_count; k++)
        if (!add_read(files, watcher->reads[k], error)) return false;
    return true;
}

bool gully_mark_read(const char *path, GullyError *error) {
    bool ok = true;
#pragma omp critical(gully_reads)
    ok = !watcher || gully_files_read(watcher, path, error);
    return ok;
}

/* ---- Checking ---- */

/* Where the file waits for the commit. */
static bool aside_path(GullyFiles *files, const File *file, char aside[PATH_MAX],
                       GullyError *error) {
    GullyOutputFolder *folder = gully_folder_of(&files->folders, file->target, error);
    return folder && gully_folder_stage(folder, gully_path_name(file->target), aside, error);
}

/* Whether the staged file has the very bytes of the one that it would replace. */
static bool changes_nothing(GullyFiles *files, const File *file) {
    char aside[PATH_MAX];
    if (!file->staged || !aside_path(files, file, aside, NULL)) return false;
    FILE *fresh = fopen(aside, "rbe"), *old = fopen(file->target, "rbe");
    bool same = fresh && old;
    for (int byte = 0; same && byte != EOF;) {
        byte = getc_unlocked(fresh);
        same = byte == getc_unlocked(old);
    }
    if (fresh) fclose(fresh);
    if (old) fclose(old);
    return same;
}

static bool may_write(GullyFiles *files, const File *file, GullyError *error) {
    struct stat status;
    if (lstat(file->key, &status) != 0) return true;
    if (is_kept_as_input(files, file)) return refuse_input(file, error);
    if (!gully_check_writable(file->path, error)) return false;
    return file->claim <= GULLY_CLAIM_CHOSEN || file->vouched ||
           (file->claim == GULLY_CLAIM_DERIVED && gully_wrote(file->path)) ||
           changes_nothing(files, file) ||
           GULLY_FAIL(error, GULLY_SYSTEM,
                      "this run would replace %s, and Gully cannot tell that an earlier run wrote "
                      "it; move it away, or choose another output",
                      file->path);
}

/* The folders must be locked. At the commit, claims that came to nothing no longer count. */
static bool check_locked(GullyFiles *files, bool committing, GullyError *error) {
    for (File *file = files->first; file; file = file->next) file->vouched = false;
    for (File *file = files->first; file; file = file->next)
        if (file->search && !file->search(files, file->path, error)) return false;
    for (File *file = files->first; file; file = file->next) file->existing = id_of(file->key);
    for (const File *file = files->first; file; file = file->next)
        if ((committing ? file->staged : file->claim != 0) && !may_write(files, file, error))
            return false;
    files->unchecked = false;
    return true;
}

bool gully_files_check(GullyFiles *files, GullyError *error) {
    if (!files->unchecked) return true;
    gully_signals_hold();
    const bool ok = gully_folders_lock(files->folders, error) && check_locked(files, false, error);
    gully_folders_unlock(files->folders);
    gully_signals_release();
    return ok;
}

/* ---- Writing ---- */

bool gully_files_make_folder(GullyFiles *files, const char *path, GullyError *error) {
    char real[PATH_MAX];
    return resolve(path, true, real) ? gully_folder_make(&files->folders, real, error)
                                     : gully_cannot("make the folder", path, error);
}

/* Two names can be one file, through a link or where letter case does not count. */
static bool cannot_stage(const File *file, GullyError *error) {
    return errno == EEXIST ? refuse_twice(file->path, error)
                           : gully_cannot("write", file->path, error);
}

/* Where the system has files without names, even a kill leaves nothing of a single file. */
static int open_aside(GullyFiles *files, File *file, GullyError *error) {
    char aside[PATH_MAX];
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0) {
        const int unnamed = open(gully_path_folder(file->target, aside, sizeof aside),
                                 O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
        file->unnamed = unnamed >= 0;
        if (file->unnamed) return unnamed;
    }
#endif
    if (!aside_path(files, file, aside, error)) return -1;
    const int descriptor = open(aside, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor < 0) cannot_stage(file, error);
    return descriptor;
}

static bool name_aside(GullyFiles *files, const File *file, GullyError *error) {
    char link[GULLY_NAME_SIZE], aside[PATH_MAX];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fileno(file->stream));
    return aside_path(files, file, aside, error) &&
           (linkat(AT_FDCWD, link, AT_FDCWD, aside, AT_SYMLINK_FOLLOW) == 0 ||
            cannot_stage(file, error));
}

/* Waiting for each file of a large set would take longer than writing them, so all but the last are
 * only sent on their way here, and waited for by sync_closed. */
static bool send_to_disk(File *file, bool wait) {
    file->unsynced = !wait;
#ifdef SYNC_FILE_RANGE_WRITE
    if (!wait) sync_file_range(fileno(file->stream), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
    return !wait || fsync(fileno(file->stream)) == 0;
}

static bool sync_closed(GullyFiles *files, GullyError *error) {
    for (const File *file = files->first; file; file = file->next) {
        char aside[PATH_MAX];
        if (!file->unsynced) continue;
        if (!gully_signals_check(error) || !aside_path(files, file, aside, error)) return false;
        const int descriptor = open(aside, O_WRONLY | O_CLOEXEC);
        const bool ok =
            (descriptor >= 0 && fsync(descriptor) == 0) || gully_cannot("write", file->path, error);
        if (descriptor >= 0) close(descriptor);
        if (!ok) return false;
    }
    return true;
}

static bool close_open_file(GullyFiles *files, bool wait, GullyError *error) {
    File *file = files->open;
    if (!file) return true;
    /* The cause of an earlier failure is lost by now, so one more write brings it back. */
    if (ferror(file->stream)) fputc(0, file->stream);
    errno = EIO;
    bool ok = ((fflush(file->stream) == 0 && !ferror(file->stream) && send_to_disk(file, wait)) ||
               gully_cannot("write", file->path, error)) &&
              (!file->unnamed || name_aside(files, file, error));
    if (fclose(file->stream) != 0 && ok) ok = gully_cannot("write", file->path, error);
    files->open = NULL;
    return ok;
}

FILE *gully_files_add(GullyFiles *files, const char *path, GullyError *error) {
    if (!close_open_file(files, false, error) || !gully_signals_check(error) ||
        !gully_check_writable(path, error))
        return NULL;
    File *file = file_at(files, path, error);
    const int descriptor = file ? open_aside(files, file, error) : -1;
    if (descriptor < 0) return NULL;
    struct stat old;
    if (stat(file->target, &old) == 0) fchmod(descriptor, old.st_mode & 0777);
    file->stream = fdopen(descriptor, "w+b");
    if (!file->stream) {
        gully_cannot("write", path, error);
        close(descriptor);
        return NULL;
    }
    if (!file->claim) file->claim = GULLY_CLAIM_DERIVED;
    file->staged = true;
    files->open = file;
    setvbuf(file->stream, NULL, _IOFBF, BUFFER_BYTES);
    return file->stream;
}

bool gully_files_put(GullyFiles *files, const char *path, const void *bytes, size_t size,
                     GullyError *error) {
    FILE *stream = gully_files_add(files, path, error);
    return stream && (fwrite(bytes, 1, size, stream) == size || gully_cannot("write", path, error));
}

bool gully_files_adopt(GullyFiles *files, const char *path, const char *finished,
                       GullyError *error) {
    char aside[PATH_MAX];
    File *file = gully_check_writable(path, error) ? file_at(files, path, error) : NULL;
    if (!file || !aside_path(files, file, aside, error)) return false;
    if (link(finished, aside) != 0 && (errno == EEXIST || rename(finished, aside) != 0))
        return cannot_stage(file, error);
    struct stat old;
    if (stat(file->target, &old) == 0) chmod(aside, old.st_mode & 0777);
    if (!file->claim) file->claim = GULLY_CLAIM_DERIVED;
    file->staged = file->unsynced = true;
    return true;
}

bool gully_files_locate(GullyFiles *files, const char *path, char now[PATH_MAX],
                        GullyError *error) {
    const File *file = file_at(files, path, error);
    if (file && file->staged) return aside_path(files, file, now, error);
    snprintf(now, PATH_MAX, "%s", path);
    return file != NULL;
}

/* ---- Committing ---- */

static bool is_removed(const GullyFiles *files, const File *file) {
    const File *owner = file->owner;
    if (file->spared && owner && was_read(files, owner->existing)) return false;
    return !file->staged && file->vouched && !is_kept_as_input(files, file) &&
           (!owner || owner->staged || is_removed(files, owner));
}

static bool remove_outdated(GullyFiles *files, GullyError *error) {
    for (const File *file = files->first; file; file = file->next) {
        if (!is_removed(files, file)) continue;
        GullyOutputFolder *folder = gully_folder_of(&files->folders, file->key, error);
        if (!folder || !gully_folder_remove(folder, gully_path_name(file->key), error))
            return false;
    }
    return true;
}

static bool commit(GullyFiles *files, GullyError *error) {
    bool staged = false;
    for (const File *file = files->first; file; file = file->next) staged |= file->staged;
    return !staged || (close_open_file(files, true, error) && sync_closed(files, error) &&
                       gully_folders_lock(files->folders, error) &&
                       check_locked(files, true, error) && remove_outdated(files, error) &&
                       gully_signals_check(error) && gully_folders_commit(files->folders, error));
}

bool gully_files_finish(GullyFiles *files, bool ok, GullyError *error) {
#pragma omp critical(gully_reads)
    if (watcher == files) watcher = NULL;
    ok = ok && commit(files, error);
    if (files->open) fclose(files->open->stream);
    for (File *file = files->first; file; file = file->next)
        tdelete(file, &files->index, compare_keys);
    for (File *file = files->first, *next; file; file = next) {
        next = file->next;
        gully_free(file);
    }
    free(files->reads);
    gully_folders_close(files->folders, ok);
    *files = (GullyFiles){0};
    return ok;
}

bool gully_file_write(const char *path, const void *bytes, size_t size, GullyError *error) {
    GullyFiles files = {0};
    const bool ok = gully_files_claim(&files, path, GULLY_CLAIM_NAMED, error) &&
                    gully_files_put(&files, path, bytes, size, error);
    return gully_files_finish(&files, ok, error);
}
