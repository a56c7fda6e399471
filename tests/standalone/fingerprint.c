/* Prints what tests/pinned/hashes.txt must hold. It serves where Criterion cannot run: on another
 * platform, and under the thread sanitizer. */
#include "tests/pinned/scenes.h"
#include <stdio.h>

static void print(const char *line) { fputs(line, stdout); }

int main(void) {
    const GullyRun run = {.threads = 3};
    for (GullyShape shape = GULLY_PLANE; shape <= GULLY_TIN_SPHERE; shape++) {
        GullyError error;
        if (!run_scenes(shape, &run, print, &error)) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
    }
    fprintf(stderr, "%s\n", gully_isa_names[gully_run_isa(&run)]);
    return 0;
}
