//! The command as its users meet it: arguments and files in, text, files and an exit code out.

mod certificates;
mod folder;
mod foreign;
mod inspect;
mod key_sets;
mod keys;
#[cfg(unix)]
mod manual;
mod many_files;
mod modes;
mod outputs;
mod passwords;
mod secrets;
mod signatures;
#[cfg(target_os = "linux")]
mod system_calls;
#[cfg(target_os = "linux")]
mod terminal;
mod text;
#[cfg(unix)]
mod unix;
