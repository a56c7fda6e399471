#include "bench/programs.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool bench_find_viewer(const BenchTrial *trial, char path[GULLY_PATH_SIZE], GullyError *error) {
    if (!record_path(path, bench_program_folder(trial), "gully-view", "", error)) return false;
    if (access(path, X_OK) != 0)
        return GULLY_FAIL(error, GULLY_UNSUPPORTED,
                          "rendered frames need gully-view, which is not built");
    return getenv("DISPLAY") || getenv("WAYLAND_DISPLAY") ||
           GULLY_FAIL(error, GULLY_UNSUPPORTED,
                      "rendered frames need a display; without one, use Xvfb: xvfb-run -a gully "
                      "bench ...");
}

cJSON *bench_call_for_result(const BenchCall *call, BenchOutcome *outcome, GullyError *error) {
    if (!bench_call(call, outcome, error)) return NULL;
    cJSON *result = outcome->status ? NULL : cJSON_Parse(outcome->output);
    if (!result)
        gully_set_error(error, GULLY_SYSTEM, "%s failed: %s", basename(call->arguments[0]),
                        outcome->signal ? strsignal(outcome->signal) : outcome->complaint);
    gully_free(outcome->output);
    outcome->output = NULL;
    return result;
}
