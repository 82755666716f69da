/* A firmware's C library, which says when it is called. */

#include "board.h"

void *memcpy(void *to, const void *from, size_t len) {
    board_send("own memcpy\n", 11);
    for (size_t i = 0; i < len; i++) {
        ((volatile uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    }
    return to;
}
