/* The OpenCL devices that the opencl kernel can run on. OpenCL is looked for when it is first
 * needed. A GullyRun chooses the device. */
#ifndef GULLY_DEVICE_H
#define GULLY_DEVICE_H

#include <gully/settings.h>

GULLY_BEGIN_C

typedef struct GullyDevice {
    int32_t number; /* from 1 */
    char name[128];
    bool gpu;
    /* Its floats divide, take roots and underflow as IEEE 754 says, so it gives the CPU's bits.
     * Otherwise its results agree with the CPU's only statistically. */
    bool exact;
    double memory; /* bytes */
} GullyDevice;

/* As a number: the device that 0 would choose, provided that it is a GPU. */
enum { GULLY_DEVICE_GPU = -1 };

/* 0 chooses a graphics card, or else a built-in GPU, or else the first device. The result lasts as
 * long as the process. Without OpenCL, the error says what to install. */
const GullyDevice *gully_device_find(int32_t number, GullyError *error);

/* Describes GullyRun's `device`. */
extern const GullySchema gully_device_schema;

/* Seconds that a device's jobs have spent on other things than eroding. */
typedef struct GullyDeviceTimes {
    double compile; /* starting the device, and building its program or reading that from a cache */
    double transfer; /* copying to it and from it */
} GullyDeviceTimes;

GULLY_END_C
#endif
