/* The last 40 KB of flash are programmed apart from the code: a page for each key, then a slot. */
_slot_end = ORIGIN(FLASH) + LENGTH(FLASH);
_slot = _slot_end - 36K;
_slot_body = _slot + 4K;
_seed_page = _slot - 2K;
_public_key_page = _seed_page - 2K;

/* The stack has all of RAM, and faults when it runs off the bottom. */
_stack_bottom = ORIGIN(RAM);
_stack_top = ORIGIN(RAM) + LENGTH(RAM);

ENTRY(_start)

SECTIONS {
    .text (DEFINED(_in_slot) ? _slot_body : DEFINED(_code) ? _code : ORIGIN(FLASH)) : { KEEP(*(.start)) *(.text .text.*) } > FLASH
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > FLASH
    .statics (NOLOAD) : { *(.data .data.* .sdata .sdata.* .bss .bss.* .sbss .sbss.*) } > RAM
    /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab .ARM.extab.* .eh_frame) }
}

ASSERT(SIZEOF(.statics) == 0, "a writable static: start-up does not set it, and the stack figures would miss it")
ASSERT(DEFINED(_in_slot) || ADDR(.rodata) + SIZEOF(.rodata) <= _public_key_page, "the code runs into the keys")
