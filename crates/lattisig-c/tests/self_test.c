/* The self-test passes, unless the program's Keccak is in use (-DOWN_KECCAK=1) and is faulty. */

#include "set.h"

void check_self_test(void) {
    keccak_calls = 0;
    OK(OF_SET(self_test)());
    const unsigned long calls = keccak_calls;
    CHECK((calls > 0) == OWN_KECCAK);

    /* From the start, and from each quarter of the way. */
    for (unsigned long from = 0; from < calls; from += calls / 4 + 1) {
        keccak_calls = 0, keccak_fault_from = from;
        FAILS(SELF_TEST, OF_SET(self_test)());
    }
    keccak_fault_from = -1;
}
