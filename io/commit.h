/* Changes many files, in one or more folders, as one step.
 *
 * In each folder a run has a hidden staging folder, .gully-NUMBER.part, which holds:
 *
 *     new/     the files to put in place, under their final names
 *     old/     the files that they replace, as links, and those that are removed
 *     record   locked while the run lives, and empty until the commit is decided
 *
 * The commit is decided once every record has been filled. If the run is killed, the next one to
 * lock the folder finishes a commit that was decided, and undoes one that was not. */
#ifndef IO_COMMIT_H
#define IO_COMMIT_H

#include <gully/base.h>
#include <limits.h>

/* A list that starts as NULL. Every path here is absolute, with no link among its folders. */
typedef struct GullyOutputFolder GullyOutputFolder;

/* The entry for the folder of the file `path`, which is added if need be. */
GullyOutputFolder *gully_folder_of(GullyOutputFolder **list, const char *path, GullyError *error);
/* Makes the folder `path`, and any above it. */
bool gully_folder_make(GullyOutputFolder **list, const char *path, GullyError *error);
/* Gives the path at which to write the folder's file `name`. */
bool gully_folder_stage(GullyOutputFolder *folder, const char *name, char aside[PATH_MAX],
                        GullyError *error);

/* Waits for any other run's commit in these folders, and settles what killed runs left there. */
bool gully_folders_lock(GullyOutputFolder *list, GullyError *error);
void gully_folders_unlock(GullyOutputFolder *list);

/* These two need the lock. */
bool gully_folder_remove(GullyOutputFolder *folder, const char *name, GullyError *error);
bool gully_folders_commit(GullyOutputFolder *list, GullyError *error);

/* Unlocks and frees the list. Without a commit, it first leaves each folder as it was found. */
void gully_folders_close(GullyOutputFolder *list, bool committed);

/* Fails with "cannot VERB PATH", and errno's reason. */
bool gully_cannot(const char *verb, const char *path, GullyError *error);

#endif
