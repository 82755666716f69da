//! Skips one instruction at a time in the bootloaders of the example and of the manual, while they check an image
//! that they must refuse.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use xshell::Shell;

use super::chip::{Chip, Forgery};
use super::glitcher::{Bootloader, End, Step};
use super::image::{self, Elf, OptLevel};
use super::qemu::Board;
use crate::parallel;

/// Which executions of each instruction are skipped.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// The last. Little is left to run after most of them, so this is quick.
    Last,
    /// The first and the last, and all of an instruction that runs at most [`FEW`] times.
    Full,
}

const FEW: usize = 8;

/// The skips of one run of the emulator.
const BATCH: usize = 1000;

pub fn run(sh: &Shell, builds: &[(Board, OptLevel)], extent: Extent) -> Result<()> {
    for &(board, level) in builds {
        let name = format!("{} at {}", board.name, level.name());
        let build = |binary, env: &[_]| Elf::read(image::build(sh, board, level, binary, env)?);
        check(sh, &format!("{name}, boot"), build("boot", &[])?, extent)?;
        // The manual's has neither a pin nor a version.
        let unpinned = &[Forgery::LongerImage, Forgery::LargeZ, Forgery::PaddedHint];
        for ending in ["halt", "panic", "reset"] {
            let bootloader = build("manual_boot", &[("ENDING", ending.into())])?;
            refuses(sh, &format!("{name}, the manual's, then a {ending}"), bootloader, unpinned, extent)?;
        }

        // With no second run, each forgery must start. With no gate, one must.
        for forgery in Forgery::ALL {
            let started = sweep(sh, &format!("{name}, control"), build("plain_boot", &[])?, &[forgery], Extent::Last)?;
            ensure!(!started.is_empty(), "{name}: the control with no verdict never started {forgery:?}");
        }
        let ungated = build("manual_boot", &[("UNGATED", String::new())])?;
        let started = sweep(sh, &format!("{name}, control with no gate"), ungated, unpinned, Extent::Last)?;
        ensure!(!started.is_empty(), "{name}: the control with no gate was not caught");
    }
    Ok(())
}

/// Fails if a skip makes an example `bootloader` start a forgery.
pub fn check(sh: &Shell, name: &str, bootloader: Elf, extent: Extent) -> Result<()> {
    refuses(sh, name, bootloader, &Forgery::ALL, extent)
}

fn refuses(sh: &Shell, name: &str, bootloader: Elf, forgeries: &[Forgery], extent: Extent) -> Result<()> {
    let started = sweep(sh, name, bootloader, forgeries, extent)?;
    ensure!(started.is_empty(), "{name}: a forgery started after each of these skips:\n{}", started.join("\n"));
    Ok(())
}

/// Returns the skips that started a forgery.
fn sweep(sh: &Shell, name: &str, bootloader: Elf, forgeries: &[Forgery], extent: Extent) -> Result<Vec<String>> {
    let glitcher = Bootloader::build_glitcher(sh)?;
    let boot = Bootloader::new(&glitcher, bootloader)?;

    // With its version, it is one page.
    let mut code = boot.vector_table()?;
    code.resize(1020, 0);
    let genuine = Chip::genuine(&code);
    let patience = 2 * boot.trace(sh, &genuine)?.len() as u32;
    let ends = boot.skip_each(sh, &genuine, patience, &[])?;
    ensure!(ends == [End::Started], "{name}: the signed image ended as {ends:?}");

    let mut started = Vec::new();
    for forgery in forgeries {
        let chip = &Chip::forged(&code, *forgery);
        let skips = choose(&boot.trace(sh, chip)?, extent);
        let ends = parallel::map(&Vec::from_iter(skips.chunks(BATCH)), |sh, skips| {
            let mut ends = boot.skip_each(sh, chip, patience, skips)?;
            ensure!(ends.pop() == Some(End::Refused), "{name}: {forgery:?} was not refused");
            Ok(ends)
        })?
        .concat();
        let [accepted, refused, crashed, hung] = [End::Started, End::Refused, End::Crashed, End::Hung]
            .map(|kind| ends.iter().filter(|&&end| end == kind).count());
        eprintln!(
            "{name}, {forgery:?}: of {} skips, {accepted} accepted, {refused} refused, {crashed} crashed, {hung} hung",
            skips.len()
        );
        for (Step { index, address }, _) in skips.iter().zip(ends).filter(|(_, end)| *end == End::Started) {
            let function = boot.elf.symbol_before((*address).into());
            started.push(format!("{forgery:?}: instruction {index}, at {address:#x} in {function}"));
        }
    }
    Ok(started)
}

/// In the order in which they run.
fn choose(trace: &[u32], extent: Extent) -> Vec<Step> {
    let mut executions = BTreeMap::<u32, Vec<u32>>::new();
    for (index, &address) in (0..).zip(trace) {
        executions.entry(address).or_default().push(index);
    }
    let mut steps = Vec::new();
    for (address, mut indices) in executions {
        let last = indices.len() - 1;
        match extent {
            Extent::Last => drop(indices.drain(..last)),
            Extent::Full if indices.len() > FEW => drop(indices.drain(1..last)),
            Extent::Full => {}
        }
        steps.extend(indices.into_iter().map(|index| Step { index, address }));
    }
    steps.sort();
    steps
}

#[test]
fn every_address_is_skipped() {
    let trace = [&[2, 4][..], &[6; 9], &[4]].concat();
    let indices = |extent| Vec::from_iter(choose(&trace, extent).iter().map(|step| step.index));
    assert_eq!(indices(Extent::Last), [0, 10, 11]);
    assert_eq!(indices(Extent::Full), [0, 1, 2, 10, 11]);
}
