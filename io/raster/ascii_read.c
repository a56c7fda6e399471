/* Reads an ESRI ASCII grid: keys and their values, then the samples, north first. */
#include "io/raster/raster.h"
#include "io/text.h"
#include <string.h>
#include <strings.h>

enum { MOST_DIGITS = 19, LARGEST_EXPONENT = 9999, WORDS_PER_REPORT = 1 << 18, SHOWN_BYTES = 40 };

typedef enum Key {
    NCOLS,
    NROWS,
    XLLCORNER,
    YLLCORNER,
    XLLCENTER,
    YLLCENTER,
    CELLSIZE,
    DX,
    DY,
    NODATA,
    KEY_COUNT,
} Key;

static const struct {
    const char *name;
    Key key;
} spellings[] = {
    {"ncols", NCOLS},
    {"nrows", NROWS},
    {"xllcorner", XLLCORNER},
    {"yllcorner", YLLCORNER},
    {"xllcenter", XLLCENTER},
    {"yllcenter", YLLCENTER},
    {"xllcentre", XLLCENTER},
    {"yllcentre", YLLCENTER},
    {"cellsize", CELLSIZE},
    {"dx", DX},
    {"dy", DY},
    {"nodata_value", NODATA},
    {"nodata", NODATA},
};

typedef struct Word {
    const char *start;
    size_t size; /* 0 at the end of the file */
} Word;

typedef struct Scanner {
    const char *first, *at, *end;
    /* A comma can be a decimal mark or part thousands; only the whole file tells which. */
    Word comma;
    bool has_point, has_decimal_comma;
} Scanner;

/* Control characters count, as DOS ends a file with one. */
static bool is_blank(char c) { return (unsigned char)c <= ' '; }
static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static Word next_word(Scanner *scanner) {
    const char *at = scanner->at;
    while (at < scanner->end && is_blank(*at)) at++;
    const char *start = at;
    while (at < scanner->end && !is_blank(*at)) at++;
    scanner->at = at;
    return (Word){start, (size_t)(at - start)};
}

static bool is_word(Word word, const char *text) {
    return word.size == strlen(text) && strncasecmp(word.start, text, word.size) == 0;
}

