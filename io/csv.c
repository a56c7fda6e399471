#include "io/csv.h"
#include "io/text.h"
#include <locale.h>
#include <math.h>
#include <string.h>

static void put(GullyCsv *csv, const char *bytes, size_t size) {
    if (csv->file) {
        fwrite(bytes, 1, size, csv->file);
        return;
    }
    memcpy(csv->to, bytes, size);
    csv->to += size;
}

static void begin_cell(GullyCsv *csv) {
    if (csv->in_row) put(csv, ",", 1);
    csv->in_row = true;
}

void gully_csv_text(GullyCsv *csv, const char *text) {
    begin_cell(csv);
    const char first = text[strspn(text, " \t\r\n")];
    const bool formula = first && strchr("=+-@", first);
    /* Some readers split at semicolons or spaces, or take '#' for a comment. */
    const size_t plain = strcspn(text, ",;\"'#\t\r\n ");
    if (!formula && !text[plain]) {
        put(csv, text, plain);
        return;
    }
    put(csv, "\"'", formula ? 2 : 1);
    for (; *text; text++) {
        if (*text == '"') put(csv, text, 1);
        put(csv, text, 1);
    }
    put(csv, "\"", 1);
}

void gully_csv_number(GullyCsv *csv, double value) {
    begin_cell(csv);
    if (!isfinite(value)) return;
    char text[GULLY_WORD_BYTES];
    snprintf(text, sizeof text, "%.15g", value);
    const char *separator = localeconv()->decimal_point;
    const char *rest = text, *found = strstr(text, separator);
    if (found) {
        put(csv, text, (size_t)(found - text));
        put(csv, ".", 1);
        rest = found + strlen(separator);
    }
    put(csv, rest, strlen(rest));
}

void gully_csv_fixed(GullyCsv *csv, double value, int32_t decimals) {
    static const double tens[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    const double scaled = fabs(value) * tens[decimals] + 0.5;
    if (!(scaled < 1e18)) {
        gully_csv_number(csv, value);
        return;
    }
    const int64_t digits = value < 0 ? -(int64_t)scaled : (int64_t)scaled;
    begin_cell(csv);
    if (csv->file) {
        char text[GULLY_WORD_BYTES];
        put(csv, text, (size_t)(gully_put_fixed(text, digits, decimals) - text));
    } else
        csv->to = gully_put_fixed(csv->to, digits, decimals);
}

void gully_csv_end_row(GullyCsv *csv) {
    put(csv, "\n", 1);
    csv->in_row = false;
}

void gully_csv_header(GullyCsv *csv, const char *names) {
    put(csv, names, strlen(names));
    gully_csv_end_row(csv);
}
