//! Results, and their form as Markdown.

use std::fmt;

/// One operation of one set. Its times have the unit of its table.
#[derive(Clone)]
pub struct Row {
    /// The parameter set.
    pub set: &'static str,
    /// What was timed.
    pub operation: String,
    /// Our time.
    pub ours: f64,
    /// Each rival's name and time.
    pub rivals: Vec<(&'static str, f64)>,
    /// The time of the work that nobody can skip, if the table shows that.
    pub floor: Option<f64>,
}

impl Row {
    /// The time of the fastest rival.
    pub fn to_beat(&self) -> f64 {
        self.rivals.iter().map(|rival| rival.1).fold(f64::INFINITY, f64::min)
    }

    /// How many times faster we are than the fastest rival.
    pub fn ratio(&self) -> f64 {
        self.to_beat() / self.ours
    }
}

/// Rows that have the same rivals.
pub struct Table {
    /// The heading of our column.
    pub ours: &'static str,
    /// The unit of the times.
    pub unit: &'static str,
    /// The results.
    pub rows: Vec<Row>,
}

impl Table {
    /// A table whose times are in microseconds.
    pub fn new(ours: &'static str, rows: Vec<Row>) -> Self {
        Self { ours, unit: "µs", rows }
    }

    fn headings(&self) -> Vec<String> {
        let rivals = self.rows.iter().take(1).flat_map(|row| &row.rivals).map(|rival| rival.0);
        let floor = self.rows.first().and_then(|row| row.floor).map(|_| "floor");
        let times = floor.into_iter().chain([self.ours]).chain(rivals).map(|name| format!("{name}, {}", self.unit));
        ["set".into(), "operation".into()].into_iter().chain(times).chain(["ratio".into()]).collect()
    }
}

fn cells(row: &Row) -> Vec<String> {
    let times = row.floor.into_iter().chain([row.ours]).chain(row.rivals.iter().map(|rival| rival.1));
    let times = times.map(|time| format!("{time:.1}"));
    let ratio = format!("{:.2}×", row.ratio());
    [row.set.into(), row.operation.clone()].into_iter().chain(times).chain([ratio]).collect()
}

/// Padded, so that it also reads well in a terminal.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LEFT_ALIGNED: usize = 2;
        let mut lines: Vec<_> = [self.headings()].into_iter().chain(self.rows.iter().map(cells)).collect();
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<_> = (0..lines[0].len()).map(width).collect();
        let rule = |(column, &width)| format!("{:->width$}", if column < LEFT_ALIGNED { "" } else { ":" });
        lines.insert(1, widths.iter().enumerate().map(rule).collect());
        for line in lines {
            for (column, (cell, &width)) in line.iter().zip(&widths).enumerate() {
                if column < LEFT_ALIGNED { write!(f, "| {cell:<width$} ") } else { write!(f, "| {cell:>width$} ") }?;
            }
            writeln!(f, "|")?;
        }
        Ok(())
    }
}
