/* Runs every operation of the SIMD layer over arrays. */
#ifndef TESTS_CORE_LANES_PROBE_H
#define TESTS_CORE_LANES_PROBE_H

#include <gully/dispatch.h>

enum { PROBE_COUNT = 4096, PROBE_RESULTS = 48 };

typedef struct Probe {
    float a[PROBE_COUNT], b[PROBE_COUNT];
    int32_t count;
    struct {
        const char *name;
        bool is_float;
        int32_t bits[PROBE_COUNT];
    } results[PROBE_RESULTS];
} Probe;

typedef void ProbeRunner(Probe *probe);
GULLY_LANES_DECLARE(ProbeRunner, run_probe);

#endif
