/* Signs of determinants, always right: in doubles where the rounding error cannot change the sign,
 * and otherwise exactly (Shewchuk 1997, "Adaptive precision floating-point arithmetic"). */
#ifndef CORE_TIN_PREDICATES_H
#define CORE_TIN_PREDICATES_H

#include <math.h>

typedef struct GullyPoint {
    double x, y;
} GullyPoint;

double gully_orient_exactly(GullyPoint a, GullyPoint b, GullyPoint c);
double gully_in_circle_exactly(GullyPoint a, GullyPoint b, GullyPoint c, GullyPoint d);

/* Positive if a, b and c turn anticlockwise, and 0 if they are in line. */
static inline double gully_orient(GullyPoint a, GullyPoint b, GullyPoint c) {
    const double left = (a.x - c.x) * (b.y - c.y), right = (a.y - c.y) * (b.x - c.x);
    const double area = left - right;
    return fabs(area) > 4e-16 * fabs(left + right) ? area : gully_orient_exactly(a, b, c);
}

/* Positive if d is inside the circle through the anticlockwise a, b and c, and 0 if it is on it. */
static inline double gully_in_circle(GullyPoint a, GullyPoint b, GullyPoint c, GullyPoint d) {
    const double ax = a.x - d.x, ay = a.y - d.y, bx = b.x - d.x, by = b.y - d.y;
    const double cx = c.x - d.x, cy = c.y - d.y;
    const double aa = ax * ax + ay * ay, bb = bx * bx + by * by, cc = cx * cx + cy * cy;
    const double volume =
        aa * (bx * cy - by * cx) + bb * (cx * ay - cy * ax) + cc * (ax * by - ay * bx);
    /* The error is under 1.2e-15 of the terms' sizes, which sum to at most scale² / 3. */
    const double scale = aa + bb + cc;
    return fabs(volume) > 5e-16 * scale * scale ? volume : gully_in_circle_exactly(a, b, c, d);
}

#endif
