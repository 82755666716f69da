//! Making, storing and printing keys.

use std::collections::HashSet;

use lattisig::signature::{self, SignatureEncoding};
use lattisig::{
    Backend, Error, Message, MessageHasher, MlDsa65, ParameterSet, Randomness, Signature, SigningKey, VerifyingKey,
    low_memory,
};
use lattisig_core::{SigningTables, VerifyingTables};

use crate::generators::{Broken, Cycle};

/// Outside programs are written against exactly these names and calls.
#[test]
fn the_fixed_api() -> Result<(), Box<dyn std::error::Error>> {
    use lattisig::{MlDsa65, Signature, SigningKey, VerifyingKey};
    use signature::{Signer, Verifier};
    let (seed, message): (&[u8], &[u8]) = (&[1; 32], b"message");

    let key = SigningKey::<MlDsa65>::generate()?;
    key.verifying_key().verify(message, &key.sign(message))?;
    let key = SigningKey::<MlDsa65>::from_seed(seed)?;
    let bytes: &[u8] = key.as_expanded();
    let key = SigningKey::<MlDsa65>::from_expanded(bytes)?;
    let public: &[u8] = key.verifying_key().as_bytes();

    let hedged: Signature<MlDsa65> = key.sign(message);
    let signature = key.sign_deterministic(message)?;
    let public = VerifyingKey::<MlDsa65>::from_bytes(public)?;
    public.verify(message, &Signature::from_bytes(signature.as_bytes())?)?;

    let signer = key.prepare();
    let verifier = public.prepare();
    drop((key, public));
    verifier.verify(message, &hedged)?;
    verifier.verify(message, &signer.sign(message))?;
    assert!(verifier.verify(b"another", &hedged).is_err());
    Ok(())
}

#[test]
fn the_sets_have_their_fixed_names_and_the_sizes_of_their_specifications() {
    use lattisig::{MlDsa44, MlDsa87, draft2023, round2, round3, skcn};
    fn facts<P: ParameterSet>(_: P) -> (&'static str, [usize; 4]) {
        (P::NAME, [P::SEED_LEN, P::PUBLIC_KEY_LEN, P::PRIVATE_KEY_LEN, P::SIGNATURE_LEN])
    }
    let sets = [
        (facts(MlDsa44), "ML-DSA-44", [32, 1312, 2560, 2420]),
        (facts(MlDsa65), "ML-DSA-65", [32, 1952, 4032, 3309]),
        (facts(MlDsa87), "ML-DSA-87", [32, 2592, 4896, 4627]),
        (facts(draft2023::MlDsa44), "ML-DSA-44-ipd", [32, 1312, 2560, 2420]),
        (facts(draft2023::MlDsa65), "ML-DSA-65-ipd", [32, 1952, 4032, 3309]),
        (facts(draft2023::MlDsa87), "ML-DSA-87-ipd", [32, 2592, 4896, 4627]),
        (facts(round3::Dilithium2), "Dilithium2-R3", [32, 1312, 2528, 2420]),
        (facts(round3::Dilithium3), "Dilithium3-R3", [32, 1952, 4000, 3293]),
        (facts(round3::Dilithium5), "Dilithium5-R3", [32, 2592, 4864, 4595]),
        (facts(round3::Dilithium2Aes), "Dilithium2-AES-R3", [32, 1312, 2528, 2420]),
        (facts(round3::Dilithium3Aes), "Dilithium3-AES-R3", [32, 1952, 4000, 3293]),
        (facts(round3::Dilithium5Aes), "Dilithium5-AES-R3", [32, 2592, 4864, 4595]),
        (facts(round2::Dilithium1), "Dilithium1-R2", [96, 896, 2096, 1387]),
        (facts(round2::Dilithium2), "Dilithium2-R2", [96, 1184, 2800, 2044]),
        (facts(round2::Dilithium3), "Dilithium3-R2", [96, 1472, 3504, 2701]),
        (facts(round2::Dilithium4), "Dilithium4-R2", [96, 1760, 3856, 3366]),
        (facts(round2::Dilithium1Aes), "Dilithium1-AES-R2", [96, 896, 2096, 1387]),
        (facts(round2::Dilithium2Aes), "Dilithium2-AES-R2", [96, 1184, 2800, 2044]),
        (facts(round2::Dilithium3Aes), "Dilithium3-AES-R2", [96, 1472, 3504, 2701]),
        (facts(round2::Dilithium4Aes), "Dilithium4-AES-R2", [96, 1760, 3856, 3366]),
        (facts(skcn::Skcn), "SKCN", [32, 1312, 3056, 2573]),
    ];
    for (facts, name, sizes) in sets {
        assert_eq!(facts, (name, sizes));
    }
}

#[test]
fn a_key_comes_back_from_its_seed_or_its_expanded_form() {
    let key = SigningKey::<MlDsa65>::generate().unwrap();
    let from_seed = SigningKey::from_seed(key.seed().unwrap()).unwrap();
    let from_expanded = SigningKey::from_expanded(key.as_expanded()).unwrap();
    assert_eq!((from_seed.seed(), from_expanded.seed()), (key.seed(), None));
    for saved in [&key, &from_expanded] {
        let restored = SigningKey::<MlDsa65>::from_bytes(saved.as_bytes()).unwrap();
        assert_eq!((&restored, restored.seed()), (&key, saved.seed()));
    }
    for restored in [from_seed, from_expanded, key.clone()] {
        assert_eq!(restored, key);
        assert_eq!(restored.verifying_key(), key.verifying_key());
    }
    assert_ne!(SigningKey::generate().unwrap(), key);
}

