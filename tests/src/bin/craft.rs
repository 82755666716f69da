//! Writes `kats/boundaries.json` and `kats/forgeries.json`, with the reference alone.

use lattisig_reference::{SETS, Set};
use lattisig_tests::{Boundary, Forger, Forgery, fixed_seed};
use serde_json::{Map, Value, json};

/// Tries the messages "0", "1", … until each boundary has one.
fn boundaries(set: Set) -> Value {
    let signer = set.signer(&set.keygen(&fixed_seed(set)).1);
    let (mut messages, mut number) = (Map::new(), 0u64);
    while messages.len() < Boundary::ALL.len() {
        let message = number.to_string();
        for boundary in Boundary::met_by(&signer, message.as_bytes()) {
            messages.entry(format!("{boundary:?}")).or_insert(json!(message));
        }
        number += 1;
    }
    json!({ "set": set.name, "seed": hex::encode(fixed_seed(set)), "messages": messages })
}

fn forgeries(set: Set) -> Value {
    let forger = Forger::new(set);
    let cases = forger.edge_cases().into_iter().map(|Forgery { note, signature, verdict }| {
        json!({ "note": note, "signature": hex::encode(signature), "verdict": format!("{verdict:?}") })
    });
    let (public, message) = (hex::encode(&forger.public), hex::encode(Forger::MESSAGE));
    json!({ "set": set.name, "public": public, "message": message, "cases": Value::from_iter(cases) })
}

fn write(file: &str, entries: impl IntoIterator<Item = Value>) -> std::io::Result<()> {
    let path = format!("{}/../kats/{file}", env!("CARGO_MANIFEST_DIR"));
    std::fs::write(path, format!("{:#}\n", Value::from_iter(entries)))
}

fn main() -> std::io::Result<()> {
    write("forgeries.json", ["ML-DSA-44", "Dilithium1-R2", "SKCN"].map(|name| forgeries(Set::named(name).unwrap())))?;
    write("boundaries.json", SETS.into_iter().filter(|set| !set.aes).map(boundaries))
}
