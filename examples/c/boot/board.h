/* What a program needs of the emulated micro:bit. It starts at main, and no writable static is set for it. */

#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BOARD_PAGE_LEN = 1024, BOARD_SLOT_LEN = 32 * 1024 };

/* The internal flash from which an image runs. Only board_write_page changes it. */
extern uint32_t _slot[BOARD_SLOT_LEN / 4];

/* Erases the page of the slot that starts here, and writes these words to it. */
void board_write_page(uint32_t *page, const uint32_t words[BOARD_PAGE_LEN / 4]);

/* Reads from the external flash chip. */
bool board_read_chip(size_t offset, void *bytes, size_t len);

/* Writes to the emulator's standard output. */
void board_send(const void *bytes, size_t len);

/* Stops the emulator. */
_Noreturn void board_exit(int status);

/* Hands the CPU to the image whose vector table is at this address. */
_Noreturn void board_start(uintptr_t image);

#endif
