//! `wasm-bind MODULE FOLDER` is `wasm-bindgen --target nodejs --out-dir FOLDER MODULE`.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else { bail!("give a module and a folder") };
    Bindgen::new().input_path(module).nodejs(true)?.generate(folder)
}
