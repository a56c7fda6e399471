#include "core/tin/predicates.h"
#include <stdint.h>

/* A number as the sum of doubles whose bits do not overlap, smallest first and none of them 0.
 * Each addition makes at most one more, so the caller can size the array. */
typedef struct Expansion {
    double *terms;
    int32_t count;
} Expansion;

static void add(Expansion *sum, double value) {
    if (value == 0) return;
    int32_t count = 0;
    for (int32_t k = 0; k < sum->count; k++) {
        const double term = sum->terms[k], rounded = value + term, taken = rounded - value;
        const double lost = (value - (rounded - taken)) + (term - taken);
        if (lost != 0) sum->terms[count++] = lost;
        value = rounded;
    }
    if (value != 0) sum->terms[count++] = value;
    sum->count = count;
}

static void add_product(Expansion *sum, Expansion a, Expansion b, double sign) {
    for (int32_t i = 0; i < a.count; i++)
        for (int32_t j = 0; j < b.count; j++) {
            const double factor = sign * a.terms[i], rounded = factor * b.terms[j];
            add(sum, fma(factor, b.terms[j], -rounded));
            add(sum, rounded);
        }
}

static double sign_of(Expansion sum) { return sum.count ? sum.terms[sum.count - 1] : 0; }

enum {
    DIFFERENCE = 2,
    QUADRATIC = 4 * DIFFERENCE * DIFFERENCE,
    QUARTIC = 6 * QUADRATIC * QUADRATIC
};

typedef struct Offset {
    Expansion x, y;
} Offset;

static Offset offset(GullyPoint point, GullyPoint origin, double room[2][DIFFERENCE]) {
    Offset result = {{room[0], 0}, {room[1], 0}};
    add(&result.x, point.x), add(&result.x, -origin.x);
    add(&result.y, point.y), add(&result.y, -origin.y);
    return result;
}

static Expansion cross(Offset a, Offset b, double room[QUADRATIC]) {
    Expansion result = {room, 0};
    add_product(&result, a.x, b.y, 1);
    add_product(&result, a.y, b.x, -1);
    return result;
}

double gully_orient_exactly(GullyPoint a, GullyPoint b, GullyPoint c) {
    double offsets[2][2][DIFFERENCE], area[QUADRATIC];
    return sign_of(cross(offset(a, c, offsets[0]), offset(b, c, offsets[1]), area));
}

double gully_in_circle_exactly(GullyPoint a, GullyPoint b, GullyPoint c, GullyPoint d) {
    double room[3][2][DIFFERENCE], area[QUADRATIC], length[QUADRATIC], terms[QUARTIC];
    const Offset offsets[3] = {offset(a, d, room[0]), offset(b, d, room[1]), offset(c, d, room[2])};
    Expansion volume = {terms, 0};
    for (int32_t k = 0; k < 3; k++) {
        Expansion square = {length, 0};
        add_product(&square, offsets[k].x, offsets[k].x, 1);
        add_product(&square, offsets[k].y, offsets[k].y, 1);
        add_product(&volume, square, cross(offsets[(k + 1) % 3], offsets[(k + 2) % 3], area), 1);
    }
    return sign_of(volume);
}
