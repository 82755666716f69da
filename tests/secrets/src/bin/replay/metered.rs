//! Under `qemu-aarch64`, with the plugin `qemu-meter`.

use std::io::{PipeReader, PipeWriter, Read, Write, pipe};
use std::sync::LazyLock;

use crate::trace::Route;

pub const COUNTS_INSTRUCTIONS: bool = true;
pub const SEES_ADDRESSES: bool = true;

static METER: LazyLock<(PipeReader, PipeWriter)> = LazyLock::new(|| pipe().expect("there is a pipe to be had"));

pub fn follow(run: &mut dyn FnMut()) -> Route {
    take_reading();
    run();
    take_reading();
    last_reading()
}

#[inline(never)]
fn take_reading() {
    (&METER.1).write_all(b"\n").expect("the pipe has room");
}

#[inline(never)]
fn last_reading() -> Route {
    let mut buffer = [0; 256];
    let len = (&METER.0).read(&mut buffer).expect("the pipe is open");
    let line = str::from_utf8(&buffer[..len]).ok().and_then(|text| text.lines().nth(1)).unwrap_or_default();
    let mut numbers = line.split(' ').map(|number| number.parse::<u64>().expect("the plugin is loaded"));
    let [instructions, _, addresses] = [(); 3].map(|()| numbers.next().expect("a reading has three numbers"));
    Route { instructions: instructions as u32, addresses }
}

pub fn report(line: std::fmt::Arguments<'_>) {
    // In one piece, since a write of one byte would take a reading.
    std::io::stdout().write_all(format!("{line}\n").as_bytes()).expect("the output is open");
}
