/* Small, fixed jobs for every process, rule and shape. hashes.txt holds what each must give, on any
 * CPU and any number of threads. They need libgully alone, so they also run on other platforms. */
#ifndef TESTS_PINNED_SCENES_H
#define TESTS_PINNED_SCENES_H

#include <gully/surface.h>

/* Takes a line of hashes.txt: the shape, the scene, a hash of every layer, and one of the ledger.
 */
typedef void SceneReport(const char *line);

bool run_scenes(GullyShape shape, const GullyRun *run, SceneReport *report, GullyError *error);
/* Only those that run on the pool, with another kernel in its place. */
bool run_pool_scenes(GullyShape shape, const char *kernel, SceneReport *report, GullyError *error);

#endif
