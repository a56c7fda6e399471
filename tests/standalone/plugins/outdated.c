/* A plugin from another release, which calls a function that this one lacks. */
#include <gully/plugin.h>

void gully_long_gone(void);
void outdated_call(void);
void outdated_call(void) { gully_long_gone(); }

const GullyPlugin gully_plugin = {.version = "0.0.1"};
