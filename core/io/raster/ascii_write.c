/* Writes an ESRI ASCII grid whose numbers read back to the same floats. */
#include "core/io/raster/raster.h"
#include <string.h>

enum { WORD_BYTES = 32, MOST_DECIMALS = 12, BATCH_BYTES = 8 << 20 };

static char *put_fixed(char *to, bool negative, uint64_t digits, int32_t decimals) {
    char text[WORD_BYTES], *start = text + sizeof text;
    for (int32_t k = 0; digits > 0 || k <= decimals; k++, digits /= 10) {
        if (k == decimals && k > 0) *--start = '.';
        *--start = (char)('0' + digits % 10);
    }
    if (negative) *--start = '-';
    const size_t size = (size_t)(text + sizeof text - start);
    memcpy(to, start, size);
    return to + size;
}

/* With the fewest decimals that do; several times faster than printf. */
static char *put_number(char *to, float value) {
    const float size = fabsf(value);
    double scale = 1;
    for (int32_t decimals = 0; decimals <= MOST_DECIMALS && size < 1e9F; decimals++) {
        const int64_t digits = (int64_t)((double)size * scale + 0.5); // NOLINT: never negative
        if ((float)((double)digits / scale) == size)
            return put_fixed(to, value < 0, (uint64_t)digits, decimals);
        scale *= 10;
    }
    const GullyNumberText number = gully_number_text((double)value);
    return stpcpy(to, number.text);
}

static size_t put_row(char *line, const GullyRaster *raster, int32_t row) {
    const int32_t columns = raster->label.columns;
    const float *values = (const float *)raster->samples + (size_t)row * (size_t)columns;
    char *to = line;
    for (int32_t i = 0; i < columns; i++) {
        to = put_number(to, isfinite(values[i]) ? values[i] : (float)raster->label.nodata);
        *to++ = i + 1 < columns ? ' ' : '\n';
    }
    return (size_t)(to - line);
}

static void put_key(FILE *stream, const char *key, double value) {
    fprintf(stream, "%-13s%s\n", key, gully_number_text(value).text);
}

static void put_header(FILE *stream, const GullyLabel *label) {
    const double *t = label->place.transform;
    fprintf(stream, "ncols        %d\nnrows        %d\n", label->columns, label->rows);
    put_key(stream, "xllcorner", t[0]);
    put_key(stream, "yllcorner", t[3] + t[5] * label->rows);
    /* Oblong cells take GDAL's extension. */
    const bool square = fabs(t[1] + t[5]) <= 1e-12 * t[1];
    put_key(stream, square ? "cellsize" : "dx", t[1]);
    if (!square) put_key(stream, "dy", -t[5]);
    put_key(stream, "NODATA_value", label->nodata);
}

static bool put_rows(FILE *stream, const GullyRasterOutput *output, GullyError *error) {
    const int32_t rows = output->raster->label.rows;
    const size_t room = (size_t)output->raster->label.columns * WORD_BYTES;
    const int32_t batch = gully_clampi((int32_t)(BATCH_BYTES / room), 1, rows);
    char *lines = gully_allocate((size_t)batch, room, error);
    size_t *sizes = gully_allocate((size_t)batch, sizeof *sizes, error);
    bool ok = lines && sizes;
    for (int32_t first = 0; ok && first < rows && !ferror(stream); first += batch) {
        const int32_t count = gully_mini(batch, rows - first);
#pragma omp parallel for num_threads(gully_run_threads(output->run)) if (batch < rows)
        for (int32_t k = 0; k < count; k++)
            sizes[k] = put_row(lines + (size_t)k * room, output->raster, first + k);
        for (int32_t k = 0; k < count; k++) fwrite(lines + (size_t)k * room, 1, sizes[k], stream);
        ok = gully_run_report(output->run, "writing", (double)first / rows, error);
    }
    gully_free(lines);
    gully_free(sizes);
    return ok;
}

bool gully_write_ascii(const GullyRasterOutput *output, GullyError *error) {
    const double *t = output->raster->label.place.transform;
    if (t[1] < 0 || t[2] != 0 || t[4] != 0 || t[5] > 0)
        return GULLY_FAIL(error, GULLY_INVALID,
                          "a .asc file cannot hold a rotated or south-first grid; write a .tif");
    FILE *stream = gully_files_add(output->files, output->path, error);
    if (!stream) return false;
    put_header(stream, &output->raster->label);
    return put_rows(stream, output, error) && gully_write_prj(output, error);
}
