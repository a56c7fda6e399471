/* Feeds bytes to each parser. The fuzzers call these, and the tests replay what they found. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include <gully/base.h>

/* `target` is "recipe" or a format's extension without its dot. Returns whether the bytes were
 * accepted, and aborts if a result is unsound or a refusal gives no reason. */
bool fuzz_one(const char *target, const uint8_t *bytes, size_t size);

#endif
