//! Entry, output and failure, through the C library. On WebAssembly, `run-wasm.mjs` stands in for it.

use core::ffi::c_int;
use core::fmt::{self, Write};

#[cfg_attr(not(target_family = "wasm"), link(name = "c"))]
// On 32-bit Arm, the unwinding tables of `core` name its functions.
#[cfg_attr(target_arch = "arm", link(name = "gcc_s"))]
#[cfg_attr(target_family = "wasm", link(wasm_import_module = "c"))]
unsafe extern "C" {
    fn write(file: c_int, bytes: *const u8, len: usize) -> isize;
    safe fn exit(status: c_int) -> !;
}

pub struct Stdout;

impl Write for Stdout {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // SAFETY: the pointer and the length are those of `text`.
        let written = unsafe { write(1, text.as_ptr(), text.len()) };
        if usize::try_from(written) == Ok(text.len()) { Ok(()) } else { Err(fmt::Error) }
    }
}

#[unsafe(no_mangle)]
extern "C" fn main(_argc: c_int, _argv: *const *const u8) -> c_int {
    crate::print_all().is_err().into()
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    _ = writeln!(Stdout, "{info}");
    exit(101)
}
