/* Finds the samples that are not ground. */
#include "io/terrain/import.h"

/* No height is this large: it is some program's mark for a void. */
#define LARGEST_HEIGHT 1e30F
/* Metres, and a good deal more than Everest's. */
#define HIGHEST_SURVEY 12000.0F

static size_t make_voids(float *values, size_t count, float mark, float other_mark,
                         int32_t threads) {
    size_t made = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : made)
    for (size_t k = 0; k < count; k++) {
        const bool marked = (values[k] == mark) | (values[k] == other_mark);
        values[k] = (marked | (fabsf(values[k]) > LARGEST_HEIGHT)) ? NAN : values[k];
        made += marked;
    }
    return made;
}

static void apply_mask(const GullyRaster *raster, float *values) {
    for (int32_t row = 0; row < raster->label.rows; row++) {
        const uint8_t *valid = raster->mask + gully_raster_row(raster, row);
        for (int32_t i = 0; i < raster->label.columns; i++, values++)
            *values = valid[i] ? *values : NAN;
    }
}

/* Ground can lie at such a height too, but not with a cliff of kilometres round it. Where all the
 * rest is 0, the file is a mask. */
static bool is_mark(const float *values, size_t count, float extreme) {
    static const float marks[] = {-9999, -99999, -999999, 9999, 99999, INT16_MAX, UINT16_MAX};
    bool usual = false, ground = extreme < 0;
    for (size_t k = 0; k < GULLY_COUNT(marks); k++) usual |= extreme == marks[k];
    for (size_t k = 0; usual && k < count; k++) {
        if (values[k] == extreme) continue;
        if (values[k] / extreme > 0.5F) return false;
        ground |= fabsf(values[k]) > 0;
    }
    return usual && ground;
}

/* Returns the highest of the samples that are left. */
static float find_undeclared(const GullyInput *input, const GullyRaster *raster, float *values) {
    const size_t count = gully_raster_pixels(raster);
    for (;;) {
        const GullyExtremes range = gully_extremes(values, count, input->run);
        const bool int16_void = range.low == INT16_MIN || range.low == INT16_MIN + 1;
        const float mark = int16_void || is_mark(values, count, range.low) ? range.low
                           : is_mark(values, count, range.high)            ? range.high
                                                                           : NAN;
        if (isnan(mark)) return range.high;
        gully_note(input->notes, "%s: %zu samples of %g are taken as voids", input->path,
                   make_voids(values, count, mark, NAN, gully_raster_threads(input, raster)),
                   (double)mark);
    }
}

void gully_find_voids(const GullyInput *input, GullyRaster *raster, float *values) {
    const GullyLabel *label = &raster->label;
    const float declared = (float)label->nodata, given = (float)input->import->nodata;
    if (raster->mask) apply_mask(raster, values);
    if (label->sample == GULLY_FLOAT32 || !isnan(declared) || !isnan(given))
        make_voids(values, gully_raster_pixels(raster), declared, given,
                   gully_raster_threads(input, raster));
    if (raster->ours) return;
    /* Sixteen bits on a map are a survey's metres, unless they were stretched towards white. */
    const bool perhaps = !raster->measured && label->place.known && label->sample == GULLY_UINT16 &&
                         raster->bands < 3;
    if (!raster->measured && !perhaps) return;
    const float highest = find_undeclared(input, raster, values);
    raster->measured |=
        highest <= HIGHEST_SURVEY || label->place.radius > 0 || input->import->height_scale != 1;
}
