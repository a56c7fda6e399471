#include "io/terrain/pixels.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Shares of white. A paint program's rounding is not colour, and a brush is not exact. */
#define GREY_TOLERANCE (3.5F / 255)
#define PAINT_TOLERANCE (12.0F / 255)

typedef struct Pixel {
    float red, green, blue, alpha;
} Pixel;

typedef enum SeaPaint { NO_SEA_PAINT, ANY_BLUE, ONE_COLOUR } SeaPaint;

typedef struct Painter {
    GullyChannel channel;
    GullyTransparent transparent;
    float white;
    SeaPaint paint;
    Pixel sea;
} Painter;

static Pixel pixel_at(const GullyRaster *raster, size_t index) {
    const size_t bands = (size_t)raster->bands, first = index * bands, colour = bands >= 3;
    const GullySample sample = gully_raster_stored(raster);
    return (Pixel){gully_sample_at(raster->samples, sample, first),
                   gully_sample_at(raster->samples, sample, first + colour),
                   gully_sample_at(raster->samples, sample, first + 2 * colour),
                   bands % 2 ? (float)raster->white
                             : gully_sample_at(raster->samples, sample, first + bands - 1)};
}

static float mean_of(Pixel p) { return p.red + (p.green - p.red + (p.blue - p.red)) / 3; }

static bool is_coloured(Pixel p, float white) {
    const float tolerance = GREY_TOLERANCE * white;
    return fabsf(p.red - p.green) > tolerance || fabsf(p.green - p.blue) > tolerance ||
           fabsf(p.blue - p.red) > tolerance;
}

/* ---- Sea painted as a colour ---- */

static bool parse_colour(const char *text, float white, Painter *painter, GullyError *error) {
    painter->paint = !*text ? NO_SEA_PAINT : strcasecmp(text, "blue") == 0 ? ANY_BLUE : ONE_COLOUR;
    if (painter->paint != ONE_COLOUR) return true;
    static const GullyField triple = {"sea-colour", GULLY_FIELD_TRIPLE, 0, 0, 255, "", NULL};
    double parts[3] = {0};
    const char *digits = text + (*text == '#');
    if (strlen(digits) == 6 && strspn(digits, "0123456789abcdefABCDEF") == 6) {
        const unsigned long packed = strtoul(digits, NULL, 16);
        for (int32_t k = 0; k < 3; k++) parts[k] = (double)(packed >> (16 - 8 * k) & UINT8_MAX);
    } else if (!gully_field_parse(&triple, parts, text, NULL)) {
        return GULLY_FAIL(error, GULLY_INVALID,
                          "--sea-colour takes #RRGGBB, R,G,B from 0 to 255, or blue, not '%s'",
                          text);
    }
    const float scale = white / UINT8_MAX;
    painter->sea =
        (Pixel){(float)parts[0] * scale, (float)parts[1] * scale, (float)parts[2] * scale, white};
    return true;
}

static GullyVec3 hue_of(Pixel p) {
    const float mean = mean_of(p);
    return gully_vec3((double)(p.red - mean), (double)(p.green - mean), (double)(p.blue - mean));
}

/* A soft brush blends the sea's colour with grey land. Land that holds some has it taken out. */
static bool is_blended_sea(const Painter *painter, Pixel *p) {
    const GullyVec3 sea = hue_of(painter->sea), hue = hue_of(*p);
    const float share = (float)(gully_dot(hue, sea) / gully_dot(sea, sea));
    const double rest = gully_length(gully_add_scaled(hue, sea, (double)-share));
    if (share < 0 || rest > (double)(GREY_TOLERANCE * painter->white)) return false;
    if (share >= 0.5F) return true;
    const float grey = (mean_of(*p) - share * mean_of(painter->sea)) / (1 - share);
    p->red = p->green = p->blue =
        gully_clampf(roundf(grey / painter->white * UINT16_MAX) * painter->white / UINT16_MAX, 0,
                     painter->white);
    return false;
}

static bool is_painted_sea(const Painter *painter, Pixel *p) {
    const Pixel sea = painter->sea;
    if (painter->paint == ANY_BLUE)
        return p->blue > p->red + GREY_TOLERANCE * painter->white && p->blue >= p->green;
    const bool coloured_sea = is_coloured(sea, painter->white);
    /* Land is grey, so a grey sea must match exactly, and a coloured one is never grey. */
    if (coloured_sea && !is_coloured(*p, painter->white)) return false;
    const float tolerance = (coloured_sea ? PAINT_TOLERANCE : 0.5F / UINT8_MAX) * painter->white;
    if (fabsf(p->red - sea.red) <= tolerance && fabsf(p->green - sea.green) <= tolerance &&
        fabsf(p->blue - sea.blue) <= tolerance)
        return true;
    return coloured_sea && is_blended_sea(painter, p);
}

