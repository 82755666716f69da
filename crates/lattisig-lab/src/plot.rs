//! `plot`: the figures of `docs/research.md`, from the JSON of `sampling` and `leakage`.

use crate::mask::Mask;
use crate::statistics::{Interval, Spread};
use crate::{leakage, timing};
use anyhow::{Context, Result, ensure};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// The output of `sampling --json`
    sampling: PathBuf,
    /// The output of `leakage --json`, for the same set and masks
    leakage: PathBuf,
    /// The folder to draw in
    #[arg(long, default_value = ".")]
    out: PathBuf,
}

/// The files written.
#[derive(Serialize)]
pub struct Report([PathBuf; 2]);

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|path| writeln!(f, "{}", path.display()))
    }
}

const FONT: &str = "sans-serif";
const SIZE: (u32, u32) = (860, 500);
const UNIFORM: RGBColor = RGBColor(0, 90, 170);
const GAUSSIAN: RGBColor = RGBColor(205, 85, 0);

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<LogCoord<f64>, RangedCoordf64>>;

pub fn run(args: &Args) -> Result<Report> {
    let sampling: timing::Report = load(&args.sampling, "sampling")?;
    let leakage: leakage::Report = load(&args.leakage, "leakage")?;
    ensure!(leakage.is_well_formed(), "the counts in {} do not fit together", args.leakage.display());
    ensure!(sampling.set == leakage.set, "one file is of {} and the other of {}", sampling.set, leakage.set);
    let paths = ["research-recovery.svg", "research-tradeoff.svg"].map(|name| args.out.join(name));
    for (path, svg) in paths.iter().zip([recovery(&leakage)?, tradeoff(&sampling, &leakage)?]) {
        std::fs::write(path, svg).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(Report(paths))
}

fn load<T: DeserializeOwned>(path: &Path, command: &str) -> Result<T> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    serde_json::from_slice(&bytes)
        .with_context(|| format!("{} is not the output of `{command} --json`", path.display()))
}

fn colour(mask: Mask) -> RGBColor {
    match mask {
        Mask::STANDARD => BLACK,
        Mask::Uniform(_) => UNIFORM,
        Mask::Gaussian(_) => GAUSSIAN,
    }
}

/// A chart with signatures along a logarithmic axis and a percentage up the side.
fn figure(
    title: &str,
    signatures: std::ops::Range<f64>,
    (y_label, top): (&str, f64),
    legend: SeriesLabelPosition,
    draw: impl FnOnce(&mut Chart) -> Result<()>,
) -> Result<String> {
    let mut svg = String::new();
    {
        let root = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        root.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&root)
            .caption(title, (FONT, 21))
            .margin(18)
            .x_label_area_size(46)
            .y_label_area_size(68)
            .build_cartesian_2d(signatures.log_scale(), 0.0..top)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 16))
            .x_desc("signatures")
            .y_desc(y_label)
            .x_label_formatter(&|x| format!("{x:.0e}"))
            .y_label_formatter(&|y| format!("{y:.0}%"))
            .draw()?;
        draw(&mut chart)?;
        chart
            .configure_series_labels()
            .position(legend)
            .label_font((FONT, 16))
            .background_style(WHITE)
            .border_style(BLACK.mix(0.3))
            .draw()?;
        root.present()?;
    }
    Ok(svg)
}

fn recovery(report: &leakage::Report) -> Result<String> {
    let title = format!("{}: how much of s1 the signatures give away", report.set);
    let counts: Vec<f64> = report.checkpoints.iter().map(|&n| n as f64).collect();
    let [first, .., last] = counts[..] else { anyhow::bail!("a curve needs two checkpoints; raise --limit") };
    figure(
        &title,
        first..last,
        ("coefficients right (median and range of keys)", 101.0),
        SeriesLabelPosition::UpperLeft,
        |chart| {
            for (index, row) in report.rows.iter().enumerate() {
                // Each further mask of a kind is paler.
                let same_kind = |other: &&leakage::Row| colour(other.mask) == colour(row.mask);
                let rank = report.rows[index + 1..].iter().filter(same_kind).count();
                let line = colour(row.mask).mix(0.68f64.powi(rank as i32)).stroke_width(3);
                let points = || counts.iter().copied().zip(&row.right);
                let lows = points().map(|(n, right)| (n, report.percent(right.low)));
                let highs = points().map(|(n, right)| (n, report.percent(right.high)));
                chart.draw_series([Polygon::new(
                    lows.chain(highs.rev()).collect::<Vec<_>>(),
                    colour(row.mask).mix(0.08),
                )])?;
                chart
                    .draw_series(LineSeries::new(points().map(|(n, right)| (n, report.percent(right.median))), line))?
                    .label(row.mask.to_string())
                    .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], line));
            }
            Ok(())
        },
    )
}

