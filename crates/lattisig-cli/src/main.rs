//! The `lattisig` command. Each subcommand opens its inputs and plans its outputs before it asks for a password or
//! reads a message, so that a mistake costs no time.

#![forbid(unsafe_code)]

mod args;
mod certificate;
mod generated;
mod hashes;
mod input;
mod inspect;
mod key_commands;
mod keys;
mod message;
mod output;
mod password;
mod private_file;
mod report;
mod secrets;
mod sign;
mod signature_file;
mod text;
mod values;
mod verify;
mod whole_file;

use std::process::ExitCode;

use args::Command;
use clap::Parser;

fn main() -> ExitCode {
    let done = |()| report::DONE;
    if let Err(error) = args::refuse_files_named_as_options() {
        return report::failure(&error).into();
    }
    let outcome = match Command::try_parse() {
        Ok(Command::Keygen(args)) => key_commands::keygen(&args).map(done),
        Ok(Command::Pubkey(args)) => key_commands::pubkey(&args).map(done),
        Ok(Command::Sign(args)) => sign::run(&args).map(done),
        Ok(Command::Verify(args)) => verify::run(&args),
        Ok(Command::Mu(args)) => sign::mu(&args).map(done),
        Ok(Command::Inspect(args)) => inspect::run(&args).map(done),
        Ok(Command::Convert(args)) => key_commands::convert(&args).map(done),
        Ok(Command::Cert(args)) => certificate::cert(&args).map(done),
        Ok(Command::Request(args)) => certificate::request(&args).map(done),
        Ok(Command::Completions { shell }) => generated::completions(shell).map(done),
        Ok(Command::Man) => generated::manual().map(done),
        Err(usage) => return report::usage(&secrets::without_values(usage)),
    };
    outcome.unwrap_or_else(|error| report::failure(&error)).into()
}
