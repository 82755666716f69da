/* An image for either bootloader. It sends how much of the painted RAM the bootloader wrote. */

#include "board.h"

extern const uint8_t _stack_bottom[], _stack_top[];

int main(void) {
    const volatile uint8_t *lowest = _stack_bottom;
    while (*lowest == PAINT) {
        lowest++;
    }
    const uint32_t used = (uintptr_t)_stack_top - (uintptr_t)lowest;
    board_send(&used, sizeof used);
    board_exit(0);
}
