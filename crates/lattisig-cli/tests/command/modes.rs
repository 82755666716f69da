//! Contexts in hex, HashML-DSA, digests and μ.

use lattisig::{AnyMessage, KeyFile, PreHash, Randomness};
use sha2::{Digest, Sha384};

use crate::folder::{Folder, KEY, text};

fn by_library(message: &AnyMessage<'_>) -> Vec<u8> {
    let file = KeyFile::parse(KEY.as_bytes()).unwrap();
    file.signing_key().unwrap().sign_message_with(message, Randomness::Deterministic).unwrap().as_bytes().into()
}

#[test]
fn a_signature_of_mu_is_one_of_the_file() {
    let folder = Folder::new();
    folder.ok("mu --key pub --context-hex 00fF --out mu message");
    folder.ok("sign --key key --deterministic --mu mu");
    assert_eq!(folder.read("mu.sig"), by_library(&AnyMessage::with_context(b"hello\n", b"\0\xff").unwrap()));
    folder.ok("verify --key pub --mu mu");
    folder.ok("verify --key pub --context-hex 00ff --sig mu.sig message");
    folder.fails(1, "verify --key pub --mu --sig sig mu", "does not match");
    folder.fails(2, "sign --key key --mu message", "has 6 bytes; what `lattisig mu` writes is 64 raw bytes");
    folder.write("text", "0a".repeat(32));
    folder.fails(2, "sign --key key --mu text", "text is text in hex");
    folder.fails(2, "sign --key key --prehash sha512 --digest text", "is text in hex; a digest of SHA-512 is 64 raw");
    folder.fails(2, "sign --key key --mu --context boot --force mu", "cannot be used with");
    folder.fails(2, "sign --key key --context-hex 0 message", "two hex digits");
    folder.ok("keygen --alg skcn --out skcn");
    folder.fails(2, "mu --alg skcn --key skcn --out new message", "only ML-DSA");
    folder.fails(2, "sign --alg skcn --key skcn --mu --force mu", "need an ML-DSA key");
}

#[test]
fn a_prehash_is_hash_ml_dsa_and_strong_enough() {
    let folder = Folder::new();
    folder.ok("sign --key key --deterministic --prehash SHA-384 --context boot message");
    let digest = Sha384::digest(b"hello\n");
    assert_eq!(
        folder.read("message.sig"),
        by_library(&AnyMessage::prehashed(PreHash::Sha384, &digest, b"boot").unwrap())
    );
    folder.ok("verify --key pub --prehash sha384 --context boot message");
    for other in ["", " --prehash sha3-384", " --prehash sha256"] {
        folder.fails(1, &format!("verify --key pub --context boot message{other}"), "does not match");
    }
    folder.fails(2, "sign --key key --prehash shake128 --force message", "SHAKE-128 is weaker than ML-DSA-65");
}

#[test]
fn a_key_for_hash_ml_dsa_is_used_in_that_mode_alone() {
    let folder = Folder::new();
    folder.write_key_for_prehash("hashed");
    assert!(text(&folder.ok("inspect hashed")).ends_with("only for: HashML-DSA with SHA-512\n"));
    for line in ["sign message", "sign --prehash sha384 message", "verify --sig sig message", "mu --out new message"] {
        folder.fails(2, &format!("{line} --key hashed"), "HashML-DSA with SHA-512 alone");
    }
    folder.ok("sign --key hashed --prehash sha512 message");
    folder.ok_with("verify --key - --prehash sha512 message", &folder.ok("pubkey --key hashed --out -"));
}

#[test]
fn a_digest_made_elsewhere_stands_for_its_file() {
    let folder = Folder::new();
    let digest = Sha384::digest(b"hello\n");
    folder.write("digest", digest);
    folder.ok("sign --key key --deterministic --prehash sha384 --digest --context boot digest");
    let whole = folder.ok("sign --key key --deterministic --prehash sha384 --context boot --out - message");
    assert_eq!(folder.read("digest.sig"), whole);
    folder.ok_with("verify --key pub --prehash sha384 --digest --context boot --sig digest.sig -", &digest);
    folder.fails(1, "verify --key pub --prehash sha3-384 --digest --context boot digest", "does not match");
    folder.fails(2, "sign --key key --digest --force digest", "--prehash");
    folder.fails(2, "sign --key key --digest --mu --force digest", "cannot be used with");
    folder.fails(2, "sign --key key --prehash sha256 --digest --force digest", "SHA-256 is weaker");

    // More files than one batch, before the bad one.
    let good = Vec::from_iter((0..130).map(|number| number.to_string()));
    good.iter().for_each(|name| folder.write(name, digest));
    for (bad, found) in [(vec![], "0"), (digest[1..].into(), "47"), (hex::encode(digest).into(), "more than 48")] {
        folder.write("bad", bad);
        let cause = format!("bad has {found} bytes; a digest of SHA-384 is 48 raw bytes");
        folder.fails(2, &format!("sign --key key --prehash sha384 --digest {} bad", good.join(" ")), &cause);
        folder.fails(2, "verify --key pub --prehash sha384 --digest --sig digest.sig bad", &cause);
    }
    good.iter().for_each(|name| folder.write(name, [7; 64]));
    folder.fails(2, &format!("sign --key key --mu {} bad", good.join(" ")), "bad has more than 64 bytes");
}

#[test]
fn a_signature_with_anything_attached_gets_both_lengths() {
    let folder = Folder::new();
    for parts in [["sig", "message"], ["message", "sig"]] {
        folder.write("message.sig", parts.map(|name| folder.read(name)).concat());
        folder.fails(1, "verify --key pub message", "has 3315 bytes; ML-DSA-65 needs 3309");
    }
    folder.write("message.sig", [folder.read("sig"), b"\r\n".into()].concat());
    folder.fails(1, "verify --key pub message", "has 3311 bytes; ML-DSA-65 needs 3309");
}
