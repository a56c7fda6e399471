#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <gully/kernel.h>

bool lockstep_erode(const GullyJob *job, GullyLedger *ledger, GullyError *error);
GullyRuleStep steepest_step;
extern const GullyProcessType diffusion;

/* The rule's own settings. */
typedef struct SteepestSettings {
    double climb;
} SteepestSettings;

#endif
