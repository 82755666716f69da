//! What the parts of the race share. Each part is a binary, and each interop test another.

pub mod chart;
pub mod contenders;
pub mod floor;
pub mod heat;
pub mod interop;
pub mod report;
pub mod summary;
pub mod table;
pub mod timing;

use anyhow::{Result, ensure};
use clap::Parser;

use crate::table::Table;

/// The command line of every part.
#[derive(Parser)]
pub struct Options {
    /// Run only the sets whose name contains this
    #[arg(long, conflicts_with = "record")]
    set: Option<String>,
    /// Write the results into docs/performance.md
    #[arg(long)]
    pub record: bool,
}

impl Options {
    /// Whether the set of this name is to run.
    pub fn wants(&self, set: &str) -> bool {
        self.set.as_ref().is_none_or(|text| set.to_lowercase().contains(&text.to_lowercase()))
    }

    /// Prints the tables of this part, and records them if asked.
    pub fn report(&self, part: &str, tables: &[Table]) -> Result<()> {
        let tables: Vec<_> = tables.iter().filter(|table| !table.rows.is_empty()).map(Table::to_string).collect();
        let markdown = tables.join("\n");
        println!("{part}: {}\n", report::machine()?);
        println!(
            "{}",
            if markdown.is_empty() { "Nothing in this part suits this CPU and these options.\n" } else { &markdown }
        );
        if self.record {
            ensure!(cfg!(feature = "all-peers"), "--record needs the feature all-peers");
            report::record(part, &markdown)?;
        }
        Ok(())
    }
}
