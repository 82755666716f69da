#include "board.h"

/* From Arm's semihosting specification. */
enum { SYS_OPEN = 0x01, SYS_WRITE = 0x05, SYS_EXIT_EXTENDED = 0x20, MODE_WRITE = 4, APPLICATION_EXIT = 0x20026 };
enum { FAULTED = 102 };

extern const uint8_t _stack_top[];
int main(void);

static void fault(void) {
    board_exit(FAULTED);
}

/* The vector table, as far as HardFault. */
__attribute__((section(".start"), used)) static const struct {
    const uint8_t *stack;
    int (*reset)(void);
    void (*faults[2])(void);
} VECTORS = {_stack_top, main, {fault, fault}};

static uintptr_t semihost(uintptr_t operation, const uintptr_t *arguments) {
    register uintptr_t r0 __asm__("r0") = operation;
    register const uintptr_t *r1 __asm__("r1") = arguments;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

/* The nRF51's flash controller. It holds the CPU until each erasure or write is done. */
#define CONFIG (*(volatile uint32_t *)0x4001e504)
#define ERASE_PAGE (*(volatile uint32_t *)0x4001e508)
enum { READ_ONLY, WRITABLE, ERASABLE };

void board_write_page(uint32_t *page, const uint32_t words[BOARD_PAGE_LEN / 4]) {
    CONFIG = ERASABLE;
    ERASE_PAGE = (uintptr_t)page;
    CONFIG = WRITABLE;
    for (size_t i = 0; i < BOARD_PAGE_LEN / 4; i++) {
        ((volatile uint32_t *)page)[i] = words[i];
    }
    CONFIG = READ_ONLY;
}

/* This board has no such chip, so a part of its own flash stands in. A real one has its SPI driver here. */
bool board_read_chip(size_t offset, void *bytes, size_t len) {
    extern const uint8_t _chip[40 * 1024];
    if (offset > sizeof _chip || len > sizeof _chip - offset) {
        return false;
    }
    for (size_t i = 0; i < len; i++) {
        ((uint8_t *)bytes)[i] = _chip[offset + i];
    }
    return true;
}

void board_send(const void *bytes, size_t len) {
    const uintptr_t output = semihost(SYS_OPEN, (uintptr_t[]){(uintptr_t)":tt", MODE_WRITE, 3});
    semihost(SYS_WRITE, (uintptr_t[]){output, (uintptr_t)bytes, len});
}

void board_exit(int status) {
    for (;;) {
        semihost(SYS_EXIT_EXTENDED, (uintptr_t[]){APPLICATION_EXIT, (uintptr_t)status});
    }
}

void board_start(uintptr_t image) {
    const uint32_t *vectors = (const uint32_t *)image;
    __asm__ volatile("mov sp, %0\n\tbx %1" : : "r"(vectors[0]), "r"(vectors[1]));
    __builtin_unreachable();
}
