//! Signatures that are valid but for one thing, on every set and route.

use lattisig::{Error, SignatureField};
use lattisig_reference::{SETS, Set};
use lattisig_tests::{Forger, Forgery, Input, Path, Verdict, m_prime};

const INPUT: Input = Input::Plain(Forger::MESSAGE);

fn malformed(field: SignatureField) -> Verdict {
    Err(Error::MalformedSignature(field))
}

fn check(set: Set, public: &[u8], cases: &[Forgery]) {
    let pairs = Vec::from_iter(cases.iter().map(|case| (INPUT, &case.signature[..])));
    for path in Path::all(set) {
        // A batch takes its last pairs one by one, unless they fill its four lanes.
        let pairs = Vec::from_iter(pairs.iter().copied().cycle().take(pairs.len().next_multiple_of(4)));
        let verdicts = path.verify_all(public, &pairs).unwrap();
        assert_eq!(verdicts.len(), pairs.len());
        for (case, verdict) in cases.iter().zip(verdicts) {
            assert_eq!(verdict, case.verdict, "{path}: {}", case.note);
        }
    }
    for Forgery { note, signature, verdict } in cases {
        let valid = set.verify(public, &m_prime(set, Forger::MESSAGE), signature);
        assert_eq!(valid, verdict.is_ok(), "{} in the reference: {note}", set.name);
    }
}

/// Where the challenge and the hint start.
fn offsets(set: Set) -> (usize, usize) {
    let (len, hint_len) = (set.signature_len(), set.omega + set.k);
    if set.c_tilde_len == 0 { (len - 40, len - 40 - hint_len) } else { (0, len - hint_len) }
}

#[test]
fn edge_cases() {
    for set in SETS {
        let forger = Forger::new(set);
        check(set, &forger.public, &forger.edge_cases());
    }
}

#[test]
fn z_at_its_bound_in_every_lane_and_polynomial() {
    for set in SETS {
        let forger = Forger::new(set);
        let case = |(j, lane): (usize, usize)| {
            // Steps of 33 visit each lane of a vector, each in another vector.
            let position = 256 * j + (33 * lane + 8 * j) % 256;
            let value = if (j + lane) % 2 == 0 { set.z_bound() } else { -set.z_bound() };
            let signature = forger.sign_with_z(position, value);
            Forgery { note: "z at its bound", signature, verdict: malformed(SignatureField::Z) }
        };
        let places = (0..set.l).flat_map(|j| (0..8).map(move |lane| (j, lane)));
        check(set, &forger.public, &Vec::from_iter(places.map(case)));
    }
}

#[test]
fn a_hint_has_one_encoding() {
    for set in SETS {
        let (forger, Set { k, omega, .. }) = (Forger::new(set), set);
        // Positions 5 and 9 in the first polynomial, none in the second, and 7 in the last.
        let signature = forger.sign(forger.small_z(), [5, 9, 256 * (k - 1) + 7]);
        let edited = |note, verdict, edit: &dyn Fn(&mut [u8], &mut [u8])| {
            let mut signature = signature.clone();
            let (positions, rest) = signature[offsets(set).1..].split_at_mut(omega);
            edit(positions, &mut rest[..k]);
            Forgery { note, signature, verdict }
        };
        let bad = malformed(SignatureField::Hint);
        let fill = |positions: &mut [u8]| (10..).zip(&mut positions[3..]).for_each(|(value, slot)| *slot = value);
        let cases = [
            edited("a polynomial with no hints", Ok(()), &|_, _| {}),
            edited("positions out of order", bad, &|positions, _| positions.swap(0, 1)),
            edited("a position repeated", bad, &|positions, totals| {
                positions[3] = 7;
                totals[k - 1] += 1;
            }),
            edited("a total that falls", bad, &|_, totals| totals[1] = 1),
            edited("a last total that falls to 0", bad, &|_, totals| totals[k - 1] = 0),
            edited("a total of omega + 1", bad, &|positions, totals| {
                fill(positions);
                totals[k - 1] = omega as u8 + 1;
            }),
            edited("totals of 255", bad, &|_, totals| totals.fill(255)),
            edited("the first byte of padding set", bad, &|positions, _| positions[3] = 8),
            edited("the last byte of padding set", bad, &|positions, _| positions[omega - 1] = 1),
            edited("hints added up to omega", Err(Error::InvalidSignature), &|positions, totals| {
                fill(positions);
                totals[k - 1] = omega as u8;
            }),
        ];
        check(set, &forger.public, &cases);
    }
}

#[test]
fn every_byte_of_a_challenge_hash_counts() {
    for set in SETS.into_iter().filter(|set| set.c_tilde_len > 0 && !set.aes) {
        let forger = Forger::new(set);
        let good = forger.sign(forger.small_z(), []);
        let cases = (0..set.c_tilde_len).map(|at| {
            let mut signature = good.clone();
            signature[at] ^= 1 << (at % 8);
            Forgery { note: "a bit of the hash flipped", signature, verdict: Err(Error::InvalidSignature) }
        });
        check(set, &forger.public, &Vec::from_iter(cases));
    }
}

#[test]
fn a_challenge_bitmap_has_one_encoding() {
    for set in SETS.into_iter().filter(|set| set.c_tilde_len == 0) {
        let forger = Forger::new(set);
        let parts = forger.parts(forger.small_z(), []);
        let flipped = |note, verdict, bits: &[usize]| {
            let mut signature = set.encode_signature(&parts);
            bits.iter().for_each(|bit| signature[offsets(set).0 + bit / 8] ^= 1 << (bit % 8));
            Forgery { note, signature, verdict }
        };
        let (ones, zeros): (Vec<_>, Vec<_>) = (0..256).partition(|&i| parts.c[i] != 0);
        let (bad, invalid) = (malformed(SignatureField::Challenge), Err(Error::InvalidSignature));
        let cases = [
            flipped("unchanged", Ok(()), &[]),
            flipped("59 coefficients", bad, &ones[59..]),
            flipped("61 coefficients", bad, &zeros[195..]),
            flipped("256 coefficients", bad, &zeros),
            flipped("the lowest spare sign set", bad, &[256 + 60]),
            flipped("the highest spare sign set", bad, &[256 + 63]),
            flipped("a coefficient moved", invalid, &[ones[0], zeros[0]]),
            flipped("the first sign flipped", invalid, &[256]),
            flipped("the last sign flipped", invalid, &[256 + 59]),
        ];
        check(set, &forger.public, &cases);
    }
}

/// The verifier of SKCN's authors accepts the first of these.
#[test]
fn signatures_of_one_repeated_byte() {
    for path in SETS.into_iter().flat_map(Path::all) {
        for byte in [0, 0xff] {
            let (public, signature) = (vec![byte; path.set.public_key_len()], vec![byte; path.set.signature_len()]);
            let verdict = path.verify(&public, INPUT, &signature);
            assert!(matches!(verdict, Err(Error::MalformedSignature(_))), "{path}: {verdict:?}");
        }
    }
}

/// No honest key has this t1. The test profile checks for overflow.
#[test]
fn the_largest_key_and_z_overflow_nothing() {
    for set in SETS {
        let forger = Forger::new(set);
        let cases = [1, -1].map(|sign| {
            let signature = forger.sign(vec![[sign * (set.z_bound() - 1); 256]; set.l], 0..set.omega);
            Forgery { note: "the largest z", signature, verdict: Err(Error::InvalidSignature) }
        });
        check(set, &vec![0xff; set.public_key_len()], &cases);
    }
}
