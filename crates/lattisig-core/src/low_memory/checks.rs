//! A device's checks of its own work.

use core::hint::black_box;

use zeroize::Zeroize;

use super::Signing;
use super::keygen::{check, generate};
use super::verify::verify;
use crate::secret::Secret;
use crate::streams::{Permute, Sponge};
use crate::{ByteArray, Error, Message, MlDsa, ParameterSet, Randomness};

pub fn sign_checked<P: ParameterSet>(
    keccak: &mut impl Permute,
    private: &[u8],
    public: &[u8],
    message: &Message<'_, P>,
    randomness: Randomness<'_>,
    signature: &mut [u8],
) -> Result<(), Error> {
    Signing::new(private, message, randomness).finish(keccak, signature)?;
    verify(keccak, public, message, signature).map_err(|_| {
        signature.zeroize();
        Error::FaultDetected
    })
}

pub fn pairwise_test<P: ParameterSet>(keccak: &mut impl Permute, private: &[u8], public: &[u8]) -> Result<(), Error> {
    // Nobody asked for this signature, so it is wiped.
    let mut signature = Secret::<P::SignatureBytes>::ZERO;
    sign_checked::<P>(keccak, private, public, &Message::new(&[]), Randomness::Deterministic, signature.as_mut())
        .map_err(|_| Error::FaultDetected)
}

const SEED: [u8; 32] = *b"the seed of lattisig's self-test";

/// A message whose first two attempts fail, one on r0 alone and one on z alone, and the first bytes of
/// H(private key ‖ signature).
const fn known_answer<P: MlDsa>() -> ([u8; 1], u128) {
    match P::PARAMS.row.k {
        4 => ([4], 0x48950f30_d2ca6078_f109c5c0_1bddd17e),
        6 => ([66], 0xca67858e_e572616b_6e13570f_f563b4ca),
        _ => ([94], 0xaa1cc346_a541c282_30dcec1a_e740fd30),
    }
}

pub fn self_test<P: MlDsa>(keccak: &mut impl Permute) -> Result<(), Error> {
    if passes::<P>(keccak) == Ok(true) { Ok(()) } else { Err(Error::FaultDetected) }
}

fn passes<P: MlDsa>(keccak: &mut impl Permute) -> Result<bool, Error> {
    let (message, answer) = const { known_answer::<P>() };
    let message = Message::<P>::new(&message);
    let mut private = P::PrivateKeyBytes::ZERO;
    let mut signature = P::SignatureBytes::ZERO;

    // The device must compute the answer, and not the compiler.
    generate::<P>(keccak, black_box(&SEED), private.as_mut(), None)?;
    // A fault must not cost a thousand attempts.
    let signed = Signing::new(private.as_ref(), &message, Randomness::Deterministic).resume_with(
        keccak,
        3,
        signature.as_mut(),
    )?;
    Ok(signed.is_ready()
        && digest(keccak, &[private.as_ref(), signature.as_ref()]) == answer
        && verifies_only(keccak, private.as_ref(), &message, signature.as_ref())?)
}

// The functions below are never inlined, so that their buffers share the stack that signing used.

#[inline(never)]
fn digest(keccak: &mut impl Permute, parts: &[&[u8]]) -> u128 {
    let (mut hash, mut bytes) = (Sponge::H, [0; 16]);
    hash.absorb_last(keccak, parts);
    hash.squeeze(keccak, &mut bytes);
    u128::from_be_bytes(bytes)
}

#[inline(never)]
fn verifies_only<P: MlDsa>(
    keccak: &mut impl Permute,
    private: &[u8],
    message: &Message<'_, P>,
    signature: &[u8],
) -> Result<bool, Error> {
    let mut public = P::PublicKeyBytes::ZERO;
    check::<P>(keccak, private, Some(public.as_mut()))?;
    verify(keccak, public.as_ref(), message, signature)?;
    Ok(verify::<P>(keccak, public.as_ref(), &Message::new(&[]), signature) == Err(Error::InvalidSignature))
}

#[test]
fn the_known_answers_are_those_of_the_reference() {
    use lattisig_reference::{Randomness, Rejection, Set, pure_message};
    use shake::{ExtendableOutput, Shake256, Update, XofReader};

    fn check<P: MlDsa>() {
        let (set, (message, answer)) = (Set::named(P::NAME).unwrap(), known_answer::<P>());
        let (_, private) = set.keygen(&SEED);
        let signer = set.signer(&private);
        let mu = signer.mu(&pure_message(&[], &message));
        let attempts = signer.attempts(&mu, Randomness::Deterministic).take(3);
        let rejections = std::vec::Vec::from_iter(attempts.flat_map(|attempt| attempt.rejections));
        assert!(matches!(rejections[..], [Rejection::R0, Rejection::Z] | [Rejection::Z, Rejection::R0]));

        let (signature, mut bytes) = (signer.sign_mu(&mu, Randomness::Deterministic), [0; 16]);
        Shake256::default().chain(private).chain(signature).finalize_xof().read(&mut bytes);
        assert_eq!(u128::from_be_bytes(bytes), answer, "{}", P::NAME);
    }
    check::<crate::MlDsa44>();
    check::<crate::MlDsa65>();
    check::<crate::MlDsa87>();
}
