//! Tells the tests which backends this CPU cannot run, so that theirs show as ignored and not as passed.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!(r#"cargo::rustc-check-cfg=cfg(runs, values("AVX2", "AVX2+VL", "AVX-512", "NEON", "NEON+SHA3"))"#);
    if env::var("HOST") == env::var("TARGET") {
        for (backend, _) in backends().into_iter().filter(|&(_, runs)| runs) {
            println!(r#"cargo::rustc-cfg=runs="{backend}""#);
        }
    }
}

#[cfg(target_arch = "x86_64")]
fn backends() -> [(&'static str, bool); 3] {
    let avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2");
    let vl = avx2 && is_x86_feature_detected!("avx512vl");
    [("AVX2", avx2), ("AVX2+VL", vl), ("AVX-512", vl && is_x86_feature_detected!("avx512vbmi2"))]
}

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
fn backends() -> [(&'static str, bool); 2] {
    [("NEON", true), ("NEON+SHA3", std::arch::is_aarch64_feature_detected!("sha3"))]
}

#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little"))))]
fn backends() -> [(&'static str, bool); 0] {
    []
}
