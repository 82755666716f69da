//! Rounding and hints: at their edges, and for every residue of both moduli.

use core::array::from_fn;
use std::vec;
use std::vec::Vec;

use lattisig_reference::Set;
use shake::{ExtendableOutput, Shake128, Update};

use super::inputs::{sets, sets_by};
use crate::Backend;
use crate::params::Params;
use crate::steps::Steps;

/// The fewest coefficients that a kernel takes.
const BLOCK: usize = 32;
type Block = [i32; BLOCK];

/// Second operands are picked from lists of this length, each residue starting at another place.
const OPERANDS: usize = 9;

fn operands(turn: usize, [a, b, c, d]: [i32; 4], r: &Block) -> Block {
    r.map(|r| [0, a, -a, b, -b, c, -c, d, -d][(r as usize + turn) % OPERANDS])
}

fn each(f: impl Fn(usize) -> i64) -> Block {
    from_fn(|i| f(i) as i32)
}

fn check_one_operand(set: &Set, p: &Params, backends: &[Backend], r: &Block) {
    let high = each(|i| set.high_bits(r[i].into()));
    let hinted = each(|i| set.use_hint(true, r[i].into()));
    let centred = r.map(|r| if r > p.ring.q / 2 { r - p.ring.q } else { r });
    let followed = r.map(|r| p.rounding.follow_hint(r));
    assert!(followed.iter().all(|r| (0..p.ring.q).contains(r)));
    for backend in backends {
        let mut out = [*r, followed, *r];
        backend.high_bits(&p.rounding, out[..2].as_flattened_mut());
        backend.centre(p.ring.q, &mut out[2]);
        assert_eq!(out, [high, hinted, centred], "{} on {backend}: {r:?}", set.name);
    }
}

/// Each `t` is reached as a sum.
fn check_power2round(set: &Set, p: &Params, backends: &[Backend], t: &Block, turn: usize) {
    let q = p.ring.q;
    let low = operands(turn, [1, p.row.eta, q / 2, q - 1], t);
    let high = from_fn(|i| (t[i] - low[i]).rem_euclid(q));
    let expected = t.map(|t| set.power2round(t.into()));
    let expected = (each(|i| expected[i].0), each(|i| expected[i].1));
    for backend in backends {
        let (mut high, mut low): (Block, Block) = (high, low);
        backend.add_and_power2round(&p.rounding, &mut high, &mut low);
        assert_eq!((high, low), expected, "{} on {backend}: {t:?}", set.name);
    }
}

fn check_make_hint(set: &Set, p: &Params, backends: &[Backend], r: &Block, turn: usize) {
    let ct0 = operands(turn, [1, p.row.gamma2 - 1, 2 * p.row.gamma2, p.ring.q - 1], r);
    let expected = each(|i| set.make_hint(ct0[i].into(), r[i].into()).into());
    for backend in backends {
        let mut hint = ct0;
        backend.make_hint(&p.rounding, r, &mut hint);
        assert_eq!(hint, expected, "{} on {backend}: {r:?}, {ct0:?}", set.name);
    }
}

/// Each `r` is reached as w − cs2.
fn check_r0_test(set: &Set, p: &'static Params, backends: &[Backend], r: &Block, turn: usize) {
    let (beta, q) = (p.row.beta, p.ring.q);
    let cs2 = operands(turn, [1, beta, beta + 1, beta + 2], r);
    let w: Block = from_fn(|i| (r[i] + cs2[i]).rem_euclid(q));
    let rejected: [bool; BLOCK] = from_fn(|i| {
        let (r1, r0) = set.decompose(r[i].into());
        r0.abs() >= set.r0_bound() || r1 != set.high_bits(w[i].into())
    });

    // The verdict covers a block, so each value that must fail is tried alone among the others.
    for culprit in (0..BLOCK).filter(|&i| rejected[i]).map(Some).chain([None]) {
        let keep = |values: &Block| from_fn(|i| if rejected[i] && Some(i) != culprit { 0 } else { values[i] });
        let (w, cs2, r): (Block, Block, Block) = (keep(&w), keep(&cs2), keep(r));
        for &backend in backends {
            let mut out = w;
            let too_large = Steps { backend, p }.subtract_and_test_r0(&mut out, &cs2);
            assert_eq!((too_large, out), (culprit.is_some(), r), "{} on {backend}: {w:?}, {cs2:?}", set.name);
        }
    }
}

