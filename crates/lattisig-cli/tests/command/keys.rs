//! `keygen`, `pubkey` and `convert`, and what is said of a bad key.

use std::{env, fs};

use crate::folder::{Folder, KEY, text};

#[test]
fn the_default_is_a_fresh_ml_dsa_65_seed_in_pem() {
    let folder = Folder::new();
    let key = folder.ok("keygen --out -");
    assert!(text(&folder.ok_with("inspect -", &key)).contains("format: PEM\nform: seed\nalgorithm: ML-DSA-65\n"));
    assert_ne!(key, folder.ok("keygen --out -"));
}

#[test]
fn names_ignore_case_but_need_their_round() {
    let folder = Folder::new();
    assert_eq!(folder.ok("keygen --alg DILITHIUM3-r3 --to RAW --out -").len(), 4000);
    folder.fails(2, "keygen --alg dilithium3 --out new", "Dilithium3-R3 for round 3.1 or Dilithium3-R2 for round 2");
    folder.fails(2, "keygen --alg falcon --out new", "choose from ML-DSA-44, ML-DSA-65");
}

#[test]
fn every_format_converts_back_to_the_same_file() {
    let folder = Folder::new();
    for format in ["pem", "der", "jwk", "cose", "raw"] {
        for name in ["key", "pub"] {
            let converted = folder.ok(&format!("convert --key {name} --to {format} --out -"));
            assert_eq!(converted == folder.read(name), format == "pem");
            let back = folder
                .ok_with(&format!("convert --alg ml-dsa-65 --from {format} --key - --to pem --out -"), &converted);
            assert_eq!(back, folder.read(name));
        }
        let public = folder.ok(&format!("pubkey --key key --to {format} --out -"));
        assert_eq!(public, folder.ok(&format!("convert --key pub --to {format} --out -")));
    }
}

#[test]
fn every_form_holds_the_same_key() {
    let folder = Folder::new();
    for form in ["seed", "expanded", "both", "bare-seed", "bare-expanded", "oqskeypair"] {
        let key = folder.ok(&format!("convert --key key --to pem --form {form} --out -"));
        assert!(text(&folder.ok_with("inspect -", &key)).contains(&format!("form: {form}\n")));
        assert_eq!(folder.ok_with("sign --key - --deterministic --out - message", &key), folder.read("sig"));
    }
}

#[test]
fn a_raw_key_needs_its_own_algorithm() {
    let folder = Folder::new();
    folder.ok("keygen --alg dilithium2-r3 --out raw");
    folder.fails(2, "sign --key raw --out new message", "--alg NAME");
    folder.fails(2, "sign --key raw --alg skcn --out new message", "1312 if it is public, 3056 if private");
    folder.fails(2, "sign --key raw --alg dilithium2-aes-r3 --out new message", "check --alg");
    folder.fails(2, "pubkey --key raw --alg dilithium2-r3 --to jwk --out new", "--to raw");
    assert_eq!(folder.ok("keygen --alg dilithium2-r3 --form seed --out -").len(), 32);
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let folder = Folder::new();
    let ed25519 = [&b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20"[..], &[7; 32]].concat();
    for (key, cause) in [
        (ed25519, "the key is for Ed25519"),
        (folder.read("pub"), "the file holds only a public key"),
        (KEY.repeat(2).into(), "the file holds several private keys"),
        (KEY[..80].into(), "the key file is truncated"),
        (vec![], "the key file is empty"),
        (br#"{"kty":"AKP","alg":"\u001b[2J"}"#.into(), "it is a JWK of a type or algorithm that is not supported"),
    ] {
        folder.write("bad", key);
        folder.fails(2, "sign --key bad --out new message", &format!("lattisig: bad: {cause}"));
    }
    folder.fails(2, "verify --alg ml-dsa-87 --key pub --sig sig message", "for ML-DSA-65, not ML-DSA-87");
    folder.fails(2, "convert --key pub --to pem --form both --out new", "only a public key");
    folder.fails(2, "convert --key key --to raw --form both --out new", "leave --form out");
    let mut damaged = folder.ok("convert --key key --to der --form expanded --out -");
    *damaged.last_mut().unwrap() ^= 1;
    folder.write("bad", damaged);
    folder.fails(2, "sign --key bad --out new message", "restore the key from a backup");
    folder.ok("convert --key key --to pem --form expanded --out expanded");
    folder.fails(2, "convert --key expanded --to jwk --out new", "--form expanded");
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn openssls_files_give_openssls_signature() {
    let folder = Folder::new();
    let vectors = env::var("LATTISIG_VECTORS").unwrap() + "/openssl";
    let read = |name| fs::read(format!("{vectors}/{name}")).unwrap();
    folder.write("message", read("message.txt"));
    folder.write("sig", read("ML-DSA-65.context-boot.sig"));
    folder.ok_with("verify --key - --context boot --sig sig message", &read("ML-DSA-65.crt.pem"));

    let saved =
        fs::read_dir(format!("{vectors}/as-saved")).unwrap().map(|file| fs::read(file.unwrap().path()).unwrap());
    let signatures: Vec<_> =
        saved.map(|key| folder.ok_with("sign --key - --deterministic --out - message", &key)).collect();
    assert!(signatures == vec![read("ML-DSA-65.deterministic.sig"); 11]);
}

#[test]
fn round_3_goes_into_pem_on_request_and_then_needs_no_alg() {
    let folder = Folder::new();
    folder.ok("keygen --alg dilithium3-aes-r3 --to pem --force --out key");
    assert!(text(&folder.ok("inspect key")).contains("form: oqskeypair\nalgorithm: Dilithium3-AES-R3\n"));
    assert_eq!(folder.ok("pubkey --key key --out -").len(), 1952);
    folder.ok("pubkey --key key --to der --force --out pub");
    folder.ok("convert --key key --to pem --new-password-file message --out locked");
    folder.ok("sign --key locked --password-file message message");
    folder.ok("verify --key pub message");
}

#[test]
fn from_names_the_encoding() {
    let folder = Folder::new();
    folder.write("text", "Passwort für den Schlüssel: 1\n");
    folder.fails(2, "sign --alg ml-dsa-65 --key text message", "--from raw");
    folder.ok("sign --alg ml-dsa-65 --from raw --key text message");
    folder.fails(2, "pubkey --from der --key key --out new", "key: the key file is");
}

#[test]
fn a_new_key_of_the_2023_draft_cannot_be_taken_for_ml_dsa() {
    let folder = Folder::new();
    folder.ok("keygen --alg ml-dsa-65-ipd --out draft");
    folder.fails(2, "sign --alg ml-dsa-65 --key draft message", "ML-DSA-65-ipd");
    folder.fails(2, "sign --alg ml-dsa-65-ipd --key key message", "give another key");
    folder.fails(2, "sign --key draft --context boot message", "ML-DSA-65-ipd has no contexts");
    let (code, _, note) = folder.run("convert --key draft --to raw --out raw");
    assert!(code == 0 && note.contains("never sign with it under another --alg"), "{note}");
}
