/* What a program needs of the emulated micro:bit. It starts at main, with no writable static. */

#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

/* Writes to the emulator's standard output. */
void board_send(const void *bytes, size_t len);

/* Stops the emulator. */
_Noreturn void board_exit(int status);

/* Hands the CPU to the image whose vector table is at this address. */
_Noreturn void board_start(uintptr_t image);

#endif
