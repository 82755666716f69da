//! On the machine itself. Valgrind looks for branches there, so instructions are not counted.

use crate::trace::Route;

pub const COUNTS_INSTRUCTIONS: bool = false;
pub const SEES_ADDRESSES: bool = false;

pub fn follow(run: &mut dyn FnMut()) -> Route {
    run();
    Route::UNSEEN
}

pub fn report(line: std::fmt::Arguments<'_>) {
    println!("{line}");
}
