//! What reaches the disk, and the failures of other systems, as `strace` shows and plays them.

use std::process::Output;

use crate::folder::{Folder, PROGRAM, assert_failed, text};

/// The trace goes to the file `trace`.
fn traced(folder: &Folder, options: &str, line: &str) -> Output {
    let script = format!("strace -f -qq -y -o trace {options} \"$0\" {line}");
    folder.program("sh").args(["-c", &script, PROGRAM]).output().unwrap()
}

#[test]
#[ignore = "needs strace"]
fn every_signature_is_on_the_disk_when_sign_ends() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("inner")).unwrap();
    folder.write("inner/other", "");
    let sign = "sign --key key --force message inner/other";
    assert!(traced(&folder, "-e trace=fsync,/^rename", sign).status.success());
    let trace = text(&folder.read("trace"));
    let scratch = folder.path("").canonicalize().unwrap();
    let is_of_a_file = |call: &str| call.replace(scratch.to_str().unwrap(), "").contains("/.tmp");
    let kinds = trace.lines().map(|call| match (call.contains("fsync("), is_of_a_file(call)) {
        (true, true) => "file",
        (true, false) => "folder",
        (false, _) => "rename",
    });
    assert!(kinds.eq(["file", "rename", "file", "rename", "folder", "folder"]), "{trace}");

    for call in 1..=4 {
        let failing = format!("-e inject=fsync:error=EIO:when={call}");
        assert_failed(&traced(&folder, &failing, sign), 2, "Input/output error");
    }
    assert_failed(&traced(&folder, "-e inject=fsync:error=EIO", "keygen --out - > new"), 2, "Input/output error");
}

#[test]
#[ignore = "needs strace"]
fn a_file_system_needs_neither_an_exclusive_rename_nor_hard_links() {
    let folder = Folder::new();
    let without = "-e inject=renameat2:error=EINVAL:when=1 -e inject=/^link:error=EPERM";
    assert!(traced(&folder, without, "pubkey --key key --out new").status.success());
    assert!(text(&folder.read("trace")).contains("EPERM"));
    assert_eq!(folder.read("new"), folder.read("pub"));
}

/// As on macOS.
#[test]
#[ignore = "needs strace"]
fn standard_output_is_recognised_if_it_cannot_be_read() {
    let folder = Folder::new();
    folder.write("log", "line\n");
    let unreadable = "-P /dev/stdout -e inject=openat:error=EACCES:when=1";
    assert!(traced(&folder, unreadable, "pubkey --key key --force --out /dev/stdout >> log").status.success());
    assert!(text(&folder.read("trace")).contains("EACCES"));
    assert_eq!(folder.read("log"), [b"line\n", &folder.read("pub")[..]].concat());
}
