#include "core/noise/parcels.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 8192, MAX_COORDINATE = 1000000000, MAX_BOXES = GULLY_PATH_SIZE / 2 };

#define BLANKS " \t"

/* From `low` to `high` inclusive, along x and y. */
typedef struct Box {
    int32_t low[2], high[2];
} Box;

typedef struct OwnedList {
    Box boxes[MAX_BOXES];
    int32_t count;
    Box bounds;
} OwnedList;

static bool read_coordinate(const char **text, int32_t *value) {
    char *end = NULL;
    const long long number = strtoll(*text, &end, 10);
    if (end == *text || number < -MAX_COORDINATE || number > MAX_COORDINATE) return false;
    *value = (int32_t)number;
    *text = end;
    return true;
}

static bool read_sign(const char **text, const char *sign) {
    const char *start = *text + strspn(*text, BLANKS);
    if (strncmp(start, sign, strlen(sign)) != 0) return false;
    *text = start + strlen(sign);
    return true;
}

/* "3" or "3..7" */
static bool read_span(const char **text, Box *box, int axis) {
    int32_t first = 0;
    if (!read_coordinate(text, &first)) return false;
    int32_t last = first;
    if (read_sign(text, "..") && !read_coordinate(text, &last)) return false;
    box->low[axis] = gully_mini(first, last);
    box->high[axis] = gully_maxi(first, last);
    return true;
}

static void include(Box *bounds, Box box) {
    for (int axis = 0; axis < 2; axis++) {
        bounds->low[axis] = gully_mini(bounds->low[axis], box.low[axis]);
        bounds->high[axis] = gully_maxi(bounds->high[axis], box.high[axis]);
    }
}

static bool read_list(const char *text, OwnedList *list, GullyError *error) {
    list->count = 0;
    list->bounds = (Box){{MAX_COORDINATE, MAX_COORDINATE}, {-MAX_COORDINATE, -MAX_COORDINATE}};
    while (*(text += strspn(text, BLANKS ",;"))) {
        const char *start = text;
        Box *box = &list->boxes[list->count++];
        if (!read_span(&text, box, 0) || !read_sign(&text, ",") || !read_span(&text, box, 1) ||
            !strchr(BLANKS ",;", *text))
            return GULLY_FAIL(error, GULLY_INVALID,
                              "owned lists parcels as X,Y or X1..X2,Y1..Y2, not as '%.24s'", start);
        include(&list->bounds, *box);
    }
    return true;
}

static bool check_bounds(Box bounds, int32_t padding, GullyError *error) {
    for (int axis = 0; axis < 2; axis++)
        if ((int64_t)bounds.high[axis] - bounds.low[axis] + 2 * (int64_t)padding >= MAX_SIDE)
            return GULLY_FAIL(error, GULLY_INVALID,
                              "the parcels and their padding span more than %d a side", MAX_SIDE);
    return true;
}

bool gully_parcels_check(const GullyNoiseSettings *settings, GullyError *error) {
    OwnedList list;
    return read_list(settings->owned, &list, error) &&
           (list.count || *settings->image ||
            GULLY_FAIL(error, GULLY_INVALID, "owned lists no parcel")) &&
           check_bounds(list.bounds, settings->padding, error);
}

static uint16_t *parcel_at(Parcels *parcels, int32_t x, int32_t y) {
    return &parcels->distances[(y - parcels->south) * parcels->columns + (x - parcels->west)];
}

static bool inside(const Parcels *parcels, int32_t i, int32_t j) {
    return i >= 0 && j >= 0 && i < parcels->columns && j < parcels->rows;
}

static int32_t distance(const Parcels *parcels, int32_t i, int32_t j) {
    return inside(parcels, i, j) ? parcels->distances[j * parcels->columns + i] : 0;
}

/* One of the two sweeps of a distance transform (Rosenfeld and Pfaltz 1966). */
static void sweep(Parcels *parcels, int32_t step) {
    for (int32_t j = step > 0 ? 0 : parcels->rows - 1; inside(parcels, 0, j); j += step)
        for (int32_t i = step > 0 ? 0 : parcels->columns - 1; inside(parcels, i, j); i += step) {
            int32_t nearest = distance(parcels, i - step, j);
            for (int32_t across = -1; across <= 1; across++)
                nearest = gully_mini(nearest, distance(parcels, i + across, j - step));
            uint16_t *own = &parcels->distances[j * parcels->columns + i];
            *own = (uint16_t)gully_mini(*own, nearest + 1);
        }
}

