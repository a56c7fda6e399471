/* Netpbm's grey map, binary (P5) or plain (P2). */
#include "io/raster/sidecars.h"
#include <string.h>

typedef struct Scanner {
    const char *at, *end;
    GullyRaster *raster;
} Scanner;

static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

static void skip_comment(Scanner *scanner) {
    const char *start = ++scanner->at;
    while (scanner->at < scanner->end && *scanner->at != '\n' && *scanner->at != '\r')
        scanner->at++;
    if (start < scanner->at && *start == ' ') start++;
    gully_raster_keep_label(scanner->raster, start, (size_t)(scanner->at - start), NULL);
}

static void skip_blanks(Scanner *scanner) {
    while (scanner->at < scanner->end && (is_space(*scanner->at) || *scanner->at == '#')) {
        if (*scanner->at == '#')
            skip_comment(scanner);
        else
            scanner->at++;
    }
}

/* -1 if no whole number comes next. One that is too large stays too large. */
static int64_t next_number(Scanner *scanner) {
    skip_blanks(scanner);
    const char *start = scanner->at;
    int64_t value = 0;
    for (; scanner->at < scanner->end && *scanner->at >= '0' && *scanner->at <= '9'; scanner->at++)
        if (value <= UINT32_MAX) value = 10 * value + (*scanner->at - '0');
    const bool ends = scanner->at == scanner->end || is_space(*scanner->at) || *scanner->at == '#';
    return scanner->at > start && ends ? value : -1;
}

static bool too_bright(const GullyRaster *raster, size_t index, GullyError *error) {
    return GULLY_FAIL(error, GULLY_BAD_DATA, "sample %zu is above the header's maximum of %.0f",
                      index + 1, raster->white);
}

static bool read_plain(Scanner *scanner, GullyRaster *raster, GullyError *error) {
    const size_t count = gully_raster_pixels(raster);
    for (size_t k = 0; k < count; k++) {
        const int64_t value = next_number(scanner);
        if (value < 0 && scanner->at == scanner->end)
            return GULLY_FAIL(error, GULLY_BAD_DATA, "truncated: it has %zu of its %zu samples", k,
                              count);
        if (value < 0)
            return GULLY_FAIL(error, GULLY_BAD_DATA, "sample %zu is not a whole number", k + 1);
        if ((double)value > raster->white) return too_bright(raster, k, error);
        if (raster->label.sample == GULLY_UINT8)
            ((uint8_t *)raster->samples)[k] = (uint8_t)value;
        else
            ((uint16_t *)raster->samples)[k] = (uint16_t)value;
    }
    return next_number(scanner) < 0 ||
           GULLY_FAIL(error, GULLY_BAD_DATA,
                      "it has more than the %zu samples that its header gives", count);
}

static bool read_binary(const Scanner *scanner, GullyRaster *raster, GullyError *error) {
    const size_t count = gully_raster_pixels(raster);
    /* One blank ends the header. Windows programs write two, which the file's size shows. */
    const bool crlf = (size_t)(scanner->end - scanner->at) == gully_raster_bytes(raster) + 2 &&
                      memcmp(scanner->at, "\r\n", 2) == 0;
    gully_copy_samples(raster->samples, scanner->at + (crlf ? 2 : 1), count, raster->label.sample,
                       GULLY_BIG_ENDIAN);
    if (raster->white == UINT8_MAX || raster->white == UINT16_MAX) return true;
    for (size_t k = 0; k < count; k++)
        if ((double)gully_sample_at(raster->samples, raster->label.sample, k) > raster->white)
            return too_bright(raster, k, error);
    return true;
}

bool gully_read_pgm(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    const char *start = (const char *)input->bytes;
    const size_t mark = gully_input_starts_with(input, "\xef\xbb\xbf", 3) ? 3 : 0;
    const bool plain = input->size >= mark + 2 && memcmp(start + mark, "P2", 2) == 0;
    if (!plain && !gully_input_starts_with(input, "P5", 2))
        return GULLY_FAIL(error, GULLY_BAD_DATA, "not a PGM file: it does not start with P5 or P2");
    Scanner scanner = {start + mark + 2, start + input->size, raster};
    const int64_t columns = next_number(&scanner), rows = next_number(&scanner);
    const int64_t white = next_number(&scanner);
    if (columns < 0 || rows < 0 || white < 1 || white > UINT16_MAX)
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "its header needs a width, a height and a maximum from 1 to 65535");
    if (scanner.at < scanner.end && *scanner.at == '#') skip_comment(&scanner);
    if (!gully_raster_describe(raster, columns, rows, 1,
                               white > UINT8_MAX ? GULLY_UINT16 : GULLY_UINT8, error))
        return false;
    raster->white = (double)white;
    const size_t data = plain ? 2 * gully_raster_pixels(raster) : 1 + gully_raster_bytes(raster);
    return gully_raster_allocate(raster, input, (double)(scanner.at - start) + (double)data,
                                 error) &&
           (plain ? read_plain(&scanner, raster, error) : read_binary(&scanner, raster, error));
}

bool gully_write_pgm(const GullyRasterOutput *output, GullyError *error) {
    const GullyRaster *raster = output->raster;
    FILE *stream = gully_files_add(output->files, output->path, error);
    if (!stream) return false;
    fprintf(stream, "P5\n# %s\n%d %d\n%d\n", raster->label_text, raster->label.columns,
            raster->label.rows, (int)raster->white);
    gully_put_samples(stream, raster, GULLY_BIG_ENDIAN);
    return gully_write_sidecars(output, error);
}
