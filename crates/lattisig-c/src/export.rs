//! Gives functions their C names, and holds the header's prototypes to them.

/// Exports each function under `prefix`. The header's contract covers the `unsafe` calls in the bodies.
macro_rules! export {
    ($prefix:expr; $(fn $name:ident($($argument:ident: $type:ty),* $(,)?) -> $result:ty $body:block)*) => {
        $(
            #[unsafe(export_name = concat!($prefix, stringify!($name)))]
            #[allow(unsafe_op_in_unsafe_fn)]
            unsafe extern "C" fn $name($($argument: $type),*) -> $result $body
        )*

        #[cfg(test)]
        pub fn prototypes() -> Vec<String> {
            use $crate::export::declaration;
            vec![$({
                let arguments: &[String] = &[$(declaration($prefix, stringify!($type), stringify!($argument))),*];
                let arguments = if arguments.is_empty() { "void".into() } else { arguments.join(", ") };
                let name = concat!($prefix, stringify!($name));
                format!("{}({arguments})", declaration($prefix, stringify!($result), name))
            }),*]
        }
    };
}

pub(crate) use export;

/// How C declares `name` with this Rust type.
#[cfg(test)]
pub fn declaration(prefix: &str, rust: &str, name: &str) -> String {
    let rust = rust.replace(' ', "");
    match &*rust {
        "bool" => format!("bool {name}"),
        "c_int" => format!("int {name}"),
        "usize" => format!("size_t {name}"),
        "Address" => format!("uintptr_t {name}"),
        "Bits" => format!("lattisig_verdict {name}"),
        "Option<Check>" => format!("lattisig_check *{name}"),
        "Option<Read>" => format!("lattisig_read *{name}"),
        "*mutc_void" => format!("void *{name}"),
        "*mutu8" => format!("uint8_t *{name}"),
        "*constu8" => format!("const uint8_t *{name}"),
        "*mutObject<MessageHasher<P>>" => format!("{prefix}hasher *{name}"),
        "*mutObject<Key<P>>" => format!("{prefix}key *{name}"),
        "*constObject<Key<P>>" => format!("const {prefix}key *{name}"),
        _ => panic!("{rust} has no C type"),
    }
}

#[test]
#[cfg(all(feature = "ml-dsa-44", feature = "ml-dsa-65", feature = "ml-dsa-87", feature = "sign"))]
fn the_header_declares_exactly_what_is_exported() {
    use std::collections::BTreeSet;

    use crate::sets::{ml_dsa_44, ml_dsa_65, ml_dsa_87};

    let code = crate::header::HEADER.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, code)| code));
    let code = String::from_iter(code);
    let words = code.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    let code = Vec::from_iter(words.filter(|&word| word != "LATTISIG_MUST_USE")).join(" ").replace("( ", "(");
    let statements = code.split(';').map(str::trim).filter(|statement| statement.ends_with(')'));
    let declared = BTreeSet::from_iter(statements.map(String::from));

    let exported = [
        crate::common::prototypes(),
        ml_dsa_44::prototypes(),
        ml_dsa_44::signing::prototypes(),
        ml_dsa_65::prototypes(),
        ml_dsa_65::signing::prototypes(),
        ml_dsa_87::prototypes(),
        ml_dsa_87::signing::prototypes(),
    ];
    let of_the_caller = [
        "typedef int lattisig_check(void *argument)",
        "typedef int lattisig_read(void *argument, size_t offset, uint8_t *buffer, size_t buffer_len)",
        "void lattisig_keccak(uint64_t state[25])",
    ];
    let exported = BTreeSet::from_iter(exported.concat().into_iter().chain(of_the_caller.map(String::from)));
    let differences = Vec::from_iter(declared.symmetric_difference(&exported));
    assert!(differences.is_empty(), "only the header or only the code has {differences:#?}");
}
