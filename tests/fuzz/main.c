/* libFuzzer's entry point. GULLY_FUZZ_TARGET names the parser. */
#include "tests/fuzz/targets.h"
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *target = getenv("GULLY_FUZZ_TARGET");
    fuzz_one(target ? target : "gully", bytes, size);
    return 0;
}
