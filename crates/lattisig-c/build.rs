//! Names the shared library, so that a program records the name and not the path that it was linked by.

use std::env;

fn main() {
    // CMakeLists.txt sets this. Cargo's folder has no link by a versioned name, so a plain build has no version.
    println!("cargo::rerun-if-env-changed=LATTISIG_SONAME");
    let soname = env::var("LATTISIG_SONAME").unwrap_or_else(|_| "liblattisig_c.so".into());

    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("FAMILY") == "unix" && target("VENDOR") != "apple" && !matches!(&*target("OS"), "aix" | "cygwin") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,{soname}");
    }
}
