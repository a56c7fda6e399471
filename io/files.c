#include "io/files.h"
#include "io/path.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 16, ASIDE_NAME_SIZE = 48 };

typedef struct GullyPendingFile {
    struct GullyPendingFile *next;
    FILE *stream; /* only the last file's is open */
    bool removal, unsynced;
    char path[PATH_MAX];
    char aside[PATH_MAX + ASIDE_NAME_SIZE]; /* empty while the file has no name */
} Pending;

static bool cannot(const char *verb, const char *path, GullyError *error) {
    return GULLY_FAIL(error, GULLY_SYSTEM, "cannot %s %s: %s", verb, path, strerror(errno));
}

bool gully_check_writable(const char *path, GullyError *error) {
    struct stat status;
    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return GULLY_FAIL(error, GULLY_SYSTEM, "cannot write %s: it is %s", path,
                              S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
        if (access(path, W_OK) != 0) return cannot("write", path, error);
    } else if (errno != ENOENT || !*path) {
        return cannot("write", path, error);
    }
    char buffer[PATH_MAX];
    const char *folder = gully_path_folder(path, buffer, sizeof buffer);
    if (access(folder, W_OK | X_OK) == 0) return true;
    if (errno != ENOENT) return cannot("write", path, error);
    return GULLY_FAIL(error, GULLY_SYSTEM, "cannot write %s: there is no folder %s", path, folder);
}

static void choose_aside_name(Pending *file) {
    char buffer[PATH_MAX];
    const uint64_t seed = (uint64_t)(gully_seconds() * 1e9) ^ (uintptr_t)file;
    snprintf(file->aside, sizeof file->aside, "%s/.gully-%016llx.part",
             gully_path_folder(file->path, buffer, sizeof buffer),
             (unsigned long long)gully_random(seed, (uint64_t)getpid()));
}

/* Where the system has files without names, even a kill leaves nothing behind. */
static int open_aside(Pending *file) {
#ifdef O_TMPFILE
    char buffer[PATH_MAX];
    if (access("/proc/self/fd", X_OK) == 0) {
        const int unnamed = open(gully_path_folder(file->path, buffer, sizeof buffer),
                                 O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
        if (unnamed >= 0) return unnamed;
    }
#endif
    choose_aside_name(file);
    return open(file->aside, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
}

static bool name_aside(Pending *file) {
    if (*file->aside) return true;
    char link[ASIDE_NAME_SIZE];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fileno(file->stream));
    choose_aside_name(file);
    return linkat(AT_FDCWD, link, AT_FDCWD, file->aside, AT_SYMLINK_FOLLOW) == 0;
}

/* Waiting for each file of a large set would take longer than writing them, so all but the last are
 * only sent on their way here, and waited for by sync_closed. */
static bool send_to_disk(Pending *file, bool wait) {
    file->unsynced = !wait;
#ifdef SYNC_FILE_RANGE_WRITE
    if (!wait) sync_file_range(fileno(file->stream), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
    return !wait || fsync(fileno(file->stream)) == 0;
}

static bool sync_closed(const GullyFiles *files, GullyError *error) {
    for (const Pending *file = files->first; file; file = file->next) {
        if (!file->unsynced) continue;
        const int descriptor = open(file->aside, O_WRONLY | O_CLOEXEC);
        const bool ok =
            (descriptor >= 0 && fsync(descriptor) == 0) || cannot("write", file->path, error);
        if (descriptor >= 0) close(descriptor);
        if (!ok) return false;
    }
    return true;
}

static bool close_last(GullyFiles *files, bool wait, GullyError *error) {
    Pending *file = files->last;
    if (!file || !file->stream) return true;
    /* The cause of an earlier failure is lost by now, so one more write brings it back. */
    if (ferror(file->stream)) fputc(0, file->stream);
    errno = EIO;
    bool ok = (fflush(file->stream) == 0 && !ferror(file->stream) && send_to_disk(file, wait) &&
               name_aside(file)) ||
              cannot("write", file->path, error);
    if (fclose(file->stream) != 0 && ok) ok = cannot("write", file->path, error);
    file->stream = NULL;
    return ok;
}

static Pending *append(GullyFiles *files, const char *path, GullyError *error) {
    Pending *file = close_last(files, false, error) ? gully_allocate(1, sizeof *file, error) : NULL;
    if (!file) return NULL;
    snprintf(file->path, sizeof file->path, "%s", path);
    *(files->last ? &files->last->next : &files->first) = file;
    return files->last = file;
}

FILE *gully_files_add(GullyFiles *files, const char *path, GullyError *error) {
    Pending *file = gully_check_writable(path, error) ? append(files, path, error) : NULL;
    if (!file) return NULL;
    /* Writing through a link replaces its target, and a replacement keeps the permissions. */
    struct stat old;
    const bool replaces = stat(path, &old) == 0;
    const int descriptor = !replaces || realpath(path, file->path) ? open_aside(file) : -1;
    if (descriptor >= 0 && replaces) fchmod(descriptor, old.st_mode & 0777);
    file->stream = descriptor >= 0 ? fdopen(descriptor, "w+b") : NULL;
    if (!file->stream) {
        cannot("write", path, error);
        if (descriptor >= 0) close(descriptor);
        return NULL;
    }
    setvbuf(file->stream, NULL, _IOFBF, BUFFER_BYTES);
    return file->stream;
}

bool gully_files_put(GullyFiles *files, const char *path, const void *bytes, size_t size,
                     GullyError *error) {
    FILE *stream = gully_files_add(files, path, error);
    return stream && (fwrite(bytes, 1, size, stream) == size || cannot("write", path, error));
}

bool gully_files_remove(GullyFiles *files, const char *path, GullyError *error) {
    Pending *file = append(files, path, error);
    if (file) file->removal = true;
    return file != NULL;
}

static bool put_in_place(const Pending *file, GullyError *error) {
    if (file->removal)
        return unlink(file->path) == 0 || errno == ENOENT || cannot("remove", file->path, error);
    return rename(file->aside, file->path) == 0 || cannot("write", file->path, error);
}

bool gully_files_finish(GullyFiles *files, bool ok, GullyError *error) {
    ok = ok && close_last(files, true, error) && sync_closed(files, error);
    for (Pending *file = files->first, *next; file; file = next) {
        next = file->next;
        if (file->stream) fclose(file->stream);
        ok = ok && put_in_place(file, error);
        if (!ok && *file->aside) unlink(file->aside);
        gully_free(file);
    }
    *files = (GullyFiles){0};
    return ok;
}

bool gully_file_write(const char *path, const void *bytes, size_t size, GullyError *error) {
    GullyFiles files = {0};
    return gully_files_finish(&files, gully_files_put(&files, path, bytes, size, error), error);
}

bool gully_make_folder(const char *path, GullyError *error) {
    struct stat status;
    if (stat(path, &status) == 0)
        return S_ISDIR(status.st_mode) ||
               GULLY_FAIL(error, GULLY_SYSTEM, "%s is there, but is not a folder", path);
    if (errno != ENOENT || !*path) return cannot("make the folder", path, error);
    char buffer[PATH_MAX];
    return gully_make_folder(gully_path_folder(path, buffer, sizeof buffer), error) &&
           (mkdir(path, 0777) == 0 || errno == EEXIST || cannot("make the folder", path, error));
}