#[test]
fn keys_that_differ_only_in_k_are_not_equal() {
    let key = SigningKey::<MlDsa65>::from_seed(&[1; 32]).unwrap();
    let mut bytes = key.as_expanded().to_vec();
    bytes[63] ^= 1;
    assert_ne!(SigningKey::from_expanded(&bytes).unwrap(), key);
}

#[test]
fn the_seed_is_what_the_generator_gives() {
    let seed = Vec::from_iter(0..32);
    let key = SigningKey::<MlDsa65>::generate_with_rng(&mut Cycle(&seed)).unwrap();
    assert_eq!(key.seed(), Some(&seed[..]));
    assert_eq!(key, SigningKey::from_seed(&seed).unwrap());
    assert_eq!(SigningKey::<MlDsa65>::generate_with_rng(&mut Broken), Err(Error::Randomness));
}

#[test]
fn a_generator_that_is_stuck_on_a_byte_or_a_word_makes_no_key() {
    for value in [&[0][..], &[0xff], &[9], &[1, 2, 3, 4], b"64  bits"] {
        assert_eq!(SigningKey::<MlDsa65>::generate_with_rng(&mut Cycle(value)), Err(Error::Randomness));
    }
    for place in 0..32 {
        let mut seed = [9; 32];
        seed[place] = 8;
        assert!(SigningKey::<MlDsa65>::generate_with_rng(&mut Cycle(&seed)).is_ok(), "{place}");
    }
    assert!(SigningKey::<MlDsa65>::from_seed(&[0; 32]).is_ok());
}

#[test]
fn public_keys_and_signatures_are_values() {
    let keys = [1, 1, 2].map(|byte| SigningKey::<MlDsa65>::from_seed(&[byte; 32]).unwrap());
    let publics = keys.each_ref().map(|key| key.verifying_key().clone());
    let signatures = keys.each_ref().map(|key| key.sign_deterministic(b"").unwrap());
    assert_eq!(VerifyingKey::try_from(publics[0].as_ref()).as_ref(), Ok(&publics[0]));
    assert_eq!(Signature::try_from(signatures[0].to_bytes().as_ref()).as_ref(), Ok(&signatures[0]));
    assert_eq!(signatures[0].encoded_len(), 3309);
    assert_eq!((HashSet::from(publics).len(), HashSet::from(signatures).len()), (2, 2));
}

#[test]
fn a_key_is_its_bytes_and_a_pointer_to_its_tables() {
    assert_eq!(size_of::<VerifyingKey<MlDsa65>>(), 1952 + size_of::<usize>());
    assert_eq!(size_of::<Signature<MlDsa65>>(), 3309);
    assert!(size_of::<SigningKey<MlDsa65>>() <= 32 + 4032 + 1952 + 8 + 2 * size_of::<usize>());
}

/// The compiler checks this for every set.
const _: () = {
    const fn shareable<T: Send + Sync>() {}
    const fn all<P: ParameterSet>() {
        shareable::<(SigningKey<P>, SigningTables<P>, low_memory::SigningKeyRef<P>)>();
        shareable::<(VerifyingKey<P>, VerifyingTables<P>, low_memory::VerifyingKeyRef<P>)>();
        shareable::<(Signature<P>, Message<P>, MessageHasher<P>, Error)>();
    }
    all::<MlDsa65>();
};

/// Two keys that differ in a secret, and in nothing public, print alike.
#[test]
fn debug_prints_no_secret() {
    let print = |key: &SigningKey<MlDsa65>, secret: u8| {
        let prepared = key.prepare();
        let (private, _) = lattisig_core::PrivateKey::from_expanded(Backend::PORTABLE, key.as_expanded()).unwrap();
        let mut tables = SigningTables::<MlDsa65>::new();
        private.prepare(Backend::PORTABLE, &mut tables);
        let borrowed = low_memory::SigningKeyRef::<MlDsa65>::from_expanded(key.as_expanded()).unwrap();
        let randomness = [Randomness::Hedged(&[secret; 32]), Randomness::MaskSeed(&[secret; 64])];
        format!("{:?}", (key, prepared, private, tables, borrowed, randomness))
    };
    let key = SigningKey::<MlDsa65>::from_seed(&[1; 32]).unwrap();
    let mut twin = key.as_expanded().to_vec();
    twin[32..64].iter_mut().for_each(|byte| *byte = !*byte);
    let text = print(&key, 1);
    assert_eq!(text, print(&SigningKey::from_expanded(&twin).unwrap(), 2));
    // Too short to hold even one polynomial of the secrets that the two share.
    assert!(text.len() < 400 && text.contains("ML-DSA-65"), "{text}");
}

#[test]
fn the_fastest_backend_that_the_cpu_has_is_chosen() {
    #[cfg(target_arch = "x86_64")]
    let has_avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2");
    #[cfg(not(target_arch = "x86_64"))]
    let has_avx2 = false;
    assert_eq!(Backend::avx2().map(Backend::name), has_avx2.then_some("AVX2"));
    assert_eq!(Backend::available().next().unwrap().to_string(), "portable");
    assert_eq!(Backend::available().last(), Some(Backend::detect()));
    #[cfg(all(target_arch = "aarch64", target_os = "linux", target_endian = "little"))]
    assert_eq!(Backend::detect().name() == "NEON+SHA3", std::arch::is_aarch64_feature_detected!("sha3"));
    let has_neon = cfg!(all(target_arch = "aarch64", target_endian = "little"));
    assert_eq!(Backend::detect() != Backend::PORTABLE, has_avx2 || has_neon || cfg!(target_feature = "simd128"));
}
