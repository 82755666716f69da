//! Signatures and keys in hex and base64, as people paste and save them.

use base64ct::{Base64, Base64Unpadded, Base64Url, Base64UrlUnpadded, Encoding};
use lattisig::KeyFile;

use crate::folder::{Folder, text};

/// Each form's name, and the ways in which programs write it. Ours is the first.
fn spellings(bytes: &[u8]) -> [(&'static str, Vec<String>); 3] {
    let (lower, upper) = (hex::encode(bytes), hex::encode_upper(bytes));
    [
        ("hex", vec![lower.clone(), format!("0x{upper}"), format!(" 0X{lower}"), upper]),
        ("base64", vec![Base64::encode_string(bytes), Base64Unpadded::encode_string(bytes)]),
        ("base64url", vec![Base64UrlUnpadded::encode_string(bytes), Base64Url::encode_string(bytes)]),
    ]
}

fn as_saved(line: &str) -> [Vec<u8>; 5] {
    let wrapped = format!("\u{feff}{}\r\n", Vec::from_iter(line.as_bytes().chunks(37).map(text)).join("\r\n\t"));
    let utf16 = wrapped.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [line.into(), format!("{line}\n").into(), format!("{line}\u{a0}\x0c").into(), wrapped.into(), utf16]
}

#[test]
fn signatures_are_written_and_read_in_each_form() {
    let folder = Folder::new();
    // Its signatures need padding.
    folder.ok("keygen --alg ml-dsa-44 --force --out key");
    for (form, lines) in spellings(&folder.ok("sign --key key --deterministic --out - message")) {
        // This replaces the signature in the form before.
        folder.ok(&format!("sign --key key --deterministic --{form} --force message"));
        assert_eq!(text(&folder.read("message.sig")), format!("{}\n", lines[0]));
        for saved in lines.iter().flat_map(|line| as_saved(line)) {
            folder.write("message.sig", saved);
            folder.ok(&format!("verify --key key --{form} message"));
            folder.fails(1, "verify --key key message", "bytes; ML-DSA-44 needs 2420");
        }
    }
    folder.ok("sign --key key --force message");
    folder.fails(2, "verify --key key --hex --base64url message", "cannot be used with");
    folder.fails(2, "pubkey --key key --base64url --out new", "unexpected argument '--base64url'");
}

#[test]
fn a_key_as_text_holds_a_raw_key_or_der() {
    let folder = Folder::new();
    for (make, alg) in [
        ("convert --to raw", " --alg ml-dsa-65"),
        ("convert --to raw --form expanded", " --alg ml-dsa-65"),
        ("pubkey --to raw", " --alg ml-dsa-65"),
        ("convert --to der", ""),
        ("pubkey --to der", " --alg ml-dsa-65"),
    ] {
        for (form, lines) in spellings(&folder.ok(&format!("{make} --key key --out -"))) {
            for saved in lines.iter().flat_map(|line| as_saved(line)) {
                let public = folder.ok_with(&format!("pubkey --key - --from {form}{alg} --out -"), &saved);
                assert_eq!(public, folder.read("pub"), "{make}, {form}");
            }
            folder.write("text", &lines[0]);
            folder.fails(2, &format!("verify --key text{alg} --sig sig message"), "hex or");
        }
    }
}

#[test]
fn every_command_reads_such_a_key_and_none_replaces_it() {
    let folder = Folder::new();
    folder.write("seed", hex::encode(folder.ok("convert --key key --to raw --out -")));
    let key = "--key seed --from hex --alg ml-dsa-65";
    assert_eq!(folder.ok(&format!("sign {key} --deterministic --out - message")), folder.read("sig"));
    assert_eq!(folder.ok(&format!("convert {key} --to pem --out -")), folder.read("key"));
    assert_eq!(folder.ok(&format!("mu {key} --out - message")), folder.ok("mu --key pub --out - message"));
    assert!(text(&folder.ok("inspect --from hex seed")).contains("fits a seed of: ML-DSA-44"));
    folder.fails(2, "sign --key seed --from hex message", "add --alg NAME");

    // As base64, this key's hex would have the length of a signature.
    let long = [&[0x30, 0x82, 0, 0, 2, 1, 0, 0x30][..], &[0; 2198]].concat();
    for private in as_saved(&text(&folder.read("seed"))).into_iter().chain([hex::encode(long).into()]) {
        folder.write("other", private);
        folder.fails(2, "sign --key key --hex --force --out other message", "it may hold a private key");
    }
}

#[test]
fn bad_text_gets_its_cause() {
    let folder = Folder::new();
    for (form, bad, cause) in [
        ("hex", "abc", "it is not hex: that is two hex digits"),
        ("hex", "ab:cd:ef", "it is not hex"),
        ("hex", "0x0xab", "it is not hex"),
        ("hex", "1xab", "it is not hex"),
        ("hex", "äb", "it is not hex"),
        ("base64", "AAAAA", "it is not base64: it is cut short"),
        ("base64", "AA-_", "letters, digits, + and /"),
        ("base64", "AA==AAAA", "it is not base64"),
        ("base64url", "AA+/", "letters, digits, - and _"),
        ("base64url", "AAA.AAAA", "it is not base64url"),
    ] {
        folder.write("bad", bad);
        folder.fails(1, &format!("verify --key pub --{form} --sig bad message"), cause);
        folder.fails(2, &format!("convert --key bad --from {form} --alg ml-dsa-65 --to pem --out new"), cause);
    }
    folder.fails(1, "verify --key pub --base64 --sig sig message", "it is not base64");

    let read = "pubkey --key bad --from hex --alg ml-dsa-65 --out new";
    let seed = "07".repeat(32);
    for (bad, cause) in [
        ("0x\n".into(), "the key file is empty"),
        (seed[2..].into(), "these 31 bytes are not a raw key of ML-DSA-65"),
        (format!("{seed}{}07", " ".repeat(KeyFile::MAX_LEN)), "more than 1 MiB"),
    ] {
        folder.write("bad", bad);
        folder.fails(2, read, cause);
    }
}
