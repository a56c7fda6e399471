/* All that lies behind the ground. Draw it through the view. */
#ifndef VIEWER_GFX_SKY_H
#define VIEWER_GFX_SKY_H

#include "viewer/gfx/program.h"

typedef struct Sky {
    GLuint dome, halo, stars, clouds;
    GLuint vertex_array, indices;
} Sky;

typedef struct Clouds {
    double deck;     /* the clouds' height above the shore */
    double opacity;  /* 0 for none */
    double overcast; /* from 0 to 1 */
} Clouds;

bool sky_open(Sky *sky, GullyError *error);
void sky_close(Sky *sky);

void sky_draw(const Sky *sky, Clouds clouds);
void sky_draw_halo(const Sky *sky);
void sky_draw_over(const Sky *sky, GLuint program);

#endif
