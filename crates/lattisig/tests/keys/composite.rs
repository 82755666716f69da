//! What a composite must refuse, and its typed keys.

use lattisig::composite::{MlDsa65Ed25519, SigningKey};
use lattisig::signature::{MultipartSigner, MultipartVerifier, Signer, Verifier};
use lattisig::{
    Algorithm, AnySignature, AnySigningKey, AnyVerifyingKey, Encoding, Error, Item, KeyFile, PrivateKeyForm,
};

use crate::support::{assert_says, key, pkcs8, tlv};

pub fn composites() -> impl Iterator<Item = Algorithm> {
    Algorithm::all().filter(|algorithm| algorithm.is_composite())
}

/// The ML-DSA set in a composite.
pub fn ml_dsa(composite: Algorithm) -> Algorithm {
    composite.name()[.."MLDSA65".len()].parse().unwrap()
}

fn verify(key: &AnyVerifyingKey, message: &[u8], pieces: &[&[u8]]) -> Result<(), Error> {
    key.verify_with_context(message, b"", &AnySignature::from_bytes(&pieces.concat()))
}

fn flipped(bytes: &[u8], index: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[index] ^= 1;
    bytes
}

#[test]
fn both_halves_must_be_whole_and_of_this_message() {
    assert_eq!(composites().count(), 18);
    for algorithm in composites() {
        let key = key(algorithm);
        let signatures = [&b"message"[..], b"another"].map(|message| key.sign_deterministic(message).unwrap());
        let [(lattice, traditional), (other_lattice, other_traditional)] = signatures
            .each_ref()
            .map(|signature| signature.as_bytes().split_at(*ml_dsa(algorithm).signature_len().end()));
        assert_eq!(verify(key.verifying_key(), b"message", &[lattice, traditional]), Ok(()));

        let last = traditional.len() - 1;
        let forgeries: [(&str, &[&[u8]]); 11] = [
            ("ML-DSA damaged", &[&flipped(lattice, 0), traditional]),
            ("traditional damaged at its start", &[lattice, &flipped(traditional, 0)]),
            ("traditional damaged at its end", &[lattice, &flipped(traditional, last)]),
            ("ML-DSA missing", &[traditional]),
            ("traditional missing", &[lattice]),
            ("traditional zeroed", &[lattice, &vec![0; traditional.len()]]),
            ("ML-DSA of another message", &[other_lattice, traditional]),
            ("traditional of another message", &[lattice, other_traditional]),
            ("halves swapped", &[traditional, lattice]),
            ("a byte short", &[lattice, &traditional[..last]]),
            ("a trailing byte", &[lattice, traditional, &[0]]),
        ];
        for (fault, pieces) in forgeries {
            assert!(verify(key.verifying_key(), b"message", pieces).is_err(), "{algorithm}: {fault}");
        }
    }
}

#[test]
fn a_half_is_no_plain_signature_of_the_message() {
    for algorithm in composites() {
        let (key, set) = (key(algorithm), ml_dsa(algorithm));
        let signature = key.sign(b"message");
        let (lattice, traditional) = signature.as_bytes().split_at(*set.signature_len().end());
        let plain = AnySigningKey::from_bytes(set, &key.as_bytes()[..32]).unwrap();
        let traditional_key = key.verifying_key().as_bytes().strip_prefix(plain.verifying_key().as_bytes()).unwrap();

        assert_eq!(verify(plain.verifying_key(), b"message", &[lattice]), Err(Error::InvalidSignature));
        let from_plain = verify(key.verifying_key(), b"message", &[plain.sign(b"message").as_bytes(), traditional]);
        assert_eq!(from_plain, Err(Error::InvalidSignature));
        if algorithm.name().contains("Ed25519") {
            let public = ed25519_dalek::VerifyingKey::try_from(traditional_key).unwrap();
            assert!(public.verify(b"message", &traditional.try_into().unwrap()).is_err());
        }
    }
}

