//! Keccak and the sponge of every backend, against the `shake` crate.

use core::array::from_fn;
use std::vec;
use std::vec::Vec;

use shake::{ExtendableOutput, Shake128, Shake256};

use super::inputs::noise;
use crate::Backend;
use crate::backend::{Interleaved, LaneSet, MAX_LANES, State};
use crate::streams::{SHAKE128, SHAKE256, Sponge, hash_together};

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
            out[len / 2] = sponge.squeeze_byte(&mut backend);
            sponge.squeeze(&mut backend, &mut out[len / 2 + 1..]);
            assert_eq!(out, shake(rate, &input, len + 1), "{backend}: {len} bytes at rate {rate}");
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
        // One choice in seven leaves a lane empty.
        let choices = noise(seed, backend.lanes()).into_iter().map(usize::from);
        let inputs = Vec::from_iter(choices.map(|choice| LENGTHS.get(choice % 7).map(|&len| noise(choice, len))));
        let mut parts = Vec::from_iter(inputs.iter().map(|input| {
            let (first, second) = input.as_ref()?.split_at(input.as_ref()?.len() * (seed % 4) / 3 % 300);
            Some([first, &[], second])
        }));
        let mut sponges = [Sponge::H; MAX_LANES];
        hash_together(backend, &mut parts, &mut sponges);
        for (sponge, input) in sponges.iter_mut().zip(&inputs) {
            let Some(input) = input else { continue };
            let mut out = [0; SHAKE256 + 1];
            sponge.squeeze(&mut backend, &mut out);
            assert_eq!(out[..], shake(SHAKE256, input, out.len()), "{backend:?}: seed {seed}");
        }
    }
}

/// A sponge shows only its rate, so this compares whole states.
#[test]
fn slow_any_choice_of_lanes_gives_the_states_of_one_at_a_time() {
    for backend in Backend::of_every_width() {
        for choice in 1..1usize << backend.lanes() {
            let lanes = (0..MAX_LANES).filter(|lane| choice >> lane & 1 == 1).fold(LaneSet::EMPTY, LaneSet::with);
            let mut expected: [State; MAX_LANES] = from_fn(|lane| match (choice + lane) % 5 {
                0 => State([0; 200]),
                1 => State([0xff; 200]),
                _ => State(noise(8 * choice + lane, 200).try_into().unwrap()),
            });
            let mut states = Interleaved::ZERO;
            backend.fill_lanes(&mut states, lanes, &State([0xa5; 200]));
            lanes.iter().for_each(|lane| backend.fill_lanes(&mut states, LaneSet::EMPTY.with(lane), &expected[lane]));
            states.permute(backend, lanes);

            let (mut blocks, starts) = ([0xa5; MAX_LANES * 200], from_fn(|lane| 200 * lane + lane % 3));
            backend.copy_blocks(&states, lanes, SHAKE128, &mut blocks, &starts);
            for (lane, expected) in expected.iter_mut().enumerate() {
                let block = &blocks[starts[lane]..][..SHAKE128];
                if !lanes.contains(lane) {
                    assert_eq!(block, [0xa5; SHAKE128], "{backend:?}: lane {lane} of {choice:08b}");
                    continue;
                }
                let mut state = State([0; 200]);
                states.copy_out(lane, &mut state);
                Backend::PORTABLE.keccak(expected);
                assert_eq!(state.0, expected.0, "{backend:?}: lane {lane} of {choice:08b}");
                assert_eq!(*block, expected.0[..SHAKE128], "{backend:?}: lane {lane} of {choice:08b}");
            }
        }
    }
}
