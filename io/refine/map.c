#include "io/refine/map.h"
#include "io/terrain/origin.h"
#include "io/text.h"
#include <string.h>

bool gully_parse_region(const char *text, GullyRegion *region, GullyError *error) {
    double *const parts[] = {&region->west, &region->south, &region->east, &region->north};
    const char *cursor = text;
    for (size_t k = 0; k < GULLY_COUNT(parts); k++) {
        const size_t length = strcspn(cursor, ",");
        *parts[k] = gully_number_in(cursor, length);
        if (!(fabs(*parts[k]) <= 360) || cursor[length] != (k + 1 < GULLY_COUNT(parts) ? ',' : 0))
            return GULLY_FAIL(error, GULLY_INVALID,
                              "--region takes WEST,SOUTH,EAST,NORTH in degrees, not '%s'", text);
        cursor += length + 1;
    }
    if (region->east < region->west) region->east += 360;
    if (!(region->west < region->east && region->east - region->west <= 360))
        return GULLY_FAIL(error, GULLY_INVALID,
                          "--region's WEST and EAST must differ, by 360 degrees at most");
    return (-90 <= region->south && region->south < region->north && region->north <= 90) ||
           GULLY_FAIL(error, GULLY_INVALID,
                      "--region's SOUTH must be below its NORTH, and both from -90 to 90");
}

bool gully_refined_map(GullyRefinedMap *map, const GullyTerrain *input, int32_t depth,
                       GullyError *error) {
    const GullySurface *surface = input->surface;
    GullyRefinedGrid grid;
    if (!gully_refined_grid(surface, depth, &grid, error)) return false;
    *map = (GullyRefinedMap){.input = input, .depth = depth, .spacing = grid.spacing};
    GullyLabel *label = &map->label;
    *label = input->origin ? input->origin->source : gully_label_blank();
    label->columns = grid.columns;
    label->rows = grid.rows;
    label->border = surface->border;
    if (surface->radius > 0) return true;

    const double share = ldexp(1, -depth);
    label->cell_x = surface->cell_x * share;
    label->cell_y = surface->cell_y * share;
    /* The first pixel shrinks round its centre. */
    const GullyPlace coarse = gully_plane_label(input).place;
    label->place = coarse;
    double *t = label->place.transform;
    gully_place_point(&coarse, (1 - share) / 2, (1 - share) / 2, &t[0], &t[3]);
    for (size_t k = 0; k < GULLY_COUNT(coarse.transform); k++) t[k] *= k % 3 ? share : 1;
    return true;
}

static bool set_size(GullyRefinedMap *map, double columns, double rows, GullyError *error) {
    if (fmax(columns, rows) > GULLY_MAX_REFINED_SIDE)
        return GULLY_FAIL(error, GULLY_INVALID,
                          "this map would be %.0f x %.0f pixels, and the limit is %d a side",
                          columns, rows, GULLY_MAX_REFINED_SIDE);
    map->label.columns = (int32_t)columns;
    map->label.rows = (int32_t)rows;
    map->label.border = GULLY_BORDER_OPEN;
    map->label.even_rows = false;
    map->label.planet_radius = map->input->surface->radius;
    return true;
}

bool gully_refined_map_unwrap(GullyRefinedMap *map, GullyError *error) {
    const GullySurface *sphere = map->input->surface;
    const GullyView coarse = gully_view(sphere, GULLY_PROJECTION_MAP, 0);
    GullyLabel *label = &map->label;
    if (!set_size(map, ldexp(coarse.width, map->depth), ldexp(coarse.height, map->depth), error))
        return false;
    double cells[2];
    gully_view_cells(sphere, &(GullyView){.width = label->columns, .height = label->rows}, cells);
    label->cell_x = cells[0];
    label->cell_y = cells[1];
    gully_origin_place(map->input, label);
    map->projection = GULLY_REFINED_EQUIRECTANGULAR;
    return true;
}

/* Widens `box` (least and most x, then y) to hold a place. False if that is on the far side. */
static bool reach(const GullyRefinedMap *map, double longitude, double latitude, double box[4]) {
    const GullyVec3 up = gully_direction(latitude, longitude);
    const double along = gully_dot(up, map->centre);
    const double scale = 2 * map->input->surface->radius / (1 + along);
    const double x = scale * gully_dot(up, map->east), y = scale * gully_dot(up, map->north);
    box[0] = fmin(box[0], x);
    box[1] = fmax(box[1], x);
    box[2] = fmin(box[2], y);
    box[3] = fmax(box[3], y);
    return along > -1e-9;
}