/* ---- Heights ---- */

static float channel_value(GullyChannel channel, Pixel p) {
    switch (channel) {
    case GULLY_CHANNEL_RED: return p.red;
    case GULLY_CHANNEL_GREEN: return p.green;
    case GULLY_CHANNEL_BLUE: return p.blue;
    case GULLY_CHANNEL_ALPHA: return p.alpha;
    case GULLY_CHANNEL_BRIGHTNESS:
        return p.green + 0.2126F * (p.red - p.green) + 0.0722F * (p.blue - p.green);
    case GULLY_CHANNEL_TERRARIUM: return p.red * 256 + p.green + p.blue / 256 - 32768;
    case GULLY_CHANNEL_TERRAIN_RGB: return (p.red * 65536 + p.green * 256 + p.blue - 100000) / 10;
    default: return mean_of(p);
    }
}

typedef struct Tally {
    size_t coloured, transparent;
} Tally;

static Tally paint_plane(const GullyRaster *raster, const Painter *painter, float *heights,
                         float *sea, int32_t threads) {
    const size_t columns = (size_t)raster->label.columns;
    size_t coloured = 0, transparent = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : coloured, transparent)
    for (int32_t row = 0; row < raster->label.rows; row++)
        for (size_t i = 0, to = (size_t)row * columns, from = gully_raster_row(raster, row);
             i < columns; i++, to++) {
            Pixel p = pixel_at(raster, from + i);
            const bool clear = p.alpha < painter->white / 2;
            transparent += clear;
            if (clear && painter->transparent == GULLY_TRANSPARENT_VOID) {
                heights[to] = NAN;
            } else if ((clear && painter->transparent == GULLY_TRANSPARENT_SEA) ||
                       (painter->paint != NO_SEA_PAINT && is_painted_sea(painter, &p))) {
                sea[to] = 1;
            } else {
                coloured += is_coloured(p, painter->white);
                heights[to] = channel_value(painter->channel, p);
            }
        }
    return (Tally){coloured, transparent};
}

static void copy_plane(GullyRaster *raster, GullyTerrain *plane, int32_t threads) {
    float *heights = plane->heights;
    if (gully_raster_stored(raster) == GULLY_FLOAT32 &&
        raster->label.row_order != GULLY_SOUTH_FIRST) {
        /* The plane's own array has not been touched, and is released with the raster. */
        plane->heights = plane->layers[0].values = raster->samples;
        raster->samples = heights;
        return;
    }
    const size_t columns = (size_t)raster->label.columns;
    const void *samples = raster->samples;
    const GullySample sample = gully_raster_stored(raster);
#pragma omp parallel for num_threads(threads)
    for (int32_t row = 0; row < raster->label.rows; row++) {
        float *to = heights + (size_t)row * columns;
        const size_t from = gully_raster_row(raster, row);
        for (size_t i = 0; i < columns; i++) to[i] = gully_sample_at(samples, sample, from + i);
    }
}

static bool refuse_colours(const GullyRaster *raster, const Painter *painter, size_t coloured,
                           GullyError *error) {
    return GULLY_FAIL(
        error, GULLY_BAD_DATA,
        "%.3g%% of it is coloured%s, and colours are not heights; give %s--channel brightness "
        "(or red, green, blue, terrarium, terrain-rgb)",
        100.0 * (double)coloured / (double)gully_raster_pixels(raster),
        painter->paint == NO_SEA_PAINT ? "" : " besides the sea",
        painter->paint == NO_SEA_PAINT
            ? "--sea-colour '#RRGGBB' or --sea-colour blue for its ocean, or "
            : "");
}

/* On a map, transparency is how GIS programs mark where there is no survey. */
static GullyTransparent meaning_of_transparent(const GullyImport *import,
                                               const GullyRaster *raster) {
    if (import->transparent != GULLY_TRANSPARENT_AUTO) return import->transparent;
    return raster->label.place.known && import->channel != GULLY_CHANNEL_ALPHA
               ? GULLY_TRANSPARENT_VOID
               : GULLY_TRANSPARENT_IGNORE;
}