fn check(set: &Set, p: &'static Params, residues: impl Iterator<Item = Block>, turns: usize) {
    let backends = Vec::from_iter(Backend::available());
    for r in residues {
        check_one_operand(set, p, &backends, &r);
        for turn in 0..turns {
            check_power2round(set, p, &backends, &r, turn);
            check_make_hint(set, p, &backends, &r, turn);
            check_r0_test(set, p, &backends, &r, turn);
        }
    }
}

/// The residues around the given multiples of γ2, where a result changes, with every operand.
fn check_edges(set: &Set, p: &'static Params, multiples: impl IntoIterator<Item = i32>) {
    let offsets = [0, p.row.beta, -p.row.beta, 1 << (set.d - 1)];
    let block = |n: i32| from_fn(|i| (n * p.row.gamma2 + offsets[i / 8] + i as i32 % 8 - 3).rem_euclid(p.ring.q));
    check(set, p, multiples.into_iter().map(block), OPERANDS);
}

#[test]
fn the_first_middle_and_last_edges() {
    for (set, p) in sets_by(|set| set.d as i64 * set.q) {
        let buckets = p.rounding.buckets;
        check_edges(&set, p, [0, 1, buckets, 2 * buckets - 1]);
    }
}

#[test]
fn slow_every_edge_of_every_set() {
    sets().for_each(|(set, p)| check_edges(&set, p, 0..2 * p.rounding.buckets));
}

fn every_residue(q: i32) -> impl Iterator<Item = Block> {
    (0..q).step_by(BLOCK).map(move |start| from_fn(|i| (start + i as i32).min(q - 1)))
}

#[test]
fn slow_every_residue() {
    for (set, p) in sets_by(|set| (set.gamma2, set.d)) {
        check(&set, p, every_residue(p.ring.q), 1);
    }
}

#[test]
fn slow_canonical_over_its_whole_domain() {
    for (_, p) in sets_by(|set| set.q) {
        let q = p.ring.q;
        assert!((1 - q..2 * q).all(|r| p.rounding.canonical(r) == r.rem_euclid(q)));
    }
}

/// CCTV's 12 numbers for each residue of `r`, column by column. No kernel gives out the low bits, so
/// they come from the Decompose that the kernels inline.
fn field_operations(backend: Backend, both: [&Params; 2], r: &Block) -> [Block; 12] {
    let q = both[0].ring.q;
    let (mut centred, mut r1, mut r0) = (*r, *r, [0; BLOCK]);
    backend.centre(q, &mut centred);
    backend.add_and_power2round(&both[0].rounding, &mut r1, &mut r0);
    let [first, second] = both.map(|Params { rounding, .. }| {
        let (mut high, low) = ([*r, r.map(|r| rounding.follow_hint(r))], r.map(|r| rounding.decompose(r).1));
        backend.high_bits(rounding, high.as_flattened_mut());
        [high[0], high[1], low, low.map(i32::abs)]
    });
    let columns = [[centred, centred.map(i32::abs), r1, r0.map(|r0| if r0 < 0 { r0 + q } else { r0 })], first, second];
    bytemuck::must_cast(columns)
}

#[test]
fn slow_cctv_digest_of_field_operations() {
    let both = ["ML-DSA-44", "ML-DSA-65"].map(|name| sets().find(|(set, _)| set.name == name).unwrap().1);
    let (mut hash, mut text, mut digits) = (Shake128::default(), vec![], itoa::Buffer::new());
    for r in every_residue(both[0].ring.q) {
        let columns = field_operations(Backend::PORTABLE, both, &r);
        assert!(Backend::available().skip(1).all(|backend| field_operations(backend, both, &r) == columns), "{r:?}");
        // The last block repeats q − 1.
        for i in 0..=(r[BLOCK - 1] - r[0]) as usize {
            for column in &columns {
                text.extend_from_slice(digits.format(column[i]).as_bytes());
                text.push(b'\n');
            }
        }
        hash.update(&text);
        text.clear();
    }
    let mut digest = [0; 32];
    hash.finalize_xof_into(&mut digest);
    let known: serde_json::Value = serde_json::from_str(include_str!("../../../../kats/cctv.json")).unwrap();
    assert_eq!(known["field_operations"], hex::encode(digest));
}
