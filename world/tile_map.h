/* Finds the terrain's triangle under a point of one of the scatter's tiles.
 *
 * Locating a point on an octahedron or icosahedron costs more than all the rest of placing a plant.
 * But the map between a face and a chart is smooth, so over a small tile a biquadratic through nine
 * located points is right to a fraction of a millimetre. */
#ifndef WORLD_TILE_MAP_H
#define WORLD_TILE_MAP_H

#include "world/scatter.h"

typedef struct GullyTileMap {
    const GullyScatter *scatter;
    int32_t face;
    double left, top, per_side;
    bool fitted;
    /* A rectangle of one chart that holds the tile's triangles, if a small one does. */
    int32_t chart, first[2], size[2];
    GullyChartPoint knots[3][3];
} GullyTileMap;

GullyTileMap gully_tile_map(const GullyScatter *scatter, int32_t face, double left, double top,
                            double side);
/* No sample of a layer in the tile is greater. It may be infinite. */
float gully_tile_most(const GullyTileMap *map, const float *values);
GullyWeights gully_tile_weights(const GullyTileMap *map, double u, double v);

#endif
