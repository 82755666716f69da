//! Parameters given as flags.

use anyhow::{Result, ensure};
use clap::value_parser;
use lattisig_reference::{Scheme, Set};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Changes to the set (to ML-DSA-65 if none is named)")]
pub struct Changes {
    /// The modulus
    #[arg(long, value_parser = value_parser!(i64).range(257..1 << 40))]
    q: Option<i64>,
    /// Rows of A
    #[arg(long, value_parser = value_parser!(u8).range(1..=16))]
    k: Option<u8>,
    /// Columns of A
    #[arg(long, value_parser = value_parser!(u8).range(1..=16))]
    l: Option<u8>,
    /// Bound on the secrets
    #[arg(long, value_parser = value_parser!(u8).range(1..))]
    eta: Option<u8>,
    /// Non-zero coefficients of a challenge
    #[arg(long, value_parser = value_parser!(u8).range(1..=64))]
    tau: Option<u8>,
    /// Bound on c·s1 and c·s2 [default: τ·η if either is given]
    #[arg(long)]
    beta: Option<u32>,
    /// Range of the mask
    #[arg(long)]
    gamma1: Option<u32>,
    /// Half the width of a rounding bucket
    #[arg(long)]
    gamma2: Option<u32>,
    /// Bits dropped from t
    #[arg(long, value_parser = value_parser!(u32).range(1..40))]
    d: Option<u32>,
    /// Most hint bits
    #[arg(long)]
    omega: Option<u8>,
}

impl Changes {
    /// The result is for estimates only: its q need not have an NTT.
    pub fn apply(&self, base: Set) -> Result<Set> {
        if *self == Self::default() {
            return Ok(base);
        }
        let mut set = Set {
            name: "custom",
            q: self.q.unwrap_or(base.q),
            k: self.k.map_or(base.k, Into::into),
            l: self.l.map_or(base.l, Into::into),
            eta: self.eta.map_or(base.eta, Into::into),
            tau: self.tau.map_or(base.tau, Into::into),
            gamma1: self.gamma1.map_or(base.gamma1, Into::into),
            gamma2: self.gamma2.map_or(base.gamma2, Into::into),
            d: self.d.unwrap_or(base.d),
            omega: self.omega.map_or(base.omega, Into::into),
            ..base
        };
        if let Some(beta) = self.beta {
            set.beta = beta.into();
        } else if self.eta.or(self.tau).is_some() {
            set.beta = set.tau as i64 * set.eta;
        }
        if set.scheme == Scheme::Skcn {
            ensure!(self.gamma2.is_none(), "SKCN has eight buckets, so --q decides its γ2");
            set.gamma2 = set.q / 16;
        }
        let Set { q, beta, gamma1, gamma2, d, .. } = set;
        for (name, gamma) in [("γ1", gamma1), ("γ2", gamma2)] {
            ensure!(beta < gamma, "β = {beta} must be below {name} = {gamma}");
            ensure!(2 * gamma < q, "{name} = {gamma} must be below half of q = {q}");
        }
        ensure!(1 << d < q, "2^d = 2^{d} must be below q = {q}");
        Ok(set)
    }
}
