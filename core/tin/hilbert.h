/* Puts points in the order of a Hilbert curve, so that each lies near the one before. */
#ifndef CORE_TIN_HILBERT_H
#define CORE_TIN_HILBERT_H

#include <gully/base.h>

/* Fills `order` with the points' numbers. Equal points keep their order. */
bool gully_hilbert_order(const float *x, const float *y, uint32_t count, uint32_t *order,
                         int32_t threads, GullyError *error);

#endif
