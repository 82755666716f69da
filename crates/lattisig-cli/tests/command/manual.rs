//! The commands of `docs/cli.md`, the manual page and the completions.

use std::path::Path;
use std::{env, fs};

use crate::folder::{Folder, PROGRAM, text};

/// They run in order, in one folder. Those with OpenSSL are covered by `cargo xtask openssl`.
#[test]
fn the_commands_of_the_manual_run() {
    let manual = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/cli.md")).unwrap();
    let blocks = manual.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let blocks = Vec::from_iter(blocks.filter(|block| block.starts_with("lattisig")));
    assert!(["--key-env", "--mu", "--from hex"].iter().all(|recipe| blocks.iter().any(|block| block.contains(recipe))));

    let folder = Folder::new();
    fs::create_dir(folder.path("dist")).unwrap();
    for name in ["release.tar", "dist/linux.tar", "dist/macos.tar", "old.txt", "new.txt"] {
        folder.write(name, name);
    }
    let path = format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), env::var("PATH").unwrap());
    let mut secret = String::new();
    for block in blocks {
        let variables = [("PATH", &*path), ("SIGNING_KEY", &secret), ("SIGNING_PASSWORD", "old.txt")];
        let output = folder.program("sh").args(["-ec", block]).envs(variables).output().unwrap();
        assert!(output.status.success(), "{block}{}", text(&output.stderr));
        if secret.is_empty() {
            secret = text(&folder.ok("convert --key key.pem --to pem --new-password-file old.txt --out -"));
        }
    }
}

#[test]
fn the_page_and_the_completions_have_every_option() {
    let folder = Folder::new();
    let page = text(&folder.ok("man")).replace("\\-", "-");
    let scripts = ["bash", "zsh"].map(|shell| text(&folder.ok(&format!("completions {shell}"))));
    for command in ["keygen", "pubkey", "sign", "verify", "mu", "inspect", "convert", "cert", "request"] {
        let section =
            page.split(".SH ").find(|part| part.starts_with(&format!("\"LATTISIG {}", command.to_uppercase())));
        let help = text(&folder.ok(&format!("{command} -h")));
        let options =
            help.lines().filter_map(|line| line.split_whitespace().next().filter(|word| word.starts_with("--")));
        let options = Vec::from_iter(options);
        assert!(options.contains(&"--password-env"));
        for option in options {
            assert!(
                section.unwrap().contains(option) && scripts.iter().all(|script| script.contains(option)),
                "{option}"
            );
        }
    }
}
