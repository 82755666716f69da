//! Independent jobs, on all cores.

use std::sync::Mutex;
use std::thread;

use anyhow::{Result, ensure};
use xshell::Shell;

/// Runs `job` on every item, even after one has failed, and prints each failure.
pub fn each<T: Sync>(items: &[T], job: impl Fn(&Shell, &T) -> Result<()> + Sync) -> Result<()> {
    let (waiting, failures) = (Mutex::new(items.iter()), Mutex::new(0));
    let next = || waiting.lock().expect("no job runs under the lock").next();
    let workers = thread::available_parallelism()?.get();
    thread::scope(|scope| {
        for _ in 0..workers {
            scope.spawn(|| {
                while let Some(item) = next() {
                    let sh = Shell::new().map_err(anyhow::Error::from);
                    if let Err(error) =
                        sh.inspect(|sh| sh.change_dir(crate::toolchain::root())).and_then(|sh| job(&sh, item))
                    {
                        eprintln!("Error: {error:#}");
                        *failures.lock().expect("no job runs under the lock") += 1;
                    }
                }
            });
        }
    });
    let failures = failures.into_inner()?;
    ensure!(failures == 0, "{failures} of {} jobs failed", items.len());
    Ok(())
}
