//! The short table that opens docs/performance.md.

use crate::table::Row;

/// A line for each operation, and a column for each set. Takes rows that are grouped by set.
pub fn markdown(rows: &[Row]) -> String {
    let sets: Vec<_> = rows.chunk_by(|a, b| a.set == b.set).collect();
    let line = |first: &str, cell: &dyn Fn(&[Row]) -> String| {
        format!("| {first} | {} |\n", Vec::from_iter(sets.iter().map(|set| cell(set))).join(" | "))
    };
    let mut text = line("operation", &|set| set[0].set.into()) + &line("---", &|_| "--:".into());
    for (n, row) in sets[0].iter().enumerate() {
        text += &line(&row.operation, &|set| format!("{:.1} µs ({:.1}×)", set[n].ours, set[n].ratio()));
    }
    text
}
