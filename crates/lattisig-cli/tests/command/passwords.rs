//! Encrypted keys and password files.

use lattisig::{Encoding, KeyFile, PasswordHash};

use crate::folder::{Folder, KEY, text};

const PASSWORD: &str = "zwölf Boxkämpfer";

/// With `key` under the password in the file `password` as `locked`.
fn locked() -> Folder {
    let folder = Folder::new();
    folder.write("password", PASSWORD);
    folder.ok("convert --key key --to der --encrypt --password-file password --out locked");
    folder
}

#[test]
fn a_password_file_is_read_as_people_save_it() {
    let folder = locked();
    let utf16 = format!("\u{feff}{PASSWORD}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [format!("{PASSWORD}\nuser: me\n").into(), format!("\u{feff}{PASSWORD}\r\n").into(), utf16] {
        let saved: Vec<u8> = saved;
        let signature = folder.ok_with("sign --key locked --password-file - --deterministic --out - message", &saved);
        assert_eq!(signature, folder.read("sig"));
    }
    for unreadable in [&b"zw\xf6lf"[..], b"z\0w\0"] {
        folder.write("password", unreadable);
        folder.fails(2, "keygen --password-file password --out new", "save it as UTF-8");
    }
}

#[test]
fn a_missing_wrong_or_blank_password_is_named() {
    let folder = locked();
    folder.fails(2, "sign --key locked --out new message", "use --password-file");
    folder.fails(2, "keygen --encrypt --out new", "no terminal");
    folder.write("password", format!("{PASSWORD} "));
    folder.fails(2, "sign --key locked --password-file password --out new message", "locked: the password is wrong");
    folder.write("password", format!("\n{PASSWORD}"));
    folder.fails(2, "keygen --password-file password --out new", "the new password is blank");
}

#[test]
fn costly_hashing_is_refused_before_a_password_is_wanted() {
    let folder = locked();
    let mut key = folder.read("locked");
    // The INTEGER 600,000, with a fourth byte taken from the salt before it.
    let count = key.windows(5).position(|window| window == b"\x02\x03\x09\x27\xc0").unwrap();
    key[count - 17] = 15;
    key[count - 1..count + 2].copy_from_slice(b"\x02\x04\x7f");
    folder.write("costly", key);
    folder.fails(2, "pubkey --key costly --out new", "past the limit of 10,000,000 iterations");
}

#[test]
fn a_password_can_be_changed_and_removed() {
    let folder = locked();
    let change =
        "convert --key locked --password-file password --encrypt scrypt --new-password-file - --to pem --out new";
    folder.ok_with(change, b"other");
    folder.write("password", "other");
    assert_eq!(text(&folder.ok("convert --key new --password-file password --no-password --to pem --out -")), KEY);
}

#[test]
fn converting_keeps_the_password_and_its_hash() {
    const SCRYPT: &[u8] = b"\x2b\x06\x01\x04\x01\xda\x47\x04\x0b";
    let folder = locked();
    let convert = "convert --key locked --password-file password";
    folder.ok(&format!("{convert} --to pem --out kept"));
    assert!(folder.read("kept").starts_with(b"-----BEGIN ENCRYPTED PRIVATE KEY"));
    assert_eq!(folder.ok("pubkey --key kept --password-file password --out -"), folder.read("pub"));
    for options in ["--to jwk", "--to cose", "--to raw", "--to pem --form both"] {
        folder.fails(2, &format!("{convert} {options} --out new"), "--no-password removes it");
        assert!(!folder.ok(&format!("{convert} {options} --no-password --out -")).is_empty());
    }
    folder.fails(2, &format!("{convert} --to pem --no-password --encrypt --out new"), "cannot be used with");

    let hashed = folder.ok(&format!("{convert} --encrypt scrypt --to pem --out -"));
    for options in ["", " --new-password-file message"] {
        let again =
            folder.ok_with(&format!("convert --key - --password-file password --to der --out -{options}"), &hashed);
        assert!(again.windows(SCRYPT.len()).any(|oid| oid == SCRYPT), "{options}");
    }
}

#[test]
fn a_password_that_others_can_guess_is_refused_as_a_new_one_and_still_opens() {
    let folder = Folder::new();
    let jwk = text(&folder.ok("pubkey --key key --to jwk --out -"));
    for (file, cause) in [
        (KEY.into(), "comes from a key"),
        (format!("Bag Attributes\n{KEY}"), "comes from a key"),
        (jwk.replace('{', "{\n"), "comes from a key"),
        ("\u{fffd}\u{fffd}\u{fffd}".into(), "not UTF-8"),
    ] {
        folder.write("password", &file);
        folder.fails(2, "keygen --password-file password --out new", cause);
        folder.fails(2, "convert --key key --to pem --new-password-file password --out new", cause);
        folder.fails(2, "convert --key key --to pem --encrypt --password-file password --out new", cause);

        let (key, password) = (KeyFile::parse(KEY.as_bytes()).unwrap(), file.lines().next().unwrap().as_bytes());
        let stored = key.signing_key().unwrap().encode_encrypted(Encoding::Pem, password, PasswordHash::Scrypt);
        let line = "convert --key - --password-file password --no-password --to pem --out -";
        assert_eq!(text(&folder.ok_with(line, &stored.unwrap())), KEY);
    }
}

#[test]
fn a_password_is_never_passed_over_when_a_key_is_written() {
    let folder = Folder::new();
    folder.write("password", PASSWORD);
    assert!(folder.ok("keygen --password-file password --out -").starts_with(b"-----BEGIN ENCRYPTED PRIVATE KEY"));
    folder.fails(2, "keygen --password-file password --alg skcn --out new", "cannot have a password");
    folder.fails(2, "keygen --password-file password --to jwk --out new", "needs --to pem or --to der");
    folder.fails(2, "convert --key key --password-file password --to pem --out new", "add --encrypt");
    folder.fails(2, "convert --key pub --new-password-file password --to pem --out new", "only a public key");
}

#[test]
fn what_openssl_reads_otherwise_is_named() {
    let folder = locked();
    let open = "pubkey --key locked --password-file password --out new";
    for (saved, cause) in [
        ("\u{feff}other\n".as_bytes(), "byte-order mark"),
        (b"other\r\n", "the CR"),
        (&[b'x'; 1024], "1,023 bytes"),
        (b"zw\xf6lf", "Latin-1"),
    ] {
        folder.write("password", saved);
        folder.fails(2, open, cause);
    }
    folder.write("password", "other\r\n");
    let (code, _, note) = folder.run("keygen --password-file password --out new");
    assert!(code == 0 && note.contains("the CR"), "{note}");
}
