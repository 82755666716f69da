//! Makes a key on every backend, which runs each Keccak and each transform. Only with
//! `--cfg lattisig_evidence` are the backends that the CPU would not choose among them.

use lattisig_core::{Backend, MlDsa44, PrivateKey};

fn main() {
    for backend in Backend::available() {
        assert!(std::hint::black_box(PrivateKey::<MlDsa44>::from_seed(backend, &[0; 32])).is_ok());
    }
}

#[unsafe(no_mangle)]
fn lattisig_declassify(_value: *mut u8, _len: usize) {}
