/* An image for either bootloader. It sends how much of the painted stack the bootloader wrote. */

#include "board.h"

extern const uint8_t _stack_top[];

int main(void) {
    const volatile uint8_t *lowest = (const uint8_t *)BOTTOM;
    while (*lowest == PAINT) {
        lowest++;
    }
    const uint32_t used = (uintptr_t)_stack_top - (uintptr_t)lowest;
    board_send(&used, sizeof used);
    board_exit(0);
}
