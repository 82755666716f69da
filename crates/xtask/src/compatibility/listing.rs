//! A library's public API as lines, so written that a compatible change only adds some.
//!
//! `public-api` renders the items. This takes private names out of them, and adds a line for each
//! promise that an addition can break.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result, ensure};
use public_api::PublicItem;
use rustdoc_types::{Attribute, Crate, GenericBound, Id, Item, ItemEnum, StructKind, Trait, VariantKind};
use xshell::{Shell, cmd};

use crate::toolchain;
use crate::workspace::{Package, Workspace};

pub type Lines = BTreeSet<String>;

/// Stands for an item of ours that users cannot name.
const PRIVATE: &str = "PRIVATE";
/// Auto traits that only a nightly compiler can name.
const UNSTABLE: [&str; 3] = ["core::Freeze", "core::UnsafeUnpin", "core::StructuralPartialEq"];

/// Whether a program that relies on a `released` line builds with `today`'s API.
pub fn keeps(today: &Lines, released: &str) -> bool {
    let unconditional = released.split_once(" where ").map_or(released, |(head, _)| head);
    [released, unconditional, &released.replace("pub fn ", "pub const fn ")].iter().any(|line| today.contains(*line))
}

/// Two lists for each published library of the workspace in the current folder.
pub fn of_workspace(sh: &Shell) -> Result<BTreeMap<String, Lines>> {
    let workspace = Workspace::read(sh)?;
    let mut lists = BTreeMap::new();
    for features in ["no-default-features", "all-features"] {
        let crates = workspace.libraries().map(|package| document(sh, package, features));
        let crates = crates.collect::<Result<Vec<_>>>()?;
        let mut names = PublicNames::default();
        for krate in &crates {
            names.add(krate, &render(sh, krate)?);
        }
        for (package, mut krate) in workspace.libraries().zip(crates) {
            krate.paths.values_mut().for_each(|item| item.path = names.of(&item.path));
            krate.index.values_mut().for_each(hide_private_tuple);
            let mut lines = items(&krate, &render(sh, &krate)?);
            lines.extend(dependencies(sh, package, features, &lines, &names)?);
            if features == "all-features" {
                lines.extend(feature_lines(package));
            }
            lists.insert(format!("{}.{features}", package.name), lines);
        }
    }
    Ok(lists)
}

fn document(sh: &Shell, Package { name, .. }: &Package, features: &str) -> Result<Crate> {
    // A folder of its own, since some build scripts run again when RUSTC_BOOTSTRAP changes.
    let folder = toolchain::root().join("target/compatibility");
    cmd!(sh, "cargo rustdoc --quiet --package {name} --lib --{features} --target-dir {folder}")
        .args(["-Zunstable-options", "--output-format=json", "--", "--cap-lints=allow"])
        .env("RUSTC_BOOTSTRAP", "1")
        .quiet()
        .run()?;
    let json = sh.read_file(folder.join(format!("doc/{}.json", name.replace('-', "_"))))?;
    let advice = "this rustdoc writes another format: use the Rust that CI uses, or update `public-api`";
    let krate: Crate = serde_json::from_str(&json).context(advice)?;
    ensure!(krate.format_version == rustdoc_types::FORMAT_VERSION, advice);
    Ok(krate)
}

fn render(sh: &Shell, krate: &Crate) -> Result<Vec<PublicItem>> {
    let folder = sh.create_temp_dir()?;
    let file = folder.path().join("crate.json");
    sh.write_file(&file, serde_json::to_vec(krate)?)?;
    Ok(public_api::Builder::from_rustdoc_json(file).omit_blanket_impls(true).build()?.into_items().collect())
}

/// Rustdoc names an item by the module that defines it, which is often private.
#[derive(Default)]
struct PublicNames {
    our_crates: BTreeSet<String>,
    by_definition: HashMap<Vec<String>, Vec<String>>,
}

impl PublicNames {
    fn add(&mut self, krate: &Crate, items: &[PublicItem]) {
        let crate_name = &krate.paths[&krate.root].path[0];
        self.our_crates.insert(crate_name.clone());
        for item in items {
            let line = item.to_string();
            let mut words = line.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == ':'));
            if let Some(definition) = krate.paths.get(&item.id())
                && let Some(path) = words.find(|word| word.starts_with(crate_name))
            {
                let path = path.trim_end_matches(':').split("::").map(String::from).collect();
                self.by_definition.entry(definition.path.clone()).or_insert(path);
            }
        }
    }

    fn of(&self, definition: &[String]) -> Vec<String> {
        match (self.by_definition.get(definition), definition) {
            (Some(public), _) => public.clone(),
            (None, [krate, ..]) if self.our_crates.contains(krate) => vec![PRIVATE.into()],
            // Other crates rearrange their modules too.
            (None, [krate, .., name]) => vec![krate.clone(), name.clone()],
            (None, _) => definition.to_vec(),
        }
    }
}

/// Users can neither build nor match a tuple struct whose fields are all private, so their number is no promise.
fn hide_private_tuple(item: &mut Item) {
    if let ItemEnum::Struct(definition) = &mut item.inner
        && let StructKind::Tuple(fields) = &definition.kind
        && !fields.is_empty()
        && fields.iter().all(Option::is_none)
    {
        definition.kind = StructKind::Plain { fields: Vec::new(), has_stripped_fields: true };
    }
}

