/* A firmware that calls the library, and then memcpy once. */

#include "board.h"
#include "lattisig.h"

void *memcpy(void *to, const void *from, size_t len);

int main(void) {
    const int status = lattisig_ml_dsa_65_self_test();
    int copy = -1;
    memcpy(&copy, &status, sizeof status);
    board_exit(copy);
}
