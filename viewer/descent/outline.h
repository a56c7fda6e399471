/* A check that the ground has no holes, made on the frame itself. */
#ifndef VIEWER_DESCENT_OUTLINE_H
#define VIEWER_DESCENT_OUTLINE_H

#include "viewer/viewer.h"

typedef struct OutlineCount {
    int64_t ground; /* pixels */
    /* Pixels where nothing was drawn, although they look at the solid ball or have ground on all
     * four sides. */
    int64_t holes;
} OutlineCount;

/* Adds the depth buffer's pixels to `count`, and fails if any is a hole. All the ground lies
 * outside `solid_radius`. */
bool outline_check(const Viewer *viewer, double solid_radius, OutlineCount *count,
                   GullyError *error);

#endif
