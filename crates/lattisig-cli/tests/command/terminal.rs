//! The command on a terminal, which `script` of util-linux provides.

use std::io::{BufRead, BufReader, Read, Write};

use crate::folder::{Folder, PROGRAM};

/// Types each answer after a prompt. Returns the exit code and the screen.
fn on_terminal(folder: &Folder, line: &str, answers: &[&[u8]]) -> (i32, String) {
    let mut script = folder.program("script");
    script.args(["--quiet", "--return", "--command", &format!("\"$PROGRAM\" {line}"), "typescript"]);
    let mut child = script.envs([("PROGRAM", PROGRAM), ("SHELL", "/bin/sh"), ("TERM", "xterm")]).spawn().unwrap();
    let (mut keyboard, mut display) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let mut screen = Vec::new();
    for answer in answers {
        display.read_until(b':', &mut screen).unwrap();
        keyboard.write_all(&[answer, &b"\n"[..]].concat()).unwrap();
    }
    display.read_to_end(&mut screen).unwrap();
    (child.wait().unwrap().code().unwrap(), String::from_utf8_lossy(&screen).into())
}

#[track_caller]
fn assert_shows((code, screen): (i32, String), expected_code: i32, expected: &str) {
    assert!(code == expected_code && screen.contains(expected), "exit code {code}, screen {screen:?}");
}

#[test]
#[ignore = "needs script, of util-linux"]
fn passwords_are_asked_for() {
    let folder = Folder::new();
    let encrypt = "convert --key key --to pem --encrypt --out locked";
    assert_shows(on_terminal(&folder, encrypt, &[b"hunter2", b"hunter3"]), 2, "the two passwords differ");
    assert_shows(on_terminal(&folder, encrypt, &[b"hunter2", b"hunter2"]), 0, "Again:");
    assert_eq!(folder.ok_with("pubkey --key locked --password-file - --out -", b"hunter2"), folder.read("pub"));

    let sign = "sign --key locked --deterministic --out new - < message";
    assert_shows(on_terminal(&folder, sign, &[b"hunter3"]), 2, "the password is wrong");
    assert_shows(on_terminal(&folder, sign, &[b"hunter2"]), 0, "Password for locked:");
    assert_eq!(folder.read("new"), folder.read("sig"));

    assert_shows(on_terminal(&folder, "convert --key locked --to der --out kept", &[b"hunter2"]), 0, "Password for");
    folder.fails(2, "pubkey --key kept --out -", "the private key is encrypted");
    assert_eq!(folder.ok_with("pubkey --key kept --password-file - --out -", b"hunter2"), folder.read("pub"));
}

#[test]
#[ignore = "needs script, of util-linux"]
fn a_new_password_in_a_legacy_code_page_is_refused() {
    let (folder, in_cp1251) = (Folder::new(), b"\xef\xe0\xf0\xee\xeb\xfc2026");
    assert_shows(on_terminal(&folder, "keygen --encrypt --out new", &[in_cp1251, in_cp1251]), 2, "not UTF-8");
}

#[test]
#[ignore = "needs script, of util-linux"]
fn a_terminal_gets_progress_and_text_but_no_binary() {
    let folder = Folder::new();
    folder.write("long", vec![0; 1 << 20]);
    assert_shows(on_terminal(&folder, "sign --key key --out new long", &[]), 0, "/1.00 MiB");
    assert_shows(on_terminal(&folder, "verify --key pub --sig new long", &[]), 0, "/1.00 MiB");
    folder.write("other", vec![0; 2 << 20]);
    assert_shows(on_terminal(&folder, "sign --key key long other", &[]), 0, "/3.00 MiB");
    assert_shows(on_terminal(&folder, "verify --key pub long other", &[]), 0, "/3.00 MiB");
    assert_shows(on_terminal(&folder, "sign --key key --base64 --out - message", &[]), 0, "");
    assert_shows(on_terminal(&folder, "pubkey --key key --out -", &[]), 0, "BEGIN PUBLIC KEY");
    for line in ["sign --key key --out - message", "pubkey --key key --to raw --out -", "keygen --to der --out -"] {
        assert_shows(on_terminal(&folder, line, &[]), 2, "the output is binary");
    }
}
