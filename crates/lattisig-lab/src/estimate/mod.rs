//! `estimate`: sizes, expected attempts and Core-SVP security.

mod core_svp;
mod parameters;

use crate::options::parse_set;
use crate::{formula, table};
use anyhow::Result;
use core_svp::{Cost, Lwe};
use lattisig_reference::{SETS, Set};
use parameters::Changes;
use serde::Serialize;
use std::fmt;

#[derive(clap::Args)]
pub struct Args {
    /// A parameter set, such as ML-DSA-65, Dilithium3-R2 or SKCN [default: a summary of all]
    #[arg(value_parser = parse_set)]
    set: Option<Set>,
    #[command(flatten)]
    changes: Changes,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Report {
    One(Box<Estimate>),
    All(Vec<Estimate>),
}

/// An attack is `None` if no block size makes it work.
#[derive(Serialize)]
pub struct Estimate {
    set: &'static str,
    parameters: String,
    public_key_bytes: usize,
    private_key_bytes: usize,
    signature_bytes: usize,
    attempts: f64,
    attempts_by_equation_5: f64,
    zeta: i64,
    zeta_prime: i64,
    sis_block_size: Option<usize>,
    lwe_primal_block_size: Option<usize>,
    lwe_primal: Option<Cost>,
    lwe_dual: Option<Cost>,
    /// Under ζ: forgery on a new message.
    sis: Option<Cost>,
    /// Under ζ′: a second signature on a signed message.
    sis_strong: Option<Cost>,
}

pub fn run(args: &Args) -> Result<Report> {
    if args.set.is_none() && args.changes == Changes::default() {
        return Ok(Report::All(SETS.iter().map(Estimate::new).collect()));
    }
    let base = args.set.or(Set::named("ML-DSA-65")).expect("ML-DSA-65 is a set");
    Ok(Report::One(Box::new(Estimate::new(&args.changes.apply(base)?))))
}

impl Estimate {
    fn new(set: &Set) -> Self {
        let Set { q, k, l, eta, tau, beta, gamma1, gamma2, d, omega, .. } = *set;
        let deviation = formula::secret_variance(set).sqrt();
        let lwe = Lwe { q: q as f64, unknowns: 256 * l, equations: 256 * k, deviation };
        let lwe_primal = lwe.primal();

        // Equations 7 and 8. The matrices are [A | t | I] and [A | I].
        let zeta = set.z_bound().max(2 * gamma2 + 1 + ((tau as i64) << (d - 1)));
        let zeta_prime = (2 * set.z_bound()).max(4 * gamma2 + 2);
        let sis = core_svp::sis(q as f64, 256 * k, 256 * (k + l + 1), zeta as f64);
        let sis_strong = core_svp::sis(q as f64, 256 * k, 256 * (k + l), zeta_prime as f64);

        Self {
            set: set.name,
            parameters: format!(
                "q = {q}, k = {k}, l = {l}, η = {eta}, τ = {tau}, β = {beta}, \
                 γ1 = {gamma1}, γ2 = {gamma2}, d = {d}, ω = {omega}"
            ),
            public_key_bytes: set.public_key_len(),
            private_key_bytes: set.private_key_len(),
            signature_bytes: set.signature_len(),
            attempts: formula::attempts(set),
            attempts_by_equation_5: formula::approximate_attempts(set),
            zeta,
            zeta_prime,
            sis_block_size: sis.map(|cost| cost.block_size),
            lwe_primal_block_size: lwe_primal.map(|cost| cost.block_size),
            lwe_primal,
            lwe_dual: lwe.dual(),
            sis,
            sis_strong,
        }
    }

    fn attacks(&self) -> [Option<Cost>; 4] {
        [self.lwe_primal, self.lwe_dual, self.sis, self.sis_strong]
    }
}

const ATTACKS: [&str; 4] = ["key recovery, primal", "key recovery, dual", "forgery, ζ", "strong forgery, ζ′"];

/// Block size, then classical, quantum and paranoid bits.
fn cells(cost: Option<Cost>) -> [String; 4] {
    let Some(cost) = cost else {
        return ["none"; 4].map(Into::into);
    };
    let bits = |bits: f64| format!("{bits:.1}");
    [cost.block_size.to_string(), bits(cost.classical_bits), bits(cost.quantum_bits), bits(cost.paranoid_bits)]
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}: {}", self.set, self.parameters)?;
        let (public, private) = (self.public_key_bytes, self.private_key_bytes);
        writeln!(f, "bytes: public key {public}, private key {private}, signature {}", self.signature_bytes)?;
        writeln!(f, "attempts: {:.2} ({:.2} by equation 5)", self.attempts, self.attempts_by_equation_5)?;
        writeln!(f, "ζ = {}, ζ′ = {}\n", self.zeta, self.zeta_prime)?;
        let rows = ATTACKS.iter().zip(self.attacks());
        let rows = rows.map(|(name, cost)| [&[name.to_string()][..], &cells(cost)].concat());
        table::write(f, &["attack", "block size", "classical bits", "quantum bits", "paranoid bits"], rows)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let all = match self {
            Self::One(estimate) => return estimate.fmt(f),
            Self::All(all) => all,
        };
        writeln!(f, "Each attack: block size; classical bits; quantum bits.\n")?;
        let rows = all.iter().map(|e| {
            let mut row = vec![e.set.into(), e.public_key_bytes.to_string(), e.signature_bytes.to_string()];
            row.push(format!("{:.2}", e.attempts));
            row.extend(e.attacks().map(|cost| cells(cost)[..3].join("; ")));
            row
        });
        table::write(f, &[["set", "public key", "signature", "attempts"], ATTACKS].concat(), rows)
    }
}
