/* The ground as one tree of blocks: the chunks, then quarters of the finest chunks down to cells.
 *
 * A block lies between four planes through the planet's centre and between two radii. Queries work
 * in its face's frame, where x is right, y is down and z is the face's centre, so that those planes
 * are x = left z, and so on. The frame is a mirror image, and changing to it is exact. */
#ifndef PLANET_COLLIDER_H
#define PLANET_COLLIDER_H

#include "planet/grid.h"
#include "planet/reader.h"
#include <gully/collision.h>

/* A finest chunk's blocks have their own ranges down to 4 by 4 cells. */
enum { RANGED_LEVELS = 4, RANGED_BLOCKS = 1 + 4 + 16 + 64 + 256 };

typedef struct BlockRanges {
    uint64_t serial;                  /* of the chunk that they were found for */
    GullyRange ranges[RANGED_BLOCKS]; /* level by level, row by row */
} BlockRanges;

struct GullyCollider {
    GullyChunkReader *reader;
    BlockRanges *ranges; /* by the reader's slot */
    double radius, flatness;
    int32_t chunk_level, cell_level;
    GullyColliderWork work;
};

typedef struct Block {
    GullyKeptChunk *kept; /* until it is entered, its parent's, and so are the radii */
    GullyChunk address;   /* levels go on past the finest chunks */
    double left, right, top, bottom;
    double inner, outer;
} Block;

typedef struct Triangle {
    GullyVec3 a, b, c;
} Triangle;

GullyVec3 gully_into_face(int32_t face, GullyVec3 vector);
GullyVec3 gully_out_of_face(int32_t face, GullyVec3 vector);

Block gully_block_root(int32_t face);

/* Where the block is cut into quarters. */
static inline void block_middle(const Block *block, double *across, double *down) {
    *across = gully_face_line(2 * block->address.i + 1, block->address.level + 1);
    *down = gully_face_line(2 * block->address.j + 1, block->address.level + 1);
}

static inline Block block_quarter(const Block *block, int32_t quadrant, double across,
                                  double down) {
    const double columns[3] = {block->left, across, block->right},
                 *column = columns + (quadrant & 1);
    const double rows[3] = {block->top, down, block->bottom}, *row = rows + (quadrant >> 1);
    return (Block){block->kept,  gully_chunk_child(block->address, quadrant),
                   column[0],    column[1],
                   row[0],       row[1],
                   block->inner, block->outer};
}

/* Gives a block its own radii, loading its chunk if need be. */
bool gully_block_enter(GullyCollider *collider, Block *block, GullyError *error);
/* A cell's top right triangle, then its bottom left. */
void gully_block_triangles(const GullyCollider *collider, const Block *cell, Triangle triangles[2]);
/* The plane through a cell's diagonal; the first triangle is on its positive side. */
GullyVec3 gully_block_diagonal(const Block *cell);

/* Out of the ground, in the face's frame; not a unit vector. */
static inline GullyVec3 triangle_normal(const Triangle *triangle) {
    return gully_cross(gully_sub(triangle->b, triangle->a), gully_sub(triangle->c, triangle->a));
}

/* Fails, naming `what`, unless the vector is finite and, where `is_direction`, not zero. */
bool gully_collider_check(GullyVec3 vector, bool is_direction, const char *what, GullyError *error);
bool gully_collider_check_length(double length, const char *what, GullyError *error);

#endif
