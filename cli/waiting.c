/* By default libgomp's idle threads spin, which makes two threads slower than one whenever another
 * process holds a core. It reads its settings as it loads, so the programs link it statically and
 * this runs first. The user's own setting stands. */
#include <stdlib.h>

__attribute__((constructor(101))) static void wait_passively(void) {
    setenv("OMP_WAIT_POLICY", "passive", 0);
}
