/* Smooth lines and lettering on a picture. Shapes gather in a stencil, and are then printed in one
 * ink, so that where they overlap is no darker. Places are pixels from the top left corner. */
#ifndef IO_WORLD_CANVAS_H
#define IO_WORLD_CANVAS_H

#include <gully/picture.h>

typedef struct GullyInk {
    float red, green, blue;
} GullyInk;

typedef struct GullyCanvasPoint {
    float x, y;
} GullyCanvasPoint;

typedef struct GullyCanvasRect {
    float left, top, right, bottom;
} GullyCanvasRect;

typedef struct GullyCanvas {
    GullyPicture *picture;
    uint8_t *stencil;
    GullyCanvasRect used;         /* of the stencil */
    struct GullyTypefaces *faces; /* private */
} GullyCanvas;

/* Close it even after a failure; the picture is the caller's to keep or destroy. */
bool gully_canvas_open(GullyCanvas *canvas, int32_t width, int32_t height, GullyInk paper,
                       const char *roman, const char *italic, GullyError *error);
void gully_canvas_close(GullyCanvas *canvas);

GullyInk gully_ink_mix(GullyInk a, GullyInk b, float share);
/* Straight on to the picture; a pixel that is off it is passed over. */
void gully_canvas_tint(GullyCanvas *canvas, int32_t x, int32_t y, GullyInk ink, float share);

/* With round ends; with no length, a disc. */
void gully_canvas_line(GullyCanvas *canvas, GullyCanvasPoint from, GullyCanvasPoint to,
                       float width);
void gully_canvas_fill(GullyCanvas *canvas, GullyCanvasRect rect);
void gully_canvas_outline(GullyCanvas *canvas, GullyCanvasRect rect, float width);
/* Prints the stencil, and clears it. */
void gully_canvas_print(GullyCanvas *canvas, GullyInk ink, float opacity);

typedef struct GullyLettering {
    float size;     /* pixels to the em */
    float tracking; /* ems added between letters */
    float align;    /* 0 starts at the spot, 0.5 is centred on it, 1 ends there */
    bool italic, capitals;
} GullyLettering;

/* Text is UTF-8, and the spot is on its baseline. */
GullyCanvasRect gully_canvas_measure(const GullyCanvas *canvas, const GullyLettering *style,
                                     GullyCanvasPoint spot, const char *text);
/* Stencils it, thickened by `spread` pixels: for a halo. */
void gully_canvas_letter(GullyCanvas *canvas, const GullyLettering *style, GullyCanvasPoint spot,
                         const char *text, int32_t spread);

#endif
