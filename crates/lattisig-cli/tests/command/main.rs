//! The command as its users meet it: arguments and files in, text, files and an exit code out.

mod folder;
mod inspect;
mod keys;
mod outputs;
mod passwords;
mod signatures;
#[cfg(target_os = "linux")]
mod terminal;
#[cfg(unix)]
mod unix;
