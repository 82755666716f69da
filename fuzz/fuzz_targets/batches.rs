//! A batch gives what single calls give.
//!
//! Input: the set, the backend, then up to 40 items. An item is its kind, a byte for its randomness, the length of its
//! message, the length of its edits, the message, and the edits to its signature.

#![no_main]

use lattisig_core::Backend;
use lattisig_fuzz::{BatchItem, Input, Subject};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Input(data);
    let subject = Subject::choose(&mut input);
    let backend = Backend::available().nth(input.byte().into()).unwrap_or_else(Backend::detect);
    let mut items = Vec::new();
    while !input.0.is_empty() && items.len() < 40 {
        let [kind, rnd, len, edits] = [(); 4].map(|()| input.byte());
        items.push(BatchItem {
            message: input.bytes(len.into()),
            rnd: (kind & 1 == 0).then_some([rnd; 32]),
            generator_fails: kind >> 4 == 0xf,
            key_is_prepared: kind & 2 == 0,
            key_is_another: kind & 0xc == 0xc,
            edits: input.bytes(usize::from(edits % 8)),
        });
    }
    subject.library.compare_batches(backend, &subject.sample().keys, &items);
});