static void mark_owned(Parcels *parcels, const OwnedList *list, const GullyTerrain *map) {
    for (const Box *box = list->boxes; box < list->boxes + list->count; box++)
        for (int32_t y = box->low[1]; y <= box->high[1]; y++)
            memset(parcel_at(parcels, box->low[0], y), 0,
                   (size_t)(box->high[0] - box->low[0] + 1) * sizeof(uint16_t));
    for (int32_t j = 0; map && j < map->surface->rows; j++)
        for (int32_t i = 0; i < map->surface->columns; i++)
            if (map->heights[j * map->surface->columns + i] > 0.5F)
                *parcel_at(parcels, i, map->surface->rows - 1 - j) = 0;
}

Parcels *gully_parcels_create(const GullyNoiseSettings *settings, const GullyTerrain *map,
                              GullyError *error) {
    OwnedList list;
    if (!read_list(settings->owned, &list, error)) return NULL;
    if (map)
        include(&list.bounds, (Box){{0, 0}, {map->surface->columns - 1, map->surface->rows - 1}});
    if (!check_bounds(list.bounds, settings->padding, error)) return NULL;
    const int32_t columns = list.bounds.high[0] - list.bounds.low[0] + 1 + 2 * settings->padding;
    const int32_t rows = list.bounds.high[1] - list.bounds.low[1] + 1 + 2 * settings->padding;
    const size_t count = (size_t)columns * (size_t)rows;
    Parcels *parcels = gully_allocate(1, sizeof *parcels + count * sizeof(uint16_t), error);
    if (!parcels) return NULL;
    parcels->west = list.bounds.low[0] - settings->padding;
    parcels->south = list.bounds.low[1] - settings->padding;
    parcels->columns = columns;
    parcels->rows = rows;
    parcels->size = settings->parcel_size;
    for (size_t k = 0; k < count; k++) parcels->distances[k] = (uint16_t)settings->reach;
    mark_owned(parcels, &list, map);
    sweep(parcels, 1);
    sweep(parcels, -1);
    for (size_t k = 0; k < count; k++)
        parcels->highest = (uint16_t)gully_maxi(parcels->highest, parcels->distances[k]);
    return parcels;
}

/* The height where parcels meet: their mean, or 0 if one is owned, so that it stays flat. */
static double meeting(int32_t a, int32_t b, int32_t c, int32_t d) {
    return a && b && c && d ? (a + b + c + d) / 4.0 : 0;
}

float gully_parcels_height(const Parcels *parcels, double x, double y) {
    const double u = x / parcels->size - parcels->west, v = y / parcels->size - parcels->south;
    if (!(u >= 0 && v >= 0 && u < parcels->columns && v < parcels->rows)) return 0;
    const int32_t i = (int32_t)u, j = (int32_t)v;
    /* Bilinear over the quarter between the parcel's centre and its nearest corner. */
    const double east = 2 * (u - i) - 1, north = 2 * (v - j) - 1;
    const int32_t next_i = east < 0 ? i - 1 : i + 1, next_j = north < 0 ? j - 1 : j + 1;
    const int32_t own = distance(parcels, i, j), beside = distance(parcels, next_i, j);
    const int32_t above = distance(parcels, i, next_j), far = distance(parcels, next_i, next_j);
    const double s = fabs(east), t = fabs(north);
    const double middle = (1 - s) * own + s * meeting(own, own, beside, beside);
    const double edge =
        (1 - s) * meeting(own, own, above, above) + s * meeting(own, beside, above, far);
    return (float)((1 - t) * middle + t * edge);
}

bool gully_parcels_touch(const Parcels *parcels, double x, double y, double radius) {
    const double u = x / parcels->size - parcels->west, v = y / parcels->size - parcels->south;
    const double reach = radius / parcels->size;
    if (isnan(u + v + reach)) return false;
    const int32_t clear = distance(parcels, (int32_t)gully_clamp(u + 1, 0, MAX_SIDE + 1) - 1,
                                   (int32_t)gully_clamp(v + 1, 0, MAX_SIDE + 1) - 1);
    if (clear - 1 > reach) return false;
    const int32_t west = (int32_t)gully_clamp(u - reach - 1, 0, parcels->columns);
    const int32_t east = (int32_t)gully_clamp(u + reach, 0, parcels->columns - 1);
    const int32_t south = (int32_t)gully_clamp(v - reach - 1, 0, parcels->rows);
    const int32_t north = (int32_t)gully_clamp(v + reach, 0, parcels->rows - 1);
    for (int32_t j = south; j <= north; j++)
        for (int32_t i = west; i <= east; i++) {
            const double dx = u - gully_clamp(u, i, i + 1), dy = v - gully_clamp(v, j, j + 1);
            if (!distance(parcels, i, j) && dx * dx + dy * dy <= reach * reach) return true;
        }
    return false;
}
