//! Takes the handshake out of the manual, for `tests/manual.rs`.

use std::path::Path;
use std::{env, fs};

const MANUAL: &str = "../../docs/integration.md";

fn main() {
    println!("cargo::rerun-if-changed={MANUAL}");
    let manual = fs::read_to_string(MANUAL).unwrap();
    for language in ["sh", "rust"] {
        let block = manual.split(&format!("```{language}")).nth(1).and_then(|rest| rest.split("```").next());
        let file = Path::new(&env::var_os("OUT_DIR").unwrap()).join(format!("manual.{language}"));
        fs::write(file, block.expect("the manual starts with these blocks")).unwrap();
    }
}
