//! The `lattisig` command.

#![forbid(unsafe_code)]

mod args;
mod commands;
mod input;
mod inspect;
mod keys;
mod output;
mod password;
mod report;

use std::process::ExitCode;

use args::Command;

fn main() -> ExitCode {
    let outcome = match Command::from_environment() {
        Ok(Command::Keygen(args)) => commands::keygen(&args),
        Ok(Command::Pubkey(args)) => commands::pubkey(&args),
        Ok(Command::Sign(args)) => commands::sign(&args),
        Ok(Command::Verify(args)) => commands::verify(&args),
        Ok(Command::Inspect(args)) => inspect::run(&args),
        Ok(Command::Convert(args)) => commands::convert(&args),
        Err(usage) => return report::usage(&usage),
    };
    outcome.map_or_else(|error| report::failure(&error), |()| ExitCode::SUCCESS)
}
