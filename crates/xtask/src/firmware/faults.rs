//! Skips one instruction at a time in the bootloaders of the example and of the manual, while they check an image
//! that they must refuse.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use lattisig_reference::{Randomness, Set, pure_message};
use xshell::Shell;

use super::demo;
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
        for ending in ["halt", "panic", "reset"] {
            let bootloader = build("manual_boot", &[("ENDING", ending.into())])?;
            check(sh, &format!("{name}, the manual's, then a {ending}"), bootloader, extent)?;
        }
        // One has no second run, and the other no gate.
        for (control, env) in [("plain_boot", &[][..]), ("manual_boot", &[("UNGATED", String::new())])] {
            let started = sweep(sh, &format!("{name}, control {control}"), build(control, env)?, Extent::Last)?;
            ensure!(!started.is_empty(), "{name}: the control {control} was not caught");
        }
    }
    Ok(())
}

/// Fails if a skip makes `bootloader` start a forgery.
pub fn check(sh: &Shell, name: &str, bootloader: Elf, extent: Extent) -> Result<()> {
    let started = sweep(sh, name, bootloader, extent)?;
    ensure!(started.is_empty(), "{name}: a forgery started after each of these skips:\n{}", started.join("\n"));
    Ok(())
}

/// Returns the skips that started a forgery.
fn sweep(sh: &Shell, name: &str, bootloader: Elf, extent: Extent) -> Result<Vec<String>> {
    let glitcher = Bootloader::build_glitcher(sh)?;
    let set = Set::named("ML-DSA-65").expect("the reference has it");
    let (public, private) = &set.keygen(&[1; 32]);
    let boot = Bootloader::new(&glitcher, bootloader, public)?;

    let mut image = boot.vector_table()?;
    image.resize(1024, 0);
    let m_prime = pure_message(demo::BOOT_CONTEXT, &image);
    let signature = set.sign(private, &m_prime, Randomness::Deterministic);

    // Each is wrong in one way only, so that losing one test would be enough.
    let large_z = set.signer(private).sign_with_z(&m_prime, 256 * set.l - 1, set.z_bound());
    let mut padded_hint = signature.clone();
    let [.., padding] = &mut padded_hint[..signature.len() - set.k] else { unreachable!("ω is not 0") };
    ensure!(std::mem::replace(padding, 1) == 0, "the hint has no padding");
    let forgeries = [
        // Losing the last page of this one would leave the signed message.
        ("a wrong message", demo::slot(&[&image[..], b"more"].concat(), &signature)?),
        ("a z out of range", demo::slot(&image, &large_z)?),
        ("a malformed hint", demo::slot(&image, &padded_hint)?),
    ];

    let traces = parallel::map(&forgeries, |sh, (_, slot)| boot.trace(sh, slot))?;
    let patience = 3 * traces[0].len() as u32;
    let genuine = boot.skip_each(sh, &demo::slot(&image, &signature)?, patience, &[])?;
    ensure!(genuine == [End::Started], "{name}: the signed image ended as {genuine:?}");

    let mut started = Vec::new();
    for ((forgery, slot), trace) in forgeries.iter().zip(&traces) {
        let skips = choose(trace, extent);
        let ends = parallel::map(&Vec::from_iter(skips.chunks(BATCH)), |sh, skips| {
            let mut ends = boot.skip_each(sh, slot, patience, skips)?;
            ensure!(ends.pop() == Some(End::Refused), "{name}: {forgery} was not refused");
            Ok(ends)
        })?
        .concat();
        let [accepted, refused, crashed, hung] = [End::Started, End::Refused, End::Crashed, End::Hung]
            .map(|kind| ends.iter().filter(|&&end| end == kind).count());
        eprintln!(
            "{name}, {forgery}: of {} skips, {accepted} accepted, {refused} refused, {crashed} crashed, {hung} hung",
            skips.len()
        );
        for (Step { index, address }, _) in skips.iter().zip(ends).filter(|(_, end)| *end == End::Started) {
            let function = boot.elf.symbol_before((*address).into());
            started.push(format!("{forgery}: instruction {index}, at {address:#x} in {function}"));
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
