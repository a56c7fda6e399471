#include "tests/pinned/scenes.h"
#include "tests/support/support.h"
#include <criterion/parameterized.h>
#include <stdlib.h>
#include <string.h>

static char *pinned;
static int scenes_run;

static void expect_pinned(const char *line) {
    scenes_run++;
    cr_expect(strstr(pinned, line), "tests/pinned/hashes.txt lacks the actual result: %s", line);
}

ParameterizedTestParameters(pinned, every_scene_gives_its_hash) {
    static GullyShape shapes[] = {GULLY_PLANE, GULLY_OCTA, GULLY_ICOSA,
                                  GULLY_CUBE,  GULLY_TIN,  GULLY_TIN_SPHERE};
    return cr_make_param_array(GullyShape, shapes, GULLY_COUNT(shapes));
}

ParameterizedTest(GullyShape *shape, pinned, every_scene_gives_its_hash) {
    GullyError error;
    pinned = read_whole(SOURCE_DIR "/tests/pinned/hashes.txt", NULL);
    cr_assert(run_scenes(*shape, &(GullyRun){.threads = 1}, expect_pinned, &error), "%s",
              error.message);
    cr_assert_gt(scenes_run, 0);
    free(pinned);
}
