//! The examples, on good input and bad.

#[path = "../ca.rs"]
#[expect(dead_code, reason = "`cargo xtask tls` runs its `main`")]
mod ca;
#[path = "../cose.rs"]
mod cose;
#[path = "../jws.rs"]
mod jws;

mod chains;
mod tokens;

fn refusal<T: std::fmt::Debug>(outcome: anyhow::Result<T>) -> String {
    format!("{:#}", outcome.unwrap_err())
}
