/* Whether an erosion is like the reference's, where it cannot have its bits. */
#ifndef KERNELS_CHECKS_LIKENESS_H
#define KERNELS_CHECKS_LIKENESS_H

#include <gully/check.h>

/* The reference kernel, with ground of its own to erode. */
typedef struct GullyReference {
    GullySubject subject;
    const char *name;
    const float *input;
    GullyTerrain *terrain;
    GullyLedger ledger;
} GullyReference;

/* Erodes the input afresh, with `rain` added to the seed. */
bool gully_reference_run(GullyReference *reference, uint64_t rain, GullyError *error);

/* The reference must have just run with the subject's own rain. It is run again with others. */
bool gully_judge_likeness(GullyReference *reference, const float *heights,
                          const GullyLedger *ledger, GullyFinding *finding, GullyError *error);

#endif
