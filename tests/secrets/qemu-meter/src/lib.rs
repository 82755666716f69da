//! A plugin for `qemu-aarch64` 7.2 to 8.2, for programs of one thread.
//!
//! A program asks for a reading by writing a single byte, such as an empty line. The plugin first writes
//! three numbers to the same file, about what ran since the last reading:
//!
//! 1. the instructions;
//! 2. those of them that are the program's own, and not of a shared library;
//! 3. a digest of their addresses, in order. With any argument to the plugin, such as `operands=on`,
//!    it also covers the address of each load and store.

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::fs::File;
use std::io::Write;
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

type Handle = *const c_void;

const NO_REGISTERS: c_int = 0;
const LOADS_AND_STORES: c_int = 3;
const SYS_WRITE: i64 = 64;

// From `qemu-plugin.h`.
unsafe extern "C" {
    fn qemu_plugin_register_vcpu_tb_trans_cb(plugin: u64, callback: extern "C" fn(u64, Handle));
    fn qemu_plugin_register_vcpu_syscall_cb(plugin: u64, callback: extern "C" fn(u64, c_uint, i64, u64, u64, u64));
    fn qemu_plugin_register_vcpu_tb_exec_cb(
        block: Handle,
        callback: extern "C" fn(c_uint, &Block),
        flags: c_int,
        data: &Block,
    );
    fn qemu_plugin_register_vcpu_mem_cb(
        instruction: Handle,
        callback: extern "C" fn(c_uint, u32, u64, Handle),
        flags: c_int,
        accesses: c_int,
        data: Handle,
    );
    fn qemu_plugin_tb_vaddr(block: Handle) -> u64;
    fn qemu_plugin_tb_n_insns(block: Handle) -> usize;
    fn qemu_plugin_tb_get_insn(block: Handle, index: usize) -> Handle;
    fn qemu_plugin_insn_symbol(instruction: Handle) -> *const c_char;
}

static FOLLOWS_OPERANDS: AtomicBool = AtomicBool::new(false);
static INSTRUCTIONS: AtomicU64 = AtomicU64::new(0);
static OWN: AtomicU64 = AtomicU64::new(0);
static ROUTE: AtomicU64 = AtomicU64::new(0);

/// Instructions that run one after another.
#[repr(C)]
struct Block {
    address: u64,
    instructions: u64,
    own: u64,
}

#[unsafe(export_name = "qemu_plugin_version")]
static VERSION: c_int = 1;

#[unsafe(no_mangle)]
extern "C" fn qemu_plugin_install(plugin: u64, _: Handle, arguments: c_int, _: Handle) -> c_int {
    FOLLOWS_OPERANDS.store(arguments > 0, Relaxed);
    // SAFETY: `plugin` is ours. The second callback leaves out its last arguments, which the caller pops.
    unsafe {
        qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translation);
        qemu_plugin_register_vcpu_syscall_cb(plugin, on_system_call);
    }
    0
}

extern "C" fn on_translation(_: u64, block: Handle) {
    // SAFETY: the handles are valid during this call, and a block is never empty.
    unsafe {
        let len = qemu_plugin_tb_n_insns(block);
        // QEMU has not read the symbols of shared libraries.
        let is_own = !qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(block, 0)).is_null();
        let (address, instructions) = (qemu_plugin_tb_vaddr(block), len as u64);
        let facts = Box::leak(Box::new(Block { address, instructions, own: instructions * u64::from(is_own) }));
        qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, NO_REGISTERS, facts);
        for index in (0..len).filter(|_| FOLLOWS_OPERANDS.load(Relaxed)) {
            let instruction = qemu_plugin_tb_get_insn(block, index);
            qemu_plugin_register_vcpu_mem_cb(instruction, on_access, NO_REGISTERS, LOADS_AND_STORES, std::ptr::null());
        }
    }
}

extern "C" fn on_block(_: c_uint, block: &Block) {
    INSTRUCTIONS.store(INSTRUCTIONS.load(Relaxed) + block.instructions, Relaxed);
    OWN.store(OWN.load(Relaxed) + block.own, Relaxed);
    visit(block.address);
}

extern "C" fn on_access(_: c_uint, _: u32, address: u64, _: Handle) {
    visit(address);
}

fn visit(address: u64) {
    ROUTE.store((ROUTE.load(Relaxed).rotate_left(23) ^ address).wrapping_mul(0x9e37_79b9_7f4a_7c15), Relaxed);
}

extern "C" fn on_system_call(_: u64, _: c_uint, number: i64, file: u64, _bytes: u64, len: u64) {
    if number == SYS_WRITE && len == 1 {
        let reading = [&INSTRUCTIONS, &OWN, &ROUTE].map(|meter| meter.swap(0, Relaxed).to_string()).join(" ");
        // SAFETY: the program's files are those of this process, and this does not close it.
        let mut file = ManuallyDrop::new(unsafe { File::from_raw_fd(file as c_int) });
        file.write_all(reading.as_bytes()).expect("the program can write to this file");
    }
}
