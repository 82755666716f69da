//! No run loses a file or leaves half of one.

use std::fs::{self, File};
use std::io::{self, Write};

use crate::folder::{Folder, KEY, assert_failed};

#[test]
fn only_force_replaces_a_file() {
    let folder = Folder::new();
    for command in ["keygen", "pubkey --key key", "convert --key key --to der", "sign --key key message"] {
        folder.write("old", "precious");
        folder.fails(2, &format!("{command} --out old"), "cannot write old: it exists");
        folder.ok(&format!("{command} --force --out old"));
        assert_ne!(folder.read("old"), b"precious");
    }
    assert_eq!(folder.snapshot().len(), 5);
    folder.fails(2, "sign --key pub --force --out old message", "only a public key");
    folder.fails(2, "keygen --force --out .", "it names a folder");
}

#[test]
fn only_a_private_key_replaces_a_private_key() {
    let folder = Folder::new();
    let made =
        ["--to pem", "--to der", "--to jwk", "--to cose", "--to raw", "--alg skcn", "--to der --password-file message"];
    let mut keys = Vec::from(made.map(|options| folder.ok(&format!("keygen {options} --out -"))));
    keys.extend([
        format!("\u{feff}{KEY}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        KEY[..60].into(),
        String::from_iter(KEY.lines().filter(|line| !line.starts_with('-'))).into(),
        hex::encode(&keys[1]).into(),
        String::from_iter(keys[4].chunks(8).map(|line| format!("\t{line:02x?}\n").replace(['[', ']'], ""))).into(),
        String::from_iter(KEY.lines().filter(|line| !line.starts_with('-')).map(|line| format!("  {line} \r\n")))
            .into(),
        [&keys[3][..], b"\n"].concat(),
        [&keys[4][..], b"\r\n"].concat(),
        [&keys[5][..100], b"?", &keys[5][101..]].concat(),
        [&b"\x82\xa2\x01\x01\x23\x40"[..], &folder.ok("pubkey --key key --to cose --out -")].concat(),
        keys[1][..40].into(),
        [folder.read("pub"), KEY.replace("PRIVATE", "OPENSSH PRIVATE").into()].concat(),
        br#"{"kty":"OKP","crv":"Ed25519","d":"AA"}"#.into(),
    ]);
    let others = ["pubkey --key key", "sign --key key message", "mu --key pub message", "convert --key pub --to der"];
    for key in keys {
        folder.write("old", key);
        for command in others {
            folder.fails(2, &format!("{command} --force --out old"), "cannot write old: it may hold a private key");
        }
    }
    fs::copy(folder.path("key"), folder.path("message.sig")).unwrap();
    folder.fails(2, "sign --key key --force message", "it may hold a private key");

    for command in ["keygen", "convert --key key --to der"] {
        folder.ok(&format!("{command} --force --out old"));
    }
    let public = [
        "pubkey --key key --to jwk",
        "pubkey --key key --to cose",
        "pubkey --key key --to raw",
        "sign --key key --base64 message",
    ];
    for command in others.into_iter().chain(public) {
        folder.write("old", folder.ok(&format!("{command} --out -")));
        folder.ok(&format!("{command} --force --out old"));
    }
}

#[test]
fn a_signature_is_replaced_however_it_starts() {
    let folder = Folder::new();
    for start in [&b"\x30\x80"[..], b"\x30\x81\x00", b"\x30\x82\xff\xff", b"\x30\x11\x02", b"{\"", b"\xa5\x01"] {
        folder.write("old", [start, &folder.read("sig")[start.len()..]].concat());
        assert!(folder.ok("inspect old").ends_with(b"fits a signature of: ML-DSA-65, ML-DSA-65-ipd\n"), "{start:?}");
        folder.ok("sign --key key --force --out old message");
    }
}

#[test]
fn an_output_is_never_an_input() {
    let folder = Folder::new();
    fs::hard_link(folder.path("key"), folder.path("link")).unwrap();
    for line in [
        "pubkey --key key --force --out ./key",
        "convert --key key --to der --force --out link",
        "sign --key key --force --out key message",
        "sign --key key --force --out message message",
        "keygen --password-file message --force --out message",
        "convert --key key --to pem --new-password-file message --force --out message",
    ] {
        folder.fails(2, line, "it is also an input");
    }

    let key = || File::options().read(true).append(true).open(folder.path("key")).unwrap();
    let from_it = folder.command("pubkey --key - --force --out key").stdin(key()).output().unwrap();
    assert_failed(&from_it, 2, "it is also an input (standard input)");
    let onto_it = folder.command("pubkey --key key --out -").stdout(key()).output().unwrap();
    assert_failed(&onto_it, 2, "it is also an input (key)");
}

/// Returns once the command is in the middle of a message, since no pipe holds 2 MiB.
fn start_signing(folder: &Folder, options: &str) -> std::process::Child {
    let mut child = folder.command(&format!("sign --key key {options} -")).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(&vec![0; 2 << 20]).unwrap();
    child
}

#[test]
fn a_killed_run_leaves_everything_as_it_was() {
    let folder = Folder::new();
    let before = folder.snapshot();
    for options in ["--out new", "--force --out sig"] {
        let mut child = start_signing(&folder, options);
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(folder.snapshot() == before);
    }
}

#[test]
fn a_file_that_appears_during_the_run_is_kept() {
    let folder = Folder::new();
    let child = start_signing(&folder, "--out new");
    folder.write("new", "precious");
    let before = folder.snapshot();
    assert_failed(&child.wait_with_output().unwrap(), 2, "it exists");
    assert!(folder.snapshot() == before);
}

#[test]
fn closed_pipes_cause_no_panic() {
    let folder = Folder::new();
    for (line, stdin, code) in [
        ("sign --key key --out - -", "message", 2),
        ("verify --key pub --sig sig -", "message", 0),
        ("verify --key pub --sig sig -", "key", 1),
        ("pubkey --key - --out -", "key", 2),
        ("inspect -", "key", 2),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let mut child = folder
            .command(line)
            .stdout(writer.try_clone().unwrap())
            .stderr(writer.try_clone().unwrap())
            .spawn()
            .unwrap();
        // A process that another test is starting can hold the reader for a moment.
        while (&writer).write(b"x").is_ok() {}
        child.stdin.take().unwrap().write_all(&folder.read(stdin)).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(code), "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn memory_does_not_grow_with_the_message() {
    let folder = Folder::new();
    let mut child = start_signing(&folder, "--out new");
    child.stdin.as_mut().unwrap().write_all(&vec![0; 40 << 20]).unwrap();
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let peak_kib = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).unwrap();
    assert!(peak_kib.parse::<u32>().unwrap() * 1024 < 20_000_000, "{peak_kib} KiB");
    assert!(child.wait().unwrap().success());
}
