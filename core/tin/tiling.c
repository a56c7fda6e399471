#include "core/tin/tiling.h"
#include <gully/lanes.h>

/* A tile's grid should fit the cache. Its points reach 1 past its border, and see 1 further. */
static const double tile_side = 64, margin = 2.5, overlap = 0.01;

GullyVec3 gully_unit_turn(double turns) {
    float sine, cosine;
    vf_sincos((float)(2 * GULLY_PI * turns), &sine, &cosine);
    return gully_unit(gully_vec3((double)cosine, (double)sine, 0));
}

/* Hexagonal packing puts 1.155 points on each unit of area. */
static uint32_t capacity_for(double width, double height) {
    return (uint32_t)(1.2 * (width + 4 * margin) * (height + 4 * margin)) + GULLY_RING;
}

static bool cut_rectangle(GullyPoissonTiling *tiling, GullyError *error) {
    const uint32_t columns = 1 + (uint32_t)(tiling->width / tile_side),
                   rows = 1 + (uint32_t)(tiling->height / tile_side);
    const double width = tiling->width / columns, height = tiling->height / rows;
    tiling->spread = 0.5 * sqrt(width * width + height * height);
    tiling->half = 0.5 * fmax(width, height) + margin;
    tiling->capacity = capacity_for(width, height);
    tiling->count = columns * rows;
    tiling->tiles = gully_allocate(tiling->count, sizeof *tiling->tiles, error);
    const float across = (float)(width / 2 + overlap), along = (float)(height / 2 + overlap);
    for (uint32_t row = 0, k = 0; tiling->tiles && row < rows; row++)
        for (uint32_t column = 0; column < columns; column++, k++) {
            const uint32_t beside = rows > 1 ? columns + 1 : 1;
            tiling->tiles[k] = (GullyPoissonTile){
                .middle = {(column + 0.5) * width, (row + 0.5) * height, 0},
                .east = {1, 0, 0},
                .north = {0, 1, 0},
                .bounds = {{1, 0, 0, across},
                           {-1, 0, 0, across},
                           {0, 1, 0, along},
                           {0, -1, 0, along}},
                .colour = (int32_t)(row % 2 * 2 + column % 2),
                .nearby_first = k > beside ? k - beside : 0,
                .nearby_end = k + beside < tiling->count ? k + beside + 1 : tiling->count};
        }
    return tiling->tiles != NULL;
}

/* The directions d with dot(d, axis) >= level, in a tile's projection. */
static GullyBound sphere_bound(const GullyPoissonTile *tile, double radius, GullyVec3 axis,
                               double level) {
    const double scale = 1 / sqrt(1 - level * level),
                 ahead = gully_dot(axis, tile->middle) / radius;
    return (GullyBound){(float)(scale * gully_dot(axis, tile->east)),
                        (float)(scale * gully_dot(axis, tile->north)),
                        (float)(-scale * (ahead + level) / (4 * radius)),
                        (float)(scale * (ahead - level) * radius + overlap)};
}

/* One at each pole, and an even number elsewhere, so that colours alternate all the way round. */
static uint32_t sectors_in(uint32_t band, uint32_t last) {
    return band == 0 || band == last
               ? 1
               : 2 * (uint32_t)ceil(last * gully_unit_turn(0.5 * band / last).y - 0.2);
}

static GullyPoissonTile sphere_tile(double radius, uint32_t band, uint32_t last, uint32_t sector,
                                    uint32_t sectors) {
    const GullyVec3 down = gully_unit_turn(0.5 * band / last),
                    out = gully_unit_turn((sector + 0.5) / sectors);
    const GullyVec3 up = {down.y * out.x, down.y * out.y, down.x};
    GullyPoissonTile tile = {.middle = gully_scale(up, radius),
                             .east = {-out.y, out.x, 0},
                             .colour = (int32_t)(band % 2 * 2 + sector % 2)};
    tile.north = gully_cross(up, tile.east);
    for (int32_t k = 0; k < 4; k++) tile.bounds[k].constant = INFINITY;
    if (band > 0)
        tile.bounds[0] = sphere_bound(&tile, radius, gully_vec3(0, 0, -1),
                                      -gully_unit_turn(0.5 * (band - 0.5) / last).x);
    if (band < last)
        tile.bounds[1] = sphere_bound(&tile, radius, gully_vec3(0, 0, 1),
                                      gully_unit_turn(0.5 * (band + 0.5) / last).x);
    if (sectors > 1) {
        tile.bounds[2] =
            sphere_bound(&tile, radius, gully_unit_turn((double)sector / sectors + 0.25), 0);
        tile.bounds[3] =
            sphere_bound(&tile, radius, gully_unit_turn((sector + 1.0) / sectors - 0.25), 0);
    }
    return tile;
}

static bool cut_sphere(GullyPoissonTiling *tiling, GullyError *error) {
    /* Small tiles keep the projection's stretch low, but under 6 wide their colours would meet. */
    const double radius = tiling->radius, side = gully_clamp(0.4 * radius, 8, tile_side);
    const uint32_t last = (uint32_t)fmax(2, floor(GULLY_PI * radius / side));
    const double height = GULLY_PI * radius / last;
    tiling->spread = 0.85 * height;
    const GullyVec3 edge = gully_unit_turn((0.8 * height + margin) / radius / (4 * GULLY_PI));
    tiling->half = 2 * radius * edge.y / edge.x;
    tiling->capacity = capacity_for(1.25 * height, height);
    tiling->count = 0;
    for (uint32_t band = 0; band <= last; band++) tiling->count += sectors_in(band, last);
    tiling->tiles = gully_allocate(tiling->count, sizeof *tiling->tiles, error);
    for (uint32_t band = 0, first = 0; tiling->tiles && band <= last; band++) {
        const uint32_t sectors = sectors_in(band, last);
        for (uint32_t sector = 0; sector < sectors; sector++) {
            GullyPoissonTile *tile = &tiling->tiles[first + sector];
            *tile = sphere_tile(radius, band, last, sector, sectors);
            tile->nearby_first = band > 0 ? first - sectors_in(band - 1, last) : 0;
            tile->nearby_end = first + sectors + (band < last ? sectors_in(band + 1, last) : 0);
        }
        first += sectors;
    }
    return tiling->tiles != NULL;
}

bool gully_tiling_cut(GullyPoissonTiling *tiling, GullyError *error) {
    return tiling->radius > 0 ? cut_sphere(tiling, error) : cut_rectangle(tiling, error);
}
