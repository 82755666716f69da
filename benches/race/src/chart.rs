//! The chart of the ML-DSA table: a panel for each set, and a pair of bars for each operation.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::table::Row;

const OURS: RGBColor = RGBColor(0, 90, 170);
const THEIRS: RGBColor = RGBColor(175, 175, 175);

// In pixels.
const WIDTH: i32 = 960;
const LABELS: i32 = 130;
const FIGURES: i32 = 60;
const TOP: i32 = 95;
const BAR: i32 = 17;
const ROW: i32 = 48;

/// Draws `rows`, which are grouped by set. All panels have one scale.
pub fn draw(rows: &[Row], path: &Path) -> Result<()> {
    let sets: Vec<_> = rows.chunk_by(|a, b| a.set == b.set).collect();
    let panel = (WIDTH - LABELS) / sets.len() as i32;
    let longest = rows.iter().map(|row| row.ours.max(row.to_beat())).fold(0.0, f64::max);
    let height = TOP + ROW * sets[0].len() as i32;

    let area = SVGBackend::new(path, (WIDTH as u32, height as u32)).into_drawing_area();
    let text = |text: &str, size: i32, colour: RGBColor, at| {
        let style = ("sans-serif", size).into_font().color(&colour).pos(Pos::new(HPos::Left, VPos::Center));
        area.draw_text(text, &style, at)
    };
    let bar = |(x, y): (i32, i32), len: i32, colour: RGBColor, label: &str| {
        area.draw(&Rectangle::new([(x, y), (x + len, y + BAR)], colour.filled()))?;
        text(label, 15, BLACK, (x + len + 5, y + BAR / 2))
    };

    area.fill(&WHITE)?;
    text("Microseconds for one operation (shorter is better)", 21, BLACK, (12, 26))?;
    bar((WIDTH - 300, 17), BAR, OURS, "lattisig")?;
    bar((WIDTH - 200, 17), BAR, THEIRS, "the fastest other crate")?;
    for (row, y) in sets[0].iter().zip((TOP..).step_by(ROW as usize)) {
        text(&row.operation, 17, BLACK, (12, y + BAR))?;
    }
    let len = |time: f64| (time / longest * f64::from(panel - FIGURES)).round() as i32;
    for (set, x) in sets.iter().zip((LABELS..).step_by(panel as usize)) {
        text(set[0].set, 19, BLACK, (x, TOP - 20))?;
        for (row, y) in set.iter().zip((TOP..).step_by(ROW as usize)) {
            bar((x, y), len(row.ours), OURS, &format!("{:.1} ({:.2}×)", row.ours, row.ratio()))?;
            bar((x, y + BAR), len(row.to_beat()), THEIRS, &format!("{:.1}", row.to_beat()))?;
        }
    }
    Ok(area.present()?)
}
