/* Writes an ESRI ASCII grid whose numbers read back to the same floats. */
#include "io/raster/sidecars.h"
#include "io/text.h"

static char *put_row(const void *context, size_t row, char *to) {
    const GullyRaster *raster = context;
    const int32_t columns = raster->label.columns;
    const float *values = (const float *)raster->samples + row * (size_t)columns;
    for (int32_t i = 0; i < columns; i++) {
        to = gully_put_float(to, isfinite(values[i]) ? values[i] : (float)raster->label.nodata);
        *to++ = i + 1 < columns ? ' ' : '\n';
    }
    return to;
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

bool gully_write_ascii(const GullyRasterOutput *output, GullyError *error) {
    const double *t = output->raster->label.place.transform;
    if (t[1] < 0 || t[2] != 0 || t[4] != 0 || t[5] > 0)
        return GULLY_FAIL(error, GULLY_INVALID,
                          "a .asc file cannot hold a rotated or south-first grid; write a .tif");
    FILE *stream = gully_files_add(output->files, output->path, error);
    if (!stream) return false;
    const GullyLabel *label = &output->raster->label;
    const GullyLines rows = {put_row, output->raster, (size_t)label->rows,
                             (size_t)label->columns * GULLY_WORD_BYTES};
    put_header(stream, label);
    return gully_put_lines(stream, &rows, output->run, error) && gully_write_prj(output, error);
}
