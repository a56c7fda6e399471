#include "io/terrain/quantise.h"
#include <string.h>

typedef struct Scale {
    double low, high;    /* at black and white */
    int32_t least, most; /* the shades that data may take */
} Scale;

/* Rounding to the nearest shade is not clipping. */
static bool fits(double low, double high, double white, GullyExtremes range) {
    const double slack = (high - low) / white / 2;
    return (double)range.low >= low - slack && (double)range.high <= high + slack;
}

/* Voids take black, or white if only that is free. */
static Scale given_scale(double low, double high, GullyExtremes range, GullyRaster *raster) {
    const double step = (high - low) / raster->white;
    Scale scale = {low, high, 0, (int32_t)raster->white};
    if (range.voids) {
        const bool use_white =
            (double)range.low < low + step / 2 && (double)range.high < high - step / 2;
        raster->label.nodata = use_white ? scale.most-- : scale.least++;
    }
    return scale;
}

static Scale own_scale(const GullyQuantiser *quantiser, GullyExtremes range, GullyRaster *raster) {
    const double low = (double)range.low, high = (double)range.high, white = raster->white;
    const bool is_height = strcmp(quantiser->layer, GULLY_LAYER_HEIGHT) == 0;
    if (gully_layer_filter(quantiser->layer) == GULLY_FILTER_NEAREST && low >= 0 && high < white)
        return given_scale(0, white, range, raster);
    if (!is_height && low >= 0 && high <= 1) return given_scale(0, 1, range, raster);
    const double top = high > low ? high : low + fmax(1, fabs(low));
    return given_scale(range.voids ? low - (top - low) / (white - 1) : low, top, range, raster);
}

static bool choose_scale(const GullyQuantiser *quantiser, const GullyRasterOutput *output,
                         GullyExtremes range, GullyRaster *raster, Scale *scale,
                         GullyError *error) {
    const double *given = output->settings->range;
    const GullyLabel *source = quantiser->source;
    if (!isnan(given[0])) {
        *scale = given_scale(given[0], given[1], range, raster);
        return fits(given[0], given[1], raster->white, range) ||
               GULLY_FAIL(error, GULLY_INVALID,
                          "the values run from %.9g to %.9g, so an --output-range of %g,%g would "
                          "clip them",
                          (double)range.low, (double)range.high, given[0], given[1]);
    }
    if (source && fits(source->low, source->high, raster->white, range)) {
        *scale = given_scale(source->low, source->high, range, raster);
        return true;
    }
    *scale = own_scale(quantiser, range, raster);
    if (source)
        gully_note(output->notes,
                   "%s: the heights have left the input's %.6g to %.6g m, so it has a new scale",
                   output->path, source->low, source->high);
    return true;
}

/* The brightest shade that reads back as sea. */
static int32_t last_sea_shade(const GullyRaster *raster) {
    const double level = raster->label.sea_level;
    const double shade =
        round(gully_clamp((level - raster->offset) / raster->scale, -1, raster->white));
    return (int32_t)shade -
           (gully_shade_value(shade, raster->offset, raster->scale, level) > (float)level);
}

/* Rounds to the nearest shade, but never across the coast. */
static void fill_shades(const float *values, const Scale *scale, GullyRaster *raster,
                        const GullyRun *run) {
    const size_t count = gully_raster_pixels(raster);
    const double low = raster->offset, per_step = 1 / raster->scale;
    const bool has_sea = isfinite(raster->label.sea_level);
    const float level = has_sea ? (float)raster->label.sea_level : -HUGE_VALF;
    const int32_t last_sea = has_sea ? last_sea_shade(raster) : -1;
    const double least = scale->least, most = scale->most,
                 nodata = isnan(raster->label.nodata) ? 0 : raster->label.nodata;
    const double most_sea = gully_clamp(last_sea, least, most),
                 least_land = gully_clamp(last_sea + 1, least, most);
    const bool narrow = raster->label.sample == GULLY_UINT8;
    uint8_t *bytes = raster->samples;
    uint16_t *words = raster->samples;
#pragma omp parallel for num_threads(gully_run_threads(run)) if (count > GULLY_WORTH_THREADS)
    for (size_t k = 0; k < count; k++) {
        const bool sea = values[k] <= level;
        const double exact = gully_clamp(((double)values[k] - low) * per_step,
                                         sea ? least : least_land, sea ? most_sea : most);
        const int32_t shade =
            (int32_t)((exact >= 0 ? exact : nodata) + 0.5); // NOLINT: never negative
        if (narrow)
            bytes[k] = (uint8_t)shade;
        else
            words[k] = (uint16_t)shade;
    }
}