static bool refuse(const Scanner *scanner, Word word, const char *why, GullyError *error) {
    size_t line = 1;
    for (const char *at = scanner->first; at < word.start; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return GULLY_FAIL(error, GULLY_BAD_DATA, "line %zu: '%.*s' %s", line,
                      (int)(word.size < SHOWN_BYTES ? word.size : SHOWN_BYTES), word.start, why);
}

static bool spells_void(Word word) {
    static const char *const voids[] = {"nan",  "-nan",    "null",    "inf",
                                        "-inf", "-1.#ind", "1.#qnan", "-1.#qnan"};
    for (size_t k = 0; k < GULLY_COUNT(voids); k++)
        if (is_word(word, voids[k])) return true;
    return false;
}

static void note_mark(Scanner *scanner, Word word, const char *mark, size_t decimals) {
    if (*mark == '.') {
        scanner->has_point = true;
        return;
    }
    if (!scanner->comma.size) scanner->comma = word;
    if (decimals != 3) scanner->has_decimal_comma = true;
}

static const char *read_exponent(const char *at, const char *end, int32_t *exponent) {
    const bool negative = at < end && *at == '-';
    if (at < end && (*at == '-' || *at == '+')) at++;
    const char *start = at;
    int32_t value = 0;
    for (; at < end && is_digit(*at); at++)
        value = gully_mini(10 * value + (*at - '0'), LARGEST_EXPONENT);
    *exponent += negative ? -value : value;
    return at > start ? at : NULL;
}

static double times_power_of_ten(double value, int32_t exponent) {
    static const double exact[] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const int32_t last = GULLY_COUNT(exact) - 1;
    for (; exponent > last; exponent -= last) value *= exact[last];
    for (; exponent < -last; exponent += last) value /= exact[last];
    return exponent < 0 ? value / exact[-exponent] : value * exact[exponent];
}

/* Good to 15 digits, far more than a float keeps, and several times faster than strtod. */
static bool parse_decimal(Scanner *scanner, Word word, double *value) {
    const char *at = word.start, *end = at + word.size, *mark = NULL;
    if (at < end && (*at == '-' || *at == '+')) at++;
    const char *start = at;
    uint64_t digits = 0;
    int32_t exponent = 0, significant = 0;
    for (; at < end && at - start < LARGEST_EXPONENT; at++) {
        if (!is_digit(*at)) {
            if (mark || (*at != '.' && *at != ',')) break;
            mark = at;
        } else if (significant < MOST_DIGITS) {
            digits = 10 * digits + (uint64_t)(*at - '0');
            significant += digits > 0;
            exponent -= mark != NULL;
        } else {
            exponent += mark == NULL;
        }
    }
    if (at - start == (mark != NULL)) return false;
    if (mark) note_mark(scanner, word, mark, (size_t)(at - mark - 1));
    if (at < end && strchr("eEdD", *at)) at = read_exponent(at + 1, end, &exponent);
    *value = times_power_of_ten(*word.start == '-' ? -(double)digits : (double)digits, exponent);
    return at == end;
}

static bool parse_sample(Scanner *scanner, Word word, double *value) {
    if (parse_decimal(scanner, word, value)) return true;
    *value = (double)NAN;
    return spells_void(word);
}

static bool read_value(Scanner *scanner, Word name, double *value, GullyError *error) {
    const Word word = next_word(scanner);
    /* The header may come from a program and the samples from a spreadsheet. */
    Scanner apart = *scanner;
    if (!word.size) return refuse(scanner, name, "has no value: the file is truncated", error);
    if (!parse_sample(&apart, word, value)) return refuse(scanner, word, "is not a number", error);
    scanner->has_decimal_comma = apart.has_decimal_comma;
    /* Coordinates need every bit. */
    const double exact = gully_number_in(word.start, word.size);
    if (!isnan(exact) && !memchr(word.start, ',', word.size)) *value = exact;
    return true;
}

static bool read_header(Scanner *scanner, double values[KEY_COUNT], GullyError *error) {
    for (int32_t k = 0; k < KEY_COUNT; k++) values[k] = (double)NAN;
    for (;;) {
        Scanner ahead = *scanner;
        const Word word = next_word(&ahead);
        if (word.size && *word.start == '#') {
            while (ahead.at < ahead.end && *ahead.at != '\n' && *ahead.at != '\r') ahead.at++;
            scanner->at = ahead.at;
            continue;
        }
        if (!word.size || strchr("+-.,0123456789", *word.start) || spells_void(word)) return true;
        size_t k = 0;
        while (k < GULLY_COUNT(spellings) && !is_word(word, spellings[k].name)) k++;
        if (k == GULLY_COUNT(spellings))
            return refuse(scanner, word, "is not a key of an ESRI ASCII grid, such as ncols",
                          error);
        double *value = &values[spellings[k].key];
        if (!isnan(*value)) return refuse(scanner, word, "is given twice", error);
        scanner->at = ahead.at;
        if (!read_value(scanner, word, value, error)) return false;
    }
}

static bool apply_header(const double values[KEY_COUNT], GullyRaster *raster, GullyError *error) {
    for (Key key = NCOLS; key <= NROWS; key++)
        if (!(fabs(values[key]) < 1e18) || values[key] != floor(values[key]))
            return GULLY_FAIL(error, GULLY_BAD_DATA, "its header has no whole number for %s",
                              spellings[key].name);
    if (!gully_raster_describe(raster, (int64_t)values[NCOLS], (int64_t)values[NROWS], 1,
                               GULLY_FLOAT32, error))
        return false;
    /* ESRI's default. */
    raster->label.nodata = isnan(values[NODATA]) ? -9999 : values[NODATA];
    const double dx = isnan(values[DX]) ? values[CELLSIZE] : values[DX];
    const double dy = isnan(values[DY]) ? values[CELLSIZE] : values[DY];
    if (!(dx > 0 && dy > 0))
        return GULLY_FAIL(error, GULLY_BAD_DATA, "its header has no cellsize above 0");
    const double west = isnan(values[XLLCENTER]) ? values[XLLCORNER] : values[XLLCENTER] - dx / 2;
    const double south = isnan(values[YLLCENTER]) ? values[YLLCORNER] : values[YLLCENTER] - dy / 2;
    const double transform[] = {
        isnan(west) ? 0 : west, dx, 0, (isnan(south) ? 0 : south) + dy * values[NROWS], 0, -dy};
    memcpy(raster->label.place.transform, transform, sizeof transform);
    raster->label.place.known = true;
    return true;
}

static bool read_samples(Scanner *scanner, const GullyRun *run, GullyRaster *raster,
                         GullyError *error) {
    const size_t count = gully_raster_pixels(raster);
    float *samples = raster->samples;
    for (size_t k = 0; k < count; k++) {
        if (k % WORDS_PER_REPORT == 0 &&
            !gully_run_report(run, "reading", (double)k / (double)count, error))
            return false;
        const Word word = next_word(scanner);
        double value;
        if (!word.size)
            return GULLY_FAIL(error, GULLY_BAD_DATA, "truncated: it has %zu of its %d x %d samples",
                              k, raster->label.columns, raster->label.rows);
        if (!parse_sample(scanner, word, &value))
            return refuse(scanner, word, "is not a number", error);
        samples[k] = (float)value;
    }
    const Word extra = next_word(scanner);
    if (extra.size)
        return refuse(scanner, extra, "is past the ncols x nrows samples of the header", error);
    if (scanner->comma.size && (scanner->has_point || !scanner->has_decimal_comma))
        return refuse(scanner, scanner->comma,
                      "has a comma that may part thousands or mark decimals; write 1234.5", error);
    return true;
}

bool gully_read_ascii(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    if (gully_input_starts_with(input, "\xff\xfe", 2) ||
        gully_input_starts_with(input, "\xfe\xff", 2))
        return GULLY_FAIL(error, GULLY_BAD_DATA, "it is UTF-16 text; save it as UTF-8 or ANSI");
    const char *text = (const char *)input->bytes;
    Scanner scanner = {.first = text, .at = text, .end = text + input->size};
    if (gully_input_starts_with(input, "\xef\xbb\xbf", 3)) scanner.at += 3;
    double values[KEY_COUNT];
    return read_header(&scanner, values, error) && apply_header(values, raster, error) &&
           gully_raster_allocate(raster, input, 2 * (double)gully_raster_pixels(raster), error) &&
           read_samples(&scanner, input->run, raster, error);
}
