//! Under an operating system. Valgrind looks for branches there, so instructions are not counted.

pub const COUNTS_INSTRUCTIONS: bool = false;

pub fn count_instructions(run: &mut dyn FnMut()) -> u32 {
    run();
    0
}

pub fn runs(_set: &str) -> bool {
    true
}

pub fn report(line: std::fmt::Arguments<'_>) {
    println!("{line}");
}
