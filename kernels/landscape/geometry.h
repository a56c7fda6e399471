/* Where a window's vertices lie, and how far apart. Only a surface's grid is used, so it may be too
 * large to have vertices. */
#ifndef KERNELS_LANDSCAPE_GEOMETRY_H
#define KERNELS_LANDSCAPE_GEOMETRY_H

#include "kernels/landscape/window.h"

typedef struct GullyRowPoints {
    double x[GULLY_MOST_WINDOW_SIDE], y[GULLY_MOST_WINDOW_SIDE], z[GULLY_MOST_WINDOW_SIDE];
} GullyRowPoints;

void gully_place_row(const GullySurface *surface, int32_t chart, const GullyRectangle *rectangle,
                     int32_t row, GullyRowPoints *out);
/* Fills the lengths and areas, which are the same in every chart. The surface's row widths are
 * those of a grid that is `doublings` coarser. */
void gully_window_measure(GullyWindow *window, const GullySurface *surface, int32_t doublings);
/* Fills the heights of the beds' datum, if the window has them. */
void gully_window_tilt_beds(GullyWindow *window, const GullySurface *surface, int32_t chart);

#endif
