/* Decides which rank makes which piece.
 *
 * Neighbouring pieces share coarser tiles, which each rank has to make for itself. So every rank
 * works along a stretch of its own, and one that runs out takes the far half of the longest. */
#ifndef MPI_DEALER_H
#define MPI_DEALER_H

#include <stdint.h>

typedef struct Stretch {
    int64_t next, end;
} Stretch;

/* Gives each rank an equal stretch. */
static inline void dealer_start(Stretch *stretches, int32_t ranks, int64_t pieces) {
    for (int32_t k = 0; k < ranks; k++)
        stretches[k] = (Stretch){pieces * k / ranks, pieces * (k + 1) / ranks};
}

static inline int64_t stretch_length(Stretch stretch) { return stretch.end - stretch.next; }

/* The rank's next pieces: `most` or fewer, and none only once all are dealt. They are fewer near
 * the end of a stretch, so that the ranks finish together. */
static inline Stretch dealer_deal(Stretch *stretches, int32_t ranks, int32_t rank, int32_t most) {
    Stretch *own = &stretches[rank];
    if (stretch_length(*own) == 0) {
        Stretch *longest = own;
        for (int32_t k = 0; k < ranks; k++)
            if (stretch_length(stretches[k]) > stretch_length(*longest)) longest = &stretches[k];
        *own = (Stretch){longest->next + stretch_length(*longest) / 2, longest->end};
        longest->end = own->next;
    }
    const int64_t quarter = (stretch_length(*own) + 3) / 4;
    const Stretch batch = {own->next, own->next + (quarter < most ? quarter : most)};
    own->next = batch.end;
    return batch;
}

#endif
