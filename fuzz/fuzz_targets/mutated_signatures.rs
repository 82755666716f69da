//! No change to a valid signature leaves it valid, on any path.
//!
//! Input: the set, then the edits.

#![no_main]

use lattisig_fuzz::{Input, Sample, Subject};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut input = Input(data);
    let subject = Subject::choose(&mut input);
    let sample = subject.sample();
    let signature = input.edit(&sample.signature);
    let verdict = subject.library.verify(&sample.keys.public, Sample::MESSAGE, &signature);
    assert_eq!(verdict.is_ok(), signature == sample.signature, "{verdict:?}");
});
