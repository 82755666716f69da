//! A user's program that needs only ML-DSA. `cargo xtask package` builds it outside the checkout.

use lattisig::{MlDsa44, MlDsa65, MlDsa87};

mod round_trip;

fn main() -> Result<(), lattisig::Error> {
    round_trip::run::<MlDsa44>()?;
    round_trip::run::<MlDsa65>()?;
    round_trip::run::<MlDsa87>()
}
