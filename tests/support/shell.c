#include "tests/support/support.h"
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char scratch[] = "/tmp/gully-test-XXXXXX";
static bool in_scratch;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch(void) { nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

void enter_scratch_folder(void) {
    if (in_scratch) return;
    cr_assert(mkdtemp(scratch) && chdir(scratch) == 0);
    in_scratch = true;
    atexit(remove_scratch);
}

void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

char *read_whole(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    cr_assert(file && fseek(file, 0, SEEK_END) == 0, "cannot read %s", path);
    const size_t length = (size_t)ftell(file);
    rewind(file);
    char *bytes = calloc(length + 1, 1);
    cr_assert(bytes && fread(bytes, 1, length, file) == length);
    fclose(file);
    if (size) *size = length;
    return bytes;
}

const char *sample_path(const char *name) {
    static char path[4096];
    const char *folder = getenv("GULLY_SAMPLES");
    if (!folder) cr_skip_test("set GULLY_SAMPLES to a folder that holds %s", name);
    snprintf(path, sizeof path, "%s/%s", folder, name);
    cr_assert_eq(access(path, R_OK), 0, "GULLY_SAMPLES lacks %s", path);
    return path;
}

static void take_text(const char *name, char *text, size_t size) {
    char path[64];
    snprintf(path, sizeof path, "%s/%s", scratch, name);
    char *whole = read_whole(path, NULL);
    snprintf(text, size, "%s", whole);
    free(whole);
    remove(path);
}

static const Outcome *run_line(const char *format, va_list arguments) {
    static Outcome outcome;
    char line[8192], wrapped[sizeof line + 4096];
    enter_scratch_folder();
    vsnprintf(line, sizeof line, format, arguments);
    snprintf(wrapped, sizeof wrapped, "PATH=\"%s:$PATH\"; (%s\n) >%s/.out 2>%s/.err", BUILD_DIR,
             line, scratch, scratch);
    const int status = system(wrapped); // NOLINT(cert-env33-c): the lines are the tests' own
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    take_text(".out", outcome.out, sizeof outcome.out);
    take_text(".err", outcome.err, sizeof outcome.err);
    return &outcome;
}

const Outcome *shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const Outcome *outcome = run_line(format, arguments);
    va_end(arguments);
    return outcome;
}

const cJSON *shell_json(const char *format, ...) {
    static cJSON *json;
    va_list arguments;
    va_start(arguments, format);
    const Outcome *outcome = run_line(format, arguments);
    va_end(arguments);
    cr_assert_eq(outcome->status, 0, "%s: %s", format, outcome->err);
    cJSON_Delete(json);
    json = cJSON_ParseWithOpts(outcome->out, NULL, true);
    cr_assert(json, "not one JSON value: %s", outcome->out);
    return json;
}

double json_number(const cJSON *object, const char *key) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    cr_assert(cJSON_IsNumber(item), "no number called %s", key);
    return cJSON_GetNumberValue(item);
}

const char *json_text(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
    cr_assert(text, "no text called %s", key);
    return text;
}
