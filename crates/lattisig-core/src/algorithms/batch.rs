//! Several verifications under one key. Only their hashing is shared, so each verdict is exactly that
//! of verifying alone. Line numbers are those of Algorithm 8.

use core::array::from_fn;

use super::verify::{Tables, compare, encode_hinted, transform_response};
use crate::hashing::{Batch, BatchHashing};
use crate::params::MAX_W1_LEN;
use crate::poly::{NttPoly, Poly};
use crate::sets::message_scope;
use crate::steps::{Challenge, Steps};
use crate::{Error, Message, ParameterSet};

#[inline(never)]
pub fn verify<P: ParameterSet>(
    steps: Steps,
    tables: &Tables<P>,
    batch: &Batch<(Message<'_, P>, &[u8])>,
) -> Batch<Result<(), Error>> {
    let _scope = message_scope();
    let hashing = &mut BatchHashing::<P>::new(steps);
    let signatures: Batch<&[u8]> = from_fn(|n| Some(batch[n].as_ref()?.1));
    let c_tildes = signatures.map(|signature| Some(steps.p.signature.challenge.of(signature?)));

    // 7, 8
    hashing.mu(tables.tr(), from_fn(|n| Some(&batch[n].as_ref()?.0)));
    hashing.hash_challenges(c_tildes);

    // 2, 3, 8 to 10 and the test of z, one signature after another
    let mut response: P::LPlusOne<NttPoly> = const { bytemuck::zeroed() };
    let (mut w, mut w1, mut c) = (Poly::ZERO, [0; MAX_W1_LEN], Challenge::ZERO);
    let mut recompute_w1 = |n: usize, signature: &[u8], c_tilde: &[u8]| {
        let h = steps.unpack_hint(signature)?;
        hashing.sample_in_ball(n, c_tilde, &mut c)?;
        transform_response::<P>(steps, signature, &c, response.as_mut())?;
        for (i, row) in tables.rows.as_ref().iter().enumerate() {
            steps.product(row.as_ref(), response.as_ref(), &mut w);
            hashing.append(n, encode_hinted(steps, &h, i, &mut w, &mut w1));
        }
        Ok(())
    };
    let well_formed: Batch<Result<(), Error>> = from_fn(|n| Some(recompute_w1(n, signatures[n]?, c_tildes[n]?)));

    // 12, 13: c̃ = c̃′
    hashing.hash_commitments();
    from_fn(|n| {
        let c_tilde = c_tildes[n]?;
        Some(well_formed[n]?.and_then(|()| compare(c_tilde, |computed| hashing.finish_commitment(n, computed))))
    })
}
