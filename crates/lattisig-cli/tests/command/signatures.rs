//! `sign` and `verify`.

use std::io::Write;

use lattisig::{Algorithm, KeyFile};

use crate::folder::{Folder, KEY, assert_failed, text};

fn round_trip(folder: &Folder, name: &str) {
    let algorithm: Algorithm = name.parse().unwrap();
    let alg = if algorithm.oid().is_some() { String::new() } else { format!(" --alg {name}") };
    folder.ok(&format!("keygen --alg {name} --force --out key"));
    folder.ok(&format!("pubkey --key key --force --out pub{alg}"));
    folder.ok(&format!("sign --key key --force --out sig message{alg}"));
    let verdict = folder.ok(&format!("verify --key pub --sig sig message{alg}"));
    assert_eq!(text(&verdict), format!("message: valid {algorithm} signature\n"));
    folder.fails(1, &format!("verify --key pub --sig sig key{alg}"), "sig: not valid: signature does not match");
}

#[test]
fn every_set_signs_and_verifies() {
    let folder = Folder::new();
    for algorithm in Algorithm::all().filter(|algorithm| !algorithm.is_composite()) {
        round_trip(&folder, &algorithm.name().to_lowercase());
    }
}

#[test]
#[cfg(feature = "composite")]
fn composites_sign_and_verify_and_need_both_halves() {
    let folder = Folder::new();
    for name in ["mldsa65-ed25519-sha512", "mldsa65-ecdsa-p256-sha512"] {
        round_trip(&folder, name);
        let signature = folder.ok("sign --key key --context boot --out - message");
        folder.ok_with("verify --key pub --context boot --sig - message", &signature);
        for place in [0, signature.len() - 2] {
            let mut damaged = signature.clone();
            damaged[place] ^= 1;
            folder.write("bad", damaged);
            folder.fails(1, "verify --key pub --context boot --sig bad message", "not valid");
        }
        folder.write("plain", KEY);
        folder.fails(1, "verify --key plain --sig sig message", "bytes; ML-DSA-65 needs 3309");
        folder.write("bad", &signature[..3309]);
        folder.fails(
            1,
            "verify --key pub --context boot --sig bad message",
            &format!("has 3309 bytes; {} needs", name.parse::<Algorithm>().unwrap()),
        );
    }
}

#[test]
fn the_signature_file_is_the_librarys_raw_signature() {
    let folder = Folder::new();
    // Longer than the buffer, and not a multiple of it.
    let message: Vec<u8> = (0..200_001u32).map(|i| (i % 251) as u8).collect();
    let expected = KeyFile::parse(KEY.as_bytes()).unwrap().signing_key().unwrap().sign_deterministic(&message).unwrap();
    folder.write("long", &message);
    assert_eq!(folder.ok("sign --key key --deterministic --out - long"), expected.as_bytes());
    assert_eq!(folder.ok_with("sign --key key --deterministic --out - -", &message), expected.as_bytes());
    assert_ne!(folder.ok("sign --key key --out - long"), folder.ok("sign --key key --out - long"));
}

#[test]
fn any_one_input_can_be_standard_input() {
    let folder = Folder::new();
    folder.ok_with("verify --key - --sig sig message", &folder.read("pub"));
    folder.ok_with("verify --key pub --sig - message", &folder.read("sig"));
    folder.ok_with("verify --key pub --sig sig -", &folder.read("message"));
    folder.fails(2, "verify --key pub --sig - -", "standard input is given twice");
    folder.fails(2, "sign --key key --password-file - --out new -", "standard input is given twice");
}

#[test]
fn the_context_must_match_and_fit() {
    let folder = Folder::new();
    folder.ok("sign --key key --context größe --out bound message");
    folder.ok("verify --key pub --context größe --sig bound message");
    folder.fails(1, "verify --key pub --sig bound message", "does not match");
    folder.fails(1, "verify --key pub --context größe --sig sig message", "does not match");

    let longest = "x".repeat(255);
    folder.ok(&format!("sign --key key --context {longest} --out - message"));
    folder.fails(2, &format!("sign --key key --context x{longest} --out new message"), "the limit is 255");
    folder.fails(2, &format!("verify --key pub --context x{longest} --sig sig message"), "the limit is 255");
    folder.ok("keygen --alg skcn --out skcn");
    folder.fails(2, "sign --alg skcn --key skcn --context boot --out new message", "SKCN has no contexts");
}

#[test]
fn every_bad_signature_exits_with_1() {
    let folder = Folder::new();
    for (signature, cause) in [
        (vec![], "signature has 0 bytes; ML-DSA-65 needs 3309"),
        ([folder.read("sig"), b"\n".into()].concat(), "signature has 3310 bytes"),
        (vec![b'A'; 4412], "signature has 4412 bytes"),
        (vec![0; 4627], "signature has 4627 bytes"),
        (vec![0xff; 3309], "signature is malformed"),
        (vec![0; KeyFile::MAX_LEN + 1], "more than 1 MiB"),
    ] {
        folder.write("bad", signature);
        folder.fails(1, "verify --key pub --sig bad message", cause);
    }
}

#[test]
fn no_verdict_exits_with_2() {
    let folder = Folder::new();
    folder.fails(2, "verify --key pub --sig absent message", "cannot open absent");
    folder.fails(2, "verify --key pub --sig message absent", "cannot open absent");
    folder.fails(2, "verify --key message --sig sig message", "not a kind of file that is read");
    folder.fails(2, "verify --key pub message", "--sig");
    folder.fails(2, "sign --key key --password hunter2 --out new message", "unexpected argument '--password'");
    folder.fails(2, "pubkey --key key --base64 --out new", "unexpected argument '--base64'");
    assert!(text(&folder.ok("--help")).contains("1 signature not valid"));
}

/// Standard input stays open, so a command that read to its end would hang.
#[test]
fn refusals_do_not_wait_for_the_end_of_the_input() {
    let folder = Folder::new();
    for (line, len, code, cause) in [
        ("verify --key pub --sig message -", 0, 1, "signature has 6 bytes"),
        ("sign --key key --out sig -", 0, 2, "it exists"),
        ("sign --key key --out absent/sig -", 0, 2, "its folder does not exist"),
        ("verify --key pub --sig - message", KeyFile::MAX_LEN + 1, 1, "more than 1 MiB"),
        ("pubkey --key - --out new", KeyFile::MAX_LEN + 1, 2, "more than 1 MiB"),
        ("inspect -", KeyFile::MAX_LEN + 1, 2, "more than 1 MiB"),
        ("keygen --password-file - --out new", 4097, 2, "more than 4096 bytes"),
    ] {
        let mut child = folder.command(line).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(&vec![b'x'; len]).unwrap();
        assert_failed(&child.wait_with_output().unwrap(), code, cause);
    }
}
