//! Keccak and the sponge of every backend, against the `shake` crate.

use std::vec;
use std::vec::Vec;

use shake::{ExtendableOutput, Shake128, Shake256};

use super::inputs::noise;
use crate::Backend;
use crate::backend::{State, States};
use crate::scratch::Room;
use crate::streams::{Input, Queue, SHAKE128, SHAKE256, Shake, Sponge};

pub fn shake(rate: usize, input: &[u8], len: usize) -> Vec<u8> {
    let mut out = vec![0; len];
    match rate {
        168 => Shake128::digest_xof(input, &mut out),
        136 => Shake256::digest_xof(input, &mut out),
        _ => panic!("no SHAKE has the rate {rate}"),
    }
    out
}

#[test]
fn slow_inputs_and_outputs_of_every_length_cut_anywhere() {
    for (mut backend, rate) in Backend::available().flat_map(|backend| [(backend, SHAKE128), (backend, SHAKE256)]) {
        for len in 0..=3 * rate + 1 {
            let (input, mut out, mut sponge) = (noise(len, len), vec![0; len + 1], Sponge::H);
            sponge.reset(rate);
            let (first, second) = input.split_at(len / 3);
            sponge.absorb_last(&mut backend, &[first, &[], second]);
            sponge.squeeze(&mut backend, &mut out[..len / 2]);
            let some = sponge.squeeze_some(&mut backend).to_vec();
            assert_eq!(some.len(), rate - len / 2 % rate);
            out.splice(len / 2..len / 2, some.iter().copied());
            sponge.squeeze(&mut backend, &mut out[len / 2 + some.len()..]);
            assert_eq!(out, shake(rate, &input, out.len()), "{backend}: {len} bytes at rate {rate}");
        }
    }
}

#[test]
fn slow_long_inputs_from_every_place_in_a_block() {
    for (mut backend, rate) in Backend::available().flat_map(|backend| [(backend, SHAKE128), (backend, SHAKE256)]) {
        for (start, len) in (0..=rate).flat_map(|start| [0, 1, rate, 3 * rate, 4 * rate - 1].map(|len| (start, len))) {
            let (input, mut out, mut sponge) = (noise(start, start + len), [0; 64], Sponge::H);
            sponge.reset(rate);
            sponge.absorb_long(backend, &input[..start]);
            sponge.absorb_long(backend, &input[start..]);
            sponge.pad();
            sponge.squeeze(&mut backend, &mut out);
            assert_eq!(out[..], shake(rate, &input, 64), "{backend}: {start} and {len} bytes at rate {rate}");
        }
    }
}

#[test]
fn slow_hashes_of_unequal_lengths_together() {
    const LENGTHS: [usize; 6] = [0, SHAKE256 - 1, SHAKE256, SHAKE256 + 1, 3 * SHAKE256, 5 * SHAKE256 - 1];
    for (mut backend, seed) in Backend::of_every_width().flat_map(|backend| (0..400).map(move |n| (backend, n))) {
        let choices = noise(seed, seed % 20).into_iter().map(usize::from);
        let inputs = Vec::from_iter(choices.map(|choice| noise(choice, LENGTHS[choice % 6])));
        let mut sponges = vec![Sponge::H; inputs.len()];
        let queue: &mut Queue<Shake> = &mut Queue::<Shake, Room<0>>::new(backend);
        queue.hash_together(&mut sponges.iter_mut().zip(&inputs).map(|(sponge, input)| {
            let (first, second) = input.split_at(input.len() * (seed % 4) / 3 % 300);
            Input::new(sponge, [first, &[], second])
        }));
        for (sponge, input) in sponges.iter_mut().zip(&inputs) {
            let mut out = [0; SHAKE256 + 1];
            sponge.squeeze(&mut backend, &mut out);
            assert_eq!(out[..], shake(SHAKE256, input, out.len()), "{backend:?}: seed {seed}");
        }
    }
}

/// A sponge shows only its rate, so this compares whole states, and the bytes around them.
#[test]
fn any_number_of_lanes_gives_the_states_of_one_at_a_time() {
    for backend in Backend::of_every_width() {
        for (count, times) in (1..=backend.lanes()).flat_map(|count| [(count, 1), (count, 3)]) {
            let mut memory = vec![State([0; 200]); 4 * backend.lanes()];
            let bytes: &mut [u8] = bytemuck::must_cast_slice_mut(&mut memory);
            bytes.copy_from_slice(&noise(count, bytes.len()));
            let mut expected = bytes.to_vec();

            let places = (0..count).map(|lane| (100 * lane, 100 * lane + [0, 17, 21][(lane + count) % 3]));
            let (mut states, mut next) = (States::repeated(times, 21), places.clone());
            states.fill(count, bytes, || next.next().unwrap());
            for (from, to) in places.map(|(from, to)| (8 * from, 8 * to)) {
                let mut state = State(*expected[from..].first_chunk().unwrap());
                for time in 0..usize::from(times) {
                    Backend::PORTABLE.keccak(&mut state);
                    expected[to + time * SHAKE128..][..200].copy_from_slice(&state.0);
                }
            }
            states.permute(backend);
            assert_eq!(bytes, expected, "{backend:?}: {count} lanes");
        }
    }
}
