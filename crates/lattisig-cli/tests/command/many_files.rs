//! `sign` and `verify` on several files.

use std::fs;

use crate::folder::Folder;

fn signed() -> Folder {
    let folder = Folder::new();
    ["a", "b.tar.gz", "c"].iter().for_each(|name| folder.write(name, name));
    folder.ok("sign --key key --deterministic a b.tar.gz c");
    folder
}

#[test]
fn each_signature_is_written_beside_its_file() {
    let folder = signed();
    for name in ["a", "b.tar.gz", "c"] {
        let alone = folder.ok(&format!("sign --key key --deterministic --out - {name}"));
        assert_eq!(folder.read(&format!("{name}.sig")), alone);
    }
    // Standard input can be read once, and so shows that the key is.
    folder.ok_with("sign --key - --force a c", &folder.read("key"));
}

#[test]
fn a_mistake_in_any_file_is_found_before_one_is_signed() {
    let folder = signed();
    for (line, cause) in [
        ("message absent", "cannot open absent"),
        ("message c", "cannot write c.sig: it exists"),
        ("--force message c c.sig", "it is also an input (c.sig)"),
        ("message ./message", "written twice"),
        ("--out new message a", "--out is for one file"),
        ("message -", "use --out"),
    ] {
        folder.fails(2, &format!("sign --key key {line}"), cause);
    }
    folder.fails(2, "verify --key pub --sig sig message a", "--sig is for one file");
}

#[test]
fn verify_goes_on_and_exits_with_the_worst() {
    let folder = signed();
    let verify = |valid: &[&str], failures: &[&str]| {
        let (code, stdout, stderr) = folder.run("verify --key pub a b.tar.gz c");
        assert!(stdout.lines().eq(valid.iter().map(|name| format!("{name}: valid ML-DSA-65 signature"))), "{stdout}");
        assert_eq!(stderr.lines().count(), failures.len(), "{stderr}");
        assert!(stderr.lines().zip(failures).all(|(line, failure)| line.contains(failure)), "{stderr}");
        code
    };
    assert_eq!(verify(&["a", "b.tar.gz", "c"], &[]), 0);
    folder.write("b.tar.gz", "changed");
    assert_eq!(verify(&["a", "c"], &["b.tar.gz.sig: not valid"]), 1);
    fs::remove_file(folder.path("a.sig")).unwrap();
    assert_eq!(verify(&["c"], &["cannot open a.sig", "b.tar.gz.sig: not valid"]), 2);
}
