//! Modes, links, named pipes, full disks and file names, as Unix has them.

use std::fs::{self, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::Output;

use nix::sys::signal::{SIGALRM, SIGTERM, SIGUSR1, SIGVTALRM, kill};
use nix::unistd::Pid;

use crate::folder::{Folder, KEY, PROGRAM, assert_failed, text};

/// `$0` is the command.
fn shell(folder: &Folder, script: &str) -> Output {
    folder.program("sh").args(["-c", script, PROGRAM]).output().unwrap()
}

#[test]
fn a_link_in_place_of_a_signature_is_not_followed() {
    let folder = Folder::new();
    folder.write("notes", "keep this");
    shell(&folder, "ln -s notes message.sig");
    folder.fails(2, "sign --key key --force message", "message.sig: it is a link");
    assert_eq!(folder.read("notes"), b"keep this");
}

#[test]
fn private_keys_are_for_their_owner_alone() {
    let folder = Folder::new();
    for (line, mode) in [
        ("keygen", 0o600),
        ("keygen --password-file message", 0o600),
        ("convert --key key --to jwk", 0o600),
        ("convert --key pub --to jwk", 0o664),
        ("pubkey --key key", 0o664),
        ("sign --key key message", 0o664),
    ] {
        folder.write("sig", "old");
        fs::set_permissions(folder.path("sig"), Permissions::from_mode(0o777)).unwrap();
        assert!(shell(&folder, &format!("umask 002; \"$0\" {line} --force --out sig")).status.success());
        assert_eq!(fs::metadata(folder.path("sig")).unwrap().permissions().mode() & 0o777, mode, "{line}");
        for out in ["-", "/dev/stdout"] {
            assert!(shell(&folder, &format!("umask 002; rm -f new; \"$0\" {line} --out {out} > new")).status.success());
            assert_eq!(fs::metadata(folder.path("new")).unwrap().permissions().mode() & 0o777, mode, "{line} to {out}");
        }
    }
}

#[test]
#[cfg(feature = "composite")]
fn a_raw_key_as_long_as_a_mu_is_not_taken_for_one() {
    let folder = Folder::new();
    folder.ok("keygen --alg mldsa65-ed25519-sha512 --to raw --out old");
    folder.fails(2, "mu --key pub --force --out old message", "it may hold a private key");
}

#[test]
fn a_link_stands_for_its_file() {
    let folder = Folder::new();
    symlink("key", folder.path("link")).unwrap();
    folder.fails(2, "pubkey --key key --force --out link", "it is also an input (key)");
    folder.fails(2, "pubkey --key link --force --out key", "it is also an input (link)");
    folder.fails(2, "keygen --out link", "it exists");
    folder.ok("keygen --force --out link");
    assert!(folder.path("link").is_symlink() && folder.read("key") != KEY.as_bytes());
    fs::remove_file(folder.path("key")).unwrap();
    folder.fails(2, "keygen --force --out link", "a link to nothing");
}

#[test]
fn a_named_pipe_is_written_to_and_not_replaced() {
    let folder = Folder::new();
    let output = shell(&folder, "mkfifo pipe; cat pipe & \"$0\" pubkey --key key --out pipe || kill $!; wait");
    assert_eq!(output.stdout, folder.read("pub"));
    assert!(fs::metadata(folder.path("pipe")).unwrap().file_type().is_fifo());
}

#[test]
fn standard_output_by_another_name_is_appended_to() {
    let folder = Folder::new();
    for force in ["", "--force"] {
        let script = format!("echo line > log; \"$0\" pubkey --key key {force} --out /dev/stdout >> log");
        assert!(shell(&folder, &script).status.success());
        assert_eq!(folder.read("log"), [b"line\n", &folder.read("pub")[..]].concat());
    }
}

#[test]
fn a_file_cannot_pass_for_an_option() {
    for name in ["-h", "--help", "--key=other", "--mu", "--"] {
        let folder = Folder::new();
        folder.write(name, "not signed");
        assert_failed(&shell(&folder, "\"$0\" verify --key pub *"), 2, "looks like an option, and is also a file");
        let (end, name) = if name == "--" { ("", "./--") } else { (" --", name) };
        folder.fails(1, &format!("verify --key pub --sig sig{end} {name}"), "does not match");
    }
}

#[test]
fn a_wrong_kind_of_input_is_named() {
    let folder = Folder::new();
    folder.fails(2, "verify --key pub --sig message .", ". is a folder");
    folder.fails(2, "sign --key - --out new /dev/stdin", "given twice");
    folder.fails(2, "keygen --out new/", "it names a folder");
}

/// A limit on the size of files stands in for the disk: the write fails part of the way through.
#[test]
fn a_full_disk_leaves_everything_as_it_was() {
    let folder = Folder::new();
    let before = folder.snapshot();
    for out in ["new", "sig"] {
        let output = shell(&folder, &format!("ulimit -f 1; \"$0\" sign --key key --force --out {out} message"));
        assert_failed(&output, 2, &format!("cannot write {out}: File too large"));
        assert!(folder.snapshot() == before);
    }
    let output = shell(&folder, "trap '' XFSZ; ulimit -f 1; \"$0\" sign --key key --out - message > new");
    assert_failed(&output, 2, "cannot write standard output");
}

#[test]
fn file_names_are_printed_escaped() {
    let folder = Folder::new();
    let (name, shown) = ("é's\x1b[2J\n\u{202e}", r"é's\u{1b}[2J\n\u{202e}");
    folder.fails(2, &format!("inspect {name}"), shown);
    folder.fails(2, &format!("keygen --out {name}/key"), shown);
    folder.write(name, folder.read("message"));
    folder.fails(2, &format!("inspect {name}"), shown);
    folder.fails(2, &format!("inspect key {name}"), "not repeated");
    folder.fails(2, &format!("inspect --{name}"), "not repeated");
    folder.fails(2, &format!("keygen --alg {name} --out new"), "not repeated");
    folder.fails(2, &format!("sign --key key --out {name} {name}"), shown);
    folder.fails(1, &format!("verify --key pub --sig {name} message"), shown);
    assert!(text(&folder.ok(&format!("verify --key pub --sig sig {name}"))).starts_with(shown));
}

#[test]
fn a_closed_standard_stream_acts_as_dev_null() {
    let folder = Folder::new();
    folder.write("empty", "");
    let script = "set -e; \"$0\" sign --key key --out empty.sig - <&-; \"$0\" verify --key pub empty >&- 2>&-; \
        \"$0\" pubkey --key key --out - >&-; \"$0\" verify --key pub --sig sig empty >&- 2>&- || echo $?";
    assert_eq!(text(&shell(&folder, script).stdout), "1\n");
}

#[test]
fn more_files_are_signed_than_can_be_open() {
    let folder = Folder::new();
    (0..100).for_each(|number| folder.write(&format!("{number}.bin"), [number]));
    let output = shell(&folder, "ulimit -n 20; \"$0\" sign --key key *.bin && \"$0\" verify --key pub *.bin");
    assert_eq!((output.status.code(), text(&output.stdout).lines().count()), (Some(0), 100));
}

/// Much of such a run is spent with a temporary file, so over these signals some arrive then.
#[test]
fn a_signal_leaves_whole_signatures_and_nothing_else() {
    let folder = Folder::new();
    let names = Vec::from_iter((0..200).map(|number| format!("{number}.bin")));
    names.iter().for_each(|name| folder.write(name, name));
    // The last file is a pipe that never ends, so the run cannot end before its signal.
    assert!(shell(&folder, "mkfifo pipe").status.success());
    let _writer = fs::File::options().read(true).write(true).open(folder.path("pipe")).unwrap();
    let sign = format!("sign --key key --force {}", names.join(" "));
    for signal in [SIGALRM, SIGUSR1, SIGTERM, SIGVTALRM].into_iter().cycle().take(24) {
        let _absent_at_first = fs::remove_file(folder.path("9.bin.sig"));
        let mut child = folder.command(&format!("{sign} pipe")).spawn().unwrap();
        while !folder.path("9.bin.sig").exists() {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        kill(Pid::from_raw(child.id() as i32), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal as i32));
        for (path, bytes) in folder.snapshot() {
            assert!(!path.file_name().unwrap().to_str().unwrap().starts_with('.'), "{signal} left {path:?}");
            assert!(path.extension().is_none_or(|end| end != "sig") || bytes.unwrap().len() == 3309, "{path:?}");
        }
    }
    folder.ok(&sign);
    folder.ok(&format!("verify --key pub {}", names.join(" ")));
}
