//! Keys and passwords from the environment, and in the wrong place.

use base64ct::{Base64, Base64UrlUnpadded, Encoding};
use sha2::{Digest, Sha256};

use crate::folder::{Folder, KEY, assert_failed, text};

#[test]
fn a_key_and_its_password_come_from_variables() {
    let folder = Folder::new();
    let run = |line: &str, key: &[u8], password| {
        folder.command(line).envs([("KEY", &*text(key)), ("PASSWORD", password)]).output().unwrap()
    };
    let locked = run("convert --key-env KEY --to pem --new-password-env PASSWORD --out -", KEY.as_bytes(), "a b\r");
    let sign = "sign --key-env KEY --password-env PASSWORD --deterministic --out - message";
    assert_eq!(run(sign, &locked.stdout, "a b\r").stdout, folder.read("sig"));
    assert_failed(&run(sign, &locked.stdout, "a b"), 2, "the variable's whole value");
    assert_failed(&run(sign, &locked.stdout, ""), 2, "the password's variable is empty or not set");
    assert_failed(&run(sign, b"", "a b"), 2, "the variable KEY is empty or not set");
    assert!(run("verify --key-env KEY --sig sig message", &folder.read("pub"), "").status.success());
    assert_eq!(run("inspect --key-env KEY", KEY.as_bytes(), "").stdout, folder.ok("inspect key"));
    assert!(run("keygen --password-env PASSWORD --out -", b"", "a").stdout.starts_with(b"-----BEGIN ENCRYPTED"));
}

/// Puts `secret` for the `@` of `line`, quoted and not, and looks for any five of its characters in what is printed.
fn assert_withheld(folder: &Folder, line: &str, secret: &str, telling: &str) {
    let quoted = Vec::from_iter(line.split(' ').map(|word| word.replace('@', secret)));
    let unquoted = Vec::from_iter(line.replace('@', secret).split_whitespace().map(String::from));
    for arguments in [quoted, unquoted] {
        let output = folder.program(crate::folder::PROGRAM).args(&arguments).output().unwrap();
        let printed = text(&[output.stdout, output.stderr].concat());
        assert_eq!(output.status.code(), Some(2), "{arguments:?}: {printed}");
        assert!(!telling.as_bytes().windows(5).any(|piece| printed.contains(&text(piece))), "{line}: {printed}");
    }
}

#[test]
fn key_text_in_an_argument_is_not_repeated() {
    let folder = Folder::new();
    let seed = Sha256::digest(b"seed");
    folder.write("raw", seed);
    let [pem, jwk] = ["pem", "jwk"]
        .map(|to| text(&folder.ok(&format!("convert --alg ml-dsa-65 --from raw --key raw --to {to} --out -"))));
    let (hex, base64, url) = (hex::encode(seed), Base64::encode_string(&seed), Base64UrlUnpadded::encode_string(&seed));
    let body = pem.lines().nth(1).unwrap();
    let (spaced, wrapped) =
        (jwk.replace([',', '{'], ",\n  ").replace(':', ": "), Base64::encode_string(pem.as_bytes()));
    let forms = [
        (&pem, body),
        (&jwk, &url),
        (&spaced, &url),
        (&hex, &hex),
        (&base64, &base64),
        (&url, &url),
        (&wrapped, &wrapped),
    ];
    for (secret, telling) in forms {
        for line in [
            "sign --key @ message",
            "sign --key=@ message",
            "sign --key-env @ message",
            "sign --key key @",
            "sign --key key -- @",
            "sign --key key --force=@ message",
            "verify --key @ --sig sig message",
            "verify --key pub --sig @ message",
            "inspect @",
            "keygen --alg @ --out new",
            "keygen --out new @",
            "@",
        ] {
            assert_withheld(&folder, line, secret, telling);
        }
    }
    let bytes = Vec::from_iter(seed.iter().map(|byte| format!("0x{byte:02x}")));
    for secret in [format!("hexseed:{hex}"), format!(r#"{{"seed":"{hex}"}}"#), format!("seed: {hex}"), bytes.join(",")]
    {
        assert_withheld(&folder, "sign --key @ message", &secret, &format!("{hex} {}", bytes.join(",")));
    }
    let path = "target/x86_64-unknown-linux-gnu/release/Lattisig-Installer";
    folder.fails(2, &format!("sign --key key {path}"), path);
}

#[test]
fn a_password_in_an_argument_is_not_repeated() {
    let folder = Folder::new();
    for password in ["hunter2", "--hunter2", "correct horse battery", "HUNTER_TWO"] {
        for line in [
            "sign --key key --password-file @ message",
            "sign --key key --password-file=@ message",
            "verify --key pub --password-env @ message",
            "pubkey --key key --password-file @ --out new",
            "keygen --password-env @ --out new",
            "keygen --password @ --out new",
            "keygen --password=@ --out new",
            "keygen --encrypt @ --out new",
            "convert --key key --to pem --new-password-file @ --out new",
        ] {
            assert_withheld(&folder, line, password, password);
        }
    }
}
