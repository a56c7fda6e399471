/* Plain C, built for each instruction set with the compiler's fastest arithmetic. */
#include "kernels/droplets/textbook/loop.h"
#include <gully/lanes.h>
#include <string.h>

enum { REACH = GULLY_TEXTBOOK_REACH, SPAN = GULLY_TEXTBOOK_SPAN };

typedef struct Constants {
    float inertia, capacity, least_capacity, erosion, deposition, kept_water, gravity;
    int32_t lifetime;
} Constants;

typedef struct Sample {
    ptrdiff_t cell;
    float across, down; /* within the cell */
    float height, slope_x, slope_y;
} Sample;

GULLY_LANES_INLINE Sample sample_at(const float *heights, ptrdiff_t stride, float x, float y) {
    Sample at = {(int32_t)y * stride + (int32_t)x, x - floorf(x), y - floorf(y), 0, 0, 0};
    const float *north = heights + at.cell, *south = north + stride;
    const float north_rise = north[1] - north[0], south_rise = south[1] - south[0];
    const float on_north = north[0] + north_rise * at.across;
    at.slope_x = north_rise + (south_rise - north_rise) * at.down;
    at.slope_y = south[0] + south_rise * at.across - on_north;
    at.height = on_north + at.slope_y * at.down;
    return at;
}

GULLY_LANES_INLINE void share_out(float *layer, ptrdiff_t stride, Sample at, float amount) {
    float *north = layer + at.cell, *south = north + stride;
    const float to_south = amount * at.down, to_north = amount - to_south;
    north[0] += to_north * (1 - at.across);
    north[1] += to_north * at.across;
    south[0] += to_south * (1 - at.across);
    south[1] += to_south * at.across;
}

GULLY_LANES_INLINE void brush_at_once(const GullyTextbook *map, ptrdiff_t cell, float depth) {
    for (int32_t j = 0; j < SPAN; j++) {
        float *row = map->heights + cell + (j - REACH) * map->stride - REACH;
        for (int32_t i = 0; i < SPAN; i++) row[i] -= depth * map->brush[j][i];
    }
}

GULLY_LANES_INLINE void run_droplet(GullyTextbook *map, Constants k, float x, float y,
                                    bool deferred) {
    const float east = (float)(map->columns - 1), south = (float)(map->rows - 1);
    float heading_x = 0, heading_y = 0, speed = 1, water = 1, load = 0, deposited = 0;
    int32_t age = 0;
    for (; age < k.lifetime; age++) {
        const Sample here = sample_at(map->heights, map->stride, x, y);
        heading_x = k.inertia * heading_x - (1 - k.inertia) * here.slope_x;
        heading_y = k.inertia * heading_y - (1 - k.inertia) * here.slope_y;
        const float square = heading_x * heading_x + heading_y * heading_y;
        if (square < 1e-30F) break;
        const float scale = 1 / sqrtf(square);
        heading_x *= scale;
        heading_y *= scale;
        x += heading_x;
        y += heading_y;
        if (x < 0 || x >= east || y < 0 || y >= south) break;

        const float descent = here.height - sample_at(map->heights, map->stride, x, y).height;
        const float spare = fmaxf(descent * speed * water * k.capacity, k.least_capacity) - load;
        if (descent < 0 || spare < 0) {
            const float dropped = descent < 0 ? fminf(-descent, load) : -spare * k.deposition;
            share_out(map->heights, map->stride, here, dropped);
            load -= dropped;
            deposited += dropped;
        } else {
            const float depth = fminf(spare * k.erosion, descent);
            if (deferred)
                map->cuts[here.cell] += depth;
            else
                brush_at_once(map, here.cell, depth);
            load += depth;
        }
        speed = sqrtf(fmaxf(speed * speed + descent * k.gravity, 0));
        water *= k.kept_water;
    }
    map->steps += (uint64_t)age;
    map->deposited += (double)deposited;
}

/* The brush is symmetric, so each vertex can gather from the cuts round it. */
static void brush_waiting_cuts(const GullyTextbook *map) {
    const int32_t columns = map->columns;
    for (int32_t row = 0; row < map->rows; row++) {
        float *restrict heights = map->heights + row * map->stride;
        for (int32_t j = 0; j < SPAN; j++) {
            const float *restrict cuts = map->cuts + (row + j - REACH) * map->stride - REACH;
            const float *restrict weights = map->brush[j];
            for (int32_t column = 0; column < columns; column++)
                for (int32_t i = 0; i < SPAN; i++) heights[column] -= weights[i] * cuts[column + i];
        }
    }
    memset(map->cuts, 0, (size_t)(map->rows * map->stride) * sizeof(float));
}

void GULLY_LANES_NAME(gully_textbook_rain)(GullyTextbook *map, uint64_t until) {
    const GullyDropletSettings *s = map->settings;
    const Constants constants = {(float)s->inertia, (float)s->capacity,   (float)s->min_capacity,
                                 (float)s->erosion, (float)s->deposition, 1 - (float)s->evaporation,
                                 (float)s->gravity, s->lifetime};
    const double short_of_rim = 0.999999;
    const double width = short_of_rim * (map->columns - 1), height = short_of_rim * (map->rows - 1);
    for (; map->droplets < until; map->droplets++) {
        const float x = (float)(width * gully_random_unit(s->seed, 2 * map->droplets));
        const float y = (float)(height * gully_random_unit(s->seed, 2 * map->droplets + 1));
        if (map->cuts)
            run_droplet(map, constants, x, y, true);
        else
            run_droplet(map, constants, x, y, false);
    }
    if (map->cuts) brush_waiting_cuts(map);
}
