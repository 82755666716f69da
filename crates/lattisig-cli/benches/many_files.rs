//! Signing 1,000 small files under an encrypted key, beside the work that no signer can avoid: `cargo bench -p
//! lattisig-cli --bench many_files`.
//!
//! That work is opening the key, as `lattisig pubkey` does, and reading each file and writing a signature's worth
//! of bytes to the disk beside it. The three take turns on fresh folders, and each figure is a median over the rounds.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const FILES: usize = 1000;
const FILE_LEN: usize = 1024;
const SIGNATURE_LEN: usize = 3309;
const ROUNDS: usize = 11;

fn main() {
    let names = Vec::from_iter((0..FILES).map(|number| format!("{number}.bin")));
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let with_files = |name: String| {
        let folder = scratch.path().join(name);
        fs::create_dir(&folder).unwrap();
        names.iter().for_each(|name| fs::write(folder.join(name), format!("{name:FILE_LEN$}")).unwrap());
        folder
    };
    lattisig(scratch.path(), "keygen --out key.pem", &[]);

    let rounds: [_; ROUNDS] = std::array::from_fn(|round| {
        let [copied, signed] = ["copied", "signed"].map(|kind| with_files(format!("{kind}-{round}")));
        let key = milliseconds(|| lattisig(&signed, "pubkey --key ../key.pem --out -", &[]));
        let files = milliseconds(|| {
            for name in &names {
                let mut bytes = fs::read(copied.join(name)).unwrap();
                bytes.resize(SIGNATURE_LEN, 1);
                let mut file = fs::File::create(copied.join(format!("{name}.sig"))).unwrap();
                file.write_all(&bytes).and_then(|()| file.sync_all()).unwrap();
            }
        });
        let sign = milliseconds(|| lattisig(&signed, "sign --key ../key.pem", &names));
        lattisig(&signed, "verify --key ../key.pem", &names);
        [key, files, sign, sign / (key + files)]
    });
    let [key, files, sign, ratio] = [0, 1, 2, 3]
        .map(|column| *rounds.map(|round| round[column]).select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);
    println!("| opening the key, ms | reading and writing, ms | `sign`, ms | `sign` over their sum |");
    println!("|--:|--:|--:|--:|");
    println!("| {key:.0} | {files:.0} | {sign:.0} | {ratio:.2} |");
}

fn lattisig(folder: &Path, line: &str, files: &[String]) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lattisig"));
    command.args(line.split(' ')).args(["--password-env", "PASSWORD"]).args(files).env("PASSWORD", "benchmark");
    assert!(command.current_dir(folder).stdout(Stdio::null()).status().unwrap().success(), "{line}");
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}
