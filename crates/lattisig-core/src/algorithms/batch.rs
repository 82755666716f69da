//! Four verifications under one key, with each hash in its own Keccak lane. Nothing else is shared,
//! so each verdict is exactly that of verifying alone.

use core::array::from_fn;

use super::sign::ChallengeOf;
use super::verify::{Tables, compare_challenge, encode_hinted, transform_response};
use crate::params::{MAX_HASH_LEN, MAX_W1_LEN};
use crate::poly::{NttPoly, Poly};
use crate::steps::{Challenge, ChallengeCode, Steps};
use crate::streams::Sponge;
use crate::{Error, Message, ParameterSet};

#[inline(never)]
pub fn verify_four<P: ParameterSet>(
    mut steps: Steps,
    tables: &Tables<P>,
    messages: [&Message<'_, P>; 4],
    signatures: [&[u8]; 4],
) -> [Result<(), Error>; 4] {
    let (p, backend) = (steps.p, steps.backend);

    let fields = signatures.map(|bytes| p.signature.challenge.of(bytes));
    let mut streams = [Sponge::H; 4];
    for (field, stream) in fields.iter().zip(&mut streams) {
        ChallengeOf::<P>::open(field, stream, &mut steps.backend);
    }
    Sponge::turn_together(backend, &mut streams);

    // The arithmetic, one signature after another. A refused one leaves zeros for its lane to hash.
    let mut w1: [P::K<[u8; MAX_W1_LEN]>; 4] = const { bytemuck::zeroed() };
    let mut response: P::LPlusOne<NttPoly> = const { bytemuck::zeroed() };
    let (mut w, mut c) = (Poly::ZERO, Challenge::ZERO);
    let well_formed: [Result<(), Error>; 4] = from_fn(|lane| {
        let hints = steps.unpack_hint(signatures[lane])?;
        ChallengeOf::<P>::read(steps, fields[lane], &mut streams[lane], &mut steps.backend, &mut c)?;
        transform_response::<P>(steps, signatures[lane], &c, response.as_mut())?;
        for (i, (row, w1)) in tables.rows.as_ref().iter().zip(w1[lane].as_mut()).enumerate() {
            steps.product(row.as_ref(), response.as_ref(), &mut w);
            encode_hinted(steps, &hints, i, &mut w, w1);
        }
        Ok(())
    });

    // μ = H(tr ‖ M′)
    let mut hashes = [Sponge::H; 4];
    Sponge::absorb_together(backend, &mut hashes, [tables.tr(); 4]);
    for part in 0..4 {
        Sponge::absorb_together(backend, &mut hashes, messages.map(|message| message.parts()[part]));
    }
    Sponge::pad_together(backend, &mut hashes);
    let mut mu = [[0; MAX_HASH_LEN]; 4];
    for ((mu, message), hash) in mu.iter_mut().zip(messages).zip(&mut hashes) {
        match message.known_mu() {
            Some(known) => *mu = *known,
            None => hash.squeeze(&mut steps.backend, mu),
        }
    }

    // c̃′ = H(μ ‖ w1)
    hashes = [Sponge::H; 4];
    Sponge::absorb_together(backend, &mut hashes, mu.each_ref().map(|mu| &mu[..p.mu_len]));
    for i in 0..p.row.k {
        let rows = w1.each_ref().map(|w1| &w1.as_ref()[i][..p.codes.w1.poly_len()]);
        Sponge::absorb_together(backend, &mut hashes, rows);
    }
    Sponge::pad_together(backend, &mut hashes);
    from_fn(|lane| well_formed[lane].and_then(|()| compare_challenge::<P>(steps, &mut hashes[lane], signatures[lane])))
}
