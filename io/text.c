#include "io/text.h"
#include <gully/maths.h>
#include <gully/settings.h>
#include <string.h>

enum { MOST_DECIMALS = 12, SHARE_BYTES = 4 << 20 };

static const GullyField any_number = {"number", GULLY_FIELD_REAL, 0, -HUGE_VAL, HUGE_VAL, "", NULL};

double gully_number_in(const char *text, size_t size) {
    char copy[128];
    double value = (double)NAN;
    if (size >= sizeof copy || memchr(text, 0, size)) return value;
    memcpy(copy, text, size);
    copy[size] = '\0';
    gully_field_parse(&any_number, &value, copy, NULL);
    return value;
}

GullyNumberText gully_number_text(double value) {
    GullyNumberText number;
    gully_field_format(&any_number, &value, number.text, sizeof number.text);
    return number;
}

char *gully_put_fixed(char *to, int64_t digits, int32_t decimals) {
    char text[GULLY_WORD_BYTES], *start = text + sizeof text;
    uint64_t left = digits < 0 ? -(uint64_t)digits : (uint64_t)digits;
    for (int32_t k = 0; left > 0 || k <= decimals; k++, left /= 10) {
        if (k == decimals && k > 0) *--start = '.';
        *--start = (char)('0' + left % 10);
    }
    if (digits < 0) *--start = '-';
    const size_t size = (size_t)(text + sizeof text - start);
    memcpy(to, start, size);
    return to + size;
}

char *gully_put_float(char *to, float value) {
    const float size = fabsf(value);
    double scale = 1;
    for (int32_t decimals = 0; decimals <= MOST_DECIMALS && size < 1e9F; decimals++) {
        const int64_t digits = (int64_t)((double)size * scale + 0.5); // NOLINT: never negative
        if ((float)((double)digits / scale) == size)
            return gully_put_fixed(to, value < 0 ? -digits : digits, decimals);
        scale *= 10;
    }
    return stpcpy(to, gully_number_text((double)value).text);
}

static size_t put_share(const GullyLines *lines, size_t first, size_t count, char *text) {
    char *to = text;
    for (size_t line = first; line < first + count && line < lines->count; line++)
        to = lines->put(lines->context, line, to);
    return (size_t)(to - text);
}

bool gully_put_lines(FILE *stream, const GullyLines *lines, const GullyRun *run,
                     GullyError *error) {
    const size_t share = 1 + SHARE_BYTES / lines->most_bytes, room = share * lines->most_bytes;
    const size_t threads = lines->count > share ? (size_t)gully_run_threads(run) : 1;
    char *text = gully_allocate(threads, room, error);
    size_t *sizes = gully_allocate(threads, sizeof *sizes, error);
    bool ok = text && sizes;
    for (size_t first = 0; ok && first < lines->count && !ferror(stream);
         first += threads * share) {
#pragma omp parallel for num_threads((int)threads)
        for (size_t k = 0; k < threads; k++)
            sizes[k] = put_share(lines, first + k * share, share, text + k * room);
        for (size_t k = 0; k < threads; k++) fwrite(text + k * room, 1, sizes[k], stream);
        ok = gully_run_report(run, "writing", (double)first / (double)lines->count, error);
    }
    gully_free(text);
    gully_free(sizes);
    return ok;
}