/// These pairs take the very same keys, so nothing but the label and the padding separates them.
#[test]
fn a_signature_does_not_pass_under_another_label() {
    let pairs = [
        ("MLDSA65-RSA3072-PSS-SHA512", "MLDSA65-RSA3072-PKCS15-SHA512"),
        ("MLDSA44-Ed25519-SHA512", "MLDSA65-Ed25519-SHA512"),
        ("MLDSA65-ECDSA-P384-SHA512", "MLDSA87-ECDSA-P384-SHA512"),
    ];
    for (one, other) in pairs {
        let one = key(one.parse().unwrap());
        let other = AnySigningKey::from_bytes(other.parse().unwrap(), one.as_bytes()).unwrap();
        let signatures = [&one, &other].map(|key| (key.sign(b""), *ml_dsa(key.algorithm()).signature_len().end()));
        let [ones, others] = signatures.each_ref().map(|(signature, len)| signature.as_bytes().split_at(*len));
        for pieces in [[ones.0, ones.1], [ones.0, others.1], [others.0, ones.1]] {
            assert!(verify(other.verifying_key(), b"", &pieces).is_err(), "{}", other.algorithm());
        }
    }
}

#[test]
fn bad_traditional_keys_are_refused() {
    for algorithm in composites() {
        let key = key(algorithm);
        let (private, public) = (key.as_bytes(), key.verifying_key().as_bytes());
        let (lattice, traditional) = public.split_at(*ml_dsa(algorithm).public_key_len().end());
        let load = |half: &[u8]| AnyVerifyingKey::from_bytes(algorithm, &[lattice, half].concat());
        let is_invalid = |half: &[u8]| matches!(load(half), Err(Error::InvalidTraditionalKey(_)));

        assert!(matches!(load(&[]), Err(Error::Length { .. })));
        assert!(load(&[traditional, &[0]].concat()).is_err(), "{algorithm}");
        assert!(AnySigningKey::from_bytes(algorithm, &[private, &[0]].concat()).is_err(), "{algorithm}");
        if algorithm.name().contains("-Ed") {
            // y = 0 has order 4, y = 1 is the identity, and y = 2 is on neither curve.
            for y in 0..3 {
                assert!(is_invalid(&[&[y], &vec![0; traditional.len() - 1][..]].concat()), "{algorithm}: {y}");
            }
            // The low seven bits of Ed448's last byte are not used.
            if algorithm.name().contains("Ed448") {
                assert!(is_invalid(&[&traditional[..56], &[traditional[56] | 0x55]].concat()));
            }
        } else {
            // A point off the curve, or an even exponent; then another curve, or a wrong CRT coefficient.
            assert!(is_invalid(&flipped(traditional, traditional.len() - 1)), "{algorithm}");
            let loaded = AnySigningKey::from_bytes(algorithm, &flipped(private, private.len() - 1));
            assert!(matches!(loaded, Err(Error::InvalidTraditionalKey(_))), "{algorithm}");
        }
    }
}

#[test]
fn a_wrong_length_gets_the_right_one_and_its_halves() {
    let key = key("mldsa44-ecdsa-p256-sha256".parse().unwrap());
    let (algorithm, public) = (key.algorithm(), key.verifying_key());
    let private = AnySigningKey::from_bytes(algorithm, &[1; 2611]).unwrap_err();
    assert_says(private, "private key has 2611 bytes; MLDSA44-ECDSA-P256-SHA256 needs 83: 32 for the ML-DSA seed");
    assert_says(
        AnyVerifyingKey::from_bytes(algorithm, &[1; 1345]).unwrap_err(),
        "needs 1377: 1312 for the ML-DSA half",
    );
    for len in [2427, 2493] {
        assert_says(verify(public, b"", &[&vec![0; len]]).unwrap_err(), "needs 2428 to 2492: 2420 for the ML-DSA half");
    }
}

#[test]
fn a_composite_has_one_form_and_shows_no_seed() {
    let key = key("mldsa44-ed25519-sha512".parse().unwrap());
    assert_eq!(key.seed(), None);
    for encoding in [Encoding::Pem, Encoding::Raw] {
        assert!(matches!(key.encode_as(encoding, PrivateKeyForm::Expanded), Err(Error::NoSuchFormat { .. })));
    }
}

#[test]
fn new_keys_are_fresh_in_both_halves() {
    let quick = |algorithm: &Algorithm| !algorithm.name().contains("RSA") || algorithm.name().contains("2048-PSS");
    for algorithm in composites().filter(quick) {
        let [one, other] = [(); 2].map(|()| AnySigningKey::generate(algorithm).unwrap());
        let [ones, others] = [&one, &other].map(|key| key.as_bytes().split_at(32));
        assert!(ones.0 != others.0 && ones.1 != others.1 && !ones.1.starts_with(ones.0), "{algorithm}");
        assert!(one.verifying_key().verify(b"", &one.sign(b"")).is_ok());
    }
}

