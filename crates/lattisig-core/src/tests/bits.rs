//! The kernels that pack, unpack and sample.

use std::vec;
use std::vec::Vec;

use lattisig_reference::{pack, unpack};

use super::inputs::{for_polynomials, noise, sets, widen};
use crate::Backend;
use crate::backend::{Candidates, Code, Progress};

fn check_code(cases: u32, bits: u32, top: Option<i32>) {
    let code = top.map_or(Code::plain(bits), |top| Code::below(top, bits));
    for_polynomials(cases, &[0..=(1 << bits) - 1], &|backend, stored| {
        let values = stored[0].map(|stored| top.map_or(stored, |top| top - stored));
        let packed = pack(bits, &widen(&stored[0]));
        // Only the portable kernels take part of a polynomial.
        let counts: &[usize] = if backend == Backend::PORTABLE { &[32, 256] } else { &[256] };
        for &count in counts {
            let len = code.len(count);
            let mut bytes = vec![0xa5; len];
            backend.pack(code, &values[..count], &mut bytes);
            assert_eq!(bytes, packed[..len], "{backend}: {code:?}");

            // What follows a field must not matter.
            for bytes in [&packed[..len], &[&packed[..len], &[0xff; 40]].concat()] {
                let mut out = [i32::MIN; 256];
                backend.unpack(code, bytes, &mut out[..count]);
                assert_eq!(out[..count], values[..count], "{backend}: {code:?}");
            }
        }
    });
}

fn widths() -> impl Iterator<Item = u32> {
    (1..=6).chain(8..=14).chain((16..=24).step_by(2))
}

#[test]
fn every_width() {
    widths().for_each(|bits| check_code(1, bits, Some(1 << (bits - 1))));
}

#[test]
fn slow_every_width_and_offset() {
    for bits in widths() {
        [None, Some(0), Some((1 << (bits - 1)) - 1)].into_iter().for_each(|top| check_code(20, bits, top));
    }
}

fn check_accept(rule: &Candidates, bytes: &[u8], room: usize) {
    let (mut expected, mut bits_read) = (vec![], 0);
    for (n, word) in (0..).zip(unpack(rule.stride, bytes)) {
        if expected.len() < room {
            let candidate = (word >> (n % 2 * rule.odd_skip)) as i32 % (1 << rule.bits);
            expected.extend((candidate < rule.limit).then_some(candidate));
            bits_read += rule.stride as usize;
        }
    }
    for backend in Backend::available() {
        let mut out = vec![i32::MIN; room];
        let progress = backend.accept(rule, bytes, &mut out);
        assert_eq!(progress, Progress { bits_read, accepted: expected.len() }, "{backend}: {rule:?}");
        assert_eq!(out[..expected.len()], expected, "{backend}: {rule:?}");
    }
}

fn rules() -> Vec<Candidates> {
    let rules = sets().flat_map(|(_, p)| [p.matrix, p.secrets, p.masks].map(|sampler| sampler.candidates));
    let mut rules = Vec::from_iter(rules.filter(|rule| [4, 20, 24].contains(&rule.stride)));
    rules.sort_by_key(|rule| rule.limit);
    rules.dedup_by_key(|rule| (rule.stride, rule.bits, rule.limit));
    rules
}

#[test]
fn slow_accept_until_the_bytes_or_the_room_run_out() {
    for rule in rules() {
        for len in (0..80).chain([136, 272, 680, 792, 837]) {
            for room in [0, 1, 7, 8, 9, 16, 255, 256] {
                check_accept(&rule, &noise(len + room, len), room);
            }
        }
    }
}

#[test]
fn slow_accept_every_pattern_of_eight_candidates_at_the_limit() {
    for rule in rules().into_iter().filter(|rule| rule.limit < 1 << rule.bits) {
        for first in 0..256 {
            let words = (0..320).map(|n| {
                let (rejected, skip) = ((first * (1 + n / 8)) >> (n % 8) & 1, n % 2 * rule.odd_skip);
                let unused = ((1 << rule.stride) - 1) ^ ((1 << rule.bits) - 1) << skip;
                (i64::from(rule.limit - 1) + i64::from(rejected)) << skip | unused
            });
            check_accept(&rule, &pack(rule.stride, &Vec::from_iter(words)), 256);
        }
        check_accept(&rule, &[0xff; 600], 256);
    }
}
