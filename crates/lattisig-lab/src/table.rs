//! Tables that read well in a terminal and paste into Markdown.

use std::fmt;

pub fn write(f: &mut fmt::Formatter, heading: &[&str], body: impl Iterator<Item = Vec<String>>) -> fmt::Result {
    let mut rows = vec![heading.iter().map(ToString::to_string).collect::<Vec<_>>()];
    rows.extend(body);
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..heading.len()).map(width).collect();
    rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    for row in rows {
        for (cell, width) in row.iter().zip(&widths) {
            write!(f, "| {cell:width$} ")?;
        }
        writeln!(f, "|")?;
    }
    writeln!(f)
}
