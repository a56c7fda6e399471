/* One octave against the textbook algorithms, written plainly in long double. */
#include "core/noise/lattice.h"
#include "core/noise/program.h"
#include "tests/support/support.h"

typedef long double Real;

typedef struct Place {
    const Octave *octave;
    int dimensions;
    int64_t cell[3];
    Real rest[3];
} Place;

static Real gradient_at(const Place *place, const int step[3], int axis) {
    static const uint32_t keys[] = {KEY_X, KEY_Y, KEY_Z};
    uint32_t key = place->octave->key;
    for (int a = 0; a < 3 && a < place->dimensions; a++)
        key += (uint32_t)(place->cell[a] + step[a]) * keys[a];
    return (int32_t)(key * (key >> 13) << 8 * axis) / 0x1p31L;
}

static Place place_of(const Octave *octave, int dimensions, const double point[3], bool sheared) {
    Place place = {octave, dimensions, {0}, {0}};
    Real sum = 0;
    for (int a = 0; a < dimensions; a++) sum += point[a];
    const Real lean = sheared ? sum * (sqrtl(dimensions + 1) - 1) / dimensions : 0;
    for (int a = 0; a < dimensions; a++) {
        const Real cells = (point[a] + lean) / octave->wavelength + octave->phase[a];
        place.cell[a] = (int64_t)floorl(cells);
        place.rest[a] = cells - floorl(cells);
    }
    return place;
}

/* Sums over every corner of the cube, so it needs no ordering of the coordinates. */
static Real gradient_reference(const Place *place, bool simplex) {
    const int n = place->dimensions;
    Real total = 0;
    for (int corner = 0; corner < 1 << n; corner++) {
        const int step[] = {corner & 1, corner >> 1 & 1, corner >> 2};
        Real sum = 0, rise = 0, distance = 0, weight = 1;
        for (int a = 0; a < 3 && a < n; a++) sum += place->rest[a] - step[a];
        for (int a = 0; a < 3 && a < n; a++) {
            const Real d =
                place->rest[a] - step[a] - (simplex ? sum * (1 - 1 / sqrtl(n + 1)) / n : 0);
            const Real t = 1 - fabsl(d);
            rise += gradient_at(place, step, a) * d;
            distance += d * d;
            weight *= 6 * powl(t, 5) - 15 * powl(t, 4) + 10 * powl(t, 3);
        }
        total += rise * (simplex ? powl(fmaxl(0.5L - distance, 0), 3) : weight);
    }
    const Real limit = simplex ? (n == 2 ? 0.04L : 8 * 0.0044L) : (n == 2 ? 0.65L : 0.7L);
    const Real t = fminl(fmaxl(total / limit, -1), 1);
    return 1.5L * t - 0.5L * t * t * t;
}

/* Searches two cells out, which is one more than Gully does. */
static Real cellular_reference(const Place *place, bool edge) {
    Real first = 1, second = 1;
    for (int k = 0; k < (place->dimensions == 2 ? 25 : 125); k++) {
        const int step[] = {k % 5 - 2, k / 5 % 5 - 2, k / 25 - 2};
        Real distance = 0;
        for (int a = 0; a < 3 && a < place->dimensions; a++) {
            const Real d = step[a] + 0.5L + gradient_at(place, step, a) / 2 - place->rest[a];
            distance += d * d;
        }
        second = fminl(second, fmaxl(first, sqrtl(distance)));
        first = fminl(first, sqrtl(distance));
    }
    return 2 * (edge ? second - first : first) - 1;
}

static void check_octave(GullyNoiseType type, int dimensions, GullyCellFeature feature) {
    enum { COUNT = 600 };
    static GullyNoiseSet set;
    set.count = 0;
    GullyNoiseSettings *settings = gully_noise_add(&set, "n", type, NULL);
    settings->dimensions = dimensions;
    settings->feature = feature;
    settings->octaves = 1;
    settings->scale = 0.3;
    GullyNoise *noise = gully_noise_create(&set, "", &(GullyNoiseSpace){7, 0, 1, 1, 1}, NULL, NULL);
    /* The first block lies together; the rest are spread through the Earth. */
    double axes[3][COUNT];
    float values[COUNT];
    for (int a = 0; a < 3; a++)
        for (int k = 0; k < COUNT; k++)
            axes[a][k] = (gully_random_unit(a, k) - 0.5) * (k < 256 ? 100 : 1.3e7);
    gully_noise_at(noise, &(GullyNoisePoints){COUNT, axes[0], axes[1], axes[2]}, values);
    double worst = 0;
    for (int k = 0; k < COUNT; k++) {
        const Place place =
            place_of(noise->octaves, dimensions, (double[]){axes[0][k], axes[1][k], axes[2][k]},
                     type == GULLY_NOISE_SIMPLEX);
        const Real want = type == GULLY_NOISE_CELLULAR
                              ? cellular_reference(&place, feature == GULLY_CELL_EDGE)
                              : gradient_reference(&place, type == GULLY_NOISE_SIMPLEX);
        worst = fmax(worst, (double)fabsl(want - values[k]));
    }
    cr_expect_lt(worst, 3e-6, "%s in %dD is off by %g", gully_noise_type_names[type], dimensions,
                 worst);
    gully_noise_destroy(noise);
}

Test(noise, octaves_match_the_textbook) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        check_octave(GULLY_NOISE_SIMPLEX, dimensions, GULLY_CELL_DISTANCE);
        check_octave(GULLY_NOISE_PERLIN, dimensions, GULLY_CELL_DISTANCE);
        check_octave(GULLY_NOISE_CELLULAR, dimensions, GULLY_CELL_DISTANCE);
        check_octave(GULLY_NOISE_CELLULAR, dimensions, GULLY_CELL_EDGE);
    }
}

Test(noise, gradients_of_nearby_cells_are_uncorrelated) {
    enum { SIDE = 96 };
    for (int pair = 1; pair < 9 * 27; pair++) {
        const int a = pair % 3, b = pair / 3 % 3, shift = pair / 9;
        if (a == b && !shift) continue;
        const uint32_t step = shift % 3 * KEY_X + shift / 3 % 3 * KEY_Y + shift / 9 * KEY_Z;
        double sum = 0;
        for (uint32_t k = 0; k < SIDE * SIDE; k++) {
            const VInt key = (VInt)(k % SIDE * KEY_X + k / SIDE * KEY_Y);
            sum += (double)gradient(scramble(key), a) * gradient(scramble(key_plus(key, step)), b);
        }
        const double deviations = sum * 3 / 0x1p62 / SIDE;
        cr_assert_lt(fabs(deviations), 4.5, "pair %d: %g", pair, deviations);
    }
}
