/* The droplet kernels that run on charts. */
#ifndef KERNELS_DROPLETS_CHARTS_H
#define KERNELS_DROPLETS_CHARTS_H

#include <gully/kernel.h>

extern const GullyKernel gully_chart_kernels[4];

#endif