#[test]
fn typed_prepared_and_run_time_keys_agree() {
    let key = SigningKey::<MlDsa65Ed25519>::generate().unwrap();
    let (signer, verifier, any) = (key.prepare(), key.verifying_key().prepare(), AnySigningKey::from(&key));
    assert_eq!(SigningKey::try_from(&any).as_ref(), Ok(&key));

    let signature = key.sign_deterministic(b"message").unwrap();
    assert_eq!(signer.sign_deterministic(b"message").unwrap(), signature);
    assert_eq!(any.sign_deterministic(b"message").unwrap().as_bytes(), signature.as_bytes());
    assert!(verifier.multipart_verify(&[b"mess", b"age"], &signature).is_ok());
    assert!(verifier.verify(b"message", &signer.multipart_sign(&[b"m", b"essage"])).is_ok());
    for index in [0, signature.as_bytes().len() - 2] {
        assert!(verifier.verify(b"message", &flipped(signature.as_bytes(), index)[..].try_into().unwrap()).is_err());
    }

    let bound = signer.sign_with_context(b"message", b"context").unwrap();
    assert_eq!(verifier.verify_with_context(b"message", b"context", &bound), Ok(()));
    assert_eq!(verifier.verify_with_context(b"message", b"", &bound), Err(Error::InvalidSignature));
    assert_eq!(signer.sign_with_context(b"", &[0; 256]), Err(Error::ContextTooLong(256)));
    assert_eq!(verifier.verify_with_context(b"", &[0; 256], &bound), Err(Error::ContextTooLong(256)));
}

#[test]
fn an_ec_key_may_have_its_own_point() {
    for algorithm in composites().filter(|algorithm| algorithm.name().contains("ECDSA")) {
        let key = key(algorithm);
        let (seed, traditional) = key.as_bytes().split_at(32);
        let point = &key.verifying_key().as_bytes()[*ml_dsa(algorithm).public_key_len().end()..];
        let compressed = [&[2 | point[point.len() - 1] & 1], &point[1..=point.len() / 2]].concat();
        let load = |point: &[u8]| {
            let traditional = tlv(0x30, &[&traditional[2..], &tlv(0xa1, &[&tlv(3, &[&[0], point])])]);
            KeyFile::parse(&pkcs8(&algorithm.oid().unwrap().to_string(), &[seed, &traditional].concat()))
        };
        for point in [point, &compressed] {
            assert_eq!(load(point).unwrap().signing_key(), Ok(&key));
            for wrong in [flipped(point, 0), flipped(point, point.len() - 1)] {
                assert_eq!(load(&wrong).unwrap_err(), Error::KeyPartsDisagree(Item::PublicKey));
            }
        }
    }
}

/// The signer hashes the loose encoding of R too, so the equation holds, and only decoding can refuse it.
#[test]
fn ed448_has_one_encoding_of_r() {
    use digest::ExtendableOutput;
    use ed448_goldilocks_plus::{EdwardsPoint, Scalar, WideScalarBytes};

    let shake = |pieces: &[&[u8]]| {
        let mut output = WideScalarBytes::default();
        shake::Shake256::digest_xof(pieces.concat(), &mut output);
        output
    };
    let key = key("mldsa87-ed448-shake256".parse().unwrap());
    let (public, signature) = (key.verifying_key(), key.sign_deterministic(b"").unwrap());
    let label = b"COMPSIG-MLDSA87-Ed448-SHAKE256";
    let m_prime = [b"CompositeAlgorithmSignatures2025", &label[..], &[0], &shake(&[])[..64]].concat();
    // RFC 8032, sections 5.2.5 and 5.2.6, with r = 1.
    let mut secret = shake(&[&key.as_bytes()[32..]]);
    (secret[0], secret[55]) = (secret[0] & 0xfc, secret[55] | 0x80);
    secret[56..].fill(0);
    for (spare_bits, verdict) in [(0, Ok(())), (1, Err(Error::InvalidSignature)), (0x40, Err(Error::InvalidSignature))]
    {
        let mut r = EdwardsPoint::GENERATOR.compress().to_bytes();
        r[56] |= spare_bits;
        let k = shake(&[b"SigEd448\0\0", &r, &public.as_bytes()[2592..], &m_prime]);
        let s = Scalar::ONE + Scalar::from_bytes_mod_order_wide(&k) * Scalar::from_bytes_mod_order_wide(&secret);
        assert_eq!(verify(public, b"", &[&signature.as_bytes()[..4627], &r, &s.to_bytes_rfc_8032()]), verdict);
    }
}