static bool pick_channel(const GullyInput *input, GullyRaster *raster, GullyTerrain *plane,
                         GullyError *error) {
    const GullyImport *import = input->import;
    Painter painter = {.channel = import->channel,
                       .transparent = meaning_of_transparent(import, raster),
                       .white = (float)raster->white};
    if (!parse_colour(import->sea_colour, painter.white, &painter, error)) return false;
    const bool encoded = painter.channel >= GULLY_CHANNEL_TERRARIUM;
    if (encoded && (raster->bands < 3 || raster->label.sample != GULLY_UINT8))
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "that --channel needs 8-bit RGB, which this is not");
    if (painter.channel == GULLY_CHANNEL_ALPHA && raster->bands % 2)
        return GULLY_FAIL(error, GULLY_BAD_DATA, "it has no alpha channel");
    raster->measured |= encoded;
    if (raster->bands == 1 && painter.paint == NO_SEA_PAINT) {
        copy_plane(raster, plane, gully_raster_threads(input, raster));
        return true;
    }
    const bool has_sea =
        painter.paint != NO_SEA_PAINT || painter.transparent == GULLY_TRANSPARENT_SEA;
    float *sea = has_sea ? gully_terrain_add_layer(plane, GULLY_LAYER_SEA, error) : NULL;
    if (has_sea && !sea) return false;
    const Tally tally =
        paint_plane(raster, &painter, plane->heights, sea, gully_raster_threads(input, raster));
    if (tally.transparent && painter.transparent == GULLY_TRANSPARENT_IGNORE &&
        painter.channel != GULLY_CHANNEL_ALPHA)
        gully_note(input->notes,
                   "%s: %zu transparent pixels are read as heights; --transparent void or sea "
                   "changes that",
                   input->path, tally.transparent);
    return !tally.coloured || painter.channel != GULLY_CHANNEL_GREY ||
           refuse_colours(raster, &painter, tally.coloured, error);
}

/* ---- Voids ---- */

/* No height is this large: it is some program's mark for a void. */
#define LARGEST_HEIGHT 1e30F
/* A little more than Everest, in feet. */
#define HIGHEST_SURVEY 29100.0F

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

static bool is_usual_mark(float value) {
    static const float marks[] = {-9999, -99999, -999999, 9999, 99999, INT16_MAX, UINT16_MAX};
    for (size_t k = 0; k < GULLY_COUNT(marks); k++)
        if (value == marks[k]) return true;
    return false;
}

/* Ground can lie at such a height too, but not with a cliff of kilometres round it. Where all the
 * rest is 0, the file is a mask. */
static bool is_mark(const float *values, size_t count, float extreme) {
    const bool usual = is_usual_mark(extreme);
    bool ground = extreme < 0;
    for (size_t k = 0; usual && k < count; k++) {
        if (values[k] == extreme) continue;
        if (values[k] / extreme > 0.5F) return false;
        ground |= fabsf(values[k]) > 0;
    }
    return usual && ground;
}

static void find_undeclared(const GullyInput *input, GullyRaster *raster, float *values) {
    const size_t count = gully_raster_pixels(raster);
    for (;; raster->range = gully_extremes(values, count, input->run)) {
        const GullyExtremes range = raster->range;
        const bool int16_void = range.low == INT16_MIN || range.low == INT16_MIN + 1;
        if (input->part)
            input->part->has_mark |=
                int16_void || is_usual_mark(range.low) || is_usual_mark(range.high);
        const float mark = int16_void || is_mark(values, count, range.low) ? range.low
                           : is_mark(values, count, range.high)            ? range.high
                                                                           : NAN;
        if (isnan(mark)) return;
        gully_note(input->notes, "%s: %zu samples of %g are taken as voids", input->path,
                   make_voids(values, count, mark, NAN, gully_raster_threads(input, raster)),
                   (double)mark);
    }
}

static bool is_within(GullyExtremes range, float value) {
    return range.low <= value && value <= range.high;
}

/* Turns the raster's voids, declared or not, into NaN among `values`, which are its samples north
 * first, and finds the range of the rest. It also settles whether 16 bits on a map are heights or
 * shades. */
