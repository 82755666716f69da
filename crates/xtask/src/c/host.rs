//! The libraries on this machine.

use anyhow::{Result, ensure};
use lattisig_core::PreHash;
use lattisig_reference::{Randomness, SETS, Scheme, Set, pure_message};
use shake::{ExtendableOutput, Shake128, Update, XofReader};
use xshell::{Shell, cmd};

use super::{CRATE, STRICT, check_names, in_manual};
use crate::toolchain;

const BUILD: &str = "cargo build --release --package lattisig-c";
const SANITIZERS: [&str; 2] = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
const SOURCES: [&str; 7] = ["main", "answers", "arguments", "digests", "pinned", "self_test", "wiping"];
const CCTV_CASES: usize = 100;
/// As the manual promises, for any other call and for the self-test.
const FAST_STACK_KIB: [u32; 2] = [160, 160];
const LOW_MEMORY_STACK_KIB: [u32; 2] = [20, 28];

/// A seed, a message, a context and random bytes.
type Case = [Vec<u8>; 4];

pub fn run(sh: &Shell) -> Result<()> {
    // The manual's commands name this folder.
    let _folder = sh.push_env("CARGO_TARGET_DIR", "target");
    let libraries = toolchain::root().join("target/release");
    let sets = SETS.into_iter().filter(|set| set.scheme == Scheme::MlDsa);
    let sets = Vec::from_iter(sets.map(|set| (set, signed_digests(set))));

    for (feature, own_keccak) in [("low-memory", "-DOWN_KECCAK=0"), ("own-keccak", "-DOWN_KECCAK=1")] {
        cmd!(sh, "sh -c {BUILD}' --features '{feature}").run()?;
        let options = [own_keccak, "target/release/liblattisig_c.a", "-ldl", "-lm"];
        test(sh, &sets, &format!("{feature}, static"), LOW_MEMORY_STACK_KIB, &options)?;
    }

    let commands = in_manual(sh, BUILD)?;
    cmd!(sh, "sh -exc {commands}").quiet().run()?;
    check_names(sh, &libraries.join("liblattisig_c.so"), "SONAME", &["liblattisig_c.so"])?;
    let shared = ["-Ltarget/release", "-llattisig_c", &format!("-Wl,-rpath,{}", libraries.display())];
    test(sh, &sets, "fast path, shared", FAST_STACK_KIB, &[&["-DOWN_KECCAK=0"], &shared[..]].concat())?;
    cmd!(sh, "c++ -std=c++11 {STRICT...} -x c++ examples/c/hello.c {shared...} -o target/hello").run()?;
    Ok(cmd!(sh, "target/hello").run()?)
}

/// Each set comes with its [`signed_digests`].
fn test(sh: &Shell, sets: &[(Set, String)], build: &str, stack_kib: [u32; 2], options: &[&str]) -> Result<()> {
    let folder = sh.create_temp_dir()?;
    let (folder, program, keccak) = (folder.path(), folder.path().join("test"), folder.path().join("keccak.o"));
    // Under the sanitizers it would take minutes.
    cmd!(sh, "cc -std=c11 {STRICT...} -O3 -c {CRATE}/tests/keccak.c -o {keccak}").run()?;
    let sources = &SOURCES.map(|name| format!("{CRATE}/tests/{name}.c"));
    let limits = [format!("-DSTACK_KIB={}", stack_kib[0]), format!("-DSELF_TEST_STACK_KIB={}", stack_kib[1])];
    let digests: serde_json::Value = serde_json::from_str(&sh.read_file("kats/cctv.json")?)?;
    for &(set, ref signed_digests) in sets {
        sh.write_file(folder.join("digests.inc"), signed_digests)?;
        let number = set.name.trim_start_matches("ML-DSA-");
        let compile =
            cmd!(sh, "cc -std=c11 {STRICT...} {SANITIZERS...} -pthread -DSET={number} -I{folder} {sources...}");
        compile.arg(&keccak).args(&limits).args(options).arg("-o").arg(&program).run()?;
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
        println!(
            "{}, {build}: CCTV's digest, contexts, streams, pins, hashes, self-test, bad arguments and wiping",
            set.name
        );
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

/// The initialiser that `digests.c` includes: the reference's signature with each hash, by FIPS 204, Algorithm 4.
fn signed_digests(set: Set) -> String {
    let mut stream = Shake128::default().finalize_xof();
    let [seed, digest, context] = [32, 64, 3].map(|len| draw(&mut stream, len));
    let (public, private) = set.keygen(&seed);
    let signer = set.signer(&private);
    let in_c = |bytes: &[u8]| format!("{bytes:?}").replace('[', "{").replace(']', "}");
    let hashes = String::from_iter(PreHash::ALL.iter().map(|hash| {
        let (name, len) = (hash.name().replace(['-', '/'], "_"), hash.digest_len());
        let message = [&[1, context.len() as u8], &context[..], hash.oid_der(), &digest[..len]].concat();
        let signature = signer.sign_mu(&signer.mu(&message), Randomness::Deterministic);
        format!("{{LATTISIG_{name}, {len}, {}}},\n", in_c(&signature))
    }));
    format!("{{{}, {}, {}, {{{hashes}}}}}", in_c(&public), in_c(&digest), in_c(&context))
}
