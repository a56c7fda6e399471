/* Blocking the signals would not do, as any other thread would take them. */
#include "io/signals.h"
#include <signal.h>
#include <stdatomic.h>

static struct {
    int number;
    bool held;
    struct sigaction before;
} signals[] = {{.number = SIGINT}, {.number = SIGTERM}, {.number = SIGHUP}};

static int32_t holders;
static atomic_int waiting;

static void put_off(int number) { waiting = number; }

void gully_signals_hold(void) {
#pragma omp critical(gully_signals)
    {
        for (size_t k = 0; holders == 0 && k < GULLY_COUNT(signals); k++) {
            struct sigaction *before = &signals[k].before;
            sigaction(signals[k].number, NULL, before);
            /* A handler that runs only once would leave a second signal to end the program. */
            signals[k].held =
                before->sa_handler == SIG_DFL || (before->sa_flags & (int)SA_RESETHAND);
            if (signals[k].held)
                sigaction(signals[k].number, &(struct sigaction){.sa_handler = put_off}, NULL);
        }
        holders++;
    }
}

void gully_signals_release(void) {
    int number = 0;
#pragma omp critical(gully_signals)
    if (--holders == 0) {
        for (size_t k = 0; k < GULLY_COUNT(signals); k++)
            if (signals[k].held) sigaction(signals[k].number, &signals[k].before, NULL);
        number = atomic_exchange(&waiting, 0);
    }
    if (number) raise(number);
}

bool gully_signals_check(GullyError *error) {
    return !waiting || GULLY_FAIL(error, GULLY_CANCELLED, "interrupted; no file was changed");
}
