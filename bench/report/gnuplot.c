#include "bench/report/gnuplot.h"
#include "bench/harness/process.h"
#include "io/path.h"
#include <stdlib.h>
#include <string.h>

static bool run_script(const char *text, size_t size, BenchOutcome *outcome, GullyError *error) {
    static const char *const arguments[] = {"gnuplot", "--default-settings", NULL};
    const BenchCall call = {.arguments = arguments, .input = text, .input_size = size};
    if (!bench_call(&call, outcome, NULL))
        return GULLY_FAIL(error, GULLY_SYSTEM,
                          "gnuplot is needed for graphs, and is not on PATH; install it (Debian: "
                          "gnuplot-nox)");
    if (outcome->status == 0 && outcome->size) return true;
    gully_free(outcome->output);
    return GULLY_FAIL(error, GULLY_SYSTEM, "gnuplot failed: %s",
                      *outcome->complaint ? outcome->complaint : "it drew nothing");
}

bool gnuplot_check(GullyError *error) {
    static const char script[] = "set terminal pngcairo\nset print '-'\nprint 1\n";
    BenchOutcome outcome;
    if (!run_script(script, sizeof script - 1, &outcome, error)) return false;
    gully_free(outcome.output);
    return true;
}

static bool check_format(const char *path, GullyError *error) {
    return gully_has_extension(path, ".png") || gully_has_extension(path, ".svg") ||
           gully_has_extension(path, ".pdf") || gully_has_extension(path, ".gp") ||
           GULLY_FAIL(error, GULLY_INVALID, "%s must end in .png, .svg, .pdf or .gp", path);
}

bool gnuplot_begin(GnuplotScript *script, const char *path, int32_t width, int32_t height,
                   GullyError *error) {
    if (!check_format(path, error)) return false;
    if (!(script->file = open_memstream(&script->text, &script->size)))
        return GULLY_FAIL(error, GULLY_NO_MEMORY, "out of memory");
    FILE *file = script->file;
    fputs("set encoding utf8\n", file);
    /* The fonts are scaled so that text is the same share of the page in each. */
    if (gully_has_extension(path, ".png"))
        fprintf(file, "set terminal pngcairo size %d,%d fontscale 1", width, height);
    else if (gully_has_extension(path, ".svg"))
        fprintf(file, "set terminal svg size %d,%d dynamic background 'white' fontscale 1.25",
                width, height);
    else
        fprintf(file,
                "set terminal pdfcairo size %gin,%gin linewidth 0.8 pointscale 0.5 fontscale 0.5",
                width / 144.0, height / 144.0);
    fputs(" noenhanced font 'DejaVu Sans,11'\n", file);
    return true;
}

/* In a double-quoted string, backquotes run commands. An octal escape is read after that. */
static void print_literal(FILE *file, const char *text, bool is_format) {
    fputc('"', file);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '%' && is_format) fputc('%', file);
        if (*c < ' ' || *c == 0x7f)
            fputc(' ', file);
        else if (strchr("\"'`\\@$#;", *c))
            fprintf(file, "\\%04o", *c);
        else
            fputc(*c, file);
    }
    fputc('"', file);
}

void gnuplot_text(FILE *file, const char *before, const char *text, const char *after) {
    fputs(before, file);
    print_literal(file, text, false);
    fputs(after, file);
}

void gnuplot_tic(FILE *file, const char *before, const char *text, double place) {
    fputs(before, file);
    print_literal(file, text, true);
    fprintf(file, " %.10g", place);
}

bool gnuplot_stage(GnuplotScript *script, GullyFiles *files, const char *path, GullyError *error) {
    BenchOutcome outcome;
    bool ok = fclose(script->file) == 0 || GULLY_FAIL(error, GULLY_NO_MEMORY, "out of memory");
    if (ok && gully_has_extension(path, ".gp")) {
        ok = gully_files_put(files, path, script->text, script->size, error);
    } else if (ok && (ok = run_script(script->text, script->size, &outcome, error))) {
        ok = gully_files_put(files, path, outcome.output, outcome.size, error);
        gully_free(outcome.output);
    }
    free(script->text);
    return ok;
}
