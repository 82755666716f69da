//! Files from other tools, in the outside folder `foreign`. What is said of each must be true.

use std::{env, fs};

use crate::folder::Folder;

fn with_files(names: &[&str]) -> Folder {
    let (folder, vectors) = (Folder::new(), env::var("LATTISIG_VECTORS").unwrap());
    for name in names {
        folder.write(name.rsplit('/').next().unwrap(), fs::read(format!("{vectors}/{name}")).unwrap());
    }
    folder
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn each_key_file_gets_what_was_seen_and_what_was_wanted() {
    let kinds = "a whole key in PEM, DER, JWK or COSE_Key";
    for (name, options, words) in [
        ("qsc-private.der", "", "a layout or length that is not supported"),
        ("pkcs8-version1-no-public.pem", "", "says that a public key follows and none does"),
        #[cfg(feature = "composite")]
        (
            "composite-compressed-point.der",
            "",
            "public key has 1345 bytes; MLDSA44-ECDSA-P256-SHA256 needs 1377: 1312 for",
        ),
        #[cfg(feature = "composite")]
        ("composite-expanded-half.der", "", "private key has 2592 bytes; MLDSA44-ECDSA-P256-SHA256 needs 83: 32 for"),
        ("composite.jwk", "", "a JWK of a type or algorithm that is not supported"),
        ("composite-2096.cose", "", "a COSE_Key of a type or algorithm that is not supported"),
        ("cms.p7s", "", "not a kind of file that is read; give PKCS#8, a SubjectPublicKeyInfo or a certificate"),
        ("ssh-mldsa65.pub", "", kinds),
        ("ssh-mldsa65.pub", " --alg ml-dsa-65", kinds),
        (
            "cosign-like.key",
            "",
            "labelled \"ENCRYPTED SIGSTORE PRIVATE KEY\" is not a kind of file that is read; give a",
        ),
        ("round-3.0.sk", "", "2544 bytes"),
        ("round-3.0.sk", " --alg dilithium2-r3", "2544 bytes"),
        ("sk-then-pk.bin", " --alg ml-dsa-65", "5984 bytes"),
    ] {
        let folder = with_files(&[&format!("foreign/{name}")]);
        folder.fails(2, &format!("pubkey --key {name} --out new{options}"), words);
        folder.fails(2, &format!("inspect {name}{options}"), words);
    }
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn the_files_of_the_2023_draft_are_valid_under_it_alone() {
    let folder =
        with_files(&["pk", "sk", "msg", "sig"].map(|it| format!("foreign/draft-65.{it}")).each_ref().map(|it| &**it));
    let verify = "verify --key draft-65.pk --sig draft-65.sig draft-65.msg --alg";
    assert_eq!(folder.ok(&format!("{verify} ml-dsa-65-ipd")), b"draft-65.msg: valid ML-DSA-65-ipd signature\n");
    folder.fails(1, &format!("{verify} ml-dsa-65"), "does not match");
    let signature = folder.ok("sign --alg ml-dsa-65-ipd --key draft-65.sk --deterministic --out - draft-65.msg");
    assert_eq!(signature, folder.read("draft-65.sig"));
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn signatures_in_hex_and_from_a_jws_are_valid() {
    let folder = with_files(&[
        "foreign/pub.pem",
        "foreign/hex.sig",
        "foreign/message.txt",
        "foreign/jws-base64url.sig",
        "foreign/jws-input",
    ]);
    folder.ok("verify --key pub.pem --hex --sig hex.sig message.txt");
    folder.ok("verify --key pub.pem --base64url --sig jws-base64url.sig jws-input");
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn a_signature_with_its_message_gets_only_its_length() {
    let folder = with_files(&["foreign/attached.sig", "foreign/pub.pem", "foreign/message.txt"]);
    let (code, _, error) = folder.run("verify --key pub.pem --sig attached.sig message.txt");
    assert_eq!(
        (code, &*error),
        (1, "lattisig: attached.sig: not valid: signature has 3323 bytes; ML-DSA-65 needs 3309\n")
    );
}

#[test]
#[ignore = "needs LATTISIG_VECTORS"]
fn a_password_is_no_seed_and_a_pair_opens_once_it_is_cut() {
    let folder = with_files(&["defaults/password-cp1251.txt", "foreign/sk-then-pk.bin"]);
    folder.fails(2, "sign --alg ml-dsa-65 --key password-cp1251.txt message", "add --from raw");
    let pair = folder.read("sk-then-pk.bin");
    let public = folder.ok_with("pubkey --alg ml-dsa-65 --key - --to raw --out -", &pair[..4032]);
    assert_eq!(public, pair[4032..]);
}
