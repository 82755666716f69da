//! Layers point one way.

use std::collections::BTreeMap;

/// Each file's imports of its siblings, as `super::name` or in the command `crate::name`.
fn sibling_imports(folder: &str, root: &str) -> BTreeMap<String, Vec<String>> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates").join(folder);
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut sources =
        BTreeMap::from_iter(files.map(|path| {
            (path.file_stem().unwrap().to_str().unwrap().to_owned(), std::fs::read_to_string(path).unwrap())
        }));
    let top = sources.remove("mod").or(sources.remove("main")).unwrap();
    // A name that the top file hands on stands for the file that it comes from.
    let home = |name: &str| {
        let line = top.lines().find(|line| line.contains(" use ") && words(line).any(|word| word == name));
        line.and_then(|line| words(line).find(|word| sources.contains_key(*word))).map(String::from)
    };
    let imports = |(file, source): (&String, &String)| {
        let mut found = Vec::new();
        for (start, rest) in
            [root, "crate::"].into_iter().flat_map(|root| source.split(root).skip(1).map(move |rest| (root, rest)))
        {
            let names = if rest.starts_with('{') {
                words(rest.split('}').next().unwrap()).collect()
            } else {
                Vec::from_iter(words(rest).next())
            };
            for name in names {
                found.extend(if start == root && sources.contains_key(name) { Some(name.into()) } else { home(name) });
            }
        }
        found.retain(|other| other != file);
        (file.clone(), found)
    };
    sources.iter().map(imports).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// What is left once files that import nothing are taken away, again and again.
fn circles(mut imports: BTreeMap<String, Vec<String>>) -> Vec<String> {
    while let Some(leaf) = imports.keys().find(|file| imports[*file].iter().all(|other| !imports.contains_key(other))) {
        imports.remove(&leaf.clone());
    }
    imports.into_keys().collect()
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "reads the source tree")]
fn no_files_import_each_other_in_a_circle() {
    for (folder, root) in [
        ("lattisig/src/any", "super::"),
        ("lattisig/src/asn1", "super::"),
        ("lattisig/src/key_file", "super::"),
        ("lattisig-cli/src", "crate::"),
    ] {
        let mut imports = sibling_imports(folder, root);
        assert_eq!(circles(imports.clone()), [""; 0], "{folder}");

        let (file, imported) =
            imports.iter().find_map(|(file, others)| Some((file.clone(), others.first()?.clone()))).unwrap();
        imports.get_mut(&imported).unwrap().push(file.clone());
        assert!(circles(imports).contains(&file), "the control");
    }
}