fn items(krate: &Crate, rendered: &[PublicItem]) -> Lines {
    let text: HashMap<Id, String> = rendered.iter().map(|item| (item.id(), item.to_string())).collect();
    let mut lines = Lines::new();
    for public in rendered {
        let (item, line) = (&krate.index[&public.id()], public.to_string());
        let parent = public.parent_id().map(|id| (&krate.index[&id].inner, &text[&id]));
        lines.extend(match (&item.inner, parent) {
            (ItemEnum::Impl(block), _) => {
                let name = block.trait_.as_ref().map(|path| krate.paths[&path.id].path.join("::"));
                let is_usable = name.is_some_and(|name| name != PRIVATE && !UNSTABLE.contains(&&*name));
                (is_usable && !block.is_negative).then(|| with_private_bounds_merged(&line))
            }
            // The trait fixes the rest of its implementation.
            (inner, Some((ItemEnum::Impl(block), _))) if block.trait_.is_some() => {
                matches!(inner, ItemEnum::AssocType { .. }).then(|| line.clone())
            }
            // A method has the bounds of its block.
            (_, Some((ItemEnum::Impl(_), header))) => Some(format!("{header} {{ {line} }}")),
            (ItemEnum::Use(import), _) => {
                let target = import.id.and_then(|id| krate.paths.get(&id));
                Some(format!("{line} = {}", target.map_or(import.source.clone(), |item| item.path.join("::"))))
            }
            _ => Some(line.clone()),
        });
        if let Some(members) = closed_members(krate, item) {
            let names: Vec<_> = members.iter().filter_map(|id| krate.index[id].name.as_deref()).collect();
            lines.insert(format!("{line} needs exactly {{ {} }}", names.join(", ")));
        }
        if matches!(&item.inner, ItemEnum::Trait(definition) if definition.is_dyn_compatible) {
            lines.insert(format!("{line} can be dyn"));
        }
    }
    lines
}

/// The bounds of a derived or automatic `impl` follow the private fields, one by one.
fn with_private_bounds_merged(line: &str) -> String {
    let Some((head, bounds)) = line.split_once(" where ") else { return line.into() };
    let bounds = bounds.split(", ").map(|bound| if bound.contains("as PRIVATE>") { PRIVATE } else { bound });
    format!("{head} where {}", Vec::from_iter(BTreeSet::from_iter(bounds)).join(", "))
}

/// What a user's `match`, literal or `impl` of this item must name in full, so that nothing may join it.
fn closed_members(krate: &Crate, item: &Item) -> Option<Vec<Id>> {
    match &item.inner {
        _ if item.attrs.contains(&Attribute::NonExhaustive) => None,
        ItemEnum::Enum(definition) if !definition.has_stripped_variants => Some(definition.variants.clone()),
        ItemEnum::Struct(definition) => match &definition.kind {
            StructKind::Unit => Some(Vec::new()),
            StructKind::Plain { fields, has_stripped_fields: false } => Some(fields.clone()),
            _ => None,
        },
        ItemEnum::Variant(variant) => match &variant.kind {
            VariantKind::Struct { fields, has_stripped_fields: false } => Some(fields.clone()),
            _ => None,
        },
        ItemEnum::Trait(definition) if !is_sealed(krate, definition) => {
            Some(definition.items.iter().copied().filter(|id| is_required(&krate.index[id])).collect())
        }
        _ => None,
    }
}

fn is_sealed(krate: &Crate, definition: &Trait) -> bool {
    definition.bounds.iter().any(|bound| {
        let GenericBound::TraitBound { trait_: parent, .. } = bound else { return false };
        let inner = krate.index.get(&parent.id).map(|item| &item.inner);
        krate.paths.get(&parent.id).is_some_and(|item| item.path == [PRIVATE])
            || matches!(inner, Some(ItemEnum::Trait(parent)) if is_sealed(krate, parent))
    })
}

fn is_required(member: &Item) -> bool {
    match &member.inner {
        ItemEnum::Function(function) => !function.has_body,
        ItemEnum::AssocConst { value, .. } => value.is_none(),
        _ => true,
    }
}

/// The other crates that `lines` name, each with the part of its version that Cargo holds fixed.
fn dependencies(sh: &Shell, package: &Package, features: &str, lines: &Lines, names: &PublicNames) -> Result<Lines> {
    let name = &package.name;
    let tree = cmd!(sh, "cargo tree --package {name} --{features} --edges normal --prefix none").quiet().read()?;
    let words = lines.iter().flat_map(|line| line.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == ':')));
    let named: BTreeSet<_> = words.filter_map(|word| Some(word.split_once("::")?.0)).collect();
    let public = tree.lines().filter_map(|line| {
        let (name, version) = line.split_once(" v")?;
        let parts: Vec<_> = version.split(['.', ' ']).collect();
        let fixed = parts[..=parts.iter().position(|&part| part != "0")?].join(".");
        let in_code = name.replace('-', "_");
        (named.contains(&*in_code) && !names.our_crates.contains(&in_code)).then(|| format!("crate {name} {fixed}"))
    });
    Ok(public.collect())
}

/// Each feature, and each other that it turns on.
fn feature_lines(package: &Package) -> Lines {
    let public = || package.features.keys().filter(|feature| !feature.starts_with("__"));
    let pairs = public().flat_map(|feature| public().map(move |other| (feature, other)));
    let line = |(feature, other): (&String, &String)| {
        if feature == other { format!("feature {feature}") } else { format!("feature {feature} enables {other}") }
    };
    pairs.filter(|(feature, other)| package.enables(feature, other)).map(line).collect()
}
