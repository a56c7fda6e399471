/* Puts off SIGINT, SIGTERM and SIGHUP while there are files to tidy away. A signal that the program
 * ignores, or handles for good, is left alone. */
#ifndef IO_SIGNALS_H
#define IO_SIGNALS_H

#include <gully/base.h>

/* These nest, across threads too. The last release delivers the signal that came meanwhile. */
void gully_signals_hold(void);
void gully_signals_release(void);
/* Fails with GULLY_CANCELLED if a signal is waiting. */
bool gully_signals_check(GullyError *error);

#endif
