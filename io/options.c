/* The settings of reading and writing. */
#include "io/raster/raster.h"

#define NOT_GIVEN ((double)NAN)

const char *const gully_sample_names[] = {"auto", "uint8", "uint16", "int16", "float32", NULL};
const char *const gully_byte_order_names[] = {"auto", "little", "big", NULL};
const char *const gully_row_order_names[] = {"auto", "north-first", "south-first", NULL};

static const char *const shapes[] = {"plane", "octa",       "icosa", "cube",
                                     "tin",   "tin-sphere", "keep",  NULL};
static const char *const borders[] = {"open", "walled", "wrap", "keep", NULL};
static const char *const channels[] = {"grey",       "red",       "green",       "blue", "alpha",
                                       "brightness", "terrarium", "terrain-rgb", NULL};
static const char *const transparents[] = {"auto", "ignore", "void", "sea", NULL};
static const char *const hollows[] = {"sea", "land", NULL};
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
                         .nodata = NOT_GIVEN,
                         .raw_size = {NOT_GIVEN, NOT_GIVEN}};
}

#define AT(member) offsetof(GullyImport, member)
static const GullyField import_fields[] = {
    {"shape", GULLY_FIELD_CHOICE, AT(shape), 0, 0, "the surface to wrap or resample the input onto",
     shapes},
    {"level", GULLY_FIELD_INT, AT(level), -1, GULLY_MAX_LEVEL,
     "its subdivision level; -1 keeps the input's detail", NULL},
    {"points", GULLY_FIELD_INT, AT(points), 0, 1e8,
     "vertices of a Delaunay shape; 0 keeps the input's number", NULL},
    {"planet-radius", GULLY_FIELD_REAL, AT(planet_radius), GULLY_LEAST_LENGTH, GULLY_MOST_LENGTH,
     "metres; the file's, or else Earth's", NULL},
    {"cell-size", GULLY_FIELD_REAL, AT(cell_size), GULLY_LEAST_LENGTH, GULLY_MOST_LENGTH,
     "metres between a plane's samples", NULL},
    {"cell-size-y", GULLY_FIELD_REAL, AT(cell_size_y), GULLY_LEAST_LENGTH, GULLY_MOST_LENGTH,
     "metres between its rows, if that differs", NULL},
    {"height-range", GULLY_FIELD_PAIR, AT(height_range), -GULLY_MOST_LENGTH, GULLY_MOST_LENGTH,
     "metres at black and white, for a picture without units", NULL},
    {"height-scale", GULLY_FIELD_REAL, AT(height_scale), 1e-6, 1e6,
     "multiplies the heights: 0.3048 for feet", NULL},
    {"border", GULLY_FIELD_CHOICE, AT(border), 0, 0,
     "a plane's rim; a raster's is open, and wrap gives a tileable result", borders},
    {"sea-level", GULLY_FIELD_REAL, AT(sea_level), -HUGE_VAL, GULLY_MOST_LENGTH,
     "metres; the file's, or else 0; -inf for no sea", NULL},
    {"sea-grey", GULLY_FIELD_REAL, AT(sea_grey), 0, 255, "this grey (0 to 255) and darker is sea",
     NULL},
    {"sea-colour", GULLY_FIELD_NAME, AT(sea_colour), 0, 0,
     "this colour is sea: #RRGGBB, R,G,B, or blue for any blue", NULL},
    {"sea-mask", GULLY_FIELD_PATH, AT(sea_mask), 0, 0, "a picture in which white is sea", NULL},
    {"hollows", GULLY_FIELD_CHOICE, AT(hollows), 0, 0,
     "ground below sea level that the ocean does not reach", hollows},
    {"channel", GULLY_FIELD_CHOICE, AT(channel), 0, 0, "where a picture holds its heights",
     channels},
    {"transparent", GULLY_FIELD_CHOICE, AT(transparent), 0, 0,
     "what transparent pixels mean; auto is void on a georeferenced map", transparents},
    {"nodata", GULLY_FIELD_REAL, AT(nodata), -1e38, 1e38, "a sample value that means a void", NULL},
    {"terraces", GULLY_FIELD_CHOICE, AT(terraces), 0, 0,
     "an 8-bit picture's steps; auto smooths them when resampling", terraces},
    {"raw-size", GULLY_FIELD_PAIR, AT(raw_size), 1, GULLY_MAX_SIDE, "a raw file's width and height",
     NULL},
    {"raw-type", GULLY_FIELD_CHOICE, AT(raw_type), 0, 0, "a raw file's samples",
     gully_sample_names},
    {"byte-order", GULLY_FIELD_CHOICE, AT(byte_order), 0, 0, "a raw file's byte order",
     gully_byte_order_names},
    {"row-order", GULLY_FIELD_CHOICE, AT(row_order), 0, 0,
     "which row comes first; Unity's raw files are south-first", gully_row_order_names},
};
#undef AT
const GullySchema gully_import_schema = {"input", import_fields, GULLY_COUNT(import_fields)};

GullyOutput gully_output_defaults(void) { return (GullyOutput){.range = {NOT_GIVEN, NOT_GIVEN}}; }

#define AT(member) offsetof(GullyOutput, member)
static const GullyField output_fields[] = {
    {"layer", GULLY_FIELD_NAME, AT(layer), 0, 0,
     "what a raster shows: height, relief, normal, flow or any other layer", NULL},
    {"width", GULLY_FIELD_INT, AT(width), 0, GULLY_MAX_SIDE, "a raster's width; 0 keeps the size",
     NULL},
    {"height", GULLY_FIELD_INT, AT(height), 0, GULLY_MAX_SIDE,
     "its height; 0 keeps the proportions", NULL},
    {"output-range", GULLY_FIELD_PAIR, AT(range), -1e38, 1e38,
     "the values at black and white; the input's, or else the data's", NULL},
    {"output-type", GULLY_FIELD_CHOICE, AT(sample), 0, 0, "a raster's samples", gully_sample_names},
    {"output-bytes", GULLY_FIELD_CHOICE, AT(byte_order), 0, 0,
     "a raw file's byte order; auto is little", gully_byte_order_names},
    {"output-rows", GULLY_FIELD_CHOICE, AT(row_order), 0, 0, "which row comes first; auto is north",
     gully_row_order_names},
    {"rgb", GULLY_FIELD_BOOL, AT(rgb), 0, 0, "give an EXR the channels R, G and B in place of Y",
     NULL},
};
#undef AT
const GullySchema gully_output_schema = {"output", output_fields, GULLY_COUNT(output_fields)};
