//! The libraries on this machine.

use anyhow::{Context, Result, ensure};
use lattisig_reference::{Randomness, SETS, Scheme, Set, pure_message};
use shake::{ExtendableOutput, Shake128, Update, XofReader};
use xshell::{Shell, cmd};

use super::{CRATE, STRICT};
use crate::toolchain;

const BUILD: &str = "cargo build --release --package lattisig-c";
const SANITIZERS: [&str; 2] = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
const CCTV_CASES: usize = 100;
/// As the manual promises.
const FAST_STACK_KIB: u32 = 160;
const LOW_MEMORY_STACK_KIB: u32 = 20;

/// A seed, a message, a context and random bytes.
type Case = [Vec<u8>; 4];

pub fn run(sh: &Shell) -> Result<()> {
    // The manual's commands name this folder.
    let _folder = sh.push_env("CARGO_TARGET_DIR", "target");
    let libraries = toolchain::root().join("target/release");

    cmd!(sh, "sh -c {BUILD}' --features low-memory'").run()?;
    test(sh, "low-memory path, static", LOW_MEMORY_STACK_KIB, &["target/release/liblattisig_c.a", "-ldl", "-lm"])?;

    manual(sh)?;
    let shared = ["-Ltarget/release", "-llattisig_c", &format!("-Wl,-rpath,{}", libraries.display())];
    test(sh, "fast path, shared", FAST_STACK_KIB, &shared)?;
    cmd!(sh, "c++ -std=c++11 {STRICT...} -x c++ examples/c/hello.c {shared...} -o target/hello").run()?;
    Ok(cmd!(sh, "target/hello").run()?)
}

fn manual(sh: &Shell) -> Result<()> {
    let page = sh.read_file("docs/integration.md")?;
    let commands = page.split("```").filter_map(|block| block.strip_prefix("sh")).find(|block| block.contains(BUILD));
    let commands = commands.context("the manual does not say how to build")?;
    Ok(cmd!(sh, "sh -exc {commands}").quiet().run()?)
}

fn test(sh: &Shell, build: &str, stack_kib: u32, link: &[&str]) -> Result<()> {
    let folder = sh.create_temp_dir()?;
    let program = folder.path().join("test");
    let sources = &["main", "answers", "arguments", "wiping"].map(|name| format!("{CRATE}/tests/{name}.c"));
    let digests: serde_json::Value = serde_json::from_str(&sh.read_file("kats/cctv.json")?)?;
    for set in SETS.into_iter().filter(|set| set.scheme == Scheme::MlDsa) {
        let number = set.name.trim_start_matches("ML-DSA-");
        let compile = cmd!(sh, "cc -std=c11 {STRICT...} {SANITIZERS...} -pthread -DSET={number} {sources...}");
        compile.arg(format!("-DSTACK_KIB={stack_kib}")).args(link).arg("-o").arg(&program).run()?;
        let answer = |cases: &[Case]| -> Result<Vec<u8>> {
            let fields = cases.iter().flatten().map(|field| [&(field.len() as u16).to_le_bytes()[..], field].concat());
            // Lazy binding saves vector registers to the stack, and a new thread starts with those of its parent.
            let program = sh.cmd(&program).env("LD_BIND_NOW", "1");
            let output = program.stdin(Vec::from_iter(fields).concat()).ignore_status().output()?;
            ensure!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
            Ok(output.stdout)
        };

        let mut stream = Shake128::default().finalize_xof();
        let cctv = [(); CCTV_CASES].map(|()| [32, 0, 0, 0].map(|len| draw(&mut stream, len)));
        let digest = hex::encode(draw(&mut Shake128::default().chain(answer(&cctv)?).finalize_xof(), 32));
        let known = &digests["keygen_sign"][set.name][CCTV_CASES.to_string()];
        ensure!(*known == digest, "{}, {build}: CCTV's digest is {known}, not {digest}", set.name);

        let lengths = [[32, 1, 255, 0], [32, 0, 1, 32], [32, 5000, 10, 32]];
        let others = lengths.map(|lengths| lengths.map(|len| draw(&mut stream, len)));
        let expected = others.each_ref().map(|case| reference(set, case)).concat();
        ensure!(answer(&others)? == expected, "{}, {build}: an answer is not the reference's", set.name);
        println!("{}, {build}: CCTV's digest, contexts, streams, bad arguments and wiping", set.name);
    }
    Ok(())
}

fn draw(stream: &mut impl XofReader, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    stream.read(&mut bytes);
    bytes
}

fn reference(set: Set, [seed, message, context, random]: &Case) -> Vec<u8> {
    let (public, private) = set.keygen(seed);
    let randomness = random[..].try_into().map_or(Randomness::Deterministic, Randomness::Hedged);
    [public, set.sign(&private, &pure_message(context, message), randomness)].concat()
}