static void find_voids(const GullyInput *input, GullyRaster *raster, float *values) {
    const GullyLabel *label = &raster->label;
    const size_t count = gully_raster_pixels(raster);
    const float declared = (float)label->nodata, given = (float)input->import->nodata;
    if (raster->mask) apply_mask(raster, values);
    raster->range = gully_extremes(values, count, input->run);
    if (is_within(raster->range, declared) || is_within(raster->range, given) ||
        fmaxf(-raster->range.low, raster->range.high) > LARGEST_HEIGHT) {
        make_voids(values, count, declared, given, gully_raster_threads(input, raster));
        raster->range = gully_extremes(values, count, input->run);
    }
    raster->measured |= !raster->ours && *input->import->height_unit != 0;
    /* Sixteen bits on a map are a survey's heights, unless they were stretched towards white. */
    const bool perhaps = !raster->measured && label->place.known && label->sample == GULLY_UINT16 &&
                         raster->bands < 3;
    const bool surveyed = !raster->ours && (raster->measured || perhaps);
    if (surveyed) find_undeclared(input, raster, values);
    if (input->part) {
        raster->range.low = fminf(raster->range.low, input->part->range.low);
        raster->range.high = fmaxf(raster->range.high, input->part->range.high);
        input->part->range = raster->range;
    }
    if (!surveyed) return;
    raster->measured |= raster->range.high <= HIGHEST_SURVEY || label->place.radius > 0 ||
                        input->import->height_scale != 1;
}

/* A grey PNG's one transparent shade is its nodata. */
static bool flood_transparent_shade(GullyRaster *raster, GullyTerrain *plane, GullyError *error) {
    float *sea = gully_terrain_add_layer(plane, GULLY_LAYER_SEA, error);
    for (uint32_t v = 0; sea && v < plane->surface->vertex_count; v++)
        if (plane->heights[v] == (float)raster->label.nodata) sea[v] = 1, plane->heights[v] = 0;
    raster->label.nodata = (double)NAN;
    return sea != NULL;
}

static GullyTerrain *unit_plane(const GullyRaster *raster, GullyError *error) {
    return gully_terrain_create(
        gully_surface_plane(raster->label.columns, raster->label.rows, 1, 1, error), error);
}

GullyTerrain *gully_pixels_plane(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    GullyTerrain *plane = unit_plane(raster, error);
    const bool floods =
        input->import->transparent == GULLY_TRANSPARENT_SEA && !isnan(raster->label.nodata);
    if (!plane || !pick_channel(input, raster, plane, error) ||
        (floods && !flood_transparent_shade(raster, plane, error))) {
        gully_terrain_destroy(plane);
        return NULL;
    }
    find_voids(input, raster, plane->heights);
    return plane;
}

/* ---- Control maps ---- */

static float packed_colour(Pixel p, float white) {
    const float scale = UINT8_MAX / white;
    return roundf(p.red * scale) * 65536 + roundf(p.green * scale) * 256 + roundf(p.blue * scale);
}

/* Real values are `low` plus `step` times the sample. */
static void map_scale(const GullyRaster *raster, GullyMapKind kind, double *low, double *step) {
    const GullyLabel *label = &raster->label;
    /* A GIS mask of 0 and 1 means all or nothing, not the two darkest shades. */
    const bool as_stored = raster->measured || kind == GULLY_MAP_LABELS || raster->range.high == 1;
    const double unit = raster->unit > 0 ? raster->unit : 1;
    *low = isnan(label->low) ? raster->offset * unit : label->low;
    *step = !isnan(label->low) ? (label->high - label->low) / raster->white
            : as_stored        ? raster->scale * unit
                               : 1 / raster->white;
}

GullyTerrain *gully_pixels_map(const GullyInput *input, GullyRaster *raster, GullyMapKind kind,
                               GullyError *error) {
    GullyTerrain *plane = unit_plane(raster, error);
    if (!plane) return NULL;
    const Painter painter = {.transparent = GULLY_TRANSPARENT_VOID, .white = (float)raster->white};
    const bool coloured =
        paint_plane(raster, &painter, plane->heights, NULL, gully_raster_threads(input, raster))
            .coloured;
    if (coloured && kind != GULLY_MAP_LABELS) {
        gully_set_error(
            error, GULLY_BAD_DATA,
            "it is coloured; paint this map in greys, from black for none to white for most");
        gully_terrain_destroy(plane);
        return NULL;
    }
    find_voids(input, raster, plane->heights);
    double low, step;
    map_scale(raster, kind, &low, &step);
    float *value = plane->heights;
    for (int32_t row = 0; row < raster->label.rows; row++)
        for (size_t i = 0; i < (size_t)raster->label.columns; i++, value++) {
            if (isnan(*value))
                *value = 0;
            else if (coloured)
                *value = packed_colour(pixel_at(raster, gully_raster_row(raster, row) + i),
                                       painter.white);
            else
                *value = (float)(low + step * (double)*value);
        }
    return plane;
}
