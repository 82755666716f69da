//! Valgrind's client requests. Memcheck reports each branch and address that depends on undefined
//! memory, so secrets are marked undefined. Outside valgrind, the requests do nothing.

const COUNT_ERRORS: usize = 0x1201;
const MAKE_MEM_UNDEFINED: usize = 0x4d43_0001;
const MAKE_MEM_DEFINED: usize = 0x4d43_0002;

pub fn mark_secret(bytes: &mut [u8]) {
    request(MAKE_MEM_UNDEFINED, bytes);
}

pub fn mark_public(bytes: &mut [u8]) {
    request(MAKE_MEM_DEFINED, bytes);
}

/// How many reports valgrind has made, repeated ones included.
pub fn reports() -> usize {
    request(COUNT_ERRORS, &mut [])
}

#[cfg(target_arch = "x86_64")]
fn request(code: usize, bytes: &mut [u8]) -> usize {
    let block = [code, bytes.as_mut_ptr().expose_provenance(), bytes.len(), 0, 0, 0];
    let mut answer = 0;
    // SAFETY: on a real CPU, the rotations add up to two full turns and the exchange does nothing.
    // Valgrind takes them for a request, reads `block` and changes no byte of the program's memory.
    unsafe {
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") &block,
            inout("rdx") answer,
            options(nostack),
        );
    }
    answer
}

#[cfg(not(target_arch = "x86_64"))]
fn request(_: usize, _: &mut [u8]) -> usize {
    0
}
