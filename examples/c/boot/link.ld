/* The micro:bit, with the fuses, the chip and the slot where the Rust bootloader has them. */
MEMORY {
    FLASH : ORIGIN = 0, LENGTH = 256K
    RAM : ORIGIN = 0x20000000, LENGTH = 16K
}

_slot = ORIGIN(FLASH) + LENGTH(FLASH) - 32K;
_chip = _slot - 40K;
_fuses = _chip - 2K;
_stack_top = ORIGIN(RAM) + LENGTH(RAM);

ENTRY(main)

SECTIONS {
    .text (DEFINED(_in_slot) ? _slot : ORIGIN(FLASH)) : { KEEP(*(.start)) *(.text .text.* .rodata .rodata.*) } > FLASH
    .below_stack (NOLOAD) : { *(.below_stack) . = ALIGN(4); _stack_bottom = .; } > RAM
    .statics (NOLOAD) : { *(.data .data.* .bss .bss.*) } > RAM
    /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab .ARM.extab.*) }
}

ASSERT(SIZEOF(.statics) == 0, "a writable static: start-up does not set it")