/* Of the raster's own unit. Like shades, they never cross the coast. */
static bool fill_whole_numbers(const float *values, GullyExtremes range,
                               const GullyRasterOutput *output, GullyRaster *raster,
                               GullyError *error) {
    const double unit = fabs(raster->scale), way = raster->scale < 0 ? -1 : 1;
    const double low = (double)range.low / unit, high = (double)range.high / unit;
    /* The two lowest both mean a void to other programs. */
    if (fmin(way * low, way * high) < INT16_MIN + 2 || fmax(way * low, way * high) > INT16_MAX)
        return GULLY_FAIL(
            error, GULLY_INVALID,
            "the values run from %.9g to %.9g, which int16 would clip; write a .tif or .png", low,
            high);

    const float level =
        isnan(raster->label.sea_level) ? -HUGE_VALF : (float)raster->label.sea_level;
    double last_sea = round((double)level / unit);
    last_sea -= (float)(last_sea * unit) > level;
    const double first_land = fmin(last_sea + 1, INT16_MAX);
    last_sea = fmax(last_sea, INT16_MIN + 2);
    int16_t *samples = raster->samples;
    const size_t count = gully_raster_pixels(raster);
    bool rounded = false;
#pragma omp parallel for num_threads(gully_run_threads(output->run))                               \
    reduction(||                                                                                   \
              : rounded) if (count > GULLY_WORTH_THREADS)
    for (size_t k = 0; k < count; k++) {
        const double near = rint((double)values[k] / unit);
        const double whole = values[k] <= level ? fmin(near, last_sea) : fmax(near, first_land);
        samples[k] = (int16_t)(isnan(near) ? INT16_MIN : way * whole);
        rounded = rounded || fabsf((float)(near * unit) - values[k]) > 0;
    }
    raster->label.nodata = INT16_MIN;
    if (rounded) gully_note(output->notes, "%s: values are rounded to whole numbers", output->path);
    return true;
}

bool gully_quantise(const GullyQuantiser *quantiser, const GullyRasterOutput *output,
                    GullyRaster *raster, GullyError *error) {
    GullyExtremes range =
        gully_extremes(quantiser->values, gully_raster_pixels(raster), output->run);
    if (isnan(range.low))
        range.low = range.high =
            isnan(output->settings->range[0]) ? 0 : (float)output->settings->range[0];
    if (isinf(range.low) || isinf(range.high))
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "the layer '%s' holds an infinity, which only floats can",
                          quantiser->layer);
    raster->samples = gully_allocate(gully_raster_bytes(raster), 1, error);
    if (!raster->samples) return false;
    GullyLabel *label = &raster->label;
    if (label->sample == GULLY_INT16)
        return fill_whole_numbers(quantiser->values, range, output, raster, error);
    Scale scale;
    if (!choose_scale(quantiser, output, range, raster, &scale, error)) return false;
    label->low = raster->offset = scale.low;
    label->high = scale.high;
    raster->scale = (scale.high - scale.low) / raster->white;
    fill_shades(quantiser->values, &scale, raster, output->run);
    const char *unit = strcmp(quantiser->layer, GULLY_LAYER_HEIGHT) == 0 ? " m" : "";
    /* Tiles share one given scale, and so one note. */
    const bool shared = !isnan(output->settings->range[0]);
    gully_note(output->notes, "%s: black (0) is %.9g%s and white (%.0f) is %.9g%s%s",
               shared ? quantiser->layer : output->path, scale.low, unit, raster->white, scale.high,
               unit,
               isnan(label->nodata) ? ""
               : label->nodata == 0 ? "; voids are black"
                                    : "; voids are white");
    return true;
}