/// Signatures to detection and to recovery for one mask, against the time that it saves.
struct Span {
    mask: Mask,
    saved: Interval,
    detected: Point,
    recovered: Point,
}

struct Point {
    signatures: f64,
    /// Over the keys, where all of them got there.
    range: Option<[f64; 2]>,
    measured: bool,
}

impl Point {
    fn new(measured: Spread<Option<u64>>, predicted: Option<f64>) -> Option<Self> {
        let signatures = measured.median.map(|n| n as f64).or(predicted)?;
        let range = measured.low.zip(measured.high).map(|(low, high)| [low as f64, high as f64]);
        Some(Self { signatures, range, measured: measured.median.is_some() })
    }
}

fn tradeoff(sampling: &timing::Report, leakage: &leakage::Report) -> Result<String> {
    let span = |row: &leakage::Row| {
        Some(Span {
            mask: row.mask,
            saved: sampling.rows.iter().find(|timed| timed.mask == row.mask)?.percent_saved[0],
            detected: Point::new(row.detected, row.predicted_detection)?,
            recovered: Point::new(row.recovered, row.predicted_recovery)?,
        })
    };
    let spans: Vec<Span> = leakage.rows.iter().filter_map(span).collect();
    ensure!(!spans.is_empty(), "the two files have no thinned mask in common");
    let right = spans.iter().map(|span| span.recovered.signatures).fold(1e4, f64::max) * 10.0;
    let top = spans.iter().map(|span| span.saved.value).fold(0.0, f64::max) + 5.0;
    ensure!(right.is_finite() && top <= 105.0, "a count of signatures or a saving is out of range");
    let title = format!("{}: speed gained against signatures needed to leak", leakage.set);
    figure(&title, 1e3..right, ("signing time saved by the mask alone", top), SeriesLabelPosition::LowerLeft, |chart| {
        let style =
            |span: &Span, point: &Point| ShapeStyle { filled: point.measured, ..colour(span.mask).stroke_width(2) };
        for span in &spans {
            let Interval { value: saved, margin } = span.saved;
            let ends = [&span.detected, &span.recovered].map(|point| (point.signatures, saved));
            for point in [&span.detected, &span.recovered] {
                let upright = [saved - margin, saved + margin].map(|saved| (point.signatures, saved));
                let level = point.range.map(|range| range.map(|signatures| (signatures, saved)));
                let bars = [upright].into_iter().chain(level);
                chart.draw_series(bars.map(|bar| PathElement::new(bar, colour(span.mask).stroke_width(2))))?;
            }
            chart.draw_series(LineSeries::new(ends, colour(span.mask).mix(0.4)))?;
            // The two kinds of mask save alike, so their names go at opposite ends.
            let (end, side, gap) = match span.mask {
                Mask::Uniform(_) => (ends[0], HPos::Right, -12),
                Mask::Gaussian(_) => (ends[1], HPos::Left, 12),
            };
            let font = (FONT, 16).into_font().color(&colour(span.mask)).pos(Pos::new(side, VPos::Center));
            chart.draw_series([EmptyElement::at(end) + Text::new(span.mask.to_string(), (gap, 0), font)])?;
        }
        let square = |at, style| EmptyElement::at(at) + Rectangle::new([(-5, -5), (5, 5)], style);
        chart
            .draw_series(
                spans.iter().map(|span| {
                    Circle::new((span.detected.signatures, span.saved.value), 5, style(span, &span.detected))
                }),
            )?
            .label("dependence detected")
            .legend(|(x, y)| Circle::new((x + 10, y), 5, BLACK.filled()));
        chart
            .draw_series(
                spans
                    .iter()
                    .map(|span| square((span.recovered.signatures, span.saved.value), style(span, &span.recovered))),
            )?
            .label("key recovered (hollow: predicted, by sums alone)")
            .legend(|(x, y)| Rectangle::new([(x + 5, y - 5), (x + 15, y + 5)], BLACK.filled()));
        Ok(())
    })
}
