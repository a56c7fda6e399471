/* The settings of reading and writing. */
#include "io/raster/raster.h"

#define NOT_GIVEN ((double)NAN)

const char *const gully_sample_names[] = {"auto", "uint8", "uint16", "int16", "float32", NULL};
const char *const gully_byte_order_names[] = {"auto", "little", "big", NULL};
const char *const gully_row_order_names[] = {"auto", "north-first", "south-first", NULL};
const char *const gully_hollows_names[] = {"sea", "land", "auto", NULL};

static const char *const shapes[] = {"plane", "octa",       "icosa", "cube",
                                     "tin",   "tin-sphere", "keep",  NULL};
static const char *const borders[] = {"open", "walled", "wrap", "keep", NULL};
static const char *const channels[] = {"grey",       "red",       "green",       "blue", "alpha",
                                       "brightness", "terrarium", "terrain-rgb", NULL};
static const char *const transparents[] = {"auto", "ignore", "void", "sea", NULL};

static const char *const terraces[] = {"auto", "keep", "smooth", NULL};

GullyImport gully_import_defaults(void) {
    return (GullyImport){.shape = GULLY_KEEP_SHAPE,
                         .level = -1,
                         .planet_radius = NOT_GIVEN,
                         .cell_size = NOT_GIVEN,
                         .cell_size_y = NOT_GIVEN,
                         .height_range = {NOT_GIVEN, NOT_GIVEN},
                         .height_scale = 1,
                         .border = GULLY_KEEP_BORDER,
                         .sea_level = NOT_GIVEN,
                         .sea_grey = NOT_GIVEN,
                         .hollows = GULLY_HOLLOWS_AUTO,
                         .nodata = NOT_GIVEN,
                         .raw_size = {NOT_GIVEN, NOT_GIVEN}};
}

static const GullyField import_fields[] = {
    GULLY_CHOICE(GullyImport, shape, "shape", shapes,
                 "the surface to wrap or resample the input onto"),
    GULLY_RANGE(GullyImport, level, "level", INT, -1, GULLY_MAX_LEVEL,
                "its subdivision level; -1 keeps the input's detail"),
    GULLY_RANGE(GullyImport, points, "points", INT, 0, 1e8,
                "vertices of a Delaunay shape; 0 keeps the input's number"),
    GULLY_RANGE(GullyImport, planet_radius, "planet-radius", REAL, GULLY_LEAST_LENGTH,
                GULLY_MOST_LENGTH, "metres; the file's, or else Earth's"),
    GULLY_RANGE(GullyImport, cell_size, "cell-size", REAL, GULLY_LEAST_LENGTH, GULLY_MOST_LENGTH,
                "metres between a plane's samples"),
    GULLY_RANGE(GullyImport, cell_size_y, "cell-size-y", REAL, GULLY_LEAST_LENGTH,
                GULLY_MOST_LENGTH, "metres between its rows, if that differs"),
    GULLY_RANGE(GullyImport, height_range, "height-range", PAIR, -GULLY_MOST_LENGTH,
                GULLY_MOST_LENGTH, "metres at black and white, for a picture without units"),
    GULLY_RANGE(GullyImport, height_scale, "height-scale", REAL, 1e-6, 1e6,
                "multiplies the heights"),
    GULLY_FIELD(GullyImport, height_unit, "height-unit", NAME,
                "the unit of a file's heights, such as m, ft or us-ft, in place of its own"),
    GULLY_CHOICE(GullyImport, border, "border", borders,
                 "a plane's rim; a raster's is open, and wrap gives a tileable result"),
    GULLY_RANGE(GullyImport, sea_level, "sea-level", REAL, -HUGE_VAL, GULLY_MOST_LENGTH,
                "metres; the file's, or else 0; -inf for no sea"),
    GULLY_RANGE(GullyImport, sea_grey, "sea-grey", REAL, 0, 255,
                "this grey (0 to 255) and darker is sea"),
    GULLY_FIELD(GullyImport, sea_colour, "sea-colour", NAME,
                "this colour is sea: #RRGGBB, R,G,B, or blue for any blue"),
    GULLY_FIELD(GullyImport, sea_mask, "sea-mask", PATH, "a picture in which white is sea"),
    GULLY_CHOICE(GullyImport, hollows, "hollows", gully_hollows_names,
                 "low ground that the ocean does not reach; auto is land in a survey"),
    GULLY_CHOICE(GullyImport, channel, "channel", channels, "where a picture holds its heights"),
    GULLY_CHOICE(GullyImport, transparent, "transparent", transparents,
                 "what transparent pixels mean; auto is void on a georeferenced map"),
    GULLY_FIELD(GullyImport, variable, "variable", NAME, "the grid to read from a NetCDF file"),
    GULLY_RANGE(GullyImport, nodata, "nodata", REAL, -1e38, 1e38,
                "a sample value that means a void"),
    GULLY_CHOICE(GullyImport, terraces, "terraces", terraces,
                 "an 8-bit picture's steps; auto smooths them when resampling"),
    GULLY_RANGE(GullyImport, raw_size, "raw-size", PAIR, 1, GULLY_MAX_SIDE,
                "a raw file's width and height"),
    GULLY_CHOICE(GullyImport, raw_type, "raw-type", gully_sample_names, "a raw file's samples"),
    GULLY_CHOICE(GullyImport, byte_order, "byte-order", gully_byte_order_names,
                 "a raw file's byte order"),
    GULLY_CHOICE(GullyImport, row_order, "row-order", gully_row_order_names,
                 "which row comes first; Unity's raw files are south-first"),
};
const GullySchema gully_import_schema = {"input", import_fields, GULLY_COUNT(import_fields)};

GullyOutput gully_output_defaults(void) { return (GullyOutput){.range = {NOT_GIVEN, NOT_GIVEN}}; }

static const GullyField output_fields[] = {
    GULLY_FIELD(GullyOutput, layer, "layer", NAME,
                "what a raster shows: height, relief, normal, flow or any other layer"),
    GULLY_RANGE(GullyOutput, width, "width", INT, 0, GULLY_MAX_SIDE,
                "a raster's width; 0 keeps the size"),
    GULLY_RANGE(GullyOutput, height, "height", INT, 0, GULLY_MAX_SIDE,
                "its height; 0 keeps the proportions"),
    GULLY_RANGE(GullyOutput, range, "output-range", PAIR, -1e38, 1e38,
                "the values at black and white; the input's, or else the data's"),
    GULLY_CHOICE(GullyOutput, sample, "output-type", gully_sample_names, "a raster's samples"),
    GULLY_CHOICE(GullyOutput, byte_order, "output-bytes", gully_byte_order_names,
                 "a raw file's byte order; auto is little"),
    GULLY_CHOICE(GullyOutput, row_order, "output-rows", gully_row_order_names,
                 "which row comes first; auto is north"),
    GULLY_FIELD(GullyOutput, rgb, "rgb", BOOL, "give an EXR the channels R, G and B in place of Y"),
    GULLY_FIELD(GullyOutput, metres, "metres", BOOL,
                "write a GIS file's heights in metres, not in the input's unit"),
};
const GullySchema gully_output_schema = {"output", output_fields, GULLY_COUNT(output_fields)};
