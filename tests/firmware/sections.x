/* The end of flash is programmed apart from the code. src/flash.rs says what each part is for. */
_slot = ORIGIN(FLASH) + LENGTH(FLASH) - 32K;
_chip = _slot - 40K;
_seed_page = _chip - 1K;
_fuses = _seed_page - 1K;

/* The stack has all of RAM but the bootloader's scratch buffer, and faults when it runs off the bottom. */
_stack_top = ORIGIN(RAM) + LENGTH(RAM);

ENTRY(_start)

SECTIONS {
    .text (DEFINED(_in_slot) ? _slot : DEFINED(_code) ? _code : ORIGIN(FLASH)) : { KEEP(*(.start)) *(.text .text.*) } > FLASH
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > FLASH
    .below_stack (NOLOAD) : { *(.below_stack) . = ALIGN(4); _stack_bottom = .; } > RAM
    .statics (NOLOAD) : { *(.data .data.* .sdata .sdata.* .bss .bss.* .sbss .sbss.*) } > RAM
    /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab .ARM.extab.* .eh_frame) }
}

ASSERT(SIZEOF(.statics) == 0, "a writable static: start-up does not set it, and the stack figures would miss it")
ASSERT(DEFINED(_in_slot) || ADDR(.rodata) + SIZEOF(.rodata) <= _fuses, "the code runs into the keys")
