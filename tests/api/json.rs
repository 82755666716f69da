//! Reading files of vectors.

use lattisig_reference::Set;
use serde_json::Value;

/// A file of the outside vectors.
pub fn outside(file: &str) -> Value {
    let folder = std::env::var_os("LATTISIG_VECTORS").expect("LATTISIG_VECTORS names the folder of vectors");
    let path = std::path::Path::new(&folder).join(file);
    let bytes = std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    serde_json::from_slice(&bytes).unwrap()
}

/// A file of `kats/`. It is compiled in, so that the tests also run under an emulator.
macro_rules! kat {
    ($file:literal) => {
        serde_json::from_str::<serde_json::Value>(include_str!(concat!("../../kats/", $file))).unwrap()
    };
}
pub(crate) use kat;

/// An empty list would let a test pass without checking anything.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().filter(|list| !list.is_empty()).expect("a list of cases")
}

pub fn bytes(value: &Value) -> Vec<u8> {
    hex::decode(value.as_str().expect("a string")).unwrap()
}

pub fn set(name: &Value) -> Set {
    name.as_str().and_then(Set::named).expect("the name of a set")
}
