//! Several keys, and what a JWK or COSE_Key says of one.

use crate::folder::{Folder, text};

/// With `old` and `new`, which are private JWKs, and `set`, which has their public keys.
fn with_set() -> Folder {
    let folder = Folder::new();
    let public = ["old", "new"].map(|kid| {
        folder.ok(&format!("keygen --to jwk --kid {kid} --out {kid}"));
        text(&folder.ok(&format!("pubkey --key {kid} --to jwk --out -")))
    });
    folder.write("set", format!(r#"{{"keys":[{{"kty":"RSA"}},{}]}}"#, public.join(",")));
    folder
}

#[test]
fn any_of_several_keys_will_do_and_is_named() {
    let folder = with_set();
    folder.ok("sign --key new message");
    folder.ok("keygen --alg ml-dsa-44 --out small");
    // Standard input can be read only once.
    let verdict = |options: &str| text(&folder.ok_with(&format!("verify {options} -"), &folder.read("message")));
    let valid = "standard input: valid ML-DSA-65 signature under";
    assert_eq!(verdict("--key small --key set --key pub --sig sig"), format!("{valid} pub\n"));
    assert_eq!(verdict("--key pub --key set --sig message.sig"), format!("{valid} set, kid new\n"));
    folder.write("bundle", [folder.ok("pubkey --key old --out -"), folder.read("pub")].concat());
    assert_eq!(verdict("--key bundle --sig sig"), format!("{valid} bundle, key 2\n"));

    folder.fails(1, "verify --key set --sig sig message", "does not match any of the 2 keys");
    folder.fails(1, "verify --key set --sig key message", "bytes; ML-DSA-65 needs 3309");
    folder.fails(1, "verify --key set --kid old message", "does not match");
    folder.fails(2, "verify --key set --kid other message", "no key in the file has this kid");
    folder.fails(2, "verify --key set --key absent message", "cannot open absent");
}

#[test]
fn a_kid_chooses_and_is_kept_or_replaced() {
    let folder = with_set();
    folder.fails(2, "pubkey --key set --out one", "--kid KID");
    assert_eq!(folder.ok("pubkey --key set --kid new --out -"), folder.ok("pubkey --key new --out -"));
    assert_eq!(text(&folder.ok("inspect set")).matches("\nkid: ").count(), 2);
    let cose = folder.ok("convert --key new --to cose --form seed --out -");
    assert_eq!(folder.ok_with("convert --key - --to jwk --out -", &cose), folder.read("new"));
    let renamed = folder.ok("convert --key new --to jwk --new-kid \x1b[2J --out -");
    assert!(text(&folder.ok_with("inspect -", &renamed)).ends_with("kid: \\u{1b}[2J\n"));
    folder.fails(2, "keygen --kid new --out one", "a PEM file has no kid");
}

#[test]
fn a_restriction_is_obeyed_and_kept() {
    let folder = Folder::new();
    let jwk = text(&folder.ok("convert --key key --to jwk --out -"));
    for (member, name, verifies) in [(r#""use":"enc""#, "\"use\"", 2), (r#""key_ops":["verify"]"#, "\"key_ops\"", 0)] {
        folder.write("jwk", jwk.replace('{', &format!("{{{member},")));
        folder.fails(2, "sign --key jwk message", name);
        folder.ok("convert --key jwk --to cose --force --out cose");
        folder.fails(2, "sign --key cose message", "\"key_ops\"");
        assert_eq!(folder.run("verify --key cose --sig sig message").0, verifies);
        let (code, _, note) = folder.run("convert --key jwk --to pem --out -");
        assert!(code == 0 && note.contains("restricted"), "{note}");
    }
}

#[test]
fn a_blank_key_is_refused() {
    let folder = Folder::new();
    folder.write("erased", [0xff; 1952]);
    folder.fails(2, "verify --key erased --alg ml-dsa-65 --sig sig message", "public key is blank");
}

#[test]
fn a_certificate_is_said_to_be_unchecked() {
    let folder = Folder::new();
    folder.write("signer", include_bytes!("../../../../kats/keys/ML-DSA-44.Seed.pem"));
    folder.write("certificate", include_bytes!("../../../../kats/keys/ML-DSA-44.Certificate.pem"));
    folder.ok("sign --key signer message");
    assert!(
        text(&folder.ok("verify --key certificate message")).contains("only the key was taken from the certificate")
    );
}
