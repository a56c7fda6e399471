#include "bench/harness/programs.h"
#include "io/path.h"
#include <stdlib.h>
#include <unistd.h>

bool bench_find_viewer(const BenchTrial *trial, char path[GULLY_PATH_SIZE], GullyError *error) {
    if (!bench_path(path, bench_program_folder(trial), "gully-view", "", error)) return false;
    if (access(path, X_OK) != 0)
        return GULLY_FAIL(error, GULLY_UNSUPPORTED,
                          "rendered frames need gully-view, which is not built");
    return getenv("DISPLAY") || getenv("WAYLAND_DISPLAY") ||
           GULLY_FAIL(error, GULLY_UNSUPPORTED,
                      "rendered frames need a display; without one, use Xvfb: xvfb-run -a gully "
                      "bench ...");
}

bool bench_call_for_result(BenchArena *arena, const BenchCall *call, BenchOutcome *outcome,
                           BenchCells *result, GullyError *error) {
    if (!bench_call(call, outcome, error)) return false;
    cJSON *object = outcome->status ? NULL : cJSON_Parse(outcome->output);
    *result = cells_from_json(arena, object);
    cJSON_Delete(object);
    gully_free(outcome->output);
    outcome->output = NULL;
    return result->count ||
           GULLY_FAIL(error, GULLY_SYSTEM, "%s failed: %s", gully_path_name(call->arguments[0]),
                      outcome->signal ? strsignal(outcome->signal) : outcome->complaint);
}
