//! The control for `ml_dsa.rs`: a user's program that needs AES and every other scheme.

use lattisig::{draft2023, round2, round3, skcn};

mod round_trip;

fn main() -> Result<(), lattisig::Error> {
    round_trip::run::<draft2023::MlDsa65>()?;
    round_trip::run::<round3::Dilithium3Aes>()?;
    round_trip::run::<round2::Dilithium3>()?;
    round_trip::run::<skcn::Skcn>()
}