static bool bound_region(const GullyRefinedMap *map, GullyRegion region, double box[4]) {
    enum { STEPS = 4096 };
    bool near = true;
    for (int32_t k = 0; k <= STEPS; k++) {
        const double longitude = region.west + (region.east - region.west) * k / STEPS;
        const double latitude = region.south + (region.north - region.south) * k / STEPS;
        near = near && reach(map, longitude, region.south, box) &&
               reach(map, longitude, region.north, box) && reach(map, region.west, latitude, box) &&
               reach(map, region.east, latitude, box);
    }
    return near;
}

bool gully_refined_map_region(GullyRefinedMap *map, GullyRegion region, GullyError *error) {
    const double radius = map->input->surface->radius, cell = map->spacing;
    if (radius == 0)
        return GULLY_FAIL(error, GULLY_INVALID,
                          "--region needs a planet; cut a flat map with --crop");
    const double longitude = remainder((region.west + region.east) / 2, 360);
    /* A cap or a ring lies round its pole. */
    const double middle = (region.south + region.north) / 2;
    const double latitude = region.east - region.west == 360 ? copysign(90, middle) : middle;
    map->centre = gully_direction(latitude, longitude);
    map->east = gully_direction(0, longitude + 90);
    map->north = gully_cross(map->centre, map->east);
    double box[4] = {0};
    if (!bound_region(map, region, box))
        return GULLY_FAIL(error, GULLY_INVALID,
                          "--region must lie within 90 degrees of its middle; leave it out for a "
                          "map of the whole planet");
    /* One pixel is centred on the middle. */
    const double left = floor(box[0] / cell), top = ceil(box[3] / cell);
    if (!set_size(map, ceil(box[1] / cell) - left + 1, top - floor(box[2] / cell) + 1, error))
        return false;
    GullyLabel *label = &map->label;
    label->cell_x = label->cell_y = cell;
    label->place =
        (GullyPlace){.known = true,
                     .unit = 1,
                     .radius = gully_is_earth(radius) ? 0 : radius,
                     .transform = {(left - 0.5) * cell, cell, 0, (top + 0.5) * cell, 0, -cell}};
    snprintf(label->place.crs, sizeof label->place.crs,
             "+proj=stere +lat_0=%s +lon_0=%s +k=1 +R=%s +units=m +type=crs",
             gully_number_text(latitude).text, gully_number_text(longitude).text,
             gully_number_text(radius).text);
    map->projection = GULLY_REFINED_STEREOGRAPHIC;
    return true;
}

GullyVec3 gully_refined_direction(const GullyRefinedMap *map, double column, double row) {
    const double *t = map->label.place.transform, radius = map->input->surface->radius;
    const double x = t[0] + t[1] * (column + 0.5), y = t[3] + t[5] * (row + 0.5);
    if (map->projection == GULLY_REFINED_EQUIRECTANGULAR) return gully_direction(y, x);
    const double u = x / radius, v = y / radius, off = (u * u + v * v) / 4;
    const GullyVec3 aside = gully_add(gully_scale(map->east, u), gully_scale(map->north, v));
    return gully_scale(gully_add(gully_scale(map->centre, 1 - off), aside), 1 / (1 + off));
}

double gully_refined_taper(const GullyRefinedMap *map, double row) {
    const double *t = map->label.place.transform;
    return gully_direction(t[3] + t[5] * (row + 0.5), 0).x;
}

GullyLabel gully_refined_label(const GullyRefinedMap *map, GullyRefineWindow window) {
    GullyLabel label = map->label;
    const bool whole = window.i == 0 && window.j == 0 && window.columns == label.columns &&
                       window.rows == label.rows;
    if (!whole && label.border == GULLY_BORDER_WRAP) label.border = GULLY_BORDER_OPEN;
    label.columns = window.columns;
    label.rows = window.rows;
    double *t = label.place.transform;
    gully_place_point(&map->label.place, window.i, window.j, &t[0], &t[3]);
    return label;
}

GullyTerrain *gully_refined_outline(const GullyRefinedMap *map, GullyRefineWindow window,
                                    GullyError *error) {
    const GullyLabel label = gully_refined_label(map, window);
    GullyTerrain *plane = gully_terrain_create(
        gully_surface_plane(label.columns, label.rows, label.cell_x, label.cell_y, error), error);
    if (plane && gully_origin_require(plane, error)) {
        plane->origin->source = label;
        plane->surface->border = label.border;
        plane->sea_level = map->input->sea_level;
        plane->surveyed = map->input->surveyed;
        if (map->projection != GULLY_REFINED_CHARTS || gully_origin_taper_rows(plane, error))
            return plane;
    }
    gully_terrain_destroy(plane);
    return NULL;
}
