/* Chunks: the nodes of six quadtrees, one on each face of the cube-sphere.
 *
 * A chunk is 64 by 64 cells. Seen from above, i runs right and j runs down. Sample (a, b) of chunk
 * (face, level, i, j) is vertex (face, 64 i + a, 64 j + b) of a cube terrain of level `level` + 6.
 * Each cell is two triangles, split from (a, b) to (a + 1, b + 1). */
#ifndef GULLY_CHUNK_H
#define GULLY_CHUNK_H

#include <gully/base.h>
#include <gully/maths.h>

GULLY_BEGIN_C

enum {
    GULLY_FACES = 6,
    GULLY_CHUNK_BITS = 6,
    GULLY_CHUNK_CELLS = 1 << GULLY_CHUNK_BITS,
    GULLY_CHUNK_MAX_LEVEL = 24, /* 1 cm cells at Earth's radius; level 21 has 7 cm */
    /* Samples run from -2 to 66 both ways. Those outside the chunk give normals and interpolation
     * without its neighbours; past a cube edge they lie on the face's own map, extended. An
     * eroded source gives the next face's vertices there. */
    GULLY_CHUNK_APRON = 2,
    GULLY_CHUNK_SIDE = GULLY_CHUNK_CELLS + 1 + 2 * GULLY_CHUNK_APRON,
    GULLY_CHUNK_SAMPLES = GULLY_CHUNK_SIDE * GULLY_CHUNK_SIDE,
};

typedef struct GullyChunk {
    int32_t face, level;
    int32_t i, j; /* 0 to 2^level - 1 */
} GullyChunk;

/* Where sample (a, b) lies in an array of GULLY_CHUNK_SAMPLES. */
static inline int32_t gully_chunk_sample(int32_t a, int32_t b) {
    return (b + GULLY_CHUNK_APRON) * GULLY_CHUNK_SIDE + a + GULLY_CHUNK_APRON;
}

/* ---- The trees ---- */

static inline GullyChunk gully_chunk_root(int32_t face) {
    const GullyChunk root = {face, 0, 0, 0};
    return root;
}
/* The chunk of `level`, no finer than its own, that holds this one. */
static inline GullyChunk gully_chunk_ancestor(GullyChunk chunk, int32_t level) {
    const int32_t up = chunk.level - level;
    const GullyChunk ancestor = {chunk.face, level, chunk.i >> up, chunk.j >> up};
    return ancestor;
}
static inline GullyChunk gully_chunk_parent(GullyChunk chunk) {
    return gully_chunk_ancestor(chunk, chunk.level - 1);
}
/* Quadrants 0 to 3 are top left, top right, bottom left and bottom right. */
static inline GullyChunk gully_chunk_child(GullyChunk chunk, int32_t quadrant) {
    const GullyChunk child = {chunk.face, chunk.level + 1, 2 * chunk.i + (quadrant & 1),
                              2 * chunk.j + (quadrant >> 1)};
    return child;
}
static inline int32_t gully_chunk_quadrant(GullyChunk chunk) {
    return (chunk.i & 1) + 2 * (chunk.j & 1);
}
/* A number that no other chunk has, and never 0. A chunk's children have 4 key + quadrant. */
uint64_t gully_chunk_key(GullyChunk chunk);
/* The chunk of the same level `right` and `down` (each -1, 0 or 1) of this one, across faces too.
 * False only diagonally past a cube corner, where three chunks meet. */
bool gully_chunk_neighbour(GullyChunk chunk, int32_t right, int32_t down, GullyChunk *neighbour);

/* ---- Directions ---- */

/* A place in a chunk, in cells from its top left corner. */
typedef struct GullyChunkPoint {
    GullyChunk chunk;
    double a, b;
} GullyChunkPoint;

/* Takes any vector but zero. */
GullyChunkPoint gully_chunk_locate(GullyVec3 direction, int32_t level);
/* The unit vector through (a, b), which may lie in the apron. */
GullyVec3 gully_chunk_direction(GullyChunk chunk, double a, double b);
/* Where all GULLY_CHUNK_SAMPLES lie on a sphere, with SIMD. Chunks that share a sample get the same
 * bits for it, across levels and faces, on every instruction set. */
void gully_chunk_points(GullyChunk chunk, double radius, GullyIsa isa, double *x, double *y,
                        double *z);
/* The mean length of a cell's side at a level, in metres. */
double gully_chunk_spacing(double radius, int32_t level);
/* The first level whose cells are `spacing` metres or less; at most GULLY_CHUNK_MAX_LEVEL. */
int32_t gully_chunk_level_for(double radius, double spacing);

/* Lists the chunks of `level` that come within `angle` radians of `axis`, in the order of their
 * keys. Writes at most `capacity`, and returns how many there are, or capacity + 1 if more. */
size_t gully_chunks_in_cone(GullyVec3 axis, double angle, int32_t level, GullyChunk *chunks,
                            size_t capacity);

/* ---- Single precision ---- */

/* What a vertex shader needs to place a chunk's vertices with floats alone. Nothing in it is the
 * difference of two large numbers, so its error is a ten-millionth of the chunk's size plus its
 * distance. viewer/descent/ has the GLSL twin of gully_chunk_vertex. */
typedef struct GullyChunkTransform {
    float origin[3]; /* from the camera to the point `height` above the chunk's middle */
    float height, radius;
    float middle[3];         /* the chunk's middle, on the cube of side 2 */
    float right[3], down[3]; /* the face's axes */
    /* How far a point of the cube moves along an axis: the coefficients of t, t², ... t⁵, where t
     * runs from -1 to 1 across the chunk. */
    float along_right[5], along_down[5];
} GullyChunkTransform;

/* `height` is any height of the chunk's, such as the middle sample's. */
GullyChunkTransform gully_chunk_transform(GullyChunk chunk, double radius, float height,
                                          GullyVec3 camera);
/* From the camera to the point `height` above (a, b). */
void gully_chunk_vertex(const GullyChunkTransform *transform, float a, float b, float height,
                        float position[3]);

GULLY_END_C
#endif
