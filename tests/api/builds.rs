//! What has broken other libraries' builds.

#[test]
fn no_dependency_is_a_pre_release() {
    let lock = include_str!("../../Cargo.lock");
    let versions = Vec::from_iter(lock.lines().filter_map(|line| line.strip_prefix("version = \"")));
    assert!(!versions.is_empty());
    // Build metadata, after a plus sign, may hold a hyphen too.
    assert_eq!(versions.iter().find(|version| version.split('+').next().unwrap().contains('-')), None);
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "reads the source tree")]
fn the_libraries_have_no_build_script_c_or_assembly_file() {
    for name in ["lattisig-core", "lattisig"] {
        let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates").join(name);
        assert!(!root.join("build.rs").exists());
        let mut paths = vec![root.join("src")];
        while let Some(path) = paths.pop() {
            if path.is_dir() {
                paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            } else {
                let foreign = ["c", "s", "S", "asm"].iter().any(|&kind| path.extension() == Some(kind.as_ref()));
                assert!(!foreign, "{}", path.display());
            }
        }
    }
}
