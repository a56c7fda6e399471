#include "world/pattern.h"
#include <gully/maths.h>

/* Each of these cells holds a point at most. */
enum { CELLS_PER_UNIT = 2 };

static bool is_clear(const GullyPattern *pattern, const int32_t *cells, GullyPatternPoint dart) {
    const int32_t count = pattern->side * CELLS_PER_UNIT;
    const int32_t reach = gully_mini((int32_t)(dart.apart * CELLS_PER_UNIT) + 1, count / 2);
    const int32_t column = (int32_t)(dart.x * CELLS_PER_UNIT);
    const int32_t row = (int32_t)(dart.y * CELLS_PER_UNIT);
    const float side = (float)pattern->side;
    for (int32_t j = row - reach; j <= row + reach; j++) {
        const int32_t *line = cells + (j + count) % count * count;
        for (int32_t i = column - reach; i <= column + reach; i++) {
            const int32_t held = line[i < 0 ? i + count : i >= count ? i - count : i];
            if (!held) continue;
            float x = fabsf(pattern->points[held - 1].x - dart.x);
            float y = fabsf(pattern->points[held - 1].y - dart.y);
            x = x > side / 2 ? side - x : x, y = y > side / 2 ? side - y : y;
            if (x * x + y * y < dart.apart * dart.apart) return false;
        }
    }
    return true;
}

bool gully_pattern_make(GullyPattern *pattern, int32_t side, uint64_t seed, GullyError *error) {
    const int32_t across = side * CELLS_PER_UNIT;
    *pattern = (GullyPattern){.side = side};
    pattern->points =
        gully_allocate(2 * (size_t)side * (size_t)side, sizeof *pattern->points, error);
    int32_t *cells = gully_allocate((size_t)across * (size_t)across, sizeof *cells, error);
    const bool ok = pattern->points && cells;
    /* Places lie on a fine lattice, so that none rounds up to the side. */
    const uint64_t steps = 1024 * (uint64_t)side;
    uint64_t counter = 0;
    for (double apart = side / 3.0; ok && apart > 1;) {
        apart = fmax(apart * 0.9, 1);
        const int32_t darts = (int32_t)((apart > 1 ? 2 : 10) * side * side / (apart * apart));
        for (int32_t k = 0; k < darts; k++) {
            const uint64_t bits = gully_random(seed, counter++);
            const GullyPatternPoint dart = {(float)(bits % steps) / 1024,
                                            (float)((bits >> 32) % steps) / 1024, (float)apart};
            if (!is_clear(pattern, cells, dart)) continue;
            pattern->points[pattern->count++] = dart;
            cells[(int32_t)(dart.y * CELLS_PER_UNIT) * across +
                  (int32_t)(dart.x * CELLS_PER_UNIT)] = pattern->count;
        }
    }
    gully_free(cells);
    return ok;
}
