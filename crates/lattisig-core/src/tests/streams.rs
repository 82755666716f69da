//! The queues of streams, against the `shake` and `aes` crates, and samplers whose bytes run out.

use std::vec;
use std::vec::Vec;

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use lattisig_reference::{Set, pack};

use super::inputs::{noise, widen};
use super::sponge::shake;
use crate::schemes::{Scheme, skcn};
use crate::scratch::Room;
use crate::sets::steps;
use crate::streams::{Aes, MAX_CHUNK, Nonces, Queue, Reader, SHAKE128, SHAKE256, Shake, Sponge, StreamKind, Xof, room};
use crate::{Backend, Error};

/// The first bytes of the stream of a seed and a nonce.
type Oracle = fn(&StreamKind, &[u8], u16, usize) -> Vec<u8>;

const SHAKE: Oracle =
    |kind, seed, nonce, len| shake(kind.rate, &[seed, &nonce.to_le_bytes()[..kind.nonce_len]].concat(), len);

const AES: Oracle = |_, seed, nonce, len| {
    let cipher = aes::Aes256::new_from_slice(&seed[..32]).unwrap();
    let blocks = (0..).flat_map(|number: u128| {
        let mut block = (u128::from(nonce.swap_bytes()) << 112 | number).to_be_bytes().into();
        cipher.encrypt_block(&mut block);
        block
    });
    blocks.take(len).collect()
};

fn read_chunks(stream: &mut Reader<'_>, chunks: usize) -> Vec<u8> {
    let mut bytes = stream.unread().to_vec();
    for _ in 1..chunks {
        stream.consume(stream.unread().len());
        stream.refill();
        bytes.extend(stream.unread());
    }
    bytes
}

fn kinds() -> impl Iterator<Item = StreamKind> {
    let chunks = [3, SHAKE256, SHAKE128, SHAKE128 + 1, 576, 792, MAX_CHUNK].into_iter();
    chunks.flat_map(|chunk| {
        [(SHAKE128, 1), (SHAKE128, 2), (SHAKE256, 2)].map(|(rate, nonce_len)| StreamKind {
            rate,
            nonce_len,
            chunk: chunk.min(6 * rate),
            secret: rate == SHAKE256,
        })
    })
}

/// Between streams, a hash of up to `blocks` blocks goes through the queue and squeezes ahead. Some
/// streams are read past their first chunk.
fn check_queue<X: Xof, const ROOM: usize>(oracle: Oracle) {
    for (n, kind) in Vec::from_iter(kinds()).leak().iter().enumerate() {
        for (backend, blocks) in
            Backend::of_every_width().flat_map(|backend| [0, 3, 40].map(|blocks| (backend, blocks)))
        {
            let seeds = [n, n + 100, n + 200].map(|number| noise(number, [32, 48, 64, 80][n % 4]));
            let (nonces, plan) = (Nonces { rows: 2, columns: 7, row_step: 256, column_step: 1 }, noise(n + blocks, 42));
            let mut queue: &mut Queue<X> = &mut Queue::<X, Room<ROOM>>::new(backend);
            // Streams that are dropped half done must leave no trace.
            queue.start(kind, nonces);
            queue.add(&[9; 80], 0);
            queue.next(|_| ());
            queue.start(kind, nonces);
            (0..).zip(&seeds).for_each(|(i, seed)| queue.add(seed, 1000 * i));
            for (i, choice) in (0..).zip(plan.into_iter().map(usize::from)) {
                let (input, mut hash, mut digest) = (vec![7; choice * blocks * SHAKE256 / 256], Sponge::H, [0; 32]);
                if blocks > 0 {
                    hash.absorb_last(&mut queue, &[&input]);
                    hash.squeeze(&mut queue, &mut digest);
                    assert_eq!(digest[..], shake(SHAKE256, &input, 32), "{backend:?}: {kind:?}");
                }
                let (chunks, nonce) = (1 + choice % 3, i / 14 * 1000 + i / 7 % 2 * 256 + i % 7);
                let expected = oracle(kind, &seeds[usize::from(i / 14)], nonce, chunks * kind.chunk);
                assert_eq!(queue.next(|stream| read_chunks(stream, chunks)), expected, "{backend:?}: {kind:?}, {i}");
            }
        }
    }
}

#[test]
fn slow_queues() {
    check_queue::<Shake, { room(1) }>(SHAKE);
    check_queue::<Shake, { room(10) }>(SHAKE);
    check_queue::<Shake, { room(32) }>(SHAKE);
    check_queue::<Aes, { room(10) }>(AES);
}

#[test]
fn slow_single_streams() {
    fn check<X: Xof>(oracle: Oracle) {
        for (kind, len) in kinds().zip([1, 8, 40, 48, 169].into_iter().cycle()) {
            let seed = noise(len, 64);
            let bytes = X::read_one(&mut { Backend::PORTABLE }, &kind, &seed, 0x1234, &mut vec![0; len], |stream| {
                read_chunks(stream, 30)
            });
            assert_eq!(bytes, oracle(&kind, &seed, 0x1234, 30 * len), "{kind:?}");
        }
    }
    check::<Shake>(SHAKE);
    check::<Aes>(AES);
}

/// 279 words, of which the first pass accepts `first` and the second `second`.
fn skcn_stream(first: usize, second: usize) -> Vec<u8> {
    let words = (0..279).map(|n| {
        let low = if n * 100 % 279 < first { 5000 * n } else { (1 << 21) - 1 };
        // Seven digits of 7 make a candidate above q, and a top digit of 0 makes one below.
        let top = if n / 7 < 34 - second { 7 } else { (n / 7 + n) % 8 * usize::from(n % 7 < 6) };
        (top << 21 | low) as i64
    });
    pack(24, &Vec::from_iter(words))
}

#[test]
fn the_matrix_sampler_of_skcn_makes_two_passes_and_no_more() {
    let set = Set::named("SKCN").unwrap();
    for (first, second) in [(279, 0), (256, 0), (255, 0), (255, 1), (240, 15), (240, 16), (222, 34), (221, 34), (0, 0)]
    {
        let expected = set.skcn_matrix_entry(&skcn_stream(first, second)).ok_or(Error::UnusableMatrixSeed);
        assert_eq!(expected.is_ok(), first + second >= 256);
        // The low-memory path takes an entry in pieces.
        for (backend, piece) in Backend::available().flat_map(|backend| [(backend, 256), (backend, 16)]) {
            let (mut chunk, mut entry) = (skcn_stream(first, second), [0; 256]);
            let mut source = |_: &mut [u8]| panic!("the sampler read past its 837 bytes");
            let stream = &mut Reader::new(&mut chunk, &mut source);
            let steps = steps::<crate::skcn::Skcn>(backend);
            let result = entry.chunks_mut(piece).try_for_each(|out| skcn::Skcn::sample_matrix(steps, stream, out));
            assert_eq!(result.map(|()| widen(&entry)), expected, "{backend}: {first} and {second}");
        }
    }
}
